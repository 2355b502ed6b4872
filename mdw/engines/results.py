"""What training a fold gives back."""

import math
from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, BeforeValidator

from mdw.tasks.encoding import Encoding

# In the run's metric. NaN, which JSON holds as null, where a part has no such score.
Score = Annotated[float, BeforeValidator(lambda value: math.nan if value is None else value)]
Weights = dict[str, np.ndarray]  # named as in the state_dict of the model in mdw.models


class History(BaseModel):
    """One value per finished epoch."""

    train_loss: list[float] = []
    train_score: list[Score] = []  # as the epoch went, so with dropout on
    validation_loss: list[float] = []
    validation_score: list[Score] = []
    test_score: list[Score] = []  # for the optimistic best-epoch figure; never chooses anything
    fusion: list[list[float]] = []  # each layer's mean coefficient over the validation nodes


class FoldScores(BaseModel):
    score: Score  # on the test part, at the chosen epoch
    train_score: Score  # on the training part, at the chosen epoch, with dropout off
    validation_score: Score
    epoch: int  # the chosen one, counting from 1
    history: History
    parameters: int
    seconds: float = 0.0  # of training alone, without loading or compiling an engine
    device: str = "cpu"
    choice: dict[str, int | float] = {}  # what validation chose, besides the epoch
    stored_epochs: list[int] = []
    skipped_steps: int = 0  # whose gradient was not finite


class FoldResult(NamedTuple):
    scores: FoldScores
    encoding: Encoding
    predictions: np.ndarray  # [test items, outputs] probabilities, or numbers in their own units
    weights: Weights
    snapshots: dict[int, Weights]


# Called between steps with the history so far. It may raise to stop the training.
Watch = Callable[[History], None]
