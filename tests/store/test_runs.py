from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mdw
from mdw import MDWError
from mdw.config.settings import make_settings
from mdw.store.naming import notes_of, split_words
from mdw.store.run import Run
from mdw.store.runs import delete_run, list_runs
from tests.support import create_run, same_results, spec


def test_the_id_follows_from_settings_and_content_alone(hubs):
    def name(dataset=hubs, **values):
        return spec(dataset, make_settings(**{"model": "gin"} | values)).run.id

    assert name() == name(hubs.with_origin(source="moved")) == name(features="labels", layers=5)
    assert name() == name(model="GIN", fusion_form="softmax", readout="sum")  # these change nothing
    others = [name(seed=1), name(model="d-gcn"), name(replace(hubs, edges=hubs.edges[1:]))]
    assert len({name(), *others}) == 4


def test_the_same_request_trains_nothing_twice(train, hubs):
    run = train(hubs)
    stamps = {path: path.stat().st_mtime_ns for path in run.folder.iterdir()}
    assert train(hubs).id == mdw.load_run(run.id[:5]).id == run.id
    assert stamps == {path: path.stat().st_mtime_ns for path in run.folder.iterdir()}


def test_results_do_not_depend_on_the_number_of_workers(train, hubs, tmp_path, monkeypatch):
    on_two = train(hubs)
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "other"))
    same_results(on_two, mdw.train(hubs, epochs=3, folds=3, layers=2, workers=1))
    assert train(hubs, seed=1).result(0).scores.history != on_two.result(0).scores.history


def test_figures_follow_from_the_stored_predictions(train, hubs):
    run = train(hubs, epochs=8)
    right = [
        run.result(f).predictions.argmax(1) == hubs.targets[run.split(f).test] for f in range(3)
    ]
    scores = [np.mean(fold) for fold in right]
    assert (run.accuracy, run.accuracy_sd) == pytest.approx(
        (np.mean(scores), np.std(scores, ddof=1))
    )
    curves = [fold.history.test_score for fold in run.all_folds()]
    assert run.best_epoch_score == pytest.approx(max(sum(epoch) / 3 for epoch in zip(*curves)))


def test_an_unfinished_run_has_no_accuracy(hubs):
    run = create_run(hubs, make_settings())
    assert run.status == "interrupted"
    with pytest.raises(mdw.MDWError, match="only 0 of 10 folds"):
        _ = run.accuracy
    delete_run(run)
    assert list_runs() == []


@pytest.mark.parametrize("prefix", ["", "..", "../runs", "*", "zzz"])
def test_an_id_is_never_a_path_or_a_pattern(hubs, prefix):
    create_run(hubs, make_settings())
    with pytest.raises(mdw.MDWError, match="no run"):
        mdw.load_run(prefix)


def test_a_new_process_lists_done_runs_without_reading_their_folds(train, hubs, monkeypatch):
    run = train(hubs, metric="roc_auc")
    expected = ("done", run.score, np.mean(run.scores_in("accuracy")))
    monkeypatch.setattr("mdw.store.summary.KNOWN", {})
    for name in ("fold_file", "check"):
        monkeypatch.setattr(Run, name, lambda *_: pytest.fail("it was read"))
    assert [(run.status, run.score, run.accuracy) for run in list_runs()] == [expected]


def test_a_run_names_its_split_its_engine_and_its_skipped_steps(train, hubs):
    grouped = train(replace(hubs, groups=np.arange(len(hubs)) // 4), model="sage-pool")
    assert split_words(grouped) == "3 folds, groups kept together"
    assert (grouped.settings.engine, grouped.summary.device) == ("torch", "cpu")
    run = train(hubs, folds=1)
    assert (split_words(run), notes_of(run)) == ("one stratified split", [])
    result = run.result(0)
    run.save(0, result._replace(scores=result.scores.model_copy(update={"skipped_steps": 2})))
    assert "not finite in 2 training steps" in notes_of(run)[0]


def test_a_fold_without_a_score_is_left_out_of_the_mean(train, hubs):
    run = train(hubs, metric="roc_auc")
    others, result = run.scores[1:], run.result(0)
    run.save(0, result._replace(scores=result.scores.model_copy(update={"score": np.nan})))
    assert (run.score, run.score_sd) == pytest.approx((others.mean(), others.std(ddof=1)))


def test_deleting_a_run_with_an_open_file_gives_a_sentence_on_windows(train, hubs, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    run = train(hubs)
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(MDWError, match="has one of its files open"):
        delete_run(run)
    assert run.status == "done"
