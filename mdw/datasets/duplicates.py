"""Graphs that a model can't tell apart, because they are the same graph."""

from itertools import pairwise

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import neighbour_lists, refine, renumber

MAX_ROUNDS = 12


def stable_colours(dataset: Dataset) -> np.ndarray:
    """Colour refinement from the usual features, until no class splits."""
    table = dataset.attributes if dataset.node_labels is None else dataset.node_labels
    first = (
        np.zeros(dataset.node_count, int)
        if table is None
        else np.unique(table, axis=0, return_inverse=True)[1].ravel()
    )
    rounds = refine(first, *neighbour_lists(dataset.edges, dataset.node_count))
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


def copies(dataset: Dataset) -> np.ndarray:
    """For each graph, the first that is isomorphic to it: lookalikes, checked exactly."""
    import networkx as nx

    colours = stable_colours(dataset)
    first = np.arange(len(dataset))
    alike = lookalikes(dataset, colours)
    originals: dict[int, list[tuple[int, nx.Graph]]] = {}
    for index in np.flatnonzero(np.bincount(alike)[alike] > 1).tolist():
        graph = nx.Graph()
        own = colours[dataset.node_starts[index] : dataset.node_starts[index + 1]]
        graph.add_nodes_from((node, {"colour": colour}) for node, colour in enumerate(own.tolist()))
        graph.add_edges_from(dataset.graph(index).edges.tolist())
        known = originals.setdefault(alike[index], [])
        # Where every node has a colour of its own, the colours already are the isomorphism.
        sure = len(set(own)) == len(own)
        matches = (
            i for i, other in known if sure or nx.vf2pp_is_isomorphic(graph, other, "colour")
        )
        first[index] = next(matches, index)
        if first[index] == index:
            known.append((index, graph))
    return first
