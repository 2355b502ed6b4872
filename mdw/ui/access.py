"""Who is looking. What they may do is for mdw.classroom.rules to say."""

import streamlit as st

from mdw.classroom.room import COOKIE, REFUSAL, classroom
from mdw.classroom.rules import Person
from mdw.errors import MDWError


def person() -> Person:
    if (room := classroom()) is None:
        return Person()
    if (seat := room.seat_of(st.context.cookies.get(COOKIE, ""))) is None:
        raise MDWError(REFUSAL)
    return Person(seat, room)


def is_teacher() -> bool:
    return person().is_teacher


def require_teacher(action: str) -> None:
    person().require_teacher(action)
