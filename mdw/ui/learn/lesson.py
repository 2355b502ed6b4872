"""What every lesson has: an idea, a question, a thing to try, and the code behind it."""

import inspect
from collections.abc import Callable, Mapping
from textwrap import dedent
from typing import Any, NamedTuple

import streamlit as st

from mdw.ui.learn.question import ask


class Lesson(NamedTuple):
    title: str
    idea: str
    try_this: str
    experiment: Callable[[], None]  # as it opens, it must not answer the lesson's question
    source: Mapping[Callable[..., Any], str]  # functions that it runs, and how to read each


def teach(name: str, lesson: Lesson) -> None:
    st.html("<style>.katex { font-size: 1.26em !important; }</style>")  # exponents of 14 px
    words, experiment = st.columns([1, 2], gap="medium")
    with words:
        st.subheader(lesson.title)
        st.markdown(lesson.idea)
        ask(name)
    with experiment:
        st.markdown(f":blue-badge[Try] {lesson.try_this}")
        lesson.experiment()
    with st.expander("The code that does this", icon=":material/code:"):
        for function, reading in lesson.source.items():
            file = function.__module__.replace(".", "/")
            st.markdown(f"**{function.__qualname__}** in `{file}.py`. {reading}")
            st.code(dedent(inspect.getsource(function)))
