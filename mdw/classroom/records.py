"""What the students of a class have done, as tables for the teacher to download."""

from contextlib import suppress
from typing import Any

import pandas as pd

from mdw.api.runs import Run, describe
from mdw.classroom.room import TEACHER
from mdw.classroom.rules import Person, credited_seat
from mdw.classroom.votes import guesses
from mdw.errors import MDWError
from mdw.teaching.questions import QUESTIONS

ACTION = "download the class's results"
VOTE_COLUMNS = ["seat", "lesson", "question", "guess", "right"]
RUN_COLUMNS = [
    *("seat", "seed", "run", "dataset", "model", "description", "folds", "status"),
    *("metric", "score", "score_sd", "trivial_score", "unlearned_folds"),
]


def vote_table(teacher: Person) -> pd.DataFrame:
    teacher.require_teacher(ACTION)
    rows = [
        (seat, lesson, question.text, question.options[guess], guess == question.right)
        for lesson, question in QUESTIONS.items()
        for seat, guess in guesses(teacher, lesson).items()
    ]
    return pd.DataFrame(rows, columns=VOTE_COLUMNS)


def run_table(teacher: Person, runs: list[Run]) -> pd.DataFrame:
    """The runs that this class's students asked for, on any dataset."""
    teacher.require_teacher(ACTION)
    assert teacher.room
    rows = []
    for run in runs:
        with suppress(MDWError):  # one that can't be read has no seed to say whose it is
            if (seat := credited_seat(teacher.room, run)) not in (None, TEACHER):
                rows.append({"seat": seat} | run_row(run))
    return pd.DataFrame(rows, columns=RUN_COLUMNS).sort_values(["seat", "dataset", "description"])


def run_row(run: Run) -> dict[str, Any]:
    """An unfinished run has no score."""
    row = {
        "seed": run.settings.seed,
        "run": run.id,
        "dataset": run.record.dataset,
        "model": run.settings.spec.label,
        "description": describe(run, without=("seed",)),
        "folds": run.settings.folds,
        "status": run.status,
        "metric": run.settings.metric,
        "trivial_score": run.record.trivial_score,
        "unlearned_folds": len(run.summary.unlearned),
    }
    return row | ({"score": run.score, "score_sd": run.score_sd} if row["status"] == "done" else {})
