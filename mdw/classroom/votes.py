"""The students' guesses in the lessons. They are kept on disk, apart for each class."""

import sqlite3
from contextlib import closing
from typing import Any

from mdw.classroom.room import path
from mdw.classroom.rules import Person
from mdw.errors import MDWError
from mdw.teaching.questions import QUESTIONS

TABLE = "CREATE TABLE IF NOT EXISTS votes (lesson, seat, guess, PRIMARY KEY (lesson, seat))"


def execute(person: Person, statement: str, *values: object) -> list[Any]:
    """In the file of this person's class."""
    assert person.room
    file = path().with_name(f"votes-{person.room.id}.sqlite")
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.execute(TABLE)
            return database.execute(statement, values).fetchall()
    except sqlite3.DatabaseError as error:
        raise MDWError(f"The class's votes in {file.name} can't be used: {error}.") from None


def cast(person: Person, lesson: str, guess: int) -> None:
    """Only a student's first guess counts, since it is the one that comes before the answer."""
    if not person.may_vote:
        raise MDWError("Only the students of a class can vote.")
    if lesson not in QUESTIONS or guess not in range(len(QUESTIONS[lesson].options)):
        raise MDWError("That is not an option in this lesson.")
    execute(person, "INSERT OR IGNORE INTO votes VALUES (?, ?, ?)", lesson, person.seat, guess)


def first_guess(person: Person, lesson: str) -> int | None:
    """This person's own."""
    if not person.may_vote:
        return None
    query = "SELECT guess FROM votes WHERE lesson = ? AND seat = ?"
    return next((guess for (guess,) in execute(person, query, lesson, person.seat)), None)


def guesses(person: Person, lesson: str) -> dict[int, int]:
    """Everybody's, by seat."""
    person.require_teacher("see the class's votes")
    query = "SELECT seat, guess FROM votes WHERE lesson = ? ORDER BY seat"
    return dict(execute(person, query, lesson))


def tally(person: Person, lesson: str) -> list[int]:
    """How many chose each option."""
    given = list(guesses(person, lesson).values())
    return [given.count(option) for option in range(len(QUESTIONS[lesson].options))]
