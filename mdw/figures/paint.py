"""From a number for each node to its colour and size, with the legend that explains them."""

from typing import Any, NamedTuple

import numpy as np
from plotly.colors import make_colorscale, sample_colorscale, sequential

from mdw.datasets.dataset import Dataset
from mdw.figures.style import GREY, PALETTE, colour_of
from mdw.tasks.targets import Contrast, Target, target_of

SMALLEST, LARGEST = 18, 30
SEQUENTIAL = tuple(sequential.Viridis)
DIVERGING = ("#2166ac", "#92c5de", "#f2f2f2", "#f4a582", "#b2182b")
ELEMENTS = {"C": "#b8bcc4", "H": "#eceef1", "N": "#56B4E9", "O": "#D55E00", "S": "#F0E442"}


class Paint(NamedTuple):
    colours: list[str]
    sizes: np.ndarray
    tips: list[str]
    legend: dict[str, Any]
    rings: list[str] | None = None  # a second colour for each node


def blend(scale: tuple[str, ...], shares: np.ndarray) -> list[str]:
    mixed = sample_colorscale(make_colorscale(list(scale)), shares.tolist(), colortype="tuple")
    return ["#" + bytes(round(255 * channel) for channel in colour).hex() for colour in mixed]


def by_value(title: str, values: np.ndarray, low: float, high: float) -> Paint:
    """The caller fixes the scale, so it holds across layers and graphs. Around 0 it diverges."""
    shares = np.nan_to_num(np.clip((values - low) / (high - low or 1), 0, 1))
    diverges = -low == high > 0
    scale, strength = (DIVERGING, np.abs(2 * shares - 1)) if diverges else (SEQUENTIAL, shares)
    return Paint(
        blend(scale, shares),
        SMALLEST + (LARGEST - SMALLEST) * strength,
        [f"{title} {value:.3g}" for value in values],
        {"title": title, "scale": scale, "low": f"{low:.3g}", "high": f"{high:.3g}"},
    )


def by_group(title: str, names: list[str], colours: dict[str, str], sizes: np.ndarray) -> Paint:
    present = set(names)
    swatches = [[name, colour] for name, colour in colours.items() if name in present and name]
    legend = {"title": title, "swatches": swatches[: len(PALETTE)]}
    return Paint([colours[name] for name in names], sizes, [""] * len(names), legend)


def degree_sizes(graph: Dataset) -> np.ndarray:
    return SMALLEST + (LARGEST - SMALLEST) * 0.7 * graph.degrees / max(graph.degrees.max(), 5)


def by_type(graph: Dataset) -> Paint:
    """A type has the same colour in every graph of its dataset. Size shows degree."""
    names = graph.shown_types()
    codes = [0] * len(names) if graph.node_labels is None else graph.node_labels[:, 0].tolist()
    spare = [c for c in PALETTE if c not in ELEMENTS.values() and c != "#999999"]
    colours = {
        name: ELEMENTS.get(name, spare[code % len(spare)])
        if graph.is_molecular
        else colour_of(code)
        for code, name in sorted(zip(codes, names))
    }
    title = "Size: degree. Colour: type" if any(names) else "Size: degree"
    return by_group(title, names, colours, degree_sizes(graph))


def by_class(network: Dataset, predicted: np.ndarray | None = None) -> Paint:
    """A network's nodes by their class, or by their prediction inside a ring of the truth."""
    if network.target_kind != "class":
        return by_prediction(target_of(network))
    names = [*network.shown_classes, "no class"]
    sizes = np.full(network.node_count, 22)
    colours = {name: colour_of(i) for i, name in enumerate(names)} | {"no class": GREY}
    truth = [names[label] for label in network.targets]
    if predicted is None:
        return by_group("Class" if network.classes else "", truth, colours, sizes)._replace(
            tips=truth
        )
    paint = by_group("Ring: truth. Fill: prediction", truth, colours, sizes)
    return paint._replace(
        colours=[colour_of(label) for label in predicted],
        rings=paint.colours,
        tips=[f"{name}, predicted {names[label]}" for name, label in zip(truth, predicted)],
    )


def by_importance(values: np.ndarray, contrast: Contrast) -> Paint:
    """`values` is [N, C]."""
    parts = values @ contrast.weights
    limit = float(np.nanmax(np.abs(parts))) or 1
    paint = by_value("Importance", parts, -limit, limit)
    ends = {"low": f"{contrast.low} {-limit:.2g}", "high": f"+{limit:.2g} {contrast.high}"}
    return paint._replace(legend=paint.legend | ends)


def by_prediction(target: Target, predictions: np.ndarray | None = None, column: int = 0) -> Paint:
    """A network's nodes by their true values, or by predictions inside a ring of the truth."""
    network = target.dataset
    if target.exclusive:
        return by_class(network, None if predictions is None else predictions.argmax(axis=1))
    truth = target.values[:, column]
    low, high = target.span(column)
    true = by_value(target.names[column], truth, low, high)
    rings = np.where(np.isnan(truth), GREY, true.colours).tolist()
    tips = [target.say_truth(node, column) or "no value" for node in range(len(truth))]
    sizes = np.full(len(truth), 22)
    if predictions is None:
        return Paint(rings, sizes, tips, true.legend)
    title = f"{target.names[column]}. Ring: truth. Fill: prediction"
    paint = by_value(title, predictions[:, column], low, high)
    tips = [f"{tip}, predicted {target.say(row, column)}" for tip, row in zip(tips, predictions)]
    return Paint(paint.colours, sizes, tips, paint.legend, rings)
