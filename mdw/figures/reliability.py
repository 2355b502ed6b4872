"""The reliability diagram: how often a thing happened, against its predicted probability."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mdw.figures.style import GREY, figure, literal, shade


def reliability_diagram(
    lines: dict[str, pd.DataFrame], about: str, event: str, colour: str
) -> go.Figure:
    """Each line is a table of `calibration.reliability`. `event` is what the probability is of."""
    dashed = {"color": GREY, "dash": "dash", "width": 1.5}
    traces = [go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=dashed, showlegend=False)]
    for i, (name, bins) in enumerate(lines.items()):
        traces.append(
            go.Scatter(
                x=bins.said,
                y=bins.happened,
                name=name,
                mode="lines+markers",
                line={"color": shade(colour, i), "dash": "dot" if i else "solid"},
                marker={
                    "size": 5 + 13 * np.sqrt(bins["items"] / bins["items"].sum()),
                    "symbol": "diamond" if i else "circle",
                    "opacity": 1,
                },
                customdata=bins["items"],
                hovertemplate="%{customdata:,} items: said %{x:.0%}, happened %{y:.0%}",
            )
        )
    axis = {"range": [-0.04, 1.04], "tickformat": ".0%", "zeroline": False}
    x, y = f"Probability of {literal(event)}", "Share that really are"
    return figure(traces, f"Reliability: {about}", x, y, xaxis=axis, yaxis=axis)
