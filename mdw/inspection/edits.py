"""What if? Edits to one graph, written so that they fit in a link.

"cut-3-4" removes an edge, "join-3-4" adds one, "bond-3-4-1" gives one another type, "drop-3"
removes a node, and "type-3-2" gives one another type.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.engines.fitted import FittedModel
from mdw.engines.inspection import Inspection
from mdw.tasks.targets import target_of

NUMBERS = {"cut": 2, "join": 2, "bond": 3, "drop": 1, "type": 2}  # that follow each word


class Edited(NamedTuple):
    graph: Dataset  # a removed node stays here, without edges, so that all keep their numbers
    kept: np.ndarray
    loaded: Dataset  # what a model is given: the removed nodes are really gone
    possible: bool = True  # False if a molecule's edits break the rules of valence or aromaticity


class EditableGraph:
    """A graph in a form that is easy to change."""

    def __init__(self, graph: Dataset) -> None:
        self.graph, count = graph, len(graph.edges)
        types = np.zeros(count, int) if graph.edge_labels is None else graph.edge_labels
        weights = np.ones(count) if graph.edge_weights is None else graph.edge_weights
        self.edges = dict(zip(map(tuple, graph.edges.tolist()), zip(types, weights)))
        self.labels = None if graph.node_labels is None else graph.node_labels.copy()
        self.kept = set(range(graph.node_count))
        self.touched: set[int] = set()

    def apply(self, kind: str, a: int, b: int = 0, code: int = 0) -> None:
        pair = min(a, b), max(a, b)
        if a not in self.kept:
            return
        if kind == "drop" and len(self.kept) > 1:
            self.kept.remove(a)
            for edge in [edge for edge in self.edges if a in edge]:
                self.set_edge(edge, None)
        elif kind == "type" and self.labels is not None and b < len(self.graph.node_types):
            self.labels[a, 0] = b
            self.touched.add(a)
        elif kind == "cut" and pair in self.edges:
            self.set_edge(pair, None)
        elif kind == "join" and a != b and b in self.kept and pair not in self.edges:
            names = shown_edge_types(self.graph)
            self.set_edge(pair, (names.index("single") if "single" in names else 0, 1))
        elif kind == "bond" and pair in self.edges and code < len(self.graph.edge_types):
            self.set_edge(pair, (code, self.edges[pair][1]))

    def set_edge(self, pair: tuple[int, ...], type_and_weight: Any) -> None:
        self.touched.update(pair)
        if type_and_weight is None:
            del self.edges[pair]
        else:
            self.edges[pair] = type_and_weight

    def finished(self) -> Dataset:
        graph, pairs = self.graph, sorted(self.edges)
        types, weights = np.array([self.edges[pair] for pair in pairs]).reshape(-1, 2).T
        return replace(
            graph,
            edges=np.array(pairs, np.int32).reshape(-1, 2),
            node_labels=self.labels,
            edge_labels=None if graph.edge_labels is None else types.astype(np.int32),
            edge_weights=None if graph.edge_weights is None else weights.astype(np.float32),
        )


def shown_edge_types(graph: Dataset) -> list[str]:
    return [graph.names.edge_types.get(name, name) for name in graph.edge_types]


def among(graph: Dataset, nodes: np.ndarray) -> Dataset:
    """One graph's part on these nodes, which are sorted, and then counted from 0."""
    inside = np.flatnonzero(np.isin(graph.edges, nodes).all(axis=1))
    return graph.with_edges(inside).with_nodes(nodes)


def apply_edits(graph: Dataset, edits: list[str]) -> Edited:
    """An edit that makes no sense on this graph is skipped."""
    if not edits:
        return Edited(graph, np.arange(graph.node_count), graph)
    draft = EditableGraph(graph)
    for kind, *numbers in (edit.split("-") for edit in edits):
        if len(numbers) == NUMBERS.get(kind) and all(
            n.isdecimal() and len(n) < 10 for n in numbers
        ):
            draft.apply(kind, *map(int, numbers))
    graph, kept = draft.finished(), np.array(sorted(draft.kept))
    loaded = among(graph, kept)
    if graph.descriptors is None or not draft.touched:
        return Edited(graph, kept, loaded)
    from mdw.datasets.chemistry import redescribed  # RDKit is slow to load

    touched = np.flatnonzero(np.isin(kept, list(draft.touched))).tolist()
    loaded, possible = redescribed(loaded, touched)
    descriptors = np.zeros_like(graph.descriptors)
    descriptors[kept] = loaded.descriptors
    graph = replace(graph, descriptors=descriptors, descriptor_types=loaded.descriptor_types)
    return Edited(graph, kept, loaded, possible)


def outputs_only(model: FittedModel, graph: Dataset) -> Inspection:
    """Of a model without layers, whose outputs are its predictions."""
    [made] = model.predict(graph)
    return Inspection.of_outputs(made, made, graph, target_of(graph))


def look_at_edited(model: FittedModel, edited: Edited) -> Inspection:
    """Under the original node numbers. A removed node has no values, so it has NaN."""
    seen = model.trace(edited.loaded) or outputs_only(model, edited.loaded)

    def spread(values: np.ndarray, axis: int) -> np.ndarray:
        shape = list(values.shape)
        shape[axis] = edited.graph.node_count
        whole = np.full(shape, np.nan, values.dtype)
        whole[(slice(None),) * axis + (edited.kept,)] = values
        return whole

    return seen._replace(
        graph=edited.graph,
        states=spread(seen.states, 1),
        contributions=spread(seen.contributions, 1),
        fusion=None if seen.fusion is None else spread(seen.fusion, 1),
        degree_weights=None if seen.degree_weights is None else spread(seen.degree_weights, 0),
        entries=edited.kept[seen.entries],
    )
