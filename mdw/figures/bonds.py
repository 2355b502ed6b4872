"""How an edge's type and weight are drawn."""

from typing import Any

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import is_code
from mdw.figures.style import colour_of

# The parallel lines of a bond: each one's distance from the axis, and whether it is dashed.
STRANDS = {
    "double": [(-5, False), (5, False)],
    "triple": [(-8, False), (0, False), (8, False)],
    "aromatic": [(-4, False), (4, True)],
}
BONDS = {"single", *STRANDS}
LABELLED_EDGES = 60  # with more, the weights are left to the tooltips
MAX_SWATCHES = 8


def type_names(graph: Dataset) -> list[str]:
    names = (graph.names.edge_types.get(name, name) for name in graph.edge_types)
    return [f"edge type {name}" if is_code(name) else name for name in names]


def drawn_part(graph: Dataset, nodes: np.ndarray) -> Dataset:
    return graph.with_edges(np.flatnonzero(np.isin(graph.edges, nodes).all(axis=1)))


def edge_looks(graph: Dataset, nodes: np.ndarray) -> dict[tuple[int, int], dict[str, Any]]:
    """For each edge among these nodes: a bond's lines, another type's colour, a weight's width."""
    part, names = drawn_part(graph, nodes), type_names(graph)
    looks: list[dict[str, Any]] = [{} for _ in part.edges]
    for look, code in zip(looks, () if part.edge_labels is None else part.edge_labels):
        look["title"] = name = names[code]
        if BONDS.issuperset(names):
            look["strands"] = STRANDS.get(name)
        else:
            look["color"] = colour_of(code)
    weights = [] if part.edge_weights is None else part.edge_weights.tolist()
    heaviest = max(weights, default=1)
    for look, weight in zip(looks, weights):
        look["title"] = f"{look.get('title', '')}\nweight {weight:.3g}".strip()
        look["label"] = f"{weight:.3g}" if len(looks) <= LABELLED_EDGES else None
        if not look.get("strands"):
            widest = 9 if len(looks) < 200 else 4
            look["width"] = round(0.6 + widest * weight / heaviest, 1)
    return dict(zip(map(tuple, part.edges.tolist()), looks))


def edge_legend(graph: Dataset, nodes: np.ndarray) -> dict[str, Any]:
    """Bonds are drawn as chemists draw them, and need none."""
    names, codes = type_names(graph), drawn_part(graph, nodes).edge_labels
    if codes is None or BONDS.issuperset(names):
        return {}
    return {"lines": [[names[code], colour_of(code)] for code in np.unique(codes)[:MAX_SWATCHES]]}
