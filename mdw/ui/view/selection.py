"""The selection: text under keys, which follows the user from page to page.

The session is the master copy. The browser sends its URL back with every click, and on a slow
connection that URL may not show the previous click yet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import streamlit as st

from mdw.home import APP_FOLDER

LONGEST_IN_URL = 2000  # characters of one value; proxies refuse much longer addresses

# Changing the first makes the others meaningless.
DEPENDENTS = {
    "dataset": (
        *("datasets", "folds-of", "run", "runs"),
        *("graph", "node", "edits", "pin", "among", "picked", "smarts"),
        *("search", "page", "class", "target"),
    ),
    "datasets": ("folds-of",),
    "task": ("run", "runs"),
    "graph": ("node", "edits"),
}


@dataclass
class View:
    values: dict[str, str] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)  # the keys this page looks at
    url: dict[str, str] = field(default_factory=dict)  # as last written
    page: str | None = None
    new: bool = True  # is this the session's first run?
    # Typed or linked, and not yet found valid. Other values that don't fit are merely left over
    # from another run or dataset, and give way to the default without a word.
    unchecked: set[str] = field(default_factory=set)
    refused: dict[str, str] = field(default_factory=dict)  # why a box's number can't be used
    notices: dict[str, str] = field(default_factory=dict)  # why a value has been set aside


def state() -> View:
    return st.session_state.setdefault("view", View())


def enter(page: str) -> None:
    """A link, a reload or the Back button brings a URL, which is then the whole selection."""
    view = state()
    if page != view.page and (linked := st.query_params.to_dict()):
        view.values, view.unchecked = linked, set(linked)
    view.new, view.page, view.read, view.refused = view.page is None, page, set(), {}


def query() -> dict[str, str]:
    """What the page has looked at so far."""
    view = state()
    return {k: v for k, v in view.values.items() if k in view.read and len(v) <= LONGEST_IN_URL}


def publish() -> None:
    view = state()
    view.url = query()
    if view.url != st.query_params.to_dict():
        st.query_params.from_dict(view.url)


def get(key: str, default: str = "") -> str:
    state().read.add(key)
    return state().values.get(key, default)


def spell(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(str(item).replace("%", "%25").replace(",", "%2C") for item in value)
    return str(value)


def get_list(key: str, default: Sequence[object] = ()) -> list[str]:
    return [unquote(item) for item in get(key, spell(list(default))).split(",") if item]


def put(**values: object) -> None:
    """Select something, or with None, unselect it."""
    view = state()
    for key, value in values.items():
        view.unchecked.discard(key)
        if view.values.get(key) != spell(value):
            for dependent in set(DEPENDENTS.get(key, ())) - set(values):
                view.values.pop(dependent, None)
        if value is None:
            view.values.pop(key, None)
        else:
            view.values[key] = spell(value)


def pin(**values: object) -> None:
    """Write a default into the URL, so that a copied link doesn't depend on what is newest."""
    remember(**values)
    state().read |= set(values)


def remember(**values: object) -> None:
    """Select something for the other pages, leaving it out of this page's URL."""
    state().values |= {key: spell(value) for key, value in values.items()}


def recall(key: str) -> str:
    """What another page has selected, leaving it out of this page's URL."""
    return state().values.get(key, "")


def page_file(page: str) -> Path:
    return APP_FOLDER / "pages" / f"{page}.py"


def go(page: str, /, **values: object) -> None:
    put(**values)
    st.switch_page(page_file(page))


def restore(page: str, query: dict[str, str]) -> None:
    """Open a page just as it was."""
    state().values = dict(query)
    go(page)


def accept(key: str) -> None:
    state().unchecked.discard(key)


def notify(key: str, sentence: str) -> None:
    """Say something at the top of the page, once for each key."""
    state().notices[key] = sentence


def set_aside(key: str, reason: str) -> None:
    """The value can't be used. If it was typed or linked, the page will say so."""
    view = state()
    if key in view.unchecked and key in view.values:
        notify(key, f"{reason} It has been set aside.")
        del view.values[key]
    accept(key)
