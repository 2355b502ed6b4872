"""Pages that are one HTML file, and need no server and no network."""

import json
from html import escape
from string import Template
from typing import Any

from mdw.figures.computation import PAINTS, UNFUSED, computation
from mdw.figures.scripts import INSPECTOR, asset, script, styles, vis_library
from mdw.inspection.results import Timeline, adding_up
from mdw.store.naming import describe
from mdw.words import in_a_row


def page(title: str, js: str, data: Any, css: str = "", library: str = "") -> str:
    """`js` has a function `render`, which gets the data. `library` is loaded after vis-network."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # can't end the script
    vis = f"{vis_library().read_text('utf-8')}\n{library}"
    parts = {"title": escape(title), "css": styles() + css, "vis": vis, "js": js, "data": text}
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
    if timeline.importance and timeline.contrast:
        about += f" {adding_up(timeline.importance, timeline.contrast)}"
    return {"title": title, "about": about, "node": scene.node, "whole": computation([timeline])}


def inspection_page(timelines: list[Timeline], choice: dict[str, Any] | None = None) -> str:
    """Some graphs of one run, with all their layers, stored epochs and node values.

    `choice` has the stage, epoch and paint that the page opens on.
    """
    run, data = timelines[0].run, timelines[0].selection.dataset
    assert run
    title = f"{describe(run)} on {data.name}"
    footer = f"Stored from MDW's run {run.id}. {data.origin.credit}"
    graphs = list(map(entry, timelines))
    content = {"title": title, "footer": footer, "graphs": graphs, "choice": choice}
    return page(title, script(*INSPECTOR, "saved", entry="renderSaved"), content)


def single_page(timeline: Timeline, title: str, about: str, fuses: bool) -> str:
    """One pass over one graph. It opens on its last stage."""
    whole = computation([timeline], PAINTS if fuses else UNFUSED)
    graph = {"title": "", "about": about, "node": timeline.selection.node, "whole": whole}
    choice = {"stage": len(whole["runs"][0]["stages"]) - 1}
    content = {"title": title, "footer": "", "graphs": [graph], "choice": choice}
    return page(title, script(*INSPECTOR, "saved", entry="renderSaved"), content)


def framed(html: str) -> str:
    """For a notebook: in a frame of its own, a page leaves the notebook's scripts alone."""
    style = "width: 100%; height: 640px; border: 0"
    return f'<iframe srcdoc="{escape(html)}" style="{style}"></iframe>'
