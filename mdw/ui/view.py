"""What the user has selected. It follows them from page to page, and is mirrored in the URL.

The session is the master copy. The browser sends its URL back with every click, and on a slow
connection that URL may not show the previous click yet.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from mdw.home import APP_FOLDER

T = TypeVar("T")

# Changing the first makes the others meaningless.
DEPENDENTS = {
    "dataset": (
        *("datasets", "network", "folds-of", "run", "runs"),
        *("graph", "node", "edits", "pin", "among"),
    ),
    "datasets": ("folds-of",),
    "graph": ("node", "edits"),
    "network": ("node", "run"),
}


@dataclass
class View:
    values: dict[str, str] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)  # the keys this page looks at
    url: dict[str, str] = field(default_factory=dict)  # as last written
    page: str | None = None


def state() -> View:
    return st.session_state.setdefault("view", View())


def enter(page: str) -> None:
    """On arriving at a page, take up what a link, a reload or the Back button has in the URL."""
    view = state()
    if page != view.page:
        put(**st.query_params.to_dict())
    view.page, view.read = page, set()


def publish() -> None:
    view = state()
    view.url = {key: value for key, value in view.values.items() if key in view.read}
    if view.url != st.query_params.to_dict():
        st.query_params.from_dict(view.url)


def get(key: str, default: str = "") -> str:
    state().read.add(key)
    return state().values.get(key, default)


def get_list(key: str) -> list[str]:
    return [item for item in get(key).split(",") if item]


def get_number(key: str, low: Any, high: Any, default: Any, kind: type = int) -> Any:
    """Nonsense in the URL gives the default."""
    try:
        value = kind(get(key))
    except ValueError:
        return default
    return value if low <= value <= high else default


def spell(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def put(**values: object) -> None:
    """Select something, or with None, unselect it."""
    view = state()
    for key, value in values.items():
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


def go(page: str, **values: object) -> None:
    put(**values)
    st.switch_page(page_file(page))


def bound(widget: Callable[..., Any], label: str, key: str, value: T, /, **options: Any) -> T:
    """Show a widget that holds `value` and writes its changes to `key`, and to `then` if given."""
    name = f"widget-{key}"
    st.session_state[name] = value
    then = options.pop("then", lambda new: None)

    def changed() -> None:
        put(**{key: st.session_state[name]})
        then(st.session_state[name])

    widget(label, key=name, on_change=changed, **options)
    return value


def choose(
    label: str,
    key: str,
    options: Sequence[T],
    default: T | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **more: Any,
) -> T:
    fallback = options[0] if default is None else default
    value = {str(option): option for option in options}.get(get(key), fallback)
    return bound(widget, label, key, value, options=options, **more)


def switch(label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any) -> T:
    return choose(label, key, options, default, st.segmented_control, required=True, **more)


def choose_several(
    label: str, key: str, options: Sequence[T], default: Sequence[T], **more: Any
) -> list[T]:
    spelled = f",{get(key, spell(default))},"  # not split, since a name may hold a comma
    value = [option for option in options if f",{option}," in spelled]
    return bound(st.multiselect, label, key, value, options=options, select_all=False, **more)


def number(
    label: str,
    key: str,
    low: T,
    high: T,
    default: T,
    widget: Callable[..., Any] = st.number_input,
    **more: Any,
) -> T:
    value = get_number(key, low, high, default, type(default))
    if low == high:  # a slider needs two values
        widget, more["disabled"] = st.number_input, True
    return bound(widget, label, key, value, min_value=low, max_value=high, **more)


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    return bound(st.toggle, label, key, get(key, str(default)) == "True", **more)


def tabs(key: str, shows: dict[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed."""
    name = f"widget-{key}"
    labels = list(shows)
    st.session_state[name] = opened = get(key) if get(key) in shows else labels[0]
    made = st.tabs(labels, key=name, on_change=lambda: put(**{key: st.session_state[name]}))
    with made[labels.index(opened)]:
        shows[opened]()
