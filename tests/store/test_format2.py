"""A home that MDW 0.2.0 filled opens whole, and the same request still finds its runs."""

import json
import shutil

import numpy as np
import pytest

import mdw
from mdw.classroom.room import open_classroom
from mdw.classroom.rules import Person, card_of
from mdw.experiments.spec import resolve
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
SAID = json.loads((STORED / "format-2.json").read_text())
NEW = ["CCCO", "c1ccccc1CN", "CCCCCCCCCCCS"]


@pytest.fixture(autouse=True)
def old_home(home):
    shutil.copytree(STORED / "format-2", home)


def predicted(model):
    table = mdw.predict(model, NEW)
    return table["value" if "value" in table else "p(True)"]


@pytest.mark.parametrize("name", SAID)
def test_a_run_has_its_scores_and_predictions(name):
    run, said = mdw.load_run(name), SAID[name]
    assert run.scores.tolist() == said["scores"]
    assert run.score == pytest.approx(said["score"])
    np.testing.assert_array_equal(run.result(0).predictions, said["first"])
    if "new" in said:
        np.testing.assert_allclose(predicted(run), said["new"], atol=1e-3)


def test_model_files_predict_as_their_runs_did(home):
    files = list(home.glob("*.safetensors"))
    assert len(files) == 2
    for path in files:
        np.testing.assert_allclose(predicted(path), SAID[path.stem]["new"], atol=2e-5)


@pytest.mark.parametrize("name", SAID)
def test_the_same_request_finds_its_run_unless_the_method_has_changed(name):
    source, model, settings = SAID[name]["request"]
    data = mdw.load_dataset(source).with_origin(notes=["A sentence that has been reworded."])
    textbook = {"norm": "none"} if model in ("gcn", "gat") else {}
    engine = {"engine": mdw.load_run(name).settings.engine}  # auto once took torch for more
    found = resolve(data, model, **settings | textbook | engine).run
    assert (found.id == name) == (settings.get("metric") != "macro_f1")


def test_an_unfinished_run_is_finished_in_its_own_folder(train, home):
    name, said = next(iter(SAID.items()))
    source, model, settings = said["request"]
    (home / "runs" / name / "fold-1.json").unlink()
    run = train(mdw.load_dataset(source), model=model, **settings)
    assert (run.id, run.status) == (name, "done")


def test_a_share_stays_valid_and_then_survives_a_reworded_sentence():
    def visible(data):
        cards = {"chains": card_of("chains", data)}
        return Person(1, open_classroom()).runs_to_see(mdw.list_runs(), cards.get)

    chains = mdw.load_dataset("chains")
    on_chains = {name for name, said in SAID.items() if said["request"][0] == "chains"}
    assert {run.id for run in visible(chains)} == on_chains
    assert {run.id for run in visible(chains.with_origin(notes=["Reworded."]))} == on_chains
    assert not visible(chains.with_names(targets=["another name"]))
