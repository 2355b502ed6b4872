"""A model's whole computation on one graph, in every layer and stored epoch, for inspector.js.

Its stages are the input (0), the layers (1 to K) and the read-out (K + 1).
"""

import json
import zlib
from typing import Any

import numpy as np

from mdw.engines.inspection import Inspection
from mdw.figures.drawing import GLOW, Drawing, Marks, draw
from mdw.figures.frames import Scale, named_scale, numbers, value_scale
from mdw.figures.layout import MAX_DRAWN_NODES, NETWORK_NODES, nearest_nodes
from mdw.figures.paint import Paint, by_prediction, by_type
from mdw.figures.style import GREY, colour_of
from mdw.inspection.results import Timeline, around_zero, shared
from mdw.inspection.selection import Selection
from mdw.store.naming import short_names

# What can colour the layers: its name on a button, and in a legend.
Paints = dict[str, tuple[str, str]]
PAINTS = {
    "fusion": ("Fusion", "Fusion coefficient"),
    "state": ("State", "State length"),
    "contribution": ("Contribution", "Contribution"),
}
UNFUSED = PAINTS | {"fusion": ("Cosine", "Cosine with the sum of the layers")}  # a user's module
MAX_BARS = 3


def node_limit(scene: Selection) -> int:
    return NETWORK_NODES if scene.dataset.is_network else MAX_DRAWN_NODES


def drawn_nodes(scene: Selection) -> np.ndarray:
    return nearest_nodes(scene.original, scene.node, node_limit(scene))


def scene_drawing(scene: Selection, paint: Paint, marked: bool = True) -> Drawing:
    """On the unedited graph's layout. Unless `marked`, the selected node only centres it."""
    gone = set(range(scene.graph.node_count)) - set(scene.edited.kept.tolist())
    marks = Marks(gone=gone, layout_of=scene.original, limit=node_limit(scene), ringed=marked)
    return draw(scene.graph, paint, scene.node, marks=marks)


def computation(timelines: list[Timeline], paints: Paints = PAINTS) -> dict[str, Any]:
    """They show one graph through different runs, which then share some scales."""
    first = timelines[0]
    names = short_names([each.run for each in timelines if each.run]) if first.run else [""]
    graph = first.selection.graph
    blank = Paint(
        [GREY] * graph.node_count, np.full(graph.node_count, 22), [""] * graph.node_count, {}
    )
    drawing = scene_drawing(first.selection, blank, marked=False)
    spans = shared([each.ranges for each in timelines])
    whole = {
        "drawing": drawing.data,
        "glow": GLOW,
        "paints": {name: button for name, (button, _) in paints.items()},
        "runs": [
            {"name": name}
            | through_run(each._replace(ranges=own, contrast=first.contrast), drawing, paints)
            for name, each, own in zip(names, timelines, spans)
        ],
    }
    return whole | {"id": zlib.crc32(json.dumps(whole).encode())}


def through_run(timeline: Timeline, drawing: Drawing, paints: Paints) -> dict[str, Any]:
    scene, spans, contrast = timeline.selection, timeline.ranges, timeline.contrast
    nodes, chosen, depth = drawing.nodes, timeline.seen[None], timeline.depth
    frames = [frame(timeline, epoch, drawing) for epoch in timeline.seen]
    still = {}
    ends = {"contribution": (contrast.low, contrast.high)} if contrast else {}
    scales = {
        name: value_scale(title, *spans[name], ends.get(name, ("", "")))
        for name, (_, title) in paints.items()
        if name in frames[0]["layers"]
    }
    scales["input"], still["input"] = input_scale(scene, nodes)
    if contrast and timeline.importance:
        values = timeline.importance.values @ contrast.weights
        scales["readout"] = value_scale("Shapley value", *around_zero(values), ends["contribution"])
        frames = [each | {"readout": numbers(values[nodes])} for each in frames]
    elif contrast:
        scales["readout"] = value_scale(
            "All contributions", *spans["readout"], ends["contribution"]
        )
    elif scene.task == "node":
        made = [seen.predictions for seen in timeline.seen.values()]
        looks = [by_prediction(scene.target, each, scene.column) for each in made]
        scales["readout"], codes = named_scale(looks, nodes, [paint.tips for paint in looks])
        frames = [each | {"readout": row} for each, row in zip(frames, codes)]
    stages = ["Input", *(f"Layer {k + 1}" for k in range(depth))]
    stages += ["Importance" if timeline.importance else "Read-out"] if "readout" in scales else []
    heads = [min(scene.head + 1, chosen.heads_in(k + 1)) for k in range(depth)]
    about = {"depth": depth, "stages": stages, "heads": heads}
    return about | {"scales": scales, "still": still, "frames": frames}


def input_scale(scene: Selection, nodes: np.ndarray) -> tuple[Scale, list[Any]]:
    """The nodes' types or, where they have none to tell them apart, their degrees."""
    if len(scene.dataset.node_types) > 1:
        scale, [codes] = named_scale([by_type(scene.graph)], nodes, [scene.graph.shown_types()])
        return scale, codes
    span = np.quantile(scene.dataset.degrees, [0.01, 0.99]).round().tolist()
    return value_scale("Degree", *span), scene.graph.degrees[nodes].tolist()


def frame(timeline: Timeline, epoch: int | None, drawing: Drawing) -> dict[str, Any]:
    """One epoch. Each of its `layers` has a row for the input, or None, and one for each layer."""
    scene, seen, contrast = timeline.selection, timeline.seen[epoch], timeline.contrast
    nodes, run, layers = drawing.nodes, timeline.run, {}
    if timeline.depth:
        layers["state"] = [None, *numbers(np.linalg.norm(seen.states[:, nodes], axis=2))]
    if seen.fusion is not None:
        layers["fusion"] = [None, *numbers(seen.fusion[:, nodes])]
    chosen = f"Epoch {run.fold_scores(scene.fold).epoch} (chosen)" if run else ""
    label = {None: chosen, 0: "Untrained"}.get(epoch, f"Epoch {epoch}")
    found: dict[str, Any] = {"epoch": epoch, "label": label}
    if contrast and scene.task == "graph":
        parts = seen.contributions[:, nodes] @ contrast.weights
        found["readout"] = numbers(parts.sum(axis=0))
        if len(parts) == 1 + timeline.depth:  # a run's folds together have only the sum
            first = numbers(parts[0]) if timeline.reads_input else None
            layers["contribution"] = [first, *numbers(parts[1:])]
    if seen.attention:
        found["attention"] = attention(seen, drawing, scene.head)
    return found | {"layers": layers, "bars": bars(scene, seen), "dead": seen.dead}


def attention(seen: Inspection, drawing: Drawing, head: int) -> list[Any]:
    """[K, drawn edges, 2]: what each edge's first node pays to its second, and the reverse."""
    place = {pair: i for i, pair in enumerate(map(tuple, seen.entries.tolist()))}
    pairs = [(edge["from"], edge["to"]) for edge in drawing.network.edges]
    both = np.array([(place[a, b], place[b, a]) for a, b in pairs], int).reshape(-1, 2)
    paid = [seen.attention_of(k + 1, head)[both] for k in range(len(seen.states))]
    return np.round(np.array(paid, float), 3).tolist()


def bars(scene: Selection, seen: Inspection) -> list[dict[str, Any]]:
    """The prediction: the likeliest classes, or the chosen target."""
    made, outputs = scene.of_item(seen.predictions), scene.of_item(seen.outputs)
    target = scene.target
    if made is None or outputs is None:
        return []
    return [
        {
            "name": target.names[c],
            "text": target.write(made[c]),
            "share": None if target.numeric else round(float(made[c]), 4),
            "colour": colour_of(c),
            "output": f"{target.output_name} {outputs[c]:.4g}",
        }
        for c in sorted(target.leading(outputs, scene.column)[:MAX_BARS])
    ]
