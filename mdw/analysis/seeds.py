"""The same experiment under many seeds, as a class produces it."""

from collections.abc import Container

import pandas as pd

from mdw.analysis.naming import describe
from mdw.runs.run import Run


def seed_table(runs: list[Run], seeds: Container[int]) -> pd.DataFrame:
    """One row for each finished run. Runs that differ only in their seed share an experiment."""
    rows = [
        (describe(run, without=("seed",)), run.settings.model, run.settings.seed, run.scores.mean())
        for run in runs
        if run.settings.seed in seeds and run.status == "done"
    ]
    table = pd.DataFrame(rows, columns=["experiment", "model", "seed", "score"])
    return table.sort_values(["experiment", "seed"])
