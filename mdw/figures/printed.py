"""Figures for print, one column wide. By matplotlib, as plotly needs Chrome to write a PDF."""

import io
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager

from mdw.comparison.score_table import Benchmark, Entry
from mdw.comparison.verdicts import Overall, Verdict
from mdw.config.models import model_named
from mdw.config.settings import TITLES
from mdw.store.naming import unlearned_words
from mdw.tasks.averaging import average

COLUMN_INCHES = 3.4
MARKERS = "osD^v<>"
STYLE: Any = {
    "font.size": 8, "axes.titlesize": 8.5, "legend.fontsize": 7, "legend.frameon": False,
    "axes.spines.top": False, "axes.spines.right": False,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none", "pdf.fonttype": 42,  # text stays text
}  # fmt: skip
# matplotlib's own font has no Chinese, Japanese or Korean. These come with the usual systems.
FONTS = (
    *("DejaVu Sans", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Microsoft YaHei"),
    *("Malgun Gothic", "Arial Unicode MS", "Noto Sans CJK JP"),
)
DRAWING = threading.Lock()  # matplotlib's settings are global

Plot = Callable[[Axes], None]


@cache
def installed_fonts() -> list[str]:
    """Those of FONTS that are here. matplotlib's own list misses any installed after it."""
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(Exception):  # matplotlib too passes over a font that it can't read
            fontManager.addfont(path)
    return [name for name in FONTS if name in fontManager.get_font_names()]


def render(plot: Plot, height: float) -> dict[str, bytes]:
    """The figure as SVG and as PDF."""
    files = {}
    with DRAWING, matplotlib.rc_context(STYLE | {"font.family": installed_fonts()}):
        figure = Figure((COLUMN_INCHES, height), layout="constrained")
        plot(figure.subplots())
        if any(axes.get_legend_handles_labels()[1] for axes in figure.axes):
            figure.legend(loc="outside lower center", ncols=2)
        for kind in ("svg", "pdf"):
            figure.savefig(buffer := io.BytesIO(), format=kind)
            files[kind] = buffer.getvalue()
            figure.set_layout_engine(None)  # the next kind keeps this layout
    return files


def score_label(benchmark: Benchmark) -> str:
    return benchmark.metric.heading + " (%)" * benchmark.metric.percent


def shown_average(benchmark: Benchmark, folds: pd.DataFrame) -> tuple[float, float]:
    mean, sd = average(benchmark.metric, folds.score, folds.tested)
    return benchmark.unit.factor * mean, benchmark.unit.factor * np.nan_to_num(sd)


def row_name(entry: Entry, folds: pd.DataFrame) -> str:
    unlearned = int(folds.unlearned.sum())
    return f"{entry.name}\n({unlearned_words(unlearned)})" if unlearned else entry.name


def scores(axes: Axes, benchmark: Benchmark, rows: list[tuple[Entry, pd.DataFrame]]) -> None:
    for row, (entry, folds) in enumerate(rows):
        style: Any = {"color": model_named(entry.model).colour, "markersize": 4}
        values = benchmark.unit.factor * folds.score
        heights = row + np.linspace(-0.22, 0.22, len(folds))
        dots, bar = ("one test fold", "mean ± SD") if row == 0 else (None, None)
        axes.plot(values, heights, ".", alpha=0.45, label=dots, **style)
        mean, spread = shown_average(benchmark, folds)
        axes.errorbar(mean, row, xerr=spread, fmt="D", capsize=2, label=bar, **style)
    axes.set_yticks(range(len(rows)), [row_name(*row) for row in rows])
    axes.set(xlabel=score_label(benchmark), title=benchmark.name, ylim=(len(rows) - 0.5, -0.5))


def gap_axis(axes: Axes, verdict: Verdict, label: str) -> None:
    """The margin around zero, and the verdict's interval at the height 0."""
    found, factor = verdict.difference, verdict.unit.factor
    assert found
    margin = factor * found.margin
    axes.axvspan(-margin, margin, color="grey", alpha=0.15, linewidth=0, label="margin")
    axes.axvline(0, color="grey", linestyle="--", linewidth=0.8)
    style: Any = {"fmt": "D", "color": "black", "markersize": 4, "capsize": 3, "label": label}
    axes.errorbar(factor * found.mean, 0, xerr=factor * found.half_width, **style)
    axes.set_xlabel(verdict.axis)


def difference(axes: Axes, verdict: Verdict, benchmark: Benchmark) -> None:
    gaps, colour = verdict.unit.factor * verdict.gaps, model_named(verdict.a.model).colour
    axes.plot(gaps, np.linspace(0.6, 1.4, len(gaps)), ".", color=colour, label="one fold")
    gap_axis(axes, verdict, "mean, corrected 95% interval")
    axes.set(title=f"{verdict.title}\n{benchmark.name}", yticks=[], ylim=(-0.5, 1.7))
    axes.spines["left"].set_visible(False)


def forest(axes: Axes, overall: Overall) -> None:
    names, means, reaches = zip(*overall.rows())
    heights = np.arange(len(names), 0, -1) + 0.4
    style: Any = {"color": model_named(overall.a.model).colour, "markersize": 3, "linewidth": 1}
    axes.errorbar(means, heights, xerr=reaches, fmt="s", label="a dataset, 95% alone", **style)
    gap_axis(axes, overall, "overall, 95%")
    axes.set_yticks([*heights, 0], [*names, "Overall"])
    axes.set(title=overall.title, ylim=(-0.8, len(names) + 1))


def sweep(
    axes: Axes, benchmark: Benchmark, folds: pd.DataFrame, axis: str, trivial: tuple[str, float]
) -> None:
    """`folds` has the swept setting's value under x, its `line`, and whether that is `thin`."""
    failed: list[tuple[Any, float]] = []
    for i, (line, rows) in enumerate(folds.groupby("line", sort=False)):
        spec, thin = model_named(rows.model.iloc[0]), rows.thin.any()
        points = pd.DataFrame({x: shown_average(benchmark, each) for x, each in rows.groupby("x")})
        mean, spread = points.iloc[0], points.iloc[1]
        low, high = mean - spread, mean + spread
        style: Any = {"marker": MARKERS[i % len(MARKERS)], "markersize": 3.5, "linewidth": 1.2}
        if thin:
            style |= {"markersize": 2, "linewidth": 0.8, "linestyle": ":"}
        else:
            axes.fill_between(mean.index, low, high, color=spec.colour, alpha=0.13, linewidth=0)
        axes.plot(mean, color=spec.colour, label=line, **style)
        failed += mean[rows.groupby("x").unlearned.any()].items()
    if failed:
        axes.plot(*zip(*failed), "x", color="black", markersize=6, label="a fold did not learn")
    name, score = trivial
    axes.axhline(
        benchmark.unit.factor * score, color="grey", linestyle="--", linewidth=0.8, label=name
    )
    axes.set(xlabel=axis, ylabel=f"{score_label(benchmark)}, mean ± SD", title=benchmark.name)
    if axis == TITLES["layers"]:
        axes.set_xscale("log", base=2)
    if pd.api.types.is_integer_dtype(folds.x):
        axes.set_xticks(ticks := sorted(set(folds.x)), map(str, ticks))
