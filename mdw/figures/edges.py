"""Ways of drawing edges: a receptive field, attention, and held-out links."""

from typing import Any

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import HIGHLIGHT
from mdw.figures.style import GREY

Styles = dict[tuple[int, int], dict[str, Any]]
LINK_KINDS = {
    "held-out edge": {"color": "#009E73", "width": 5, "dashes": [10, 9]},
    "sampled non-edge": {"color": "#D55E00", "width": 3, "dashes": [2, 8]},
    "likeliest missing": {"color": "#AA4499", "width": 4, "dashes": False},
}
LINK_LEGEND = [
    ["training edge", GREY],
    *([name, style["color"]] for name, style in LINK_KINDS.items()),
]


def receptive_field(graph: Dataset, node: int, layer: int) -> tuple[set[int], Styles]:
    """The nodes whose features can reach `node` in this many layers, and the edges they come by."""
    steps = graph.steps_from(node, most=layer)
    used = graph.edges[steps[graph.edges].min(axis=1) < layer].tolist()
    return set(np.flatnonzero(steps <= layer).tolist()), {
        (a, b): {"color": HIGHLIGHT} for a, b in used
    }


def attention_edges(entries: np.ndarray, attention: np.ndarray, node: int | None) -> Styles:
    """Width shows attention: the selected node's to each neighbour, else the mean of both ways."""
    paid = dict(zip(map(tuple, entries.tolist()), attention.tolist()))
    styles: Styles = {}
    for a, b in paid:
        if a < b:
            both = paid[a, b], paid[b, a]
            shown = both[0] if a == node else both[1] if b == node else sum(both) / 2
            tip = f"{a} attends to {b}: {both[0]:.2f}\n{b} attends to {a}: {both[1]:.2f}"
            styles[a, b] = {"width": 0.5 + 16 * shown, "title": tip}
    return styles


def link_edges(*kinds: np.ndarray) -> Styles:
    """Pairs for each of LINK_KINDS in turn; where a pair is of two kinds, the first shows."""
    styles: Styles = {}
    for (name, style), pairs in zip(LINK_KINDS.items(), kinds):
        for a, b in np.sort(pairs, axis=1).tolist():
            styles.setdefault((a, b), style | {"title": name})
    return styles
