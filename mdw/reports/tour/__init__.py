"""The tour: a first lesson on graph networks, for the Learn page and as one offline file."""

from functools import cache
from typing import Any

from plotly.offline import get_plotlyjs

from mdw.figures.offline import page
from mdw.figures.scripts import asset, script
from mdw.reports.tour import measured, worked
from mdw.reports.tour.step import Step

TITLE = "A tour of graph networks"
SCRIPTS = ("graph", "load_plotly", "tour_pictures", "tour")


@cache
def steps() -> list[Step]:
    return [
        *worked.graphs(),
        *worked.layers(),
        measured.accuracy(),
        *worked.degree_weights(),
        *worked.fusion(),
        worked.smoothing(),
        *measured.depth(),
        measured.switched_off(),
        measured.verdict(),
    ]


def tour_data() -> dict[str, Any]:
    return {"steps": [step._asdict() for step in steps()]}


def tour_page() -> str:
    js = script(*SCRIPTS, entry="renderSavedTour")
    return page(TITLE, js, tour_data(), asset("tour.css"), get_plotlyjs())
