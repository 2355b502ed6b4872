"""A graph as a pyvis network."""

import zlib
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

import numpy as np
from plotly.colors import hex_to_rgb
from pyvis.network import Network

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import is_code
from mdw.figures.bonds import edge_legend, edge_looks
from mdw.figures.layout import MAX_DRAWN_NODES, nearest_nodes, positions
from mdw.figures.paint import Paint
from mdw.figures.style import GREY

HIGHLIGHT = "#ff2d75"
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
GLOW = {"enabled": True, "color": HIGHLIGHT, "size": 16, "x": 0, "y": 0}
UNLABELLED = {"label": {"drawThreshold": 10_000}}  # graph.js writes the labels, at a legible size
OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "nodes": {"chosen": False, "scaling": UNLABELLED},
    "edges": {
        "smooth": False,
        "chosen": False,
        "scaling": UNLABELLED,
    },
    "interaction": {"hover": True, "tooltipDelay": 120, "selectConnectedEdges": False},
}

EdgeStyles = Mapping[tuple[int, int], dict[str, Any]]


class Drawing(NamedTuple):
    id: str  # the same for the same layout, so the browser keeps its zoom and dragged nodes
    network: Network
    legend: dict[str, Any]
    nodes: np.ndarray  # those drawn

    @property
    def data(self) -> dict[str, Any]:
        """What graph.js is given."""
        parts = {name: getattr(self.network, name) for name in ("nodes", "edges", "options")}
        return parts | {"id": self.id, "legend": self.legend}


class Marks(NamedTuple):
    """What is drawn on top of the nodes' paint."""

    lit: Container[int] = ()
    gone: Container[int] = ()
    edges: EdgeStyles | None = None  # may name pairs that are not edges
    layout_of: Dataset | None = None  # the unedited graph, so that an edit moves nothing
    limit: int = MAX_DRAWN_NODES
    ringed: bool = True  # is the selected node marked, or only the centre of what is drawn?


def ink_on(colour: str) -> str:
    return "#111111" if np.dot(hex_to_rgb(colour), [0.3, 0.59, 0.11]) > 125 else "#ffffff"


def charge_sign(charge: int) -> str:
    size = str(abs(charge)).translate(SUPERSCRIPTS) if abs(charge) > 1 else ""
    return size + ("⁺" if charge > 0 else "⁻") if charge else ""


def node_labels(graph: Dataset, numbered: bool = True) -> list[str]:
    """Short enough to fit in a node: C3 for a carbon that is node 3, else just 3."""
    symbols = [t if len(t) <= 2 and not is_code(t) else "" for t in graph.shown_types()]
    symbols = [symbol + charge_sign(charge) for symbol, charge in zip(symbols, graph.charges())]
    if not numbered:
        return symbols
    dots = ["·" if symbol.endswith(("l", "I")) else "" for symbol in symbols]  # Cl0 reads as C10
    return [f"{symbol}{dot}{node}" for node, (symbol, dot) in enumerate(zip(symbols, dots))]


def draw(
    graph: Dataset,
    paint: Paint,
    selected: int | None = None,
    numbered: bool = True,
    marks: Marks | None = None,
) -> Drawing:
    marks = marks or Marks()
    base = graph if marks.layout_of is None else marks.layout_of
    nodes = nearest_nodes(base, selected, marks.limit)
    places = positions(base, nodes)
    labels = node_labels(graph, numbered)
    types = graph.shown_types()
    network = Network()
    network.options = OPTIONS
    for node in nodes.tolist():
        name = graph.names.nodes[node] if graph.is_network and graph.names.nodes else ""
        kind = types[node] and f"type {types[node]}"
        tip = [name, f"node {node}", kind, f"degree {graph.degrees[node]}", paint.tips[node]]
        x, y = places[node].tolist()
        # vis shows a string title as text, never as HTML.
        network.add_node(
            node, label=labels[node] or " ", title="\n".join(filter(None, tip)), x=x, y=y
        )
        roomy = not numbered or (labels[node].isdigit() and node < 100)
        letters = 22 if roomy else 16 if len(labels[node]) < 4 else 13
        network.nodes[-1] |= node_style(
            paint, node, marks.ringed and node == selected, letters, marks
        )
    # add_edge searches all edges for a duplicate; ours have none.
    network.edges += edge_styles(graph, nodes, marks.edges or {})
    layout = zlib.crc32(np.array([places[node] for node in nodes]).tobytes() + nodes.tobytes())
    return Drawing(str(layout), network, paint.legend | edge_legend(graph, nodes), nodes)


def node_style(paint: Paint, node: int, chosen: bool, letters: int, marks: Marks) -> dict[str, Any]:
    size = float(paint.sizes[node])
    colour = paint.colours[node]
    size *= 1.4 if chosen and paint.rings else 1  # its ring is taken, so it stands out by size
    ring = paint.rings[node] if paint.rings else HIGHLIGHT if chosen else GREY
    width = 7 if paint.rings else 6 if chosen else 1
    return {
        "size": size,
        "color": {"background": colour, "border": ring},
        "borderWidth": width,
        "font": {"color": ink_on(colour), "size": letters},
        "shadow": GLOW if chosen or node in marks.lit else {"enabled": False},
        "hidden": node in marks.gone,
    }


def edge_styles(graph: Dataset, nodes: np.ndarray, styles: EdgeStyles) -> list[dict[str, Any]]:
    own = edge_looks(graph, nodes)
    drawn = set(nodes.tolist())
    usual = {"color": GREY, "width": 3 if len(own) < 200 else 0.7, "dashes": False, "title": None}
    pairs = dict.fromkeys([*own, *(pair for pair in styles if drawn.issuperset(pair))])
    looks = {pair: usual | own.get(pair, {}) | styles.get(pair, {}) for pair in pairs}
    return [{"id": f"{a}-{b}", "from": a, "to": b} | look for (a, b), look in looks.items()]
