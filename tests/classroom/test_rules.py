from dataclasses import replace

import pytest

from mdw import load_dataset
from mdw.classroom.results import seed_table
from mdw.classroom.room import Classroom, open_classroom, path
from mdw.classroom.rules import Person, card_of
from mdw.config.settings import make_settings
from mdw.errors import MDWError
from mdw.figures.seeds import seed_chart
from tests import samples
from tests.classroom.files import write_molecules
from tests.support import create_run, plan_of

QUICK = {"model": "size", "folds": 2}


def new_room():
    return Classroom(teacher_code="t", student_code="s")


@pytest.fixture
def ask(scheduler):
    def ask(person, dataset, **values):
        wanted = [(dataset, make_settings(**QUICK | {"seed": person.seed} | values))]
        return scheduler.wait(scheduler.start(plan_of(wanted), owner=person.owner))[0]

    return ask


def test_a_share_lapses_when_other_data_takes_the_name(home):
    student = Person(1, room := new_room())
    write_molecules(home, "mine")
    shared = card_of("mine", load_dataset("mine"))
    assert not student.may_open(shared)
    assert not student.may_name("mine")
    room.shared_data["mine"] = shared.identity
    assert student.may_open(shared)
    write_molecules(home, "mine", names="Zebrazol")
    assert not student.may_open(card_of("mine", load_dataset("mine")))


def test_a_credit_or_a_published_name_opens_nothing(mutag, hubs):
    student = Person(1, new_room())
    disguised = [
        replace(hubs, name="MUTAG").with_origin(credit=mutag.origin.credit),
        replace(mutag, targets=mutag.targets[::-1].copy()),
        mutag.with_names(graphs=[f"Zebrazol {n}" for n in range(len(mutag))]),
    ]
    real = card_of("MUTAG", mutag)
    assert student.may_open(real)
    assert not any(student.may_open(card_of("MUTAG", dataset)) for dataset in disguised)
    runs = [create_run(dataset, make_settings(**QUICK)) for dataset in (mutag, *disguised)]
    assert student.runs_to_see(runs, lambda name: real) == runs[:1]
    assert Person().runs_to_see(runs, lambda name: real) == runs


def test_a_run_of_unshared_code_is_neither_seen_nor_trained(hubs):
    student = Person(1, room := new_room())
    settings = make_settings(model="pyg:GraphConv", seed=10)
    runs, card = [create_run(hubs, settings)], card_of(hubs.name, hubs)
    assert student.runs_to_see(runs, lambda name: card) == []
    with pytest.raises(MDWError, match="not shared"):
        student.check_settings(settings)
    room.shared_code.append("pyg:GraphConv")
    assert student.runs_to_see(runs, lambda name: card) == runs


@pytest.mark.parametrize("values", [{"grid": "hidden=32,512"}, {"hidden": 64, "tune": True}])
def test_a_grid_is_no_way_round_a_cap(values):
    with pytest.raises(MDWError, match="hidden can be at most 64"):
        Person(1, new_room()).check_settings(make_settings(seed=10, **values))


def test_a_new_class_inherits_no_seat_run_or_share(ask, hubs):
    old = open_classroom()
    old.shared_data["mine"] = "abc"
    run = ask(Person(old.admit(old.student_code, None), old), hubs, folds=10)
    new = open_classroom(new_codes=True)
    student = Person(new.admit(new.student_code, None), new)
    assert student.seed != run.settings.seed
    assert not new.shared_data
    assert not Person(1, new).asked_for(run)
    assert not Person(1, new).may_resume(run)
    assert len(seed_table([run], old)) == 1
    assert seed_table([run], new).empty


def test_the_codes_of_the_first_release_still_open_the_room():
    path().parent.mkdir(parents=True)
    path().write_text('{"teacher_code":"t","student_code":"s","seats":2,"shared":["mine"]}')
    room = open_classroom()
    assert room.admit("s", None) == 3
    assert not Person(3, room).may_name("mine")


def test_a_run_is_credited_to_whoever_asked_and_not_by_its_seed(ask, hubs):
    room = new_room()
    run = ask(Person(0, room), hubs, seed=20, folds=10)
    assert list(seed_table([run], room).seat) == [0]
    assert not Person(2, room).asked_for(run)
    ask(Person(2, room), hubs, folds=10)
    assert list(seed_table([run], room).seat) == [2]


def test_class_shows_one_students_run_on_grouped_data(ask, home):
    write_molecules(home, "labs", count=40, grouped=True)
    run = ask(Person(1, room := new_room()), load_dataset("labs", group="group"), folds=10)
    assert run.settings.split == "group"
    assert list(seed_table([run], room).score) == [run.score]


def test_class_speaks_in_the_runs_own_metric(ask, hubs):
    room, numbers = new_room(), samples.with_numbers(hubs)
    runs = [ask(Person(seat, room), numbers, metric="mae") for seat in (1, 2)]
    figure = seed_chart(seed_table(runs, room), own_seat=2)
    assert list(figure.data[0].x) == [run.score for run in runs]
    assert list(figure.data[0].marker.line.width) == [0, 3]
    assert "MAE" in figure.layout.xaxis.title.text
    assert "%" not in figure.layout.yaxis.ticktext[0]
