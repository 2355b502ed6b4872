"""Small pieces that every page uses."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.errors import MDWError

ASSETS = Path(__file__).parents[1] / "assets"


class PageEnds(Exception):
    """There is nothing more to show. Unlike st.stop, this lets the URL be brought up to date."""


def plain(text: object) -> str:
    """Text that Markdown shows as it is."""
    return " ".join(map(plain_word, str(text).split()))


def plain_word(word: str) -> str:
    if re.fullmatch(r"https?://[\w./:%*-]+", word):  # as code it is no link, and can be copied
        return f"`{word}`"
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)
    # Streamlit finds emoji codes and links after unescaping; a word joiner hides them.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


@contextmanager
def mistakes_as_sentences() -> Iterator[None]:
    try:
        yield
    except PageEnds:
        pass
    except MDWError as error:
        st.error(plain(error), icon=":material/error:")
    except OSError as error:
        st.error(plain(f"{error.strerror or error}."), icon=":material/error:")


def refreshed(show: Callable[[], None], seconds: float | None) -> None:
    """Show something every so many seconds, or once.

    Once is no fragment: a restarted server drops a click in a fragment that it has not yet drawn.
    """
    if seconds:
        st.fragment(show, run_every=seconds)()
    else:
        with st.container():
            show()


def heading(title: str) -> DeltaGenerator:
    """A page's title, in a row that takes its controls too."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.title(title, anchor=False, width="content")
    return row


def notes(lines: list[str]) -> None:
    if lines:
        st.caption(":material/info: " + plain(" ".join(lines)))


def picture(name: str) -> None:
    """An SVG set into the page, where it takes the theme's text colour."""
    st.components.v2.component(f"mdw_{name}", html=(ASSETS / f"{name}.svg").read_text("utf-8"))()
