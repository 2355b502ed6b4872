"""A neighbourhood that a model has learned, as a small drawing."""

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.figures.drawing import HIGHLIGHT, Drawing, Marks, draw
from mdw.figures.paint import by_type
from mdw.inspection.motifs import Motif, example
from mdw.tasks.encoding import Encoding


def motif_drawing(data: Dataset, motif: Motif, radius: int, encoding: Encoding) -> Drawing:
    graph, centre = example(data, motif, radius, encoding)
    paint = by_type(graph)._replace(sizes=np.full(graph.node_count, 23), legend={"title": ""})
    drawing = draw(graph, paint, centre, False, Marks(lit={centre}, limit=60, ringed=False))
    types = graph.shown_types()
    for node in drawing.network.nodes:  # a card has no legend, so types are written in the nodes
        node["label"] = node["label"].strip() or types[node["id"]][:3] or " "
    ringed = drawing.network.nodes[np.searchsorted(drawing.nodes, centre)]
    ringed |= {"borderWidth": 6, "color": ringed["color"] | {"border": HIGHLIGHT}}
    return drawing
