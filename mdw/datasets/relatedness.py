"""Which datasets hold largely the same graphs, whatever they are called and whatever they ask."""

from collections.abc import Sequence
from itertools import combinations
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import neighbour_lists

ROUNDS = 4
SMALL = 10  # nodes; unrelated sets share the shapes of smaller graphs by chance
# Of the geometric mean of two sets' sizes: about the correlation that it gives their scores.
SHARED = 0.5
KNOWN: WeakKeyDictionary[Dataset, np.ndarray] = WeakKeyDictionary()


def scrambled(values: np.ndarray) -> np.ndarray:
    """A fixed hash of each 64-bit number (SplitMix64), so that two datasets agree on it."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ values >> np.uint64(shift)) * np.uint64(factor)
    return values ^ values >> np.uint64(31)


def feature_hashes(dataset: Dataset) -> np.ndarray:
    """Of each node's labels, as people call them, and its attributes."""
    hashes = np.zeros(dataset.node_count, np.uint64)
    if dataset.node_labels is not None:
        names = [dataset.names.node_types.get(label, label) for label in dataset.node_types]
        codes = np.array([crc32(name.encode()) for name in names], np.uint64)
        hashes += codes[dataset.node_labels].sum(axis=1)
    if dataset.attributes is not None:
        hashes += dataset.attributes.astype(np.float32).view(np.uint32).sum(axis=1, dtype=np.uint64)
    return hashes


def is_hydrogen(dataset: Dataset) -> np.ndarray:
    """Labels are often bare codes, so hydrogen is known as a common label of leaves alone."""
    if dataset.node_labels is None:
        return np.zeros(dataset.node_count, bool)
    labels = dataset.node_labels[:, 0]
    nodes, leaves = np.bincount(labels), np.bincount(labels, dataset.degrees <= 1)
    return ((leaves > 0.99 * nodes) & (nodes > len(labels) / 5))[labels]


def graph_hashes(dataset: Dataset) -> np.ndarray:
    """The distinct graphs, by their shape without hydrogens, since sets code their nodes anew."""
    if dataset not in KNOWN:
        kept, starts = ~is_hydrogen(dataset), dataset.node_starts[:-1]
        edges = dataset.edges[kept[dataset.edges].all(axis=1)]
        rows, columns = neighbour_lists(edges, dataset.node_count)
        firsts = np.searchsorted(rows, np.arange(dataset.node_count))
        small = np.add.reduceat(kept, starts, dtype=int) < SMALL
        colours = feature_hashes(dataset) * small[dataset.graph_of_node]
        for _ in range(ROUNDS):
            colours = scrambled(colours + np.add.reduceat(scrambled(colours)[columns], firsts))
        KNOWN[dataset] = np.unique(np.add.reduceat(colours * kept, starts))
    return KNOWN[dataset]


def overlap(a: Dataset, b: Dataset) -> float:
    """1 for the same graphs and 0 for none in common."""
    ours, theirs = graph_hashes(a), graph_hashes(b)
    return len(np.intersect1d(ours, theirs, assume_unique=True)) / (len(ours) * len(theirs)) ** 0.5


def families(datasets: Sequence[Dataset]) -> list[int]:
    """For each dataset, the first that it is related to, be it through others."""
    first = list(range(len(datasets)))
    for i, j in combinations(first, 2):
        if first[i] != first[j] and overlap(datasets[i], datasets[j]) >= SHARED:
            kept, dropped = sorted((first[i], first[j]))
            first = [kept if each == dropped else each for each in first]
    return first
