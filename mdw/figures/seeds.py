"""The class chart."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.drawing import HIGHLIGHT
from mdw.figures.style import GREY, figure
from mdw.store.naming import describe
from mdw.store.scores import score_so_far


def seed_chart(table: pd.DataFrame, own_seat: int) -> go.Figure:
    """From rows of `seed_table` that share a metric."""
    first = table.run.iloc[0]
    metric = first.metric
    traces, names = [], []
    for row, (_, runs) in enumerate(table.groupby("experiment")):
        run, own = runs.run.iloc[0], runs.seat == own_seat
        mean = metric.format(runs.score.mean(), runs.score.std())
        names.append(f"{escape(describe(run, without=('seed',)))}<br>{mean}, n = {len(runs)}")
        marker = {
            "color": run.settings.spec.colour,
            "size": np.where(own, 18, 11),
            "opacity": 1,  # plotly fades markers that have sizes of their own
            "line": {"color": HIGHLIGHT, "width": np.where(own, 3, 0)},
        }
        heights = row + np.linspace(-0.25, 0.25, len(runs) + 2)[1:-1]  # so equal scores all show
        tips = [
            f"seed {each.settings.seed}: {score.in_full}"
            for each in runs.run
            if (score := score_so_far(each))
        ]
        traces.append(
            go.Scatter(
                x=runs.score, y=heights, mode="markers", marker=marker, text=tips, hoverinfo="text"
            )
        )
    fig = figure(
        traces,
        f"The class's results on {first.record.dataset}",
        f"{metric.title} on the test part",
        "Experiment",
        130 + 65 * len(names),
        showlegend=False,
        xaxis_tickformat=".0%" if metric.percent else "",
        yaxis={
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "range": [len(names) - 0.5, -0.5],
            "zeroline": False,
        },
    )
    return fig.add_vline(
        first.record.trivial_score,
        line={"color": GREY, "dash": "dash"},
        annotation_text=first.record.trivial_name,
    )
