"""What the training loop asks of an engine."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import Weights
from mdw.tasks.encoding import Encoding, fit_encoding
from mdw.tasks.links import visible
from mdw.tasks.splits import Split
from mdw.tasks.targets import Loss, target_of


class Problem(NamedTuple):
    """One fold, as an engine gets it. It may read no targets but the training ones, `train_y`."""

    dataset: Dataset
    settings: Settings
    split: Split
    seed: int
    encoding: Encoding
    outputs: int  # of the model
    loss: Loss  # of gain × outputs, as a mean over a batch's values that are not blank
    train_y: np.ndarray  # [training items, columns] classes, or standardised values with NaN
    momentum: float = 0.1  # of BatchNorm's running statistics
    zero_heads: bool = False  # start them at zero, as after a sum, whose outputs would be too large


def make_problem(dataset: Dataset, settings: Settings, split: Split, seed: int) -> Problem:
    target = target_of(dataset, settings.task)
    seen = visible(dataset, split) if settings.task == "link" else dataset
    encoding = fit_encoding(seen, settings, split.train)
    train_y = target.to_learn(split.train, encoding.scaling)
    return Problem(
        *(dataset, settings, split, seed, encoding, target.width, target.loss, train_y),
        momentum(settings, split),
        zero_heads=settings.sums_nodes,
    )


def momentum(settings: Settings, split: Split) -> float:
    """BatchNorm's statistics average about the last epoch.

    With torch's 0.1 and only a few steps an epoch they would trail the weights by several epochs,
    and the validation curve would show them catching up as if that were learning.
    """
    steps = -(-len(split.train) // settings.batch_size) if settings.task == "graph" else 1
    return min(max(2 / (steps + 1), 0.1), 0.5)


class HeldOut(NamedTuple):
    validation: np.ndarray
    test: np.ndarray
    fusion: np.ndarray | None  # [K] each layer's mean coefficient over the validation nodes


class Learner(Protocol):
    """A model in training. Outputs are [items, outputs] as the heads give them, in split order."""

    parameters: int

    @property
    def skipped_steps(self) -> int:
        """How many steps so far had a gradient that was not finite, and took it as zero."""

    def train_epoch(self, rate: float, between_steps: Callable[[], None]) -> np.ndarray:
        """Adam over the training part, in a new order. Gives the outputs as the epoch went."""

    def held_out(self) -> HeldOut:
        """The validation and test outputs. This and the next run in evaluation mode."""

    def on_training_part(self) -> np.ndarray: ...

    def keep(self) -> None:
        """Remember the weights and BatchNorm's statistics as they are now."""

    def restore(self) -> None:
        """Go back to what was kept."""

    def weights(self) -> Weights:
        """A copy of the weights and statistics, named as in the torch model."""
