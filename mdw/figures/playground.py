"""A recording as the frames that playground.js plays. Places are shares of a chart's sides."""

from base64 import b64encode
from typing import Any, NamedTuple

import numpy as np

from mdw.config.settings import Settings
from mdw.figures.drawing import Drawing
from mdw.figures.frames import numbers, value_scale
from mdw.figures.style import GREY, PALETTE, colour_of
from mdw.tasks.metrics import METRICS
from mdw.tasks.targets import Target, target_of
from mdw.teaching.playground.sample import Recording, Sample
from mdw.words import counted

BARS = 3
TAIL = 0.02  # of the values at each end are left out, or the untrained model would set the scale
CURVES = {"training": "#0072B2", "validation": "#D55E00"}


class Losses(NamedTuple):
    """What stays of a recording as a ghost."""

    label: str
    training: list[float]
    validation: list[float]


def short(values: np.ndarray) -> list[Any]:
    """Three digits, which is enough for a place in a chart."""
    return np.char.mod("%.3g", values).astype(float).tolist()


def node_frames(recording: Recording, settings: Settings, drawn: np.ndarray) -> dict[str, Any]:
    values = recording.nodes[:, :, drawn]
    low, high = short(np.quantile(values, [TAIL, 1 - TAIL]))
    title = "Fusion coefficient" if settings.fusion else "State length"
    hint = "Without fusion all layers count alike: this is how active each node is."
    if settings.fusion:
        hint = "How much this layer of each node counts in the prediction."
    if settings.fusion and settings.layers == 1:
        low, hint = 0, "A single layer agrees fully with itself. Add layers to see them differ."
    return {"values": numbers(values), "scale": value_scale(title, low, high), "hint": hint}


def bars(target: Target, example: int, outputs: np.ndarray) -> list[dict[str, Any]]:
    """A few outputs: the true class and the likeliest in the end, or the first that are known."""
    truth = target.values[example]
    if target.exclusive:
        columns = sorted([*dict.fromkeys([truth, *np.argsort(-outputs[-1])])][:BARS])
    else:
        columns = np.flatnonzero(~np.isnan(truth))[:BARS].tolist()
    return [bar(target, example, column, outputs) for column in columns]


def bar(target: Target, example: int, column: int, outputs: np.ndarray) -> dict[str, Any]:
    truth, name = target.values[example], target.names[column]
    values = target.decode(outputs)[:, column]
    (low, high), said = target.span(column), [target.write(value) for value in values]
    # A confident probability stands still while its logit goes on moving.
    asides = [f"{target.output_name} {output:+z.1f}" for output in outputs[:, column]]
    if target.exclusive:
        note, colour = "true" if column == truth else "", colour_of(column)
    else:
        note, colour = f"true: {target.say_truth(example, column)}", colour_of(0)
    shares = short(np.clip((values - low) / (high - low or 1), 0, 1))
    moving = {"said": said, "asides": [] if target.numeric else asides, "shares": shares}
    return {"name": name, "note": note, "colour": colour} | moving


def embedding(target: Target, points: np.ndarray, example: int) -> dict[str, Any]:
    """A byte for each coordinate is as fine as the chart, and a fifth of the text."""
    groups, names = target.groups()
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    shares = 0.5 + (points - (low + high) / 2) / np.where(high > low, high - low, 1)
    swatches = [[name, colour_of(group)] for group, name in enumerate(names)][: len(PALETTE) // 2]
    if len(names) > len(swatches):
        swatches.append([f"and {len(names) - len(swatches)} more", "transparent"])
    if (groups < 0).any():
        swatches.append(["no value", GREY])
    return {
        "bytes": b64encode((255 * shares).round().astype(np.uint8).tobytes()).decode(),
        "colours": [GREY if group < 0 else colour_of(group) for group in groups.tolist()],
        "example": example,
        "legend": {"title": target.subject(), "swatches": swatches},
    }


def scores(sample: Sample, settings: Settings, recording: Recording) -> dict[str, Any]:
    target, metric = target_of(sample.dataset), METRICS[settings.metric]
    truth = target.truth(sample.split.validation)
    trivial = metric.compute(truth, np.tile(target.trivial(sample.split.train), (len(truth), 1)))
    return {
        "name": f"{metric.title} on {counted(len(truth), 'validation graph')}:",
        "said": ["–", *map(metric.format, recording.history.validation_score)],
        "trivial": f"({target.trivial_name}: {metric.format(trivial)})",
    }


def animation(
    sample: Sample, settings: Settings, recording: Recording, drawing: Drawing
) -> dict[str, Any]:
    target = target_of(sample.dataset)
    return {
        "labels": [f"Epoch {epoch} of {settings.epochs}" for epoch in range(settings.epochs + 1)],
        "nodes": node_frames(recording, settings, drawing.nodes),
        "bars": bars(target, sample.example, recording.outputs),
        "embedding": embedding(target, recording.points, sample.example),
        "scores": scores(sample, settings, recording),
    }


def loss_chart(now: Losses, ghost: Losses | None) -> dict[str, Any]:
    """On a logarithmic axis, since the first epochs' loss can be a hundred times the last's."""
    shown = [ghost, now] if ghost else [now]
    logs = np.log10(np.maximum([[each.training, each.validation] for each in shown], 1e-4))
    low, high = logs.min() - 0.05, logs.max() + 0.05
    heights = short((logs - low) / (high - low))
    steps = (1,) if high - low > 2.5 else (1, 2, 5) if high - low > 0.8 else (1, 1.5, 2, 3, 5, 7)
    ticks = np.outer(10.0 ** np.arange(np.floor(low), high), steps).ravel()
    ticks = ticks[(10**low < ticks) & (ticks < 10**high)]
    if len(ticks) < 2:
        ticks = np.array(short(10 ** np.array([logs.min(), logs.max()])))
    colours = list(CURVES.values())
    lines = [*CURVES.items(), *([(f"before: {ghost.label}", GREY)] if ghost else [])]
    return {
        "curves": list(zip(heights[-1], colours)),
        "ghosts": list(zip(heights[0], colours)) if ghost else [],
        "ticks": [(f"{tick:g}", (np.log10(tick) - low) / (high - low)) for tick in ticks.tolist()],
        "legend": {"title": "", "lines": lines},
    }
