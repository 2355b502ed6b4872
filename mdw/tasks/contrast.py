"""The one number that a prediction is explained by: a class's lead, a logit or a value."""

from typing import NamedTuple

import numpy as np

from mdw.tasks.targets import Target


class Contrast(NamedTuple):
    """`outputs @ weights`, and what it means when that is low or high."""

    weights: np.ndarray  # [C]
    low: str
    high: str


def towards(target: Target, column: int) -> Contrast:
    """One output; for a class, less the others' mean. Of two classes, the second is high."""
    names, own = target.names, np.eye(1, target.width, column)[0]
    if target.numeric:
        return Contrast(own, "lower values", "higher values")
    if not target.exclusive or target.width == 1:
        return Contrast(own, "no", f"yes: {names[column]}")
    if target.width == 2:
        return Contrast(np.array([-1.0, 1.0]), *names)
    return Contrast(own - (1 - own) / (target.width - 1), "other classes", names[column])


def explaining(target: Target, outputs: np.ndarray, column: int = 0) -> Contrast:
    """For one prediction. With three classes or more, the winner's lead over the runner-up."""
    if not target.exclusive or target.width <= 2:
        return towards(target, column)
    first, second = np.argsort(-outputs)[:2]
    weights = np.zeros(target.width)
    weights[[first, second]] = 1, -1
    return Contrast(weights, target.names[second], target.names[first])
