"""A list of what a page shows, so that its Save menu can offer each thing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mdw.figures.screen import Shown

OnScreen = dict[str, Callable[[], Shown]]  # by name. Nothing is made until it is saved
LISTED: ContextVar[OnScreen] = ContextVar("on screen")


@contextmanager
def listing() -> Iterator[OnScreen]:
    token = LISTED.set({})
    try:
        yield LISTED.get()
    finally:
        LISTED.reset(token)


def offer(name: str, make: Callable[[], Shown]) -> None:
    LISTED.get({})[name] = make
