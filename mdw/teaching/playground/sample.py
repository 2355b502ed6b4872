"""What the playground trains on: the first fold of a dataset, or of a sample of a large one."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.cost import fold_seconds
from mdw.engines.results import History
from mdw.experiments.spec import resolve
from mdw.store.identity import identity
from mdw.tasks.splits import Split, make_roles
from mdw.tasks.targets import target_of

LAYERS = (1, 2, 3, 4, 5, 6)
EPOCHS = 50  # for every kind of target, so that a knob answers within a second
POWERS = (-1.0, 0.0, 0.5, 1.0, 2.0)
SECONDS = 0.3  # of training at the greatest depth, as estimated for the reference machine
FEWEST_GRAPHS, MOST_GRAPHS = 40, 300  # in a sample
READABLE = 22  # nodes in a graph that is worth looking at, and easy to


class Sample(NamedTuple):
    key: tuple[str, bytes, bytes]  # all that the rest follows from, besides the settings
    dataset: Dataset
    numbers: np.ndarray  # each graph's in the whole dataset
    split: Split
    example: int  # the test graph that is drawn


class Recording(NamedTuple):
    """E counts the epochs and the start. K is the layers, and N the example's nodes."""

    history: History
    nodes: np.ndarray  # [E, K, N] fusion coefficients, or without fusion the states' lengths
    outputs: np.ndarray  # [E, outputs] the example's logits, or numbers in their own units
    points: np.ndarray  # [E, graphs, 2]


def settings_for(dataset: Dataset, layers: int, power: float, fusion: bool) -> Settings:
    """The seed is the same for everybody, so that a class shares each recording."""
    knobs = {"layers": layers, "degree_power": power, "similarity": "auto" if fusion else "none"}
    return resolve(dataset, "mdw-gcn", folds=1, epochs=EPOCHS, engine="compiled", **knobs).settings


def thinned(graphs: np.ndarray, strata: np.ndarray, share: float) -> np.ndarray:
    """A random share of the graphs, in which each stratum keeps its proportion."""
    shuffled = np.random.RandomState(0).permutation(graphs)
    ordered = shuffled[np.argsort(strata[shuffled], kind="stable")]
    count = math.ceil(share * len(graphs))
    return ordered[((np.arange(count) + 0.5) * len(graphs) / count).astype(int)]


@lru_cache(maxsize=16)
def sample_of(dataset: Dataset) -> Sample | None:
    """It is the same for every position of the knobs. None where too few graphs would fit."""
    deepest = settings_for(dataset, max(LAYERS), 1, fusion=True)
    share = min(1, SECONDS / fold_seconds(dataset, deepest), MOST_GRAPHS / len(dataset))
    if share < 1 and share * len(dataset) < FEWEST_GRAPHS:
        return None
    roles, strata = make_roles(dataset, deepest)[0], target_of(dataset).strata
    parts = [thinned(part, strata, share) for part in Split.from_roles(roles)]
    numbers = np.sort(np.concatenate(parts))
    part, split = dataset.subset(numbers), Split.from_roles(roles[numbers])
    example = split.test[np.abs(part.sizes[split.test] - READABLE).argmin()]
    key = identity(dataset), numbers.tobytes(), roles[numbers].tobytes()
    return Sample(key, part, numbers, split, int(example))
