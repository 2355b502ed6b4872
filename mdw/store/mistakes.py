"""What a run got right and wrong among its held-out items.

`column` chooses among several targets. `by_fold` stands in for the stored predictions, to show
another epoch's: for some folds, the predictions [test items, outputs].
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.store.run import Run
from mdw.tasks.targets import Target

ByFold = Mapping[int, np.ndarray]
COLUMNS = ["item", "fold", "truth", "predicted", "error"]


def item_names(dataset: Dataset, items: Iterable[int]) -> list[str]:
    kind, names = (
        ("node", dataset.names.nodes) if dataset.is_network else ("graph", dataset.names.graphs)
    )
    return [(names[item] if names else "") or f"{kind} {item}" for item in items]


def predictions(run: Run, column: int = 0, by_fold: ByFold | None = None) -> pd.DataFrame:
    """The prediction for each held-out graph or node of the finished folds that has a value."""
    if by_fold is None:
        by_fold = {fold: run.fold_predictions(fold) for fold in run.finished()}
    target = run.target
    tables = [
        target.judge(run.split(fold).test, made, column).assign(fold=fold)
        for fold, made in by_fold.items()
    ]
    if not tables:
        return pd.DataFrame(columns=COLUMNS, dtype=int)
    return pd.concat(tables, ignore_index=True)[COLUMNS]


def tally(table: pd.DataFrame, classes: int) -> np.ndarray:
    """The confusion matrix of a table of `predictions`: [true answer, predicted answer]."""
    cells = np.bincount(table.truth * classes + table.predicted, minlength=classes**2)
    return cells.reshape(classes, classes)


def only_first(a: pd.DataFrame, b: pd.DataFrame, target: Target) -> list[int]:
    """The items that only `a` gets right, or is nearer on, from two tables of `predictions`."""
    if target.numeric:
        lead = b.groupby("item").error.mean() - a.groupby("item").error.mean()
        return lead[lead > 0].sort_values(ascending=False, kind="stable").index.tolist()
    return sorted(set(a.item[a.truth == a.predicted]) & set(b.item[b.truth != b.predicted]))
