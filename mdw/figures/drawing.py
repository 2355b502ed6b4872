"""A graph as a pyvis network."""

import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyvis
from plotly.colors import hex_to_rgb
from pyvis.network import Network

from mdw.datasets.dataset import Dataset, is_code
from mdw.figures.layout import edges_among, nearest_nodes, positions
from mdw.figures.paint import Paint
from mdw.figures.style import GREY

HIGHLIGHT = "#ff2d75"
OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "nodes": {"chosen": False, "scaling": {"label": {"drawThreshold": 4}}},
    "edges": {"smooth": False, "chosen": False},
    "interaction": {"hover": True, "tooltipDelay": 120, "selectConnectedEdges": False},
}


class Drawing(NamedTuple):
    id: str  # the same for the same layout, so the browser keeps its zoom and dragged nodes
    network: Network
    legend: dict[str, Any]
    nodes: np.ndarray  # those drawn


def vis_library() -> Path:
    """The copy of vis-network inside pyvis. Its own pages would fetch one from the internet."""
    return Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"


def ink_on(colour: str) -> str:
    return "#111111" if np.dot(hex_to_rgb(colour), [0.3, 0.59, 0.11]) > 125 else "#ffffff"


def node_labels(graph: Dataset, numbered: bool = True) -> list[str]:
    """Short enough to fit in a node: C3 for a carbon that is node 3, else just 3."""
    symbols = [t if len(t) <= 2 and not is_code(t) else "" for t in graph.shown_types()]
    return [f"{symbol}{node}" if numbered else symbol for node, symbol in enumerate(symbols)]


def draw(
    graph: Dataset, paint: Paint, selected: int | None = None, numbered: bool = True
) -> Drawing:
    nodes = nearest_nodes(graph, int(graph.degrees.argmax()) if selected is None else selected)
    places, edges = positions(graph, nodes), edges_among(graph, nodes)
    labels, types = node_labels(graph, numbered), graph.shown_types()
    network = Network()
    network.options = OPTIONS
    for node in nodes.tolist():
        size, colour, chosen = float(paint.sizes[node]), paint.colours[node], node == selected
        kind = types[node] and f"type {types[node]}"
        tip = [f"node {node}", kind, f"degree {graph.degrees[node]}", paint.tips[node]]
        network.add_node(
            node,
            label=labels[node] or " ",
            title="\n".join(filter(None, tip)),  # vis shows a string as text, never as HTML
            x=float(places[node][0]),
            y=float(places[node][1]),
            size=size,
            color={"background": colour, "border": HIGHLIGHT if chosen else GREY},
            borderWidth=6 if chosen else 1,
        )
        # Set afterwards, as add_node would overwrite it. vadjust lifts the label into the dot.
        letters = 22 if not numbered else 16 if len(labels[node]) < 4 else 13
        lift = -size - 0.9 * letters - (2 if chosen else 0)
        network.nodes[-1]["font"] = {"color": ink_on(colour), "size": letters, "vadjust": lift}
    # add_edge searches all edges for a duplicate; ours have none.
    network.edges += [
        {
            "id": f"{a}-{b}",
            "from": a,
            "to": b,
            "color": GREY,
            "width": 2 if len(edges) < 200 else 0.7,
        }
        for a, b in edges.tolist()
    ]
    return Drawing(str(zlib.crc32(nodes.tobytes() + edges.tobytes())), network, paint.legend, nodes)
