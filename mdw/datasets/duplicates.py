"""Graphs that occur more than once, with the same node features, edge types and weights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, neighbour_lists, on_entries, refine, renumber

MAX_ROUNDS = 12
BUDGET, BUDGET_PER_GRAPH = 10_000, 50  # for the exact check; see isomorphism.Matcher


class Copies(NamedTuple):
    first: np.ndarray  # for each graph, the first that is the same graph
    undecided: int  # lookalikes that were too symmetric to check; they count as no copies


def edge_colours(dataset: Dataset) -> np.ndarray:
    return colours_of([dataset.edge_labels, dataset.edge_weights], len(dataset.edges))


def stable_colours(dataset: Dataset) -> np.ndarray:
    """Colour refinement until no class splits. Attributes count if they are the usual features."""
    edges, nodes = dataset.edges, dataset.node_count
    attributes = None if dataset.usual_features == "labels" else dataset.attributes
    first = colours_of([dataset.node_labels, dataset.descriptors, attributes], nodes)
    colours = edge_colours(dataset)
    kinds = on_entries(edges, nodes, colours) if colours.any() else None
    rounds = refine(first, *neighbour_lists(edges, nodes), kinds)
    return next(
        new
        for i, (old, new) in enumerate(pairwise(rounds), 1)
        if i == MAX_ROUNDS or old.max() == new.max()
    )


def lookalikes(dataset: Dataset, colours: np.ndarray | None = None) -> np.ndarray:
    """A number for each graph, equal where the WL test sees no difference, as between copies."""
    colours = stable_colours(dataset) if colours is None else colours
    marks = np.random.RandomState(0).randint(2**64, size=colours.max() + 1, dtype=np.uint64)
    return renumber(np.add.reduceat(marks[colours], dataset.node_starts[:-1]))


def repeats_would_cross(dataset: Dataset) -> bool:
    """Is a molecule listed twice, and not within one group? Catalogue sets have no SMILES."""
    groups = range(len(dataset)) if dataset.groups is None else dataset.groups.tolist()
    return len(set(zip(dataset.smiles, groups))) > len(set(dataset.smiles))


def inseparable(dataset: Dataset) -> np.ndarray:
    """A number for each graph, equal among lookalikes and within each of the data's groups."""
    alike = lookalikes(dataset)
    if dataset.groups is None:
        return alike
    from scipy.sparse import coo_array, csgraph  # scipy is slow to import

    groups = alike.max() + 1 + dataset.groups
    links = coo_array((np.ones(len(alike)), (alike, groups)), shape=(groups.max() + 1,) * 2)
    return csgraph.connected_components(links, directed=False)[1][alike]


def find_copies(dataset: Dataset) -> Copies:
    """The lookalikes, checked exactly. The cheap tests come first, and settle nearly all."""
    from mdw.datasets.isomorphism import Coloured, Matcher, OutOfBudget  # scipy is slow to import

    colours, on_edges = stable_colours(dataset), edge_colours(dataset)
    alike = lookalikes(dataset, colours)
    matcher = Matcher(BUDGET + BUDGET_PER_GRAPH * len(dataset))
    first, undecided = np.arange(len(dataset)), 0
    spelled: dict[tuple[int, bytes], int] = {}
    originals: dict[tuple[int, bytes], dict[int, Coloured]] = {}
    for index in np.flatnonzero(np.bincount(alike)[alike] > 1).tolist():
        start, end = dataset.node_starts[index : index + 2]
        edges = slice(*dataset.edge_starts[index : index + 2])
        graph = Coloured(colours[start:end], dataset.edges[edges] - start, on_edges[edges])
        if (twin := spelled.setdefault((alike[index], graph.spelling()), index)) != index:
            first[index] = first[twin]
            continue
        rivals = originals.setdefault((alike[index], graph.distance_profile()), {})
        try:
            first[index] = next((i for i in rivals if matcher.same(graph, rivals[i])), index)
        except OutOfBudget:
            undecided += 1
        if first[index] == index:
            rivals[index] = graph
    return Copies(first, undecided)
