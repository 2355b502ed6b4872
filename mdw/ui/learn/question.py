"""A lesson's question: a guess of one's own, or on the teacher's page the class's vote."""

import streamlit as st

from mdw.classroom import votes
from mdw.lessons.questions import QUESTIONS
from mdw.ui import access
from mdw.ui.components.widgets import mistakes_as_sentences
from mdw.words import counted

STAGES = {"question": "Question", "vote": "Vote", "answer": "Answer"}


def ask(lesson: str) -> None:
    st.markdown(f"**Guess first.** {QUESTIONS[lesson].text}")
    if access.person().leads_vote:
        lead_vote(lesson)
    else:
        take_guess(lesson)


@mistakes_as_sentences()
def take_guess(lesson: str) -> None:
    person, question, key = access.person(), QUESTIONS[lesson], f"guess-{lesson}"
    # A button casts the vote, since an arrow key selects each option that it passes.
    if st.session_state.get(f"vote-{lesson}") and st.session_state.get(key) is not None:
        votes.cast(person, lesson, st.session_state[key])
    if (first := votes.first_guess(person, lesson)) is not None:
        st.session_state[key] = first  # it may come from another tab, or from before a restart
    guess = st.radio(
        question.text,
        range(len(question.options)),
        index=None,
        format_func=question.options.__getitem__,
        key=key,
        disabled=first is not None,
        label_visibility="collapsed",
    )
    if person.may_vote and first is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Vote", key=f"vote-{lesson}", type="primary", disabled=guess is None)
            st.caption("You have one vote, and the teacher can see it.")
        return
    if guess == question.right:
        st.success(f"Yes. {question.because}")
    elif guess is not None:
        st.warning(answer_to(lesson))
    if person.may_vote:
        st.caption("Your guess has been counted.")


def answer_to(lesson: str) -> str:
    question = QUESTIONS[lesson]
    return f"The answer is “{question.options[question.right]}”. {question.because}"


@st.fragment(run_every=2)
@mistakes_as_sentences()
def lead_vote(lesson: str) -> None:
    """The stage is kept out of the URL, so that no link or reload opens on the answer."""
    question = QUESTIONS[lesson]
    counts = votes.tally(access.person(), lesson)
    options = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        stage = st.segmented_control(
            "Show",
            list(STAGES),
            default="question",
            required=True,
            format_func=STAGES.__getitem__,
            key=f"stage-{lesson}",
            label_visibility="collapsed",
        )
        st.caption(f"{counted(sum(counts), 'guess')} so far", width="content")
    if stage == "question":
        options.markdown("\n".join(f"- {option}" for option in question.options))
        return
    for place, (option, count) in enumerate(zip(question.options, counts)):
        tick = " :green[:material/check:]" if stage == "answer" and place == question.right else ""
        options.progress(count / (sum(counts) or 1), f"{option}: **{count}**{tick}")
    if stage == "answer":
        st.success(answer_to(lesson))
