"""What the classical models share: their input, their output, and fitting to any target."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import Weights
from mdw.tasks.encoding import Encoding
from mdw.tasks.splits import Split
from mdw.tasks.targets import Target, target_of

Predict = Callable[[np.ndarray], np.ndarray]  # graphs, nodes or pairs → [items, outputs]
MakeEstimator = Callable[[], Any]  # a new one, with scikit-learn's methods


class ClassicalProblem(NamedTuple):
    """One fold, as a classical model gets it. It may not read the test part's targets."""

    dataset: Dataset
    settings: Settings
    split: Split
    encoding: Encoding
    seed: int

    @property
    def target(self) -> Target:
        return target_of(self.dataset, self.settings.task)

    @property
    def all_but_test(self) -> np.ndarray:
        """What a model learns from if it has nothing to choose on validation."""
        return np.concatenate([self.split.train, self.split.validation])


class Fitted(NamedTuple):
    predict: Predict
    parameters: int
    weights: Weights | None = None  # of a model that is too slow to fit again


class Candidate(NamedTuple):
    """One way of fitting a model. Use it before asking for the next, which may reuse its memory."""

    choice: dict[str, float]
    fit: Callable[[], Fitted]


def constant(prediction: np.ndarray) -> Fitted:
    return Fitted(lambda items: np.tile(prediction, (len(items), 1)), len(prediction))


class TableLearner(NamedTuple):
    """A scikit-learn method that learns from a table with one row for each graph."""

    table: Any  # dense or sparse
    classifier: MakeEstimator
    regressor: MakeEstimator
    count_parameters: Callable[[Any], int]

    def fit(self, target: Target, items: np.ndarray) -> Fitted:
        """One estimator for the classes, or one for each column, without that column's blanks."""
        truth = target.truth(items)
        if target.exclusive:
            return self.fit_classes(items, truth, target.width)
        fit_column = self.fit_number if target.numeric else self.fit_yes_no
        columns = [fit_column(items[~np.isnan(y)], y[~np.isnan(y)]) for y in truth.T]
        return Fitted(
            lambda asked: np.hstack([column.predict(asked) for column in columns]),
            sum(column.parameters for column in columns),
        )

    def fit_classes(self, items: np.ndarray, y: np.ndarray, classes: int) -> Fitted:
        if len(seen := np.unique(y)) < 2:
            return constant(np.bincount(y, minlength=classes) / max(len(y), 1))
        model = self.classifier().fit(self.table[items], y)

        def predict(asked: np.ndarray) -> np.ndarray:
            chances = np.zeros((len(asked), classes))
            chances[:, seen] = model.predict_proba(self.table[asked])
            return chances

        return Fitted(predict, self.count_parameters(model))

    def fit_yes_no(self, items: np.ndarray, y: np.ndarray) -> Fitted:
        both = self.fit_classes(items, y.astype(int), 2)
        return Fitted(lambda asked: both.predict(asked)[:, 1:], both.parameters)

    def fit_number(self, items: np.ndarray, y: np.ndarray) -> Fitted:
        if len(np.unique(y)) < 2:
            return constant(y[:1] if len(y) else np.zeros(1))
        mean, sd = y.mean(), y.std()  # so that a penalty means the same in any unit
        model = self.regressor().fit(self.table[items], (y - mean) / sd)
        return Fitted(
            lambda asked: mean + sd * model.predict(self.table[asked])[:, None],
            self.count_parameters(model),
        )
