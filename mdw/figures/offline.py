"""Pages that are one HTML file, and need no server and no network."""

import json
from html import escape
from string import Template
from typing import Any

from mdw.errors import MDWError
from mdw.figures.computation import computation
from mdw.figures.drawing import draw
from mdw.figures.paint import by_contrast, by_prediction, by_type
from mdw.figures.scripts import INSPECTOR, asset, script, styles, vis_library
from mdw.inspection.contrast import explaining
from mdw.inspection.inspection import Inspection
from mdw.inspection.scene import Scene
from mdw.runs.naming import describe
from mdw.runs.run import Run

MAX_SAVED = 50
USUALLY_SAVED = 6


def page(title: str, js: str, data: Any) -> str:
    """`js` has a function `render`, which gets the data."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # can't end the script
    vis = vis_library().read_text("utf-8")
    parts = {"title": escape(title), "css": styles(), "vis": vis, "js": js, "data": text}
    return Template(asset("saved.html")).substitute(parts)


def usual_items(run: Run) -> list[int]:
    """Some held-out graphs, with different targets. Of a network, its best-connected node."""
    if run.dataset.is_network:
        return [int(run.dataset.degrees.argmax())]
    held_out = sorted({int(g) for fold in run.finished() for g in run.split(fold).test})
    count = min(USUALLY_SAVED, len(held_out))
    spread = sorted(held_out, key=run.target.strata.__getitem__)
    return sorted(spread[i * len(spread) // count] for i in range(count))


def scenes_of(run: Run, items: list[int], column: int = 0) -> list[Scene]:
    """The items are graphs, or in a network the nodes whose neighbourhoods are drawn."""
    data = run.dataset
    places = [(0, item) if data.is_network else (item, None) for item in items]
    return [Scene(data, index, node, run, column=column) for index, node in places]


def check_visible(scene: Scene) -> None:
    assert scene.run
    kind, item = scene.item
    count = len(scene.dataset.targets)
    if item is not None and not 0 <= item < count:
        raise MDWError(f"{scene.dataset.name} has {kind}s 0 to {count - 1}, not {item}.")
    if scene.obstacle:
        raise MDWError(scene.obstacle)
    if not scene.finished:
        raise MDWError(f"Fold {scene.fold}, which holds {kind} {item} out, is not trained yet.")
    if not scene.depth:
        raise MDWError("This is a whole model from your own code, so MDW can't see its layers.")


def entry(scene: Scene) -> dict[str, Any]:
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
    return {"title": title, "about": about, "node": scene.node, "whole": computation([scene])}


def inspection_page(scenes: list[Scene], choice: dict[str, Any] | None = None) -> str:
    """Some graphs of one run, with all their layers, stored epochs and node values.

    `choice` has the stage, epoch and paint that the page opens on.
    """
    if not 0 < len(scenes) <= MAX_SAVED:
        raise MDWError(f"One file takes 1 to {MAX_SAVED} graphs, not {len(scenes)}.")
    for scene in scenes:
        check_visible(scene)
    run, data = scenes[0].run, scenes[0].dataset
    assert run
    title = f"{describe(run)} on {data.name}"
    footer = f"Stored from MDW's run {run.id}. {data.origin.credit}"
    graphs = list(map(entry, scenes))
    content = {"title": title, "footer": footer, "graphs": graphs, "choice": choice}
    return page(title, script(*INSPECTOR, "saved", entry="renderSaved"), content)


def notebook_view(seen: Inspection) -> str:
    """The drawing, in a frame of its own, so that it leaves the notebook's scripts alone."""
    paint = by_type(seen.graph)
    if seen.graph.is_network and seen.target.values is seen.graph.targets:  # not links
        paint = by_prediction(seen.target, seen.predictions)
    elif not seen.graph.is_network and len(seen.states):
        paint = by_contrast(seen.contributions, explaining(seen.target, seen.outputs))
    data = draw(seen.graph, paint).data | {"height": 330}
    inner = escape(page(repr(seen), script("graph", entry="renderGraph"), data))
    frame = f'<iframe srcdoc="{inner}" style="width: 100%; height: 400px; border: 0"></iframe>'
    return f"<pre>{escape(repr(seen))}</pre>{frame}"
