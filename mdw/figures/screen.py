"""What a page shows, as data that can be saved: a chart or drawings, and their numbers."""

from html import unescape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from pyvis.network import Network

from mdw.figures.drawing import Drawing
from mdw.figures.style import figure, literal


class Shown(NamedTuple):
    title: str
    table: pd.DataFrame
    chart: go.Figure | None = None
    drawings: tuple[tuple[str, Drawing], ...] = ()  # each with its heading


def text_of(value: Any) -> Any:
    """Undoes `literal`."""
    return unescape(value.replace("<br>", "\n")) if isinstance(value, str) else value


def data_traces(chart: go.Figure) -> list[Any]:
    """Without the invisible markers that catch clicks."""
    return [t for t in chart.data if t.type != "scatter" or t.marker.color != "rgba(0,0,0,0)"]


def places(trace: Any, axis: str, count: int) -> list[Any]:
    """A trace's values on an axis, which plotly counts from x0 or 0 where none are given."""
    given, first = trace[axis], trace[f"{axis}0"] or 0
    return list(range(first, first + count)) if given is None else list(map(text_of, given))


def points(trace: Any) -> tuple[list[Any], list[Any]]:
    count = len(trace.y if trace.x is None else trace.x)
    return places(trace, "x", count), places(trace, "y", count)


def trace_table(trace: Any) -> pd.DataFrame:
    if trace.type == "heatmap":
        rows, columns = np.shape(trace.z)
        y, x = np.repeat(places(trace, "y", rows), columns), places(trace, "x", columns) * rows
        return pd.DataFrame({"x": x, "y": y, "value": np.ravel(trace.z)})
    if trace.type == "box":
        ends = {"5%": "lowerfence", "25%": "q1", "50%": "median", "75%": "q3", "95%": "upperfence"}
        return pd.DataFrame({"x": trace.x} | {name: trace[key] for name, key in ends.items()})
    table = pd.DataFrame(dict(zip("xy", points(trace))))
    for bar in (trace.error_x, trace.error_y):
        if bar.array is not None:
            table["plus"] = bar.array
            table["minus"] = bar.array if bar.arrayminus is None else bar.arrayminus
    return table if trace.customdata is None else table.assign(item=np.ravel(trace.customdata))


def shown_chart(chart: go.Figure) -> Shown:
    """Its numbers get a row for each point, under the axes' titles."""
    traces = [t for t in data_traces(chart) if t.type == "heatmap" or t.hoverinfo != "skip"]
    table = pd.concat([trace_table(t).assign(series=text_of(t.meta or t.name)) for t in traces])
    titles = {}
    for name in set("xy") & set(table):
        axis = chart.layout[f"{name}axis"]
        titles[name] = text_of(axis.title.text) or name
        if axis.ticktext and len(axis.ticktext) >= table[name].nunique():
            ticks = dict(zip(axis.tickvals, map(text_of, axis.ticktext)))
            table[name] = [ticks.get(value, value) for value in table[name]]
    table = table.dropna(axis=1, how="all").rename(columns=titles)
    return Shown(text_of(chart.layout.title.text), table, chart)


# What inspector.js shows of `whole`, which comes from computation.py.


def frame_of(run: dict[str, Any], choice: dict[str, Any]) -> dict[str, Any]:
    return next((f for f in run["frames"] if f["epoch"] == choice["epoch"]), run["frames"][-1])


def painted(
    whole: dict[str, Any], run: dict[str, Any], choice: dict[str, Any], stage: int
) -> tuple[dict[str, Any], list[Any]]:
    """A stage's scale and values."""
    frame, paints = frame_of(run, choice), [p for p in whole["paints"] if p in run["scales"]]
    paint = choice["paint"] if choice["paint"] in paints else paints[0]
    if stage > run["depth"]:
        return run["scales"]["readout"], frame["readout"]
    if values := frame["layers"][paint][stage]:
        return run["scales"][paint], values
    return run["scales"]["input"], run["still"]["input"]


def stage_drawing(
    whole: dict[str, Any], run: dict[str, Any], choice: dict[str, Any], stage: int
) -> tuple[Drawing, pd.DataFrame]:
    drawn, (scale, values) = whole["drawing"], painted(whole, run, choice, stage)
    network, rows = Network(), []
    for node, value in zip(drawn["nodes"], values):
        if node["hidden"]:
            continue
        share = np.clip((value - scale["low"]) / (scale["high"] - scale["low"] or 1), 0, 1)
        fill, ink, size, ring = scale["looks"][round(share * (len(scale["looks"]) - 1))]
        colours = {"background": fill, "border": ring or node["color"]["border"]}
        looks = {"size": size, "color": colours, "borderWidth": 7 if ring else 1}
        network.nodes.append(node | looks | {"font": node["font"] | {"color": ink}})
        said = scale["names"][value] if "names" in scale else value
        rows.append(
            (run["stages"][stage], node["id"], node["label"], scale["legend"]["title"], said)
        )
    network.edges = drawn["edges"]
    if 0 < stage <= len(attention := frame_of(run, choice).get("attention", ())):
        widths = (0.5 + 16 * np.mean(both) for both in attention[stage - 1])
        network.edges = [e | {"strands": None, "width": w} for e, w in zip(drawn["edges"], widths)]
    table = pd.DataFrame(rows, columns=["stage", "node", "label", "quantity", "value"])
    drawing = Drawing(drawn["id"], network, scale["legend"], table.node.to_numpy())
    return drawing, table.assign(run=run["name"], epoch=frame_of(run, choice)["label"])


def shown_stages(whole: dict[str, Any], choice: dict[str, Any], title: str, every: bool) -> Shown:
    """The large drawing of each run, or `every` stage of the first."""
    runs, stage = whole["runs"], choice["stage"]
    if every:
        chosen = [(runs[0], each) for each in range(len(runs[0]["stages"]))]
    elif stage > runs[0]["depth"]:
        chosen = [(run, len(run["stages"]) - 1) for run in runs]
    else:
        chosen = [(run, min(stage, run["depth"])) for run in runs]
    drawings, tables = zip(*(stage_drawing(whole, run, choice, each) for run, each in chosen))
    names = [f"{run['name']}: " * (len(runs) > 1) + run["stages"][each] for run, each in chosen]
    return Shown(title, pd.concat(tables), drawings=tuple(zip(names, drawings)))


def shown_heat(whole: dict[str, Any], choice: dict[str, Any], title: str) -> Shown:
    run = whole["runs"][0]
    layers = range(1, run["depth"] + 1)
    tables = [stage_drawing(whole, run, choice, layer)[1] for layer in layers]
    scale, _ = painted(whole, run, choice, 1)
    cells = go.Heatmap(
        z=[table.value for table in tables],
        x=[literal(label) for label in tables[0].label],
        y=list(layers),
        zmin=scale["low"],
        zmax=scale["high"],
        colorscale=list(scale["legend"]["scale"]),
        colorbar_title_text=scale["legend"]["title"],
    )
    chart = figure([cells], title, "Node", "Layer", yaxis_autorange="reversed")
    return Shown(title, pd.concat(tables), chart)
