"""One pass of a model over one graph, with no run around it, in the form that the figures draw."""

import numpy as np

from mdw.engines.inspection import Inspection
from mdw.inspection.results import Importance, Ranges, Timeline, around_zero
from mdw.inspection.selection import Selection
from mdw.tasks.targets import Links


def single_pass(
    seen: Inspection, node: int | None, column: int, importance: Importance | None
) -> Timeline:
    """Its scales span this graph's values, since there are no others."""
    selection = Selection(seen.graph, 0, node, column=column)
    selection.target = seen.target
    selection.task = (
        "link" if isinstance(seen.target, Links) else "node" if seen.graph.is_network else "graph"
    )
    outputs = selection.of_item(seen.outputs)
    explained = importance or (len(seen.contributions) and not seen.graph.is_network)
    contrast = None
    if explained and outputs is not None:
        contrast = seen.target.explaining(outputs, column)
    values = {"state": np.linalg.norm(seen.states, axis=2), "fusion": seen.fusion}
    spans: Ranges = {
        name: (float(np.nanmin(each)), float(np.nanmax(each)))
        for name, each in values.items()
        if each is not None and each.size
    }
    if contrast and len(seen.contributions):
        parts = seen.contributions @ contrast.weights
        spans |= {"contribution": around_zero(parts), "readout": around_zero(parts.sum(axis=0))}
    reads_input = bool(np.nan_to_num(seen.contributions[:1]).any())
    return Timeline(selection, None, {None: seen}, spans, contrast, reads_input, importance)
