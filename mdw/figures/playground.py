"""What playground.js draws: a graph, a recording as frames, and the evidence as a chart.

Places in a chart are shares of its sides, so the browser only scales them.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mdw.config.models import MODELS
from mdw.config.settings import DEPTHS, Settings
from mdw.datasets.dataset import Dataset
from mdw.figures.bonds import STRANDS
from mdw.figures.drawing import Marks, draw
from mdw.figures.frames import numbers
from mdw.figures.paint import blend, by_type
from mdw.figures.style import GREY, colour_of
from mdw.tasks.metrics import METRICS, Metric
from mdw.tasks.targets import Target, target_of
from mdw.teaching.playground import wording
from mdw.teaching.playground.evidence import IDEAS, Evidence, Point
from mdw.teaching.playground.sample import Recording, Sample, degree_weights_of
from mdw.words import counted

BARS = 2
SMALLEST = 7  # the radius of a node of no weight
LARGEST = 23, 36  # of the heaviest: the more it stands out, the more room it has
WIDEST = 33  # the heaviest node's messages
LAYER_COLOURS = ("#4cc3c9", "#4a7fdb", "#a455d6")  # from the first layer to the last
LINES = {"gin": "a plain model", "mdw-gcn": "GIN + weights + fusion", "gcn": "an older model"}
CURVES = ("#56B4E9", "#CC79A7")  # of the training and the validation graphs; no model's colours


class Losses(NamedTuple):
    """What stays of a recording as a ghost."""

    label: str
    training: list[float]
    validation: list[float]


def short(values: np.ndarray) -> list[Any]:
    """Three digits, which is enough for a place in a chart."""
    return np.char.mod("%.3g", values).astype(float).tolist()


def graph_views(graph: Dataset, settings: Settings) -> dict[str, Any]:
    """All that needs no training. Lists have an entry for each drawn node."""
    weights, nouns = degree_weights_of(graph, settings), wording.nouns_of(graph)
    # Equal weights are drawn at a middling size, so that switching them off looks quiet.
    shares = weights / max(weights.max(), 1.7 * weights.min())
    largest = np.clip(19 * np.sqrt(weights.max() / np.median(weights)), *LARGEST)
    paint = by_type(graph)._replace(sizes=SMALLEST + (largest - SMALLEST) * shares)
    seen = graph if settings.edge_types else replace(graph, edge_labels=None, edge_types=[])
    drawing = draw(seen, paint, numbered=False, marks=Marks(layout_of=graph))
    drawn, fusion = drawing.nodes, bool(settings.fusion)
    key = "Size and arrow width show the weight"
    if len(set(paint.colours)) > 1 and not graph.is_molecular:
        key += ", colour the type"
    if any(edge.get("strands") == STRANDS["aromatic"] for edge in drawing.network.edges):
        key += ". Dashes: aromatic"
    if len(drawn) < graph.node_count:
        key += f". This is {len(drawn)} of its {graph.node_count:,} nodes"
    said = wording.weight_sentences(graph, weights, settings.power)
    return {
        "drawing": drawing.data | {"legend": {"title": ""}},
        "noun": nouns.node,
        "ringed": int(graph.degrees[drawn].argmax()),
        "weights": {
            "motto": wording.weights_motto(settings.power, nouns),
            "sentences": [said[node] for node in drawn],
            "values": short(weights[drawn]),
            "widths": short(WIDEST * shares[drawn]),
            "key": f"{key}.",
        },
        "fusion": {
            "motto": wording.fusion_motto(fusion),
            "sentence": wording.fusion_sentence(fusion, settings.layers, nouns),
            "colours": blend(LAYER_COLOURS, np.linspace(0, 1, settings.layers)),
        },
        "depth": {
            "sentences": [wording.reach_sentence(graph, node, settings.layers) for node in drawn],
            "now": depth_place(settings.layers),
            "label": f"now: {settings.layers}",
        },
    }


def bars(target: Target, example: int, outputs: np.ndarray) -> list[dict[str, Any]]:
    """A few outputs: the true class and the likeliest in the end, or the first that are known."""
    truth = target.values[example]
    if target.exclusive:
        columns = sorted([*dict.fromkeys([truth, *np.argsort(-outputs[-1])])][:BARS])
    else:
        columns = np.flatnonzero(~np.isnan(truth))[:BARS].tolist()
    return [bar(target, example, column, outputs) for column in columns]


def bar(target: Target, example: int, column: int, outputs: np.ndarray) -> dict[str, Any]:
    values = target.decode(outputs)[:, column]
    (low, high), said = target.span(column), [target.write(value) for value in values]
    if target.exclusive:
        note, colour = "✓ the truth" if column == target.values[example] else "", colour_of(column)
    else:
        note, colour = f"truth: {target.say_truth(example, column)}; it says", colour_of(0)
    shares = short(np.clip((values - low) / (high - low or 1), 0, 1))
    fixed = {"name": wording.answer_names(target.dataset)[column], "note": note, "colour": colour}
    return fixed | {"said": said, "shares": shares}


def score_title(metric: Metric) -> str:
    name = wording.score_name(metric)
    return name[0].upper() + name[1:]


def animation(
    sample: Sample, settings: Settings, recording: Recording, drawn: list[int]
) -> dict[str, Any]:
    """`drawn` are the example's nodes that are on screen."""
    graph = wording.nouns_of(sample.dataset).graph
    return {
        "labels": [f"Pass {epoch} of {settings.epochs}" for epoch in range(settings.epochs + 1)],
        "fusion": numbers(recording.fusion[:, :, drawn]),
        "asked": f"Its answer for this {graph}, which it never studied",
        "bars": bars(target_of(sample.dataset), sample.example, recording.outputs),
    }


def loss_chart(sample: Sample, now: Losses, ghost: Losses | None) -> dict[str, Any]:
    """On a logarithmic axis, since the first epochs' loss can be a hundred times the last's."""
    shown = [ghost, now] if ghost else [now]
    logs = np.log10(np.maximum([[each.training, each.validation] for each in shown], 1e-4))
    heights = short((logs - logs.min()) / (np.ptp(logs) or 1))
    names = f"on {wording.nouns_of(sample.dataset).graph}s it studies", "on others"
    lines = [*zip(names, CURVES), *([(f"before: {ghost.label}", GREY)] if ghost else [])]
    return {
        "curves": list(zip(heights[-1], CURVES)),
        "ghosts": list(zip(heights[0], CURVES)) if ghost else [],
        "legend": {"title": "", "lines": lines},
    }


def depth_place(layers: int) -> float:
    return round(float(np.log(layers) / np.log(DEPTHS[-1])), 4)


def score_ticks(metric: Metric, low: float, high: float) -> np.ndarray:
    """At most five round numbers, from `low` or below to `high` or above."""
    span = max(high - low, 0.1 if metric.percent else 1e-3 * abs(high) or 1)
    steps = 10 ** np.floor(np.log10(span / 4)) * np.array([1, 2, 5, 10, 20])
    counts = np.ceil(high / steps - 1e-9) - np.floor(low / steps + 1e-9)
    step, count = next(pair for pair in zip(steps, counts) if pair[1] <= 4)
    return step * (np.ceil(high / step - 1e-9) - np.arange(max(count, 1) + 1)[::-1])


def spread_of(point: Point, metric: Metric) -> np.ndarray:
    ends = point.mean + np.nan_to_num(point.spread) * np.array([-1, 1])
    return ends.clip(0, 1) if metric.percent else ends


def depth_chart(evidence: Evidence, nouns: wording.Nouns) -> dict[str, Any]:
    metric = METRICS[evidence.metric]
    points = [p for p in evidence.points if p.model in LINES and np.isfinite(p.mean)]
    guess = [evidence.trivial] if np.isfinite(evidence.trivial) else []
    values = [*guess, *(end for point in points for end in spread_of(point, metric))] or [0, 1]
    ticks = score_ticks(metric, min(values), max(values))

    def height(score: float) -> float:
        return round(float((score - ticks[0]) / (ticks[-1] - ticks[0])), 4)

    def mark(point: Point) -> dict[str, Any]:
        where = f"{MODELS[point.model].label}, {counted(point.layers, 'layer')}"
        return {
            "x": depth_place(point.layers),
            "y": height(point.mean),
            "spread": [height(end) for end in spread_of(point, metric)],
            "tip": f"{where}: {metric.format(point.mean, point.spread)}",
        }

    return {
        "title": f"{score_title(metric)} on {nouns.graph}s they never studied",
        "across": [(depth, depth_place(depth)) for depth in DEPTHS],
        "upwards": [(f"{t:z.0%}" if metric.percent else f"{t:z.4g}", height(t)) for t in ticks],
        "guess": [height(score) for score in guess],
        "lines": [
            {"name": MODELS[model].label, "role": role, "colour": MODELS[model].colour}
            | {"marks": [mark(point) for point in points if point.model == model]}
            for model, role in LINES.items()
        ],
    }


def evidence_views(evidence: Evidence, dataset: Dataset) -> dict[str, Any]:
    nouns = wording.nouns_of(dataset)
    verdicts = {idea: wording.idea_verdict(evidence, idea) for idea in IDEAS}
    return {
        "verdicts": verdicts | {"depth": wording.depth_verdict(evidence)},
        "chart": depth_chart(evidence, nouns),
        "source": wording.source_sentence(evidence, nouns),
    }
