"""A sweep is only a list of runs that differ in one setting, usually the depth."""

import numpy as np
import pandas as pd

from mdw.config.settings import Settings
from mdw.errors import MDWError
from mdw.store.run import Run
from mdw.store.scores import score_so_far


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
