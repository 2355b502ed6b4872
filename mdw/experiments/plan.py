"""The runs that one command or one press of a button asks for, and what they are for."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from mdw.config.limits import MAX_REPEATS
from mdw.config.models import SMOOTHING
from mdw.config.settings import ABOUT, SWEEPABLE, TITLES, grid_axes
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.experiments.spec import RunSpec, resolve
from mdw.store.run import Run
from mdw.tasks.defaults import baselines_for
from mdw.tasks.metrics import METRICS, Metric
from mdw.tasks.targets import target_of


class Plan(NamedTuple):
    specs: Sequence[RunSpec]
    over: str = "layers"  # the setting that a sweep varies,
    values: Sequence[float] = ()  # and its values

    @property
    def runs(self) -> list[Run]:
        """Each once, whether or not it is stored yet."""
        return list(dict.fromkeys(spec.run for spec in self.specs))


def plan_training(dataset: Dataset, models: Sequence[str], **typed: Any) -> Plan:
    return Plan([resolve(dataset, model, **typed) for model in models])


def plan_baselines(beside: RunSpec | Run) -> Plan:
    """On the same folds, and in the same metric. Every run records the trivial one itself."""
    dataset, settings = beside.dataset, beside.settings
    trivial = target_of(dataset, settings.task).trivial_model
    names = [name for name in baselines_for(dataset, settings.task) if name != trivial]
    return Plan([changed(beside, "auto", model=name) for name in names])


def plan_comparison(
    datasets: Sequence[Dataset],
    models: Sequence[str],
    repeats: int = 1,
    margin: float | None = None,
    seed: int = 0,
    **typed: Any,
) -> Plan:
    """The baselines are always in it, and each repeat has the next seed."""
    if not 1 <= repeats <= MAX_REPEATS:
        raise MDWError(f"repeats can't be {repeats}: give 1 to {MAX_REPEATS}.")
    specs = [
        resolve(data, model, seed=seed + repeat, **typed)
        for data in datasets
        for repeat in range(repeats)
        for model in dict.fromkeys([*models, *baselines_for(data, typed.get("task"))])
    ]
    check_margin(margin, [METRICS[spec.settings.metric] for spec in specs])
    return Plan(specs)


def check_margin(margin: float | None, metrics: list[Metric]) -> None:
    if margin is None:
        return
    if not (isfinite(margin) and margin > 0):
        raise MDWError(f"The margin can't be {margin:g}: give a number above 0.")
    if len({metric.percent or metric.name for metric in metrics}) > 1:
        raise MDWError("One margin can't serve scores in different units. Leave it out.")


def swept(request: str | Mapping[str, Iterable[float]]) -> tuple[str, list[float]]:
    """The setting and its values, from "dropout=0,0.5", {"dropout": [0, 0.5]} or "dropout"."""
    if not isinstance(request, str):
        request = " ".join(f"{name}={','.join(map(str, each))}" for name, each in request.items())
    if (name := request.replace("-", "_")) in SWEEPABLE:
        return name, list(ABOUT[name].sweep)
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
    why: bool = False,
    **typed: Any,
) -> Plan:
    """Over the depths in `layers`; or over what `vary` names, at the one depth in `layers`.

    `why` adds the lines that help to explain a fall.
    """
    if isinstance(layers, str):  # such as "2,4,16"
        layers = [int(depth) for depth in swept(f"layers={layers}")[1]]
    depths = [] if layers is None else list(layers) if isinstance(layers, Iterable) else [layers]
    over, values = swept(vary or ({"layers": depths} if depths else "layers"))
    title = TITLES[over]
    if vary and depths:
        if len(depths) > 1:
            raise MDWError(f"A sweep over {title.lower()} takes one depth, not several.")
        typed["layers"] = depths[0]
    if over in typed:
        raise MDWError(f"{title} is swept, so it can't also be given one value.")
    if why and (over != "layers" or len(set(values)) < 2):
        raise MDWError("A cause can be sought only in a sweep over two depths or more.")
    points = []
    for value in sorted(values):  # small ones first, since shallow and narrow models arrive soonest
        own = [resolve(dataset, model, **typed | {over: value}) for model in models]
        points += [*own, *(control_points(own) if why and own else [])]
    specs = list(dict.fromkeys(points))
    if any(over in grid_axes(spec.settings.grid) for spec in specs):
        raise MDWError(f"{title} is swept, so it can't also be in the grid.")
    if specs and not any(spec.settings.uses(over) for spec in specs):
        raise MDWError(f"{title} can't affect these models here. Sweep something else.")
    return Plan(specs, over, values)


def changed(beside: RunSpec | Run, device: str, **changes: Any) -> RunSpec:
    """The same request, but for these settings."""
    return resolve(beside.dataset, device=device, **beside.settings.model_dump() | changes)


def control_points(specs: Sequence[RunSpec]) -> list[RunSpec]:
    """At one depth: GCN with its normalisation switched, and smoothing alone where it can run."""
    found = [
        changed(gcn, gcn.device, norm="none" if gcn.settings.normalised else "batch")
        for gcn in specs
        if gcn.settings.model == "gcn"
    ]
    with suppress(MDWError):  # as for links. The diagnosis then does without it
        found.append(changed(specs[0], "auto", model=SMOOTHING))
    return found


def remedies_for(run: Run, device: str = "auto") -> dict[str, RunSpec]:
    """Easier training that leaves the averaging as it is, by the words for it."""
    settings = run.settings
    both = "without dropout" if settings.normalised else "with normalisation and no dropout"
    remedies: dict[str, dict[str, Any]] = {
        "with a tenth of the rate": {"learning_rate": settings.slower_rate},
        "with normalisation": {"norm": "batch"},
        both: {"norm": "batch", "dropout": 0.0},
    }
    specs = {words: changed(run, device, **changes) for words, changes in remedies.items()}
    return {words: spec for words, spec in specs.items() if spec.settings != settings}
