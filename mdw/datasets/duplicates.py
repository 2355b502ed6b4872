"""Graphs that occur more than once, with the same node features, edge types and weights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, neighbour_lists, on_entries, refine, renumber

MAX_ROUNDS = 12
FEWEST_GROUPS = 4  # that can fill the parts of a fold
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


def has_repeats(dataset: Dataset) -> bool:
    """Is a molecule listed twice? Catalogue sets have no SMILES, and so keep their protocol."""
    return len(set(dataset.smiles)) < len(dataset.smiles)


def repeats_cross(dataset: Dataset, groups: np.ndarray) -> bool:
    return len(set(zip(dataset.smiles, groups.tolist()))) > len(set(dataset.smiles))


def joined_groups(dataset: Dataset) -> np.ndarray | None:
    """The data's groups, of which those that share a molecule are one.

    They stay as given if too little would be left to split, as when every lab measured the same
    molecules. The user is then testing on unseen labs, and not on unseen molecules.
    """
    if (groups := dataset.groups) is None or not repeats_cross(dataset, groups):
        return groups
    from scipy.sparse import coo_array, csgraph  # scipy is slow to import

    molecules = groups.max() + 1 + np.unique(dataset.smiles, return_inverse=True)[1]
    links = coo_array((np.ones(len(groups)), (groups, molecules)), shape=(molecules.max() + 1,) * 2)
    joined = csgraph.connected_components(links, directed=False)[1][groups]
    sizes = np.unique(joined, return_counts=True)[1]
    largest = max(len(groups) / 2, np.bincount(groups).max())
    return joined if len(sizes) >= FEWEST_GROUPS and sizes.max() <= largest else groups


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
