"""What a step of the tour is."""

from typing import NamedTuple

from mdw.figures.tour_graphs import Picture


class Step(NamedTuple):
    id: str  # in the URL
    title: str
    words: str  # with the title, forty at most. A **term** is marked where it is explained
    picture: Picture
    lesson: str = ""  # its side trip
