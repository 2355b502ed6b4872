"""What is predicted: a class, numbers, several yes/no answers, or links.

Whatever depends on that kind is asked of a Target. A model's *outputs* are logits, or numbers in
the target's units; `decode` turns them into *predictions*, which are probabilities or numbers.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from mdw.datasets.dataset import Dataset
from mdw.tasks.metrics import CLASS_METRICS, NUMBER_METRICS, Metric, plain_number
from mdw.words import counted

if TYPE_CHECKING:
    import pandas as pd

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


class Contrast(NamedTuple):
    """The one number that explains a prediction, `outputs @ weights`, and what its ends mean."""

    weights: np.ndarray  # [outputs]
    low: str
    high: str


def judged(*columns: np.ndarray) -> "pd.DataFrame":
    import pandas as pd  # which a worker need not load

    return pd.DataFrame(dict(zip(["item", "truth", "predicted", "error"], columns)))


class Target(ABC):
    """What is written here holds for columns that each answer a question of their own.

    `column` chooses among them. `Classes`, whose outputs answer one question together, ignores it.
    """

    loss: Loss  # each engine has a gradient for it
    metric_names: tuple[str, ...]
    trivial_model: str  # the baseline that has learned nothing
    trivial_name: str
    epochs = 100  # of the graph task, by default. Numbers and yes/no columns are slow to fit
    output_name = "logit"
    loss_metric = "log_loss"  # the metric that is nearest to the loss
    prediction_key, prediction_symbol = "probabilities", "p"  # in JSON, and in a table's header
    adding_up = "the bars add up to the logit"  # of a chart of contributions
    differ_words = "change"  # what `differ` counts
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

    def as_columns(self, items: np.ndarray) -> np.ndarray:
        """The perfect predictions for these items: [items, width], NaN where blank."""
        return self.truth(items)

    def subject(self, column: int = 0) -> str:
        """The question that is being looked at, if it has a name."""
        return self.names[column]

    def leading(self, outputs: np.ndarray, column: int = 0) -> list[int]:
        """The outputs worth showing for one prediction, the one that decides it first."""
        return [column]

    def span(self, column: int = 0) -> tuple[float, float]:
        """The ends of a scale for predictions."""
        return 0.0, 1.0

    def write(self, prediction: float) -> str:
        return f"{prediction:.0%}"

    def influence(self, parts: np.ndarray, column: int = 0) -> np.ndarray:
        """How far each contribution [..., width] moves the answer, whichever way."""
        return np.abs(parts[..., column])

    def differ(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """For each answer in two sets of predictions, whether it is another one."""
        return (before > 0.5) != (after > 0.5)

    @property
    def answer_names(self) -> list[str]:
        """What the whole numbers that `judge` and `groups` give stand for."""
        return ["no", "yes"]

    def groups(self, column: int = 0) -> tuple[np.ndarray, list[str]]:
        """Each item's group, or -1 if it has no value, and the groups' names."""
        return np.nan_to_num(self.values[:, column], nan=-1).astype(int), self.answer_names

    def judge(self, items: np.ndarray, made: np.ndarray, column: int = 0) -> "pd.DataFrame":
        """Truth beside prediction for the items that have a value, and how far apart they are."""
        truth, predicted = self.truth(items)[:, column], made[:, column]
        return judged(items, truth, predicted, np.abs(predicted - truth))[~np.isnan(truth)]

    def towards(self, column: int = 0) -> Contrast:
        return Contrast(np.eye(1, self.width, column)[0], "no", f"yes: {self.names[column]}")

    def explaining(self, outputs: np.ndarray, column: int = 0) -> Contrast:
        """The contrast for one prediction."""
        return self.towards(column)

    @property
    @abstractmethod
    def description(self) -> str:
        """For a report, such as "2 classes"."""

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
    adding_up = "the bars add up to the logit, and the higher logit wins"
    exclusive = True
    epochs = 50

    @property
    def names(self) -> list[str]:
        return self.dataset.shown_classes

    @property
    def questions(self) -> list[str]:
        return []

    @property
    def description(self) -> str:
        return counted(self.width, "class")

    @property
    def answer_names(self) -> list[str]:
        return self.names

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

    def as_columns(self, items: np.ndarray) -> np.ndarray:
        return (self.values[items, None] == np.arange(self.width)).astype(float)

    def subject(self, column: int = 0) -> str:
        return ""

    def leading(self, outputs: np.ndarray, column: int = 0) -> list[int]:
        return np.argsort(-outputs, kind="stable").tolist()

    def influence(self, parts: np.ndarray, column: int = 0) -> np.ndarray:
        return np.ptp(parts, axis=-1)  # only a difference of rival logits means anything

    def differ(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return before.argmax(axis=1) != after.argmax(axis=1)

    def groups(self, column: int = 0) -> tuple[np.ndarray, list[str]]:
        return self.values, self.names

    def judge(self, items: np.ndarray, made: np.ndarray, column: int = 0) -> "pd.DataFrame":
        truth = self.truth(items)
        return judged(items, truth, made.argmax(axis=1), 1 - made[np.arange(len(items)), truth])

    def towards(self, column: int = 0) -> Contrast:
        """A class against the mean of the others. Of two classes, the second is always high."""
        if self.width == 2:
            return Contrast(np.array([-1.0, 1.0]), *self.names)
        own = np.eye(1, self.width, column)[0]
        others = (1 - own) / max(self.width - 1, 1)
        return Contrast(own - others, "other classes", self.names[column])

    def explaining(self, outputs: np.ndarray, column: int = 0) -> Contrast:
        """With three classes or more, the winner's lead over the runner-up."""
        if self.width <= 2:
            return self.towards(column)
        first, second = self.leading(outputs)[:2]
        weights = np.zeros(self.width)
        weights[[first, second]] = 1, -1
        return Contrast(weights, self.names[second], self.names[first])


class Numbers(Target):
    """One or more quantities for each item. They are standardised for training."""

    loss = "squared_error"
    metric_names = tuple(metric.name for metric in NUMBER_METRICS)
    trivial_model, trivial_name = "mean", "the mean"
    output_name = prediction_key = prediction_symbol = "value"
    loss_metric = "rmse"
    adding_up = "the bars add up to the value, in the target's units"
    differ_words = "move by over a tenth of the target's SD"
    numeric = True

    @property
    def description(self) -> str:
        return f"{counted(self.width, 'numeric target')} ({', '.join(self.names)})"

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

    def write(self, prediction: float) -> str:
        return plain_number(prediction)

    def span(self, column: int = 0) -> tuple[float, float]:
        return float(np.nanmin(self.values[:, column])), float(np.nanmax(self.values[:, column]))

    def differ(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.abs(after - before) > np.nanstd(self.values, axis=0) / 10

    def groups(self, column: int = 0) -> tuple[np.ndarray, list[str]]:
        values = self.values[:, column]
        thirds = np.searchsorted(np.nanquantile(values, [1 / 3, 2 / 3]), values)
        names = ["lowest third", "middle third", "highest third"]
        return np.where(np.isnan(values), -1, thirds), names

    def towards(self, column: int = 0) -> Contrast:
        return super().towards(column)._replace(low="lower values", high="higher values")


class YesNo(Target):
    """Several questions about each item, each answered 1, 0 or not at all."""

    loss = "binary_cross_entropy"
    metric_names: tuple[str, ...] = tuple(metric.name for metric in CLASS_METRICS)
    trivial_model, trivial_name = "majority", "majority class"

    @property
    def usual_metric(self) -> str:
        return "roc_auc"

    @property
    def description(self) -> str:
        return f"{counted(self.width, 'yes/no target')} ({', '.join(self.names)})"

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

    def judge(self, items: np.ndarray, made: np.ndarray, column: int = 0) -> "pd.DataFrame":
        table = super().judge(items, made, column)
        said_yes = (table.predicted > 0.5).astype(int)
        return table.assign(truth=table.truth.astype(int), predicted=said_yes)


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

    @property
    def description(self) -> str:
        return counted(len(self.values), "edge")

    def truth(self, items: np.ndarray) -> np.ndarray:
        return np.repeat([[1.0], [0.0]], len(items), axis=0)


def target_of(dataset: Dataset, task: str | None = None) -> Target:
    if (task or dataset.usual_task) == "link":
        return Links(dataset)
    kinds: dict[str, type[Classes | Numbers | YesNo]]
    kinds = {"class": Classes, "number": Numbers, "yes/no": YesNo}
    return kinds[dataset.target_kind](dataset)
