"""Handing a view, a dataset or a model to the class."""

import os
from contextlib import suppress
from urllib.parse import urlencode, urljoin, urlsplit

import streamlit as st

from mdw.api.runs import load_run
from mdw.classroom.room import Classroom, classroom
from mdw.classroom.rules import Person, is_shared
from mdw.datasets.catalogue import KNOWN
from mdw.datasets.loading import BUILT_IN, available
from mdw.errors import MDWError
from mdw.ui import access, view
from mdw.ui.components.widgets import plain
from mdw.ui.data import card_named
from mdw.ui.models import model_label, own_on_offer
from mdw.words import in_a_row

OWN_SETTINGS = ("model", "degree_weight", "similarity")


def class_link(page: str = "", query: dict[str, str] | None = None) -> str:
    """By the address that the teacher came by, which may be a proxy's, unless that is loopback."""
    here, room = st.context.url or "", classroom()
    if urlsplit(here).hostname in (None, "127.0.0.1", "localhost", "::1"):
        root = f"{os.environ.get('MDW_CLASSROOM', '')}/"
    else:
        root = urljoin(here, ".") if view.state().page else f"{here.rstrip('/')}/"
    code = {"code": room.student_code} if room else {}
    return f"{root}{page}?{urlencode((query or {}) | code)}"


def unshared(room: Classroom) -> list[str]:
    """What this page has selected that a student couldn't open."""
    student = Person(1, room)

    def selected(*keys: str) -> list[str]:
        return [item for key in keys if key in view.state().read for item in view.get_list(key)]

    sources = [view.recall(key) for key in ("dataset", "network") if key in view.state().read]
    names = [
        source
        for source in filter(None, sources + selected("datasets"))
        if (card := card_named(source)) and not is_shared(room, card)
    ]
    code = selected("models", *OWN_SETTINGS)
    names += [model_label(name) for name in code if not student.may_use(name)]
    for run_id in [] if names else selected("run", "runs", "pin"):
        with suppress(MDWError):
            if not student.runs_to_see([run := load_run(run_id)], card_named):
                names.append(f"the run of {run.settings.spec.label} on {run.record.dataset}")
    return list(dict.fromkeys(names))


def show_link(room: Classroom, page: str, query: dict[str, str]) -> None:
    if names := unshared(room):
        st.warning(
            plain(f"Students can't open this link: you have not shared {in_a_row(names)}."),
            icon=":material/lock:",
        )
    st.code(class_link(page, query), language=None, wrap_lines=True)


def share_button(page: str, query: dict[str, str]) -> None:
    if not ((room := classroom()) and access.is_teacher()):
        return
    popover = st.popover(
        "Link for the class",
        icon=":material/share:",
        type="tertiary",
        key="link",
        on_change="rerun",
    )
    if popover.open:  # filling it reads datasets and the models folder
        with popover:
            st.caption("This page as you see it, with the students' code.")
            show_link(room, page, query)
            choose_data(room)
            choose_code(room)


def choose_data(room: Classroom) -> None:
    def changed() -> None:
        # Only a name that was just added takes its identity from what is on disk now.
        cards = filter(None, map(card_named, st.session_state["shared-data"]))
        room.shared_data = {
            card.name: room.shared_data.get(card.name, "") if card.name in shared else card.identity
            for card in cards
        }
        room.save()

    def is_own(name: str) -> bool:
        if name in KNOWN:
            return bool((card := card_named(name)) and not card.public)
        return name not in BUILT_IN

    own = list(filter(is_own, available()))
    cards = (card_named(name) for name in room.shared_data if name in own)
    shared = [card.name for card in cards if card and is_shared(room, card)]
    st.session_state["shared-data"] = shared
    st.multiselect(
        "Your datasets that the class may see",
        own,
        key="shared-data",
        on_change=changed,
        select_all=False,
        placeholder="None",
        help="Students can then browse, train on and export them, and open their runs. A dataset "
        "that changes is private again. To share a file that you opened by its path, import it.",
    )


def choose_code(room: Classroom) -> None:
    def changed() -> None:
        room.shared_code = st.session_state["shared-code"]
        room.save()

    def label(name: str) -> str:
        return model_label(name) + ("" if name in offered else f", earlier version {name[-6:]}")

    offered = [name for setting in OWN_SETTINGS for name in own_on_offer(setting)]
    own = list(dict.fromkeys(offered + room.shared_code))  # an earlier version can be withdrawn
    st.session_state["shared-code"] = room.shared_code
    st.multiselect(
        "Your models and functions that the class may use",
        own,
        key="shared-code",
        format_func=label,
        on_change=changed,
        select_all=False,
        placeholder="None",
        help="An export holds the whole file that the code is in. Edited code is private again.",
    )
