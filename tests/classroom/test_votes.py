"""The class's vote, and the tables that the teacher downloads."""

import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from mdw.classroom import votes
from mdw.classroom.records import run_table, vote_table
from mdw.classroom.room import TEACHER, open_classroom
from mdw.classroom.rules import Person
from mdw.config.settings import make_settings
from mdw.errors import MDWError
from mdw.reports.tables import csv_text
from mdw.store.runs import list_runs
from tests.support import plan_of


@pytest.fixture
def room(home):
    return open_classroom()


def test_first_guesses_count_survive_a_restart_and_stay_with_their_class(room):
    for seat, lesson, guess in [(1, "wl", 0), (1, "wl", 2), (2, "wl", 2), (1, "fusion", 1)]:
        votes.cast(Person(seat, room), lesson, guess)
    restarted = open_classroom()
    assert votes.tally(Person(TEACHER, restarted), "wl") == [1, 0, 1]
    assert [votes.first_guess(Person(seat, restarted), "wl") for seat in (1, 2, 3)] == [0, 2, None]
    assert vote_table(Person(TEACHER, restarted)).drop(columns="question").values.tolist() == [
        [1, "wl", "Only the sum", False],
        [2, "wl", "None of them", True],
        [1, "fusion", "No", True],
    ]
    assert vote_table(Person(TEACHER, open_classroom(new_codes=True))).empty


def test_a_class_that_votes_at_once_loses_no_guess(room):
    with ThreadPoolExecutor(15) as pool:
        seats = [*range(1, 31)] * 2
        list(pool.map(lambda seat: votes.cast(Person(seat, room), "gcn", seat % 3), seats))
    assert votes.tally(Person(TEACHER, room), "gcn") == [10, 10, 10]


def test_only_students_vote_and_only_the_teacher_sees_the_results(room):
    student, teacher = Person(1, room), Person(TEACHER, room)
    for refused in (
        lambda: votes.cast(teacher, "wl", 0),
        lambda: votes.cast(Person(), "wl", 0),
        lambda: votes.cast(student, "wl", 3),
        lambda: votes.cast(student, "no lesson", 0),
        lambda: votes.tally(student, "wl"),
        lambda: vote_table(student),
        lambda: run_table(student, []),
    ):
        with pytest.raises(MDWError):
            refused()
    assert vote_table(teacher).empty


def test_a_damaged_file_is_named_and_left_as_it_is(room, home):
    votes.cast(Person(1, room), "wl", 0)
    (file,) = (home / "classroom").glob("votes-*")
    file.write_text("no database " * 50)
    with pytest.raises(MDWError, match=file.name):
        votes.cast(Person(2, room), "wl", 0)
    assert file.read_text() == "no database " * 50


def test_the_table_has_each_students_runs_and_keeps_names_as_text(room, scheduler, hubs):
    def train(person):
        settings = make_settings(model="size", folds=3, seed=person.seed)
        wanted = [(replace(hubs, name="=1+1"), settings)]
        return scheduler.wait(scheduler.start(plan_of(wanted), owner=person.owner))[0]

    teacher = Person(TEACHER, room)
    second, first, _ = map(train, (Person(2, room), Person(1, room), teacher))
    (second.folder / "fold-2.json").unlink()
    done, unfinished = csv.DictReader(csv_text(run_table(teacher, list_runs())).splitlines())
    assert [done[key] for key in ("seat", "seed", "run", "dataset")] == [
        "1",
        "10",
        first.id,
        "'=1+1",
    ]
    assert float(done["score"]) == pytest.approx(first.score)
    assert (unfinished["seat"], unfinished["score"]) == ("2", "")
    assert run_table(Person(TEACHER, open_classroom(new_codes=True)), list_runs()).empty
