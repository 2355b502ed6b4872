"""What is predicted: a class, numbers, several yes/no answers, or links.

Whatever depends on that kind is asked of a Target. A model's *outputs* are logits, or numbers in
the target's units; `decode` turns them into *predictions*, which are probabilities or numbers.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mdw.datasets.dataset import Dataset
from mdw.tasks.metrics import CLASS_METRICS, NUMBER_METRICS, Metric, plain_number

Loss = Literal["cross_entropy", "squared_error", "binary_cross_entropy"]

UNEVEN = 2  # the commonest class this many times the rarest


class Scaling(BaseModel):
    """output = mean + sd × gain × what the heads give. Fitted on the training part."""

    mean: list[float] = [0.0]
    sd: list[float] = [1.0]
    gain: float = 1.0

    @property
    def unit(self) -> np.ndarray:
        return np.array(self.sd) * self.gain

    def outputs(self, raw: np.ndarray) -> np.ndarray:
        return np.array(self.mean) + self.unit * raw

    def standardised(self, values: np.ndarray) -> np.ndarray:
        return (values - np.array(self.mean)) / np.array(self.sd)


class Target(ABC):
    loss: Loss  # each engine has a gradient for it
    metric_names: tuple[str, ...]
    trivial_model: str  # the baseline that has learned nothing
    trivial_name: str
    epochs = 100  # of the graph task, by default. Numbers and yes/no columns are slow to fit
    output_name = "logit"
    exclusive = False  # whether exactly one of the outputs is right, as with classes
    numeric = False  # whether predictions are quantities, not probabilities

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.values = dataset.targets

    @property
    def names(self) -> list[str]:
        """Of the model's outputs, as people call them."""
        return self.dataset.names.targets

    @property
    def questions(self) -> list[str]:
        """The targets that can be looked at one by one. Classes answer one question together."""
        return self.names

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def usual_metric(self) -> str:
        return self.metric_names[0]

    @cached_property
    def known(self) -> np.ndarray:
        """Which items have any value."""
        return ~np.isnan(self.values).all(axis=1)

    def truth(self, items: np.ndarray) -> np.ndarray:
        """What predictions for these items are scored against."""
        return self.values[items]

    def scaling(self, train: np.ndarray) -> Scaling:
        return Scaling()

    def to_learn(self, train: np.ndarray, scaling: Scaling) -> np.ndarray:
        """The targets that an engine trains on: [training items, columns], NaN where blank."""
        return scaling.standardised(self.truth(train)).astype(np.float32)

    def trivial(self, items: np.ndarray) -> np.ndarray:
        """The best constant prediction for these items, which is their mean: [width]."""
        values = self.truth(items)
        return np.nansum(values, axis=0) / np.maximum(np.isfinite(values).sum(axis=0), 1)

    def trivial_score(self, metric: Metric, items: np.ndarray | None = None) -> float:
        """The score to beat, over these items or over all."""
        items = np.flatnonzero(self.known) if items is None else items
        truth = self.truth(items)
        return metric.compute(truth, np.tile(self.trivial(items), (len(truth), 1)))

    @property
    @abstractmethod
    def strata(self) -> np.ndarray:
        """A whole number for each item. Folds get equal shares of each number."""

    @abstractmethod
    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """Predictions from outputs, both [items, width]."""

    @abstractmethod
    def mean_loss(self, truth: np.ndarray, outputs: np.ndarray, scaling: Scaling) -> float:
        """The loss that the engines minimise."""

    @abstractmethod
    def say(self, prediction: np.ndarray, column: int = 0) -> str:
        """One item's prediction in words. `column` chooses among several targets."""

    @abstractmethod
    def say_truth(self, item: int, column: int = 0) -> str | None:
        """An item's true value in words, or None if it is blank."""


class Classes(Target):
    """One class for each item."""

    loss = "cross_entropy"
    metric_names: tuple[str, ...] = tuple(metric.name for metric in CLASS_METRICS)
    trivial_model, trivial_name = "majority", "majority class"
    exclusive = True
    epochs = 50

    @property
    def names(self) -> list[str]:
        return self.dataset.shown_classes

    @property
    def questions(self) -> list[str]:
        return []

    @property
    def uneven(self) -> bool:
        counts = self.dataset.class_counts
        return len(counts) > 1 and bool(counts.max() >= UNEVEN * counts.min())

    @property
    def usual_metric(self) -> str:
        if not self.uneven:
            return "accuracy"
        # ROC-AUC needs two classes in each of ten test folds.
        return "roc_auc" if np.sort(self.dataset.class_counts)[-2] >= 10 else "balanced_accuracy"

    @cached_property
    def known(self) -> np.ndarray:
        return self.values >= 0

    @property
    def strata(self) -> np.ndarray:
        return self.values

    def to_learn(self, train: np.ndarray, scaling: Scaling) -> np.ndarray:
        return self.values[train, None].astype(np.float32)

    def trivial(self, items: np.ndarray) -> np.ndarray:
        return np.bincount(self.values[items], minlength=self.width) / len(items)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        raised = np.exp(outputs - outputs.max(axis=-1, keepdims=True))
        return raised / raised.sum(axis=-1, keepdims=True)

    def mean_loss(self, truth: np.ndarray, outputs: np.ndarray, scaling: Scaling) -> float:
        own = outputs[np.arange(len(truth)), truth]
        return float((np.logaddexp.reduce(outputs, axis=1) - own).sum() / len(truth))

    def say(self, prediction: np.ndarray, column: int = 0) -> str:
        return f"{self.names[prediction.argmax()]} ({prediction.max():.0%})"

    def say_truth(self, item: int, column: int = 0) -> str | None:
        return self.names[self.values[item]] if self.known[item] else None


class Numbers(Target):
    """One or more quantities for each item. They are standardised for training."""

    loss = "squared_error"
    metric_names = tuple(metric.name for metric in NUMBER_METRICS)
    trivial_model, trivial_name = "mean", "the mean"
    output_name = "value"
    numeric = True

    @property
    def strata(self) -> np.ndarray:
        """Each item's decile in the first column. Blanks come last."""
        ranks = self.values[:, 0].argsort(kind="stable").argsort()
        return ranks * 10 // len(ranks)

    def scaling(self, train: np.ndarray) -> Scaling:
        columns = [column[np.isfinite(column)] for column in self.truth(train).T]
        sd = [float(column.std()) if len(column) and np.ptp(column) else 1.0 for column in columns]
        return Scaling(mean=self.trivial(train).tolist(), sd=sd)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return outputs

    def mean_loss(self, truth: np.ndarray, outputs: np.ndarray, scaling: Scaling) -> float:
        return float(np.square((outputs - truth) / scaling.sd)[~np.isnan(truth)].mean())

    def say(self, prediction: np.ndarray, column: int = 0) -> str:
        return plain_number(prediction[column])

    def say_truth(self, item: int, column: int = 0) -> str | None:
        value = self.values[item, column]
        return None if np.isnan(value) else plain_number(value)


class YesNo(Target):
    """Several questions about each item, each answered 1, 0 or not at all."""

    loss = "binary_cross_entropy"
    metric_names: tuple[str, ...] = tuple(metric.name for metric in CLASS_METRICS)
    trivial_model, trivial_name = "majority", "majority class"

    @property
    def usual_metric(self) -> str:
        return "roc_auc"

    @property
    def strata(self) -> np.ndarray:
        """The rarest of the columns in which an item has a yes, or 0, so that rare ones spread."""
        yes = self.values == 1
        rarity = (-yes.sum(axis=0)).argsort(kind="stable").argsort() + 1
        return (yes * rarity).max(axis=1)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return np.exp(-np.logaddexp(0, -outputs))  # the sigmoid, which can't overflow this way

    def mean_loss(self, truth: np.ndarray, outputs: np.ndarray, scaling: Scaling) -> float:
        return float((np.logaddexp(0, outputs) - truth * outputs)[~np.isnan(truth)].mean())

    def say(self, prediction: np.ndarray, column: int = 0) -> str:
        chance = prediction[column]
        return f"yes ({chance:.0%})" if chance > 0.5 else f"no ({1 - chance:.0%})"

    def say_truth(self, item: int, column: int = 0) -> str | None:
        return {0: "no", 1: "yes"}.get(self.values[item, column])


class Links(YesNo):
    """Is this pair joined? The items are edges, each scored beside one pair that is not."""

    metric_names = ("roc_auc", "average_precision")
    trivial_model, trivial_name = "", "chance"

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset)
        self.values = np.ones((len(dataset.edges), 1))

    @property
    def names(self) -> list[str]:
        return ["link"]

    def truth(self, items: np.ndarray) -> np.ndarray:
        return np.repeat([[1.0], [0.0]], len(items), axis=0)


def target_of(dataset: Dataset, task: str | None = None) -> Target:
    if (task or dataset.usual_task) == "link":
        return Links(dataset)
    kinds: dict[str, type[Classes | Numbers | YesNo]]
    kinds = {"class": Classes, "number": Numbers, "yes/no": YesNo}
    return kinds[dataset.target_kind](dataset)
