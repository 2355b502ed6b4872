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
POWERS = {-1.0: "reversed", 0.0: "off", 0.5: "mild", 1.0: "on", 2.0: "strong"}
SECONDS = 0.3  # of training at the greatest depth, as estimated for the reference machine
FEWEST_GRAPHS, MOST_GRAPHS = 40, 300  # in a sample
READABLE = 14  # nodes in a graph that is worth looking at, and easy to
HUB_WORTH = 1.5  # nodes too many or too few, for a hub with one mean degree more


class Sample(NamedTuple):
    key: tuple[str, bytes, bytes]  # all that the rest follows from, besides the settings
    dataset: Dataset
    numbers: np.ndarray  # each graph's in the whole dataset
    split: Split
    example: int  # the test graph that is drawn


class Recording(NamedTuple):
    """E counts the epochs and the start. K is the layers, and N the example's nodes."""

    history: History
    fusion: np.ndarray  # [E, K, N] the example's coefficients, which are all 1 without fusion
    outputs: np.ndarray  # [E, outputs] the example's logits, or numbers in their own units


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


def best_example(dataset: Dataset, among: np.ndarray) -> int:
    """A graph that is easy to read, and whose degrees differ enough for its weights to show."""

    def merit(index: int) -> float:
        degrees = dataset.degrees[slice(*dataset.node_starts[index : index + 2])]
        return HUB_WORTH * degrees.max() / (degrees.mean() or 1) - abs(len(degrees) - READABLE)

    return max(among.tolist(), key=merit)


def degree_weights_of(graph: Dataset, settings: Settings) -> np.ndarray:
    """As in models/weighting.py, which needs torch. A weighted edge counts for its weight."""
    degrees = graph.degrees
    if settings.edge_weights and graph.edge_weights is not None:
        degrees = np.bincount(graph.edges.ravel(), graph.edge_weights.repeat(2), graph.node_count)
    return (1.0 + degrees) ** settings.power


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
    key = identity(dataset), numbers.tobytes(), roles[numbers].tobytes()
    return Sample(key, part, numbers, split, best_example(part, split.test))
