"""Small pieces that every page uses."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mdw.errors import MDWError

ASSETS = Path(__file__).parent / "assets"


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


def chart(
    figure: go.Figure,
    key: str,
    caption: str = "",
    on_click: Callable[[dict[str, Any]], object] | None = None,
) -> None:
    """A chart with its sentence on how to read it. `on_click` gets the clicked point."""
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg", "filename": key}}
    config["modeBarButtons"] = [["toImage", "resetScale2d"]]
    if on_click is None:
        st.plotly_chart(figure, key=key, config=config)
    else:
        # A new key after each click forgets it, so that the same point can be clicked again.
        key = f"{key}-{st.session_state.get(f'clicks-{key}', 0)}"

        def clicked() -> None:
            name, _, count = key.rpartition("-")
            st.session_state[f"clicks-{name}"] = int(count) + 1
            for point in st.session_state[key].selection.points[:1]:
                on_click(point)

        st.plotly_chart(figure, key=key, config=config, on_select=clicked, selection_mode="points")
    if caption:
        st.caption(caption)


def preload_charts() -> None:
    """Have the browser fetch plotly's 4 MB now, so the first curve needn't wait for them."""
    st.html("<style>div:has(> .st-key-preload) { display: none; }</style>")
    with st.container(key="preload"):
        st.plotly_chart(go.Figure(go.Scatter(y=[0])), key="preloaded")


def notes(lines: list[str]) -> None:
    if lines:
        st.caption(":material/info: " + plain(" ".join(lines)))


def picture(name: str) -> None:
    """An SVG set into the page, where it takes the theme's text colour."""
    st.components.v2.component(f"mdw_{name}", html=(ASSETS / f"{name}.svg").read_text("utf-8"))()
