"""The charts of the Paper page."""

import pandas as pd
import plotly.graph_objects as go

from mdw.comparison.verdicts import Verdict
from mdw.config.models import model_named
from mdw.figures.style import GREY, band, figure, majority_line


def changed_bars(fusion: pd.DataFrame, degrees: pd.DataFrame) -> go.Figure:
    """Each has a row for each dataset. An idea has the colour of the model that adds it alone."""
    ideas = {"without fusion": (fusion, "a-gcn"), "without degree weights": (degrees, "d-gcn")}
    bars = [
        go.Bar(x=rows.index, y=rows.changed, name=name, marker_color=model_named(model).colour)
        for name, (rows, model) in ideas.items()
    ]
    title = "Held-out predictions that change when an idea is switched off"
    return figure(bars, title, "Dataset", "Changed", 380, yaxis_tickformat=".0%")


def depth_lines(scores: pd.DataFrame, dataset: str, majority: float) -> go.Figure:
    """`scores` has a row for each name and depth, with its model, mean and std."""
    traces = []
    for name, rows in scores.groupby("name", sort=False):
        spec = model_named(rows.model.iloc[0])
        x, mean, spread = rows.layers, rows["mean"], rows["std"]
        if usual := name == spec.label:
            traces.append(band(x, mean - spread, mean + spread, spec.colour, spec.label))
        line = {"color": spec.colour, "dash": "solid" if usual else "dot"}
        traces.append(
            go.Scatter(x=x, y=mean, name=name, legendgroup=name, line=line, mode="lines+markers")
        )
    depths = sorted(set(scores.layers))
    traces.append(majority_line(depths, majority))
    fig = figure(traces, f"Accuracy against depth on {dataset}", "Layers", "Test accuracy", 380)
    return fig.update_layout(xaxis_tickvals=depths, yaxis_tickformat=".0%")


def knob_lines(verdicts: dict[tuple[int, str], Verdict], title: str, axis: str) -> go.Figure:
    """Each model's gap to GIN as a knob turns. The models stand a little apart, to be seen."""
    models = list(dict.fromkeys(model for _, model in verdicts))
    traces = []
    for place, model in enumerate(models):
        points = {value: found for (value, key), found in verdicts.items() if key == model}
        spec = model_named(model)
        half_widths = [
            100 * found.shown.half_width if found.shown else 0 for found in points.values()
        ]
        traces.append(
            go.Scatter(
                x=[value + 0.06 * (place - 1) for value in points],
                y=[100 * found.gap for found in points.values()],
                error_y={"array": half_widths, "thickness": 1.2, "width": 3},
                name=spec.label,
                line={"color": spec.colour},
                hovertext=[found.interval() for found in points.values()],
                hoverinfo="text+name",
            )
        )
    ticks = sorted({value for value, _ in verdicts})
    fig = figure(traces, title, axis, "Points gained on GIN", 290, xaxis_tickvals=ticks)
    return fig.add_hline(0, line={"color": GREY, "dash": "dash"})
