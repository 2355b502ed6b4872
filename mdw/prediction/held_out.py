"""A run's held-out predictions, from which intervals, calibration and familiarity are all read."""

from typing import NamedTuple

import numpy as np

from mdw.store.run import Run


class HeldOutItems(NamedTuple):
    """A row for each test item of each fold."""

    items: np.ndarray
    folds: np.ndarray
    truth: np.ndarray  # [rows, outputs] the perfect predictions, NaN where blank
    predictions: np.ndarray  # [rows, outputs]

    @property
    def errors(self) -> np.ndarray:
        return np.abs(self.predictions - self.truth)

    def at(self, rows: np.ndarray) -> "HeldOutItems":
        return HeldOutItems(*(part[rows] for part in self))


def held_out_of(run: Run) -> HeldOutItems:
    folds = list(run.whole_summary().scores)
    tests = [run.split(fold).test for fold in folds]
    items = np.concatenate(tests)
    return HeldOutItems(
        items,
        np.repeat(folds, list(map(len, tests))),
        run.target.as_columns(items),
        np.vstack([run.fold_predictions(fold) for fold in folds]),
    )
