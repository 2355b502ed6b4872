"""A sweep is only a list of runs that differ in one setting, usually the depth."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdw.config.settings import DEPTHS, SEARCHABLE, Settings, grid_axes, make_settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.evaluation.summary import score_so_far
from mdw.runs.run import Run
from mdw.runs.store import Wanted
from mdw.tasks.defaults import starting_values

USUAL_VALUES: dict[str, Sequence[float]] = {
    "layers": DEPTHS,
    "hidden": (8, 16, 32, 64),
    "degree_power": (-0.5, 0.0, 0.5, 1.0, 1.5),
    "learning_rate": (0.0003, 0.001, 0.003, 0.01, 0.03),
    "dropout": (0.0, 0.25, 0.5, 0.75),
    "weight_decay": (0.0, 0.0001, 0.001, 0.01),
    "epochs": (10, 25, 50, 100),
    "batch_size": (16, 32, 64, 128),
    "heads": (1, 2, 4, 8),
    "embedding": (4, 8, 16, 32),
}


class Plan(NamedTuple):
    over: str  # the setting that varies
    values: list[float]
    wanted: Wanted


def title_of(name: str) -> str:
    return str(Settings.model_fields[name].title)


def sweep(
    models: Sequence[str], values: Iterable[float], over: str = "layers", **shared: object
) -> list[Settings]:
    """Small values first, since shallow and narrow models arrive soonest."""
    points = (make_settings(model=m, **shared | {over: v}) for v in sorted(values) for m in models)
    return list(dict.fromkeys(points))


def swept(request: str | Mapping[str, Iterable[float]]) -> tuple[str, list[float]]:
    """The setting and its values, from "dropout=0,0.5", {"dropout": [0, 0.5]} or "dropout"."""
    if not isinstance(request, str):
        request = " ".join(f"{name}={','.join(map(str, each))}" for name, each in request.items())
    if (name := request.replace("-", "_")) in SEARCHABLE:
        return name, list(USUAL_VALUES[name])
    try:
        axes = grid_axes(request)
    except ValueError as error:
        raise MDWError(f"The sweep can't be {request!r}: {error}.") from None
    if len(axes) != 1:
        raise MDWError("A sweep varies one setting. To search several at once, use a grid.")
    return axes.popitem()


def plan_sweep(
    dataset: Dataset,
    models: Sequence[str],
    layers: int | str | Iterable[int] | None = None,
    vary: str | Mapping[str, Iterable[float]] | None = None,
    **shared: Any,
) -> Plan:
    """Over the depths in `layers`; or over what `vary` names, at the one depth in `layers`."""
    if isinstance(layers, str):  # such as "2,4,16"
        layers = [int(depth) for depth in swept(f"layers={layers}")[1]]
    depths = [] if layers is None else list(layers) if isinstance(layers, Iterable) else [layers]
    over, values = swept(vary or ({"layers": depths} if depths else "layers"))
    if vary and depths:
        if len(depths) > 1:
            raise MDWError(f"A sweep over {title_of(over).lower()} takes one depth, not several.")
        shared["layers"] = depths[0]
    if over in shared:
        raise MDWError(f"{title_of(over)} is swept, so it can't also be given one value.")
    points = sweep(models, values, over, **starting_values(dataset) | shared)
    if any(over in grid_axes(point.grid) for point in points):
        raise MDWError(f"{title_of(over)} is swept, so it can't also be in the grid.")
    if points and not any(point.uses(over) for point in points):
        raise MDWError(f"{title_of(over)} can't affect these models here. Sweep something else.")
    return Plan(over, values, [(dataset, point) for point in points])


def value_of(settings: Settings, over: str) -> float:
    """NaN for a model that the setting can't affect, which is trained only once."""
    if not settings.uses(over):
        return np.nan
    return settings.power if over == "degree_power" else getattr(settings, over)


def depth_table(runs: list[Run], over: str = "layers") -> pd.DataFrame:
    """One row for each run that has a finished fold. The swept setting has its own name."""
    rows = []
    for run in runs:
        try:
            score = score_so_far(run)
        except MDWError:  # not started, or damaged
            continue
        if score:
            training = np.mean([fold.train_score for fold in run.finished().values()])
            point = run.settings.model, value_of(run.settings, over), run.id
            rows.append((*point, *score[:4], score.whole, training, score.unlearned))
    columns = ["model", over, "run", "mean", "spread", "finished", "folds", "whole", "training"]
    return pd.DataFrame(rows, columns=[*columns, "unlearned"]).sort_values(over, kind="stable")


def smoothness_table(runs: list[Run], over: str = "layers") -> pd.DataFrame:
    """One row for each layer of each network, averaged over its finished folds."""
    rows = [
        (run.settings.model, value_of(run.settings, over), layer, energy, distance)
        for run in runs
        for fold in run.finished().values()
        for layer, (energy, distance) in enumerate(zip(fold.energy, fold.distance), 1)
    ]
    table = pd.DataFrame(rows, columns=["model", over, "layer", "energy", "distance"])
    return table.groupby(["model", over, "layer"], sort=False, as_index=False).mean()
