"""Controls that show and change the selection. What one shows is what is used."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st

from mdw.errors import MDWError
from mdw.ui.view.selection import (
    DEPENDENTS,
    LONGEST_IN_URL,
    accept,
    get,
    get_list,
    notify,
    put,
    set_aside,
    state,
)

T = TypeVar("T")

LARGEST_SHOWN = 2**53  # a browser can't hold a whole number beyond this


def refuse_bad_numbers() -> None:
    """For a button to call before it acts, so that it never uses another number than is shown."""
    view = state()
    reasons, view.refused = list(view.refused.values()), {}
    if reasons:
        raise MDWError(" ".join(reasons))


def undo_bad_numbers() -> None:
    """A bad number that no button has refused makes way for what was selected before it."""
    view = state()
    if view.refused:
        for key, reason in view.refused.items():
            set_aside(key, reason)
            put(**{each: view.url.get(each) for each in (key, *DEPENDENTS.get(key, ()))})
        st.rerun()


def take_notices() -> list[str]:
    """At a page's end."""
    undo_bad_numbers()
    view = state()
    notices, view.notices = list(view.notices.values()), {}
    return notices


def typed_number(key: str, kind: type) -> Any:
    """The number under this key, if it is one that a box can show."""
    with suppress(ValueError):
        if abs(value := kind(get(key))) < LARGEST_SHOWN:  # which NaN is not
            return value
    return None


def out_of_range(label: str, key: str, low: float, high: float) -> str:
    return f"{label} can be from {low:,.10g} to {high:,.10g}, not {get(key)[:30]}."


def get_number(key: str, low: int, high: int, default: int) -> int:
    if (value := typed_number(key, int)) is not None and low <= value <= high:
        accept(key)
        return value
    set_aside(key, out_of_range(key.capitalize(), key, low, high))
    return default


def bound(widget: Callable[..., Any], label: str, key: str, value: T, /, **options: Any) -> T:
    """Show a widget that holds `value` and writes its changes to `key`, and to `then` if given."""
    name = f"widget-{key}"
    st.session_state[name] = value
    then = options.pop("then", lambda new: None)

    def changed() -> None:
        put(**{key: st.session_state[name]})
        state().unchecked.add(key)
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
    by_id = {str(option): option for option in options}
    if get(key) not in by_id:
        set_aside(key, f"{label} can't be “{get(key)[:60]}” here.")
    accept(key)
    value = by_id.get(get(key), options[0] if default is None else default)
    return bound(widget, label, key, value, options=options, **more)


def switch(label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any) -> T:
    return choose(label, key, options, default, st.segmented_control, required=True, **more)


def choose_several(
    label: str, key: str, options: Sequence[T], default: Sequence[T], **more: Any
) -> list[T]:
    chosen = get_list(key, default)
    if key in state().unchecked and (strange := set(chosen) - set(map(str, options))):
        notify(key, f"{label} can't include “{min(strange)[:60]}” here.")
    accept(key)
    value = [option for option in options if str(option) in chosen]
    return bound(st.multiselect, label, key, value, options=options, select_all=False, **more)


def number(
    label: str,
    key: str,
    low: Any,
    high: Any,
    default: T,
    widget: Callable[..., Any] | None = None,
    **more: Any,
) -> T:
    """A number within bounds, in a box or another widget. With the default None it may be empty."""
    kind: type = type(low if default is None else default)
    if low == high:  # a slider needs two values
        state().read.add(key)
        more |= {"disabled": True, "step": kind(1)}
        return bound(st.number_input, label, key, kind(low), **more)
    shown = typed_number(key, kind)
    fits = shown is not None and low <= shown <= high
    in_box = widget in (None, st.number_input)
    if fits:
        accept(key)
    elif in_box and shown is not None and key in state().unchecked:
        state().refused[key] = out_of_range(label, key, low, high)
    else:
        set_aside(key, out_of_range(label, key, low, high))
        shown = default
    if widget and not in_box:
        return bound(widget, label, key, shown, min_value=low, max_value=high, **more)
    # A box that knows its bounds keeps a bad number to itself, and reports the last good one.
    more.setdefault("step", 1 if kind is int else 0.01)
    bound(st.number_input, label, key, shown, value=None if default is None else "min", **more)
    return shown if fits else default


def text(
    label: str,
    key: str,
    default: str = "",
    limit: int = LONGEST_IN_URL,
    widget: Callable[..., Any] = st.text_input,
    **more: Any,
) -> str:
    """Typed text. Too much is refused and stays in the box; `max_chars` would drop it unseen."""

    def box(label: str, key: str, **options: Any) -> None:
        if state().new and not linked:  # after a restart only the browser has a long paste
            del st.session_state[key]
            options["value"] = default
        widget(label, key=key, **options)

    linked = key in state().values
    bound(box, label, key, get(key, default), **more)
    if (value := st.session_state[f"widget-{key}"]) != get(key, default):
        put(**{key: value})
    if len(value) > limit:
        raise MDWError(f"“{label}” takes up to {limit:,} characters, and this is {len(value):,}.")
    return value


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    return bound(st.toggle, label, key, get(key, str(default)) == "True", **more)


def tabs(
    key: str, shows: Mapping[str, Callable[[], None]], titles: Mapping[str, str] | None = None
) -> None:
    """Tabs by id, of which only the open one is computed. `titles` gives the ids their labels."""
    name = f"widget-{key}"
    ids = list(shows)
    labels = [(titles or {}).get(each, each) for each in ids]
    opened = ids.index(get(key)) if get(key) in shows else 0
    st.session_state[name] = labels[opened]

    def changed() -> None:
        put(**{key: ids[labels.index(st.session_state[name])]})

    with st.tabs(labels, key=name, on_change=changed)[opened]:
        shows[ids[opened]]()


def one_of(key: str, parts: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Within a tab: a switch among parts by id, each with its title and what shows it."""
    with st.container(gap="xsmall"):
        chosen = next(iter(parts))
        if len(parts) > 1:
            titles = {name: title for name, (title, _) in parts.items()}
            chosen = switch(
                "Show", key, list(parts), format_func=titles.get, label_visibility="collapsed"
            )
        parts[chosen][1]()
