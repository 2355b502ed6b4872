"""Pages that are one HTML file, and need no server and no network."""

import json
from html import escape
from string import Template
from typing import Any

from mdw.engines.inspection import Inspection
from mdw.figures.computation import computation
from mdw.figures.drawing import draw
from mdw.figures.paint import by_contrast, by_prediction, by_type
from mdw.figures.scripts import INSPECTOR, asset, script, styles, vis_library
from mdw.inspection.results import Timeline
from mdw.store.naming import describe
from mdw.words import in_a_row


def page(title: str, js: str, data: Any) -> str:
    """`js` has a function `render`, which gets the data."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # can't end the script
    vis = vis_library().read_text("utf-8")
    parts = {"title": escape(title), "css": styles(), "vis": vis, "js": js, "data": text}
    return Template(asset("saved.html")).substitute(parts)


def entry(timeline: Timeline) -> dict[str, Any]:
    scene = timeline.selection
    (kind, item), data = scene.item, scene.dataset
    names = data.names.nodes if data.is_network else data.names.graphs
    title = data.name if item is None else f"{kind.capitalize()} {item}"
    title += f": {names[item]}" if names and item is not None and names[item] else ""
    about = ""
    if scene.edits:
        title, about = f"{title}, edited", "This graph was edited, so the truth is unknown."
    elif item is not None and scene.task != "link":
        truth = scene.target.say_truth(item, scene.column) or "not known"
        where = f"Held out in fold {scene.fold}" if scene.place[1] else "Not a test item"
        about = f"The truth is {truth}. {where}."
    about += f" Switched off: {in_a_row(scene.off)}." if scene.off else ""
    return {"title": title, "about": about, "node": scene.node, "whole": computation([timeline])}


def inspection_page(timelines: list[Timeline], choice: dict[str, Any] | None = None) -> str:
    """Some graphs of one run, with all their layers, stored epochs and node values.

    `choice` has the stage, epoch and paint that the page opens on.
    """
    run, data = timelines[0].run, timelines[0].selection.dataset
    title = f"{describe(run)} on {data.name}"
    footer = f"Stored from MDW's run {run.id}. {data.origin.credit}"
    graphs = list(map(entry, timelines))
    content = {"title": title, "footer": footer, "graphs": graphs, "choice": choice}
    return page(title, script(*INSPECTOR, "saved", entry="renderSaved"), content)


def notebook_view(seen: Inspection) -> str:
    """The drawing, in a frame of its own, so that it leaves the notebook's scripts alone."""
    paint = by_type(seen.graph)
    if seen.graph.is_network and seen.target.values is seen.graph.targets:  # not links
        paint = by_prediction(seen.target, seen.predictions)
    elif not seen.graph.is_network and len(seen.states):
        paint = by_contrast(seen.contributions, seen.target.explaining(seen.outputs))
    data = draw(seen.graph, paint).data | {"height": 330}
    inner = escape(page(repr(seen), script("graph", entry="renderGraph"), data))
    frame = f'<iframe srcdoc="{inner}" style="width: 100%; height: 400px; border: 0"></iframe>'
    return f"<pre>{escape(repr(seen))}</pre>{frame}"
