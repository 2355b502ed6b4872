"""The pairs that link prediction is tested on. Nothing here grows with the square of the nodes."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import edge_keys
from mdw.errors import MDWError
from mdw.tasks.splits import TEST, TRAIN, VALIDATION, Split

MIN_EDGES = 20


class HeldOutPairs(NamedTuple):
    edges: np.ndarray  # [P, 2]
    non_edges: np.ndarray  # as many pairs that are not joined in the whole network


def edge_roles(dataset: Dataset, folds: int, seed: int) -> np.ndarray:
    """85% training, 5% validation and 10% test. Each fold is a new draw."""
    edges = len(dataset.edges)
    nodes = dataset.node_count
    if edges < MIN_EDGES or nodes * (nodes - 1) // 2 < 1.25 * edges:
        raise MDWError(
            f"Link prediction needs {MIN_EDGES} edges or more, and a fifth of all pairs unjoined."
        )
    roles = np.full(edges, TRAIN, dtype=np.int8)
    random = RandomState(seed)
    roles[: edges // 10], roles[-(edges // 20) :] = TEST, VALIDATION
    return np.stack([random.permutation(roles) for _ in range(folds)])


def visible(dataset: Dataset, split: Split) -> Dataset:
    """The network as the model may see it: held-out edges count in no message and no degree."""
    return dataset.with_edges(split.train)


def held_out_pairs(dataset: Dataset, split: Split, seed: int) -> tuple[HeldOutPairs, HeldOutPairs]:
    """For validation and for the test. They follow from the seed, so all models share them."""
    nodes = dataset.node_count
    random = RandomState(seed)
    wanted = len(split.validation) + len(split.test)
    joined = edge_keys(dataset.edges, nodes)
    keys = np.empty(0, dtype=np.int64)
    while len(keys) < wanted:
        pairs = random.randint(nodes, size=(2 * wanted, 2))
        drawn = edge_keys(pairs[pairs[:, 0] != pairs[:, 1]], nodes)
        keys = np.union1d(keys, drawn[~np.isin(drawn, joined)])
    pairs = np.stack(np.divmod(random.permutation(keys)[:wanted], nodes), axis=1)
    validation, test = np.split(pairs, [len(split.validation)])
    return (
        HeldOutPairs(dataset.edges[split.validation], validation),
        HeldOutPairs(dataset.edges[split.test], test),
    )
