"""What a page shows, drawn again for print. plotly itself needs Chrome to write a PDF."""

from functools import partial
from textwrap import fill
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from plotly.colors import unconvert_from_RGB_255, unlabel_rgb

from mdw.figures.printed import Plot
from mdw.figures.printed_inside import drawings_in_rows, set_title
from mdw.figures.screen import Shown, data_traces, places, points, text_of

MAX_TICKS = 25


def plot_of(shown: Shown) -> tuple[Plot, float]:
    """And its height, for `printed.render`."""
    if shown.chart:
        return partial(chart, figure=shown.chart), 2.8
    return drawings_in_rows(shown.title, shown.drawings)


def colour(given: Any) -> Any:
    if not isinstance(given, str):
        return given if given is None else list(map(colour, given))
    return unconvert_from_RGB_255(unlabel_rgb(given)) if given.startswith("rgb") else given


def label(trace: Any, figure: go.Figure) -> str | None:
    listed = trace.showlegend is not False and figure.layout.showlegend is not False
    return text_of(trace.name) if listed else None


def name_ticks(axis: Any, values: Any, names: Any) -> None:
    every = len(values) // MAX_TICKS + 1
    axis.set_ticks(values[::every], [text_of(name) for name in names[::every]], size=6.5)
    if axis.axis_name == "x" and sum(len(str(name)) + 1 for name in names[::every]) > 45:
        axis.set_tick_params(rotation=90)


def scatter(axes: Axes, trace: Any, figure: go.Figure) -> None:
    (x, y), name, mode = points(trace), label(trace, figure), trace.mode or "lines"
    ink = colour(trace.line.color or trace.marker.color)
    if "lines" in mode:
        dashes = "--" if trace.line.dash else "-"
        axes.plot(x, y, dashes, color=ink, linewidth=(trace.line.width or 2) / 2, label=name)
    elif x:
        hollow = np.broadcast_to(np.asarray(trace.marker.symbol) == "circle-open", len(x))
        style = {"facecolors": ["none" if each else ink for each in hollow], "edgecolors": ink}
        size = ((trace.marker.size or 6) / 2) ** 2
        axes.scatter(x, y, size, label=name, linewidths=0.5, alpha=trace.marker.opacity, **style)


def side_by_side(trace: Any, figure: go.Figure, count: int) -> tuple[np.ndarray, float]:
    """Where a trace's bars or boxes stand beside those of the others, and their width."""
    alike = [id(each) for each in figure.data if each.type == trace.type]
    width = 0.8 / len(alike)
    return np.arange(count) + width * (alike.index(id(trace)) + 0.5) - 0.4, width


def bar(axes: Axes, trace: Any, figure: go.Figure) -> None:
    flat = trace.orientation == "h"
    names, lengths = points(trace)[:: -1 if flat else 1]
    at, width = side_by_side(trace, figure, len(names))
    errors = {"xerr": trace.error_x.array, "yerr": trace.error_y.array}
    style = {"color": colour(trace.marker.color), "label": label(trace, figure), **errors}
    (axes.barh if flat else axes.bar)(at, lengths, width, error_kw={"linewidth": 0.6}, **style)
    name_ticks(axes.yaxis if flat else axes.xaxis, range(len(names)), names)


def box(axes: Axes, trace: Any, figure: go.Figure) -> None:
    at, width = side_by_side(trace, figure, len(trace.x))
    ink = colour(trace.marker.color)
    axes.vlines(at, trace.lowerfence, trace.upperfence, ink, linewidth=0.7)
    heights = np.subtract(trace.q3, trace.q1)
    axes.bar(at, heights, 0.8 * width, trace.q1, color=ink, label=label(trace, figure))
    axes.hlines(trace.median, at - 0.4 * width, at + 0.4 * width, "black", linewidth=0.7)
    name_ticks(axes.xaxis, range(len(at)), trace.x)


def heatmap(axes: Axes, trace: Any, figure: go.Figure) -> None:
    values = np.array(trace.z, float)
    scale = LinearSegmentedColormap.from_list("", [(at, colour(c)) for at, c in trace.colorscale])
    cells = axes.pcolormesh(
        *map(np.arange, values.T.shape), values, cmap=scale, vmin=trace.zmin, vmax=trace.zmax
    )
    axes.figure.colorbar(cells, ax=axes, label=trace.colorbar.title.text)
    for axis, name, count in zip((axes.yaxis, axes.xaxis), "yx", values.shape):
        name_ticks(axis, range(count), places(trace, name, count))
    for (y, x), value in np.ndenumerate(values) if trace.texttemplate else ():
        ink = "white" if value > values.max() / 2 else "black"
        axes.text(x, y, f"{value:g}", color=ink, ha="center", va="center", size=6.5)


PLOTS = {"scatter": scatter, "bar": bar, "box": box, "heatmap": heatmap}


def chart(axes: Axes, figure: go.Figure) -> None:
    for trace in data_traces(figure):
        PLOTS[trace.type](axes, trace, figure)
    set_title(axes, text_of(figure.layout.title.text))
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        given = figure.layout[f"{name}axis"]
        axis.set_label_text(fill(text_of(given.title.text) or "", 55))
        if given.ticktext:
            name_ticks(axis, given.tickvals, given.ticktext)
        elif given.dtick == 1 and figure.data[0].type == "scatter":
            axis.set_major_locator(MaxNLocator(integer=True))
        if given.range:
            axes.set(**{f"{name}lim": given.range})
        elif given.rangemode == "tozero":
            axes.update_datalim([(1, 0)], updatex=False)
        if given.autorange == "reversed":
            axis.set_inverted(True)
