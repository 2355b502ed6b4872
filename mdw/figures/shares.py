"""One node among its neighbours, with each one's share of its sum on the edge."""

import zlib

import numpy as np
import pandas as pd
from pyvis.network import Network

from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import OPTIONS, Drawing, Marks, node_labels, node_style
from mdw.figures.paint import by_type
from mdw.figures.style import GREY

MAX_NEIGHBOURS = 4  # with more, the shares can't be read
RADIUS = 98


def shown_senders(shares: pd.DataFrame) -> list[int]:
    """The neighbours, or of many a few from the largest share to the smallest."""
    ordered = shares.iloc[1:, 0].sort_values(ascending=False, kind="stable").index
    places = np.linspace(0, len(ordered) - 1, min(len(ordered), MAX_NEIGHBOURS))
    return ordered[places.round().astype(int)].tolist()


def share_drawing(graph: Dataset, shares: pd.DataFrame, model: str) -> Drawing:
    """`shares` comes from `sum_shares`, and `model` is one of its columns."""
    centre, senders = int(shares.index[0]), shown_senders(shares)
    paint, labels = by_type(graph), node_labels(graph)
    angles = np.linspace(0, 2 * np.pi, len(senders), endpoint=False)
    angles += np.pi / 4 * (len(senders) % 2 == 0)  # the diagonals of a square have the most room
    places = [(0, 0), *zip(RADIUS * np.sin(angles), -RADIUS * np.cos(angles))]
    paint = paint._replace(sizes=np.full(graph.node_count, 19))
    network = Network()
    network.options = OPTIONS
    for node, (x, y) in zip([centre, *senders], places):
        tip = f"node {node}\ndegree {graph.degrees[node]}\nshare {shares[model][node]:.1%}"
        network.add_node(node, label=labels[node], title=tip, x=float(x), y=float(y))
        network.nodes[-1] |= node_style(paint, node, False, 17, Marks())
    label = {"size": 20}
    network.edges += [
        {"id": f"{sender}-{centre}", "from": sender, "to": centre, "color": GREY, "font": label}
        | {"width": 1 + 36 * float(shares[model][sender]), "label": f"{shares[model][sender]:.0%}"}
        for sender in senders
    ]
    nodes = np.array([centre, *senders])
    legend = {"title": f"Its own share: {shares[model][centre]:.0%}"}
    return Drawing(str(zlib.crc32(nodes.tobytes())), network, legend, nodes)


def share_drawings(graph: Dataset, shares: pd.DataFrame) -> tuple[tuple[str, Drawing], ...]:
    return tuple((model, share_drawing(graph, shares, model)) for model in shares.columns)
