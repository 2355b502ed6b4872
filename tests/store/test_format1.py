"""A home that MDW 0.1.0 filled opens whole, and gives what that release gave."""

import json
import shutil

import numpy as np
import pytest

import mdw
from mdw.inspection.traces import inspect_network
from mdw.prediction.alignment import aligned
from mdw.prediction.new_graphs import read_new
from mdw.prediction.predictor import predictor_of
from mdw.store.identity import identity
from mdw.store.models import fold_network
from mdw.store.naming import describe, notes_of, short_names, split_words
from mdw.store.runs import list_runs
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"
SAID = json.loads((STORED / "format-1.json").read_text())


@pytest.fixture(autouse=True)
def old_home(home):
    shutil.copytree(STORED / "format-1", home)


def having(key):
    return [name for name, said in SAID.items() if key in said]


def old(model, **values):
    def matches(settings):
        return settings.model == model and values.items() <= vars(settings).items()

    return next(run for run in list_runs() if matches(run.settings))


def test_every_run_has_its_scores_its_predictions_and_its_dataset():
    assert {run.id for run in list_runs()} == set(SAID)
    for run in list_runs():
        said = SAID[run.id]
        assert run.status == said["status"]
        assert list(run.summary.scores.values()) == said["scores"]
        np.testing.assert_allclose(run.result(0).predictions, said["predictions"], atol=1e-6)
        assert run.record.identity == identity(mdw.load_dataset(said["dataset"]))
        if run.status == "done":
            link = run.settings.task == "link"
            assert run.score == said["score"] == pytest.approx(run.metrics[run.metric.name])
            assert run.metric.name == ("roc_auc" if link else "accuracy")
            assert run.accuracy == (None if link else said["score"])
            if link:
                assert run.metrics["average_precision"] == pytest.approx(said["average_precision"])


@pytest.mark.parametrize("name", having("logits"))
def test_the_weights_give_the_same_logits_in_todays_models(name):
    run, said = mdw.load_run(name), SAID[name]
    np.testing.assert_allclose(mdw.inspect_graph(run, 0).logits, said["logits"], atol=2e-5)
    if run.dataset.is_network:
        first = inspect_network(run, 0, 1)
    else:
        first = fold_network(run, 0, 1).trace(run.dataset.graph(0))
    np.testing.assert_allclose(first.logits, said["first_epoch_logits"], atol=2e-5)


@pytest.mark.parametrize("name", having("new"))
def test_new_molecules_get_the_same_predictions(name):
    expected = SAID[name]["new"]
    model = predictor_of(mdw.load_run(name))  # the folds' mean, before it is calibrated
    new = aligned(model.vocabulary, read_new(list(expected), model.reading()))
    found = model.predict(new)[:, new.classes.index("yes")]
    assert mdw.predict(name, list(expected))["p(yes)"].between(0, 1).all()
    solver = mdw.load_run(name).settings.model == "wl"  # fitted again, and it stops within 1e-3
    np.testing.assert_allclose(found, list(expected.values()), atol=1e-3 if solver else 2e-5)


def test_old_runs_are_named_and_told_from_new_ones(train):
    run = old("gin", layers=2, features="labels")
    assert describe(run) == "GIN, 2 layers, hidden width 4, epochs 3, folds 2, from MDW 0.1.0"
    assert split_words(run) == "2 stratified folds"
    assert "earlier method" in notes_of(run)[-1]
    new = train(run.dataset, model="gin", hidden=4, folds=2)
    assert new.id != run.id
    assert len(set(short_names([run, new]))) == 2


def test_an_unfinished_run_explains_itself_and_is_left_alone(scheduler):
    run = old("gin", layers=1)
    assert "begun by MDW 0.1.0" in run.problem
    with pytest.raises(mdw.MDWError, match="can't be resumed"):
        scheduler.resume([run])
    assert run.status == "cancelled"


@pytest.mark.parametrize("name", ["fold-0.safetensors", "dataset.safetensors"])
def test_a_zeroed_file_is_noticed_even_without_a_checksum(name):
    path = old("sage-pool").folder / name
    path.write_bytes(bytes(path.stat().st_size))
    run = mdw.load_run(path.parent.name)
    assert run.status == "damaged"
    assert name in run.problem
    assert "anew" in run.problem
