"""What a student is sent, page by page. The rules themselves are tested in tests/classroom."""

import shutil

import pytest

from app import PAGES
from mdw import load_dataset
from mdw.classroom.room import Classroom
from mdw.classroom.rules import Person
from mdw.config.settings import make_settings
from mdw.store.identity import identity
from mdw.store.runs import list_runs
from tests.classroom.files import write_molecules
from tests.support import ROOT, plan_of, wait_until
from tests.ui.reading import press, words

OTHER_TABS = {
    "train": [{"results": "predictions"}, {"results": "all"}],
    "datasets": [{"about": "numbers"}, {"about": "audit"}],
    "predict": [{"reason": "nearest"}],
}


@pytest.fixture
def room(monkeypatch):
    """Pages are shown to its first student."""
    room = Classroom(teacher_code="t", student_code="s")
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(1, room))
    return room


@pytest.fixture
def sent(show):
    """All that a page sends to the browser, also in the tabs that are not open at first."""

    def sent(page, /, **query):
        apps = [show(page, **query | tab) for tab in [{}, *OTHER_TABS.get(page, ())]]
        return " ".join(str(getattr(part, "proto", "")) for app in apps for part in app.main)

    return sent


@pytest.mark.parametrize("name", ["secret", "PROTEINS"])
def test_students_see_own_data_and_its_runs_only_once_shared(sent, room, train, home, name):
    """Private data under a published set's name is private too."""
    write_molecules(home, name, classes=("confidential", "classified"))
    run = train(dataset := load_dataset(name))
    link = {"dataset": name, "network": name, "run": run.id, "runs": run.id, "pin": run.id}
    for page in PAGES:
        unasked = sent(page)
        assert "secret" not in unasked, page
        assert run.id[:6] not in unasked, page
        assert "confidential" not in sent(page, **link), page
    room.shared_data = {name: identity(dataset)}
    for page in ("datasets", "train", "inspect", "predict"):
        assert "confidential" in sent(page, **link), page


def test_sharing_an_anonymised_copy_shows_nothing_of_the_original(sent, room, train, home):
    write_molecules(home, "secret", names="Zebrazol")
    write_molecules(home, "open", names="compound")
    original, copy = load_dataset("secret"), load_dataset("open")
    assert original.fingerprint == copy.fingerprint
    run = train(original)
    room.shared_data = {"open": identity(copy)}
    query = {"dataset": "open", "models": "mdw-gcn", "layers": 2, "epochs": 3, "folds": 3}
    for page in PAGES:
        for link in (query, query | {"run": run.id, "runs": run.id, "folds-of": run.id}):
            seen = sent(page, **link)
            assert "secret" not in seen, page
            assert "Zebrazol" not in seen, page


def test_a_refusal_is_the_same_whether_or_not_the_data_exists(show, room, home):
    absent = [words(show("datasets", dataset=name)) for name in ("secret", "NCI1")]
    write_molecules(home, "secret")
    (home / "datasets" / "NCI1.csv").write_text("a broken file with Zebrazol in it")
    assert [words(show("datasets", dataset=name)) for name in ("secret", "NCI1")] == absent


def test_a_student_gets_only_shared_models_and_no_device(show, room, home):
    (home / "models").mkdir(parents=True)
    shutil.copy(ROOT / "examples" / "my_ideas.py", home / "models")
    (home / "models" / "broken.py").write_text("raise ValueError('Zebrazol')")
    app = show("train", dataset="generated-hubs", models="pyg:GraphConv")
    assert not any("(" in label for label in app.multiselect("widget-models").options)
    assert not {"Device", "Own degree weight"} & {box.label for box in app.selectbox}
    assert "Zebrazol" not in words(app)
    assert app.multiselect("widget-models").value == []

    room.shared_code = ["pyg:GraphConv"]
    app = show("train", dataset="generated-hubs", models="pyg:GraphConv", epochs=1, folds=2)
    press(app, "Train")
    assert ("pyg:GraphConv", 10) in {(r.settings.model, r.settings.seed) for r in list_runs()}
    wait_until(lambda: not any(run.active for run in list_runs()))


def test_a_students_press_queues_no_baselines_until_they_ask(show, room, hubs):
    def models_once_done():
        wait_until(lambda: all(run.status == "done" for run in list_runs()))
        return {run.settings.model for run in list_runs()}

    app = press(show("train", dataset=hubs.name, models="gin", epochs=2, folds=2), "Train")
    assert models_once_done() == {"gin"}
    press(app.run(), "Fit the baselines")
    assert models_once_done() == {"gin", "size", "counts"}


@pytest.mark.parametrize(
    ("page", "button", "query", "result"),
    [
        ("depth", "Run the sweep", {"depths": 1}, "Click a point"),
        ("compare", "Compare", {}, "Seconds a fold"),
        ("train", "Train", {}, "On the test part"),
    ],
)
def test_a_teachers_run_of_the_same_seed_is_shown_only_once_asked_for(
    show, room, hubs, monkeypatch, page, button, query, result
):
    query |= {"dataset": hubs.name, "models": "gin", "epochs": 2, "folds": 2, "seed": 10}
    with monkeypatch.context() as patched:
        patched.setattr("mdw.ui.access.person", lambda: Person(0, room))
        press(show(page, **query), button)
    wait_until(lambda: all(run.status == "done" for run in list_runs()))
    app = show(page, **query)
    assert result not in words(app)
    assert "Already stored" not in words(app)
    assert show("inspect", dataset=hubs.name).selectbox("widget-run").value == "none"
    assert result in words(press(app, button))


@pytest.mark.parametrize("seat", [0, 2])
def test_the_last_classs_runs_are_not_listed(sent, room, scheduler, hubs, monkeypatch, seat):
    def ask(person):
        wanted = [(hubs, make_settings(model="size", folds=2, seed=person.seed))]
        return scheduler.wait(scheduler.start(plan_of(wanted), owner=person.owner))[0].id[:6]

    former = ask(Person(1, Classroom(teacher_code="old", student_code="old")))
    present = [ask(Person(0, room)), ask(Person(3, room))]
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(seat, room))
    for page in ("train", "inspect", "predict"):
        seen = sent(page, dataset=hubs.name, run="none")
        assert [run for run in (former, *present) if run in seen] == present, page


def test_a_student_sees_nearest_molecules_only_of_shared_data(sent, room, train, home):
    write_molecules(home, "secret", names="Zebrazol")
    run = train(dataset := load_dataset("secret"))
    assert "Zebrazol" not in sent("predict", run=run.id, smiles="CCO")
    room.shared_data = {"secret": identity(dataset)}
    assert "Zebrazol" in sent("predict", run=run.id, smiles="CCO")
