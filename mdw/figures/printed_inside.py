"""Figures for print of what happens inside a model: drawings, and the fusion heat map."""

from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import fill, shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Circle, Patch

from mdw.figures.computation import drawn_nodes, scene_drawing
from mdw.figures.drawing import Drawing, node_labels
from mdw.figures.importance import found_words, substructure_drawing
from mdw.figures.paint import DIVERGING, SEQUENTIAL, by_value
from mdw.figures.printed import COLUMN_INCHES, Plot
from mdw.figures.shares import share_drawings
from mdw.inspection.results import Highlights, Timeline, around_zero
from mdw.inspection.selection import Selection
from mdw.inspection.shares import most_uneven, sum_shares
from mdw.tasks.metrics import plain_number

PRINTED_ROWS = 8  # of substructures
MARGIN = 36
TITLE_LETTERS = 46  # in a line
SMALLEST_TEXT = 3.5  # points


def inside_figures(found: Highlights) -> Iterator[tuple[str, Plot, float]]:
    """Each figure's name, plot and height, for `printed.render`."""
    timeline, run = found.timeline, found.run
    yield "drawing", partial(drawing, timeline=timeline), 2.8
    if timeline.seen[None].fusion is not None:
        yield "fusion", partial(fusion_map, timeline=timeline), 1.2 + 0.17 * min(timeline.depth, 20)
    if (weights := timeline.seen[None].degree_weights) is not None:
        scene = timeline.selection
        node = most_uneven(scene.graph, drawn_nodes(scene)) if scene.node is None else scene.node
        shares = sum_shares(scene.graph, node, weights, run.settings)
        title = f"{subject(timeline)}: each neighbour's share of the sum at node {node}"
        yield "degree-weights", *drawings_in_rows(title, share_drawings(scene.graph, shares))
    if (learned := found.substructures) and learned.rows:
        drawings = [
            (f"{row.name}: {found_words(row, learned.contrast)}", substructure_drawing(row))
            for row in learned.rows[:PRINTED_ROWS]
        ]
        title = f"{run.settings.spec.label} on {run.record.dataset}: importance"
        title += f"{of_target(timeline.selection, 'to')} of substructures, with 95% intervals"
        yield "substructures", *drawings_in_rows(title, drawings)


def subject(timeline: Timeline) -> str:
    (kind, item), run = timeline.selection.item, timeline.run
    assert run
    return f"{run.settings.spec.label} on {run.record.dataset}, {kind} {item}"


def set_title(axes: Axes, title: str) -> None:
    """matplotlib's own wrapping reads $…$ as maths, whatever `text.parse_math` says."""
    axes.set_title(fill(title, TITLE_LETTERS))


def of_target(scene: Selection, word: str) -> str:
    """A class names itself, but "higher values" don't."""
    return f" {word} {shorten(scene.target.names[0], 42)}" if scene.target.numeric else ""


def sketch(axes: Axes, drawn: Drawing, inches: tuple[float, float]) -> None:
    """The dashboard's drawing, in about this much room."""
    places = {node["id"]: np.array([node["x"], node["y"]]) for node in drawn.network.nodes}
    low, high = np.min([*places.values()], axis=0), np.max([*places.values()], axis=0)
    span = np.maximum(high - low + 2 * MARGIN, 190)
    points = 72 * min(inches / span)  # for each of the drawing's units
    for edge in drawn.network.edges:
        a, b = places[edge["from"]], places[edge["to"]]
        across = (b - a)[::-1] * [-1, 1] / (np.linalg.norm(b - a) or 1)
        style = {
            "color": edge["color"],
            "linewidth": max(edge["width"] * points, 0.15),
            "zorder": 1,
        }
        for offset, dashed in edge.get("strands") or [(0, False)]:
            axes.plot(*(np.array([a, b]) + offset * across).T, ":" if dashed else "-", **style)
        if edge.get("label"):
            plate = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
            x, y = (a + b) / 2
            axes.text(x, y, edge["label"], size=6, ha="center", va="center", bbox=plate)
    for node in (node for node in drawn.network.nodes if not node["hidden"]):
        x, y, colours, font = node["x"], node["y"], node["color"], node["font"]
        ring = {
            "edgecolor": colours["border"],
            "linewidth": 0.3 if node["borderWidth"] == 1 else 1.2,
        }
        axes.add_patch(Circle((x, y), node["size"], facecolor=colours["background"], **ring))
        if (size := font["size"] * points) >= SMALLEST_TEXT:
            axes.text(x, y, node["label"], size=size, color=font["color"], ha="center", va="center")
    (left, top), (right, bottom) = (low + high - span) / 2, (low + high + span) / 2
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()


def colours(scale: tuple[str, ...]) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("scale", scale)


def show_legend(axes: Axes, legend: dict[str, Any], room: float) -> None:
    """Under a drawing. `room` is its width as a share of the column."""
    words = fill(legend["title"], round(64 * room))
    if "scale" in legend:
        ramp = axes.inset_axes((0.2, -0.06, 0.6, 0.04))
        bar = axes.figure.colorbar(
            ScalarMappable(cmap=colours(legend["scale"])), ramp, orientation="horizontal"
        )
        ends = [fill(legend[end], round(26 * room)) for end in ("low", "high")]
        bar.set_ticks([0, 1], labels=ends, size=6)
        bar.set_label(words, size=6.5, labelpad=1)
        return
    swatches = [Patch(color=ink, label=name) for name, ink in legend.get("swatches", ())]
    place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": round(5 * room)}
    axes.legend(handles=swatches, title=words, fontsize=6, title_fontsize=6.5, **place)


def drawings_in_rows(title: str, drawings: Sequence[tuple[str, Drawing]]) -> tuple[Plot, float]:
    """Drawings under their headings, and the height that they need."""
    columns = len(drawings) if len(drawings) <= 3 else 2
    rows, width = -(-len(drawings) // columns), COLUMN_INCHES / columns
    height = 1.9 if columns == 1 else 1.0

    def plot(axes: Axes) -> None:
        figure = axes.figure
        axes.remove()
        figure.suptitle(fill(title, TITLE_LETTERS), size=8.5)
        for i, (heading, drawn) in enumerate(drawings, 1):
            axes = figure.add_subplot(rows, columns, i)
            sketch(axes, drawn, (width - 0.15, height))
            axes.set_title(fill(heading, TITLE_LETTERS // columns), size=7.5)
            show_legend(axes, drawn.legend, 1 / columns)

    return plot, 0.35 + rows * (height + 0.65)


def drawing(axes: Axes, timeline: Timeline) -> None:
    """By the nodes' importance or, where there is none, by the lengths of their last states."""
    scene, seen = timeline.selection, timeline.seen[None]
    if (found := timeline.importance) and (contrast := timeline.contrast):
        values, _ = found.towards(contrast)
        scale, span = DIVERGING, around_zero(values)
        baseline = plain_number(found.baseline @ contrast.weights, True)
        label = f"Importance{of_target(scene, 'to')}:\n{contrast.low} (−) or {contrast.high} (+)"
        label += f"\nBaseline, {found.baseline_words}: {baseline}"
    else:
        scale, span = SEQUENTIAL, timeline.ranges["state"]
        values, label = np.linalg.norm(seen.states[-1], axis=1), "Length of the last state"
    sketch(axes, scene_drawing(scene, by_value("", values, *span)), (COLUMN_INCHES - 0.2, 1.9))
    set_title(axes, subject(timeline))
    bar = ScalarMappable(Normalize(*span), colours(scale))
    axes.figure.colorbar(bar, ax=axes, label=label, location="bottom", extend="both", aspect=35)


def fusion_map(axes: Axes, timeline: Timeline) -> None:
    scene, seen = timeline.selection, timeline.seen[None]
    assert seen.fusion is not None
    nodes, labels = drawn_nodes(scene), node_labels(scene.graph)
    edges = np.arange(len(nodes) + 1) - 0.5, np.arange(timeline.depth + 1) + 0.5
    norm = Normalize(*timeline.ranges["fusion"])
    cells = axes.pcolormesh(*edges, seen.fusion[:, nodes], cmap=colours(SEQUENTIAL), norm=norm)
    ticks = range(0, len(nodes), len(nodes) // 25 + 1)
    axes.set_xticks(ticks, [labels[nodes[i]] for i in ticks], rotation=90, size=6)
    axes.set_yticks(range(1, timeline.depth + 1, timeline.depth // 12 + 1))
    axes.set(xlabel="Node", ylabel="Layer", ylim=(timeline.depth + 0.5, 0.5))
    set_title(axes, subject(timeline))
    axes.figure.colorbar(cells, ax=axes, label="Fusion coefficient", extend="both")
