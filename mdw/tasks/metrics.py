"""How predictions are scored. Plain numpy, since training asks after every epoch.

The truth is classes [items], or values [items, columns] with NaN where blank. Predictions are
[items, classes or columns]. With several columns, a score is the mean over those that have one.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

Compute = Callable[[np.ndarray, np.ndarray], float]


class Metric(NamedTuple):
    name: str
    title: str
    compute: Compute  # NaN where there is no such score, as for ROC-AUC on a single class
    higher_is_better: bool = True
    percent: bool = True  # a share, shown in %; otherwise a plain number
    is_root: bool = False  # of a mean over the items, so folds are pooled by their squares

    @property
    def sign(self) -> int:
        """Times a score, this makes larger better."""
        return 1 if self.higher_is_better else -1

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""

    @property
    def heading(self) -> str:
        return self.title if self.higher_is_better else f"{self.title} (lower is better)"

    def number(self, value: float, signed: bool = False) -> str:
        """Such as "85.6" or "0.803", without the unit."""
        if np.isnan(value):
            return "n/a"
        plus = "+" if signed else ""
        if self.percent:
            return f"{100 * value:{plus}z.1f}"
        return plain_number(value, signed)

    def with_spread(self, mean: float, spread: float) -> str:
        """Such as "1.10 ± 0.08", without the unit. The spread gets the mean's decimals."""
        number = self.number(mean)
        if np.isnan(mean) or np.isnan(spread):
            return number
        decimals = len(number.partition(".")[2])
        if self.percent or "e" in number or not round(spread, decimals):
            return f"{number} ± {self.number(spread)}"
        return f"{number} ± {spread:,.{decimals}f}"

    def rough_error(self, score: float, items: int) -> float:
        """About how far a score on this many items is from the score on very many."""
        if self.percent:
            share = (score * items + 2) / (items + 4)  # never quite 0 or 1 (Agresti and Coull)
            return float(np.sqrt(share * (1 - share) / (items + 4)))
        return (1 - score if self.higher_is_better else score) / items**0.5

    def format(self, value: float, spread: float = np.nan) -> str:
        return "n/a" if np.isnan(value) else self.with_spread(value, spread) + self.unit


def plain_number(value: float, signed: bool = False) -> str:
    """Three significant digits, or a whole number from 100 on."""
    plus = "+" if signed else ""
    return f"{value:{plus},.0f}" if abs(value) >= 99.95 else f"{value:{plus}z#.3g}"


def mean_of(scores: Iterable[float]) -> float:
    known = [score for score in scores if not np.isnan(score)]
    return float(sum(known) / len(known)) if known else np.nan


def by_column(score: Compute) -> Compute:
    """Score each column on its own, without its blanks."""

    def compute(truth: np.ndarray, predictions: np.ndarray) -> float:
        columns = zip(truth.T, predictions.T, ~np.isnan(truth.T))
        return mean_of(score(y[known], p[known]) for y, p, known in columns if known.any())

    return compute


def of_classes(score: Compute) -> Compute:
    """A score of classes serves yes/no columns too: each is a choice between two."""
    of_columns = by_column(lambda y, p: score(y.astype(int), np.stack([1 - p, p], axis=1)))
    return lambda truth, chances: (score if truth.ndim == 1 else of_columns)(truth, chances)


def accuracy(truth: np.ndarray, chances: np.ndarray) -> float:
    return np.count_nonzero(chances.argmax(axis=1) == truth) / len(truth)


def tallies(truth: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """[3, classes]: how many were rightly predicted, are members, and were predicted."""
    predicted = chances.argmax(axis=1)
    parts = truth[predicted == truth], truth, predicted
    return np.stack([np.bincount(part, minlength=chances.shape[1]) for part in parts])


def balanced_accuracy(truth: np.ndarray, chances: np.ndarray) -> float:
    found, members, _ = tallies(truth, chances)
    return float((found[members > 0] / members[members > 0]).mean())


def macro_f1(truth: np.ndarray, chances: np.ndarray) -> float:
    """Over the classes that occur or are predicted, as in scikit-learn."""
    counts = tallies(truth, chances)
    found, members, predicted = counts[:, counts.any(axis=0)]
    return float((2 * found / (members + predicted)).mean())


def log_loss(truth: np.ndarray, chances: np.ndarray) -> float:
    return float(-np.log(chances[np.arange(len(truth)), truth].clip(1e-15)).mean())


def ranking(score: Compute) -> Compute:
    """Score a class against the rest. Of two classes that is the second; of more, each in turn."""

    def compute(truth: np.ndarray, chances: np.ndarray) -> float:
        if len(present := np.unique(truth)) < 2:
            return np.nan
        judged = [1] if chances.shape[1] == 2 else present
        return mean_of(score(truth == label, odds(chances, label)) for label in judged)

    return compute


def odds(chances: np.ndarray, label: int) -> np.ndarray:
    """p / (1 − p) ranks items as p does, but without the ties that rounding makes near p = 1."""
    others = np.delete(chances, label, axis=1).sum(axis=1, dtype=float)
    return chances[:, label] / (others + 1e-60)


def roc_auc(member: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a member outscores one of the rest; a tie counts half."""
    rest, members = np.sort(scores[~member]), np.sort(scores[member])
    beaten = rest.searchsorted(members, "left") + rest.searchsorted(members, "right")
    return float(beaten.mean() / (2 * len(rest)))


def average_precision(member: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over the members, of the share of members among all that score as high."""
    members = np.sort(scores[member])
    found = len(members) - members.searchsorted(members)
    return float((found / (len(scores) - np.sort(scores).searchsorted(members))).mean())


def rmse(truth: np.ndarray, values: np.ndarray) -> float:
    return float(np.sqrt(np.square(values - truth).mean()))


def mae(truth: np.ndarray, values: np.ndarray) -> float:
    return float(np.abs(values - truth).mean())


def r2(truth: np.ndarray, values: np.ndarray) -> float:
    return float(1 - np.square(values - truth).mean() / truth.var()) if np.ptp(truth) else np.nan


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "Accuracy", of_classes(accuracy)),
        Metric("balanced_accuracy", "Balanced accuracy", of_classes(balanced_accuracy)),
        Metric("macro_f1", "Macro-F1", of_classes(macro_f1)),
        Metric("roc_auc", "ROC-AUC", of_classes(ranking(roc_auc))),
        Metric("average_precision", "Average precision", of_classes(ranking(average_precision))),
        Metric("log_loss", "Log loss", of_classes(log_loss), higher_is_better=False, percent=False),
        Metric(
            "rmse", "RMSE", by_column(rmse), higher_is_better=False, percent=False, is_root=True
        ),
        Metric("mae", "MAE", by_column(mae), higher_is_better=False, percent=False),
        Metric("r2", "R²", by_column(r2), percent=False),
    )
}
