import json
import subprocess
import sys
from concurrent.futures import Future

from mdw.classroom.room import Classroom
from mdw.classroom.rules import STUDENT_CAPS, Person
from mdw.teaching.playground.sample import LAYERS
from mdw.ui.workers import recorder
from tests.classroom.files import write_molecules
from tests.support import ROOT


def sent(app):
    parts = [json.loads(part.proto.json or "{}") for part in app.get("bidi_component")]
    return next((data for data in parts if "status" in data), None)


def played(app):
    for future in list(recorder().futures.values()):
        future.exception()
    return sent(app.run())


def test_a_ghost_is_the_last_other_curve_even_after_a_rerun(show, hubs):
    app = show("home", dataset=hubs.name, **{"play-layers": 2})
    first = played(app)
    assert len(first["animation"]["fusion"][0]) == 2
    assert not first["loss"]["ghosts"]
    app.button_group(key="widget-play-layers").set_value(1).run()
    for second in (played(app), played(app)):
        assert len(second["animation"]["fusion"][0]) == 1
        assert second["loss"]["legend"]["lines"][-1][0] == "before: 2 layers"


def test_a_student_plays_only_with_what_is_shared(show, home, hubs, monkeypatch):
    write_molecules(home, "secret", count=40)
    assert played(show("home", dataset="secret"))["animation"]  # so it is cached
    teachers = played(show("home", dataset=hubs.name))

    room = Classroom(teacher_code="t", student_code="s")
    monkeypatch.setattr("mdw.ui.access.person", lambda: Person(1, room))
    refused = show("home", dataset="secret")
    assert refused.error
    assert sent(refused) is None
    assert teachers["evidence"].pop("offer")  # more than a student may queue
    assert sent(show("home", dataset=hubs.name)) == teachers
    assert max(LAYERS) <= STUDENT_CAPS["layers"]


def test_without_frames_it_draws_a_graph_and_says_why(show, hubs, monkeypatch):
    monkeypatch.setattr(recorder(), "request", lambda *_: Future())
    monkeypatch.setattr("mdw.ui.playground.is_compiled", lambda: False)
    waiting = sent(show("home", dataset=hubs.name))
    assert waiting["graph"]["drawing"]["nodes"]
    assert "being compiled" in waiting["status"]

    monkeypatch.setattr("mdw.ui.playground.sample_of", lambda dataset: None)
    app = show("home", dataset=hubs.name)
    assert sent(app)["graph"]["drawing"]["nodes"]
    assert "too large" in sent(app)["status"]
    assert app.button[0].label == "Train three models"


def test_data_too_large_for_a_quick_look_says_so_and_offers_the_full_test(show, home, monkeypatch):
    write_molecules(home, "own", count=40)
    for module in ("playground", "evidence"):
        monkeypatch.setattr(f"mdw.ui.{module}.sample_of", lambda dataset: None)
    evidence = sent(show("home", dataset="own"))["evidence"]
    assert evidence["source"] == "Too large for a quick look."
    assert evidence["offer"].startswith("Test fully")


def test_the_page_itself_never_loads_numba():
    code = (
        "import sys; from tests.ui.test_playground import played;"
        "from streamlit.testing.v1 import AppTest;"
        "app = AppTest.from_file('tests/ui/entry.py', default_timeout=90).run();"
        "print('animation' in played(app), {'numba', 'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"True set()"
