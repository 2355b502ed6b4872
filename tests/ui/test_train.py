import json
from unittest.mock import patch

import pytest

import mdw
from mdw import MDWError, load_dataset, save_dataset
from mdw.store.runs import list_runs
from mdw.store.scores import score_so_far
from tests.samples import with_numbers, with_yes_no
from tests.support import wait_until
from tests.ui.reading import press, words

QUICK = {"layers": 2, "epochs": 3, "folds": 3}


def all_done():
    return wait_until(lambda: all(run.status == "done" for run in list_runs()) and list_runs())


def test_train_says_when_its_results_are_not_of_the_settings_above(show, train, hubs):
    query = {"dataset": hubs.name, "runs": train(hubs).id, "models": "mdw-gcn"}
    assert "settings above" not in words(show("train", **query, **QUICK))
    assert "settings above: MDW-GCN, 2 layers" in words(show("train", **query))


def test_train_fits_the_baselines_on_the_same_folds(show, hubs):
    data = save_dataset(with_numbers(hubs), "sizes")
    app = press(show("train", dataset=data.name, models="gin", **QUICK), "Train")
    runs = {run.settings.model: run for run in all_done()}
    assert set(runs) == {"gin", "size", "counts"}
    assert (runs["counts"].roles == runs["gin"].roles).all()
    app.run()
    said = words(app).replace("\u00a0", " ")
    assert f"*Counts* | {score_so_far(runs['counts'])}" in said
    best = min(runs.values(), key=lambda run: run.score)
    assert f", with {score_so_far(best)}.**" in said
    app = show("train", dataset=data.name, models="gin", results="predictions", **QUICK)
    assert any("Largest errors" in frame.value for frame in app.dataframe)


def test_a_slow_baseline_waits_to_be_asked_for(show, hubs, monkeypatch):
    def minutes_for_counts(dataset, settings):
        return 100 if settings.model == "counts" else 1

    monkeypatch.setattr("mdw.experiments.estimates.fold_seconds", minutes_for_counts)
    app = press(show("train", dataset=hubs.name, models="gin", **QUICK), "Train")
    assert {run.settings.model for run in all_done()} == {"gin", "size"}
    assert "do as well? (Counts)" in words(app.run())


@pytest.mark.parametrize(
    ("page", "button"), [("train", "Train"), ("depth", "Run the sweep"), ("compare", "Compare")]
)
def test_a_page_finds_the_runs_that_it_starts_on_a_gpu(show, hubs, scheduler, page, button):
    query = {"dataset": hubs.name, "models": "gin,wl", "depths": 2, "device": "cuda"} | QUICK
    app = show(page, **query)
    with patch.object(scheduler, "start", side_effect=MDWError("No card.")) as start:
        press(app, button)
    specs = start.call_args.args[0].specs
    assert ("cuda", "torch") in {(each.device, each.settings.engine) for each in specs}


def test_a_run_from_elsewhere_offers_its_baselines_and_each_target(show, train, hubs):
    run = train(save_dataset(with_yes_no(hubs), "questions"))
    app = show("train", dataset="questions", runs=run.id, target=2, results="predictions")
    assert not app.error
    assert any("Target" in frame.value for frame in app.dataframe)
    assert any("on target 3" in chart.proto.spec for chart in app.get("plotly_chart"))
    press(show("train", dataset="questions", runs=run.id), "Fit the baselines")
    assert len(all_done()) == 3


def test_depth_sweeps_what_is_chosen_and_refuses_what_is_no_number(show, hubs):
    query = {"dataset": hubs.name, "models": "gin", "sweep": "degree_power"} | QUICK
    app = press(show("depth", **query, **{"degree_power-values": "0, 0.5"}), "Run the sweep")
    assert {(run.settings.power, run.settings.layers) for run in all_done()} == {(0, 2), (0.5, 2)}
    assert any("against degree power" in c.proto.spec for c in app.run().get("plotly_chart"))
    assert "not values" in words(show("depth", **query, **{"degree_power-values": "0, x"}))


def test_a_point_of_the_sweep_opens_its_layers_and_the_export_keeps_the_controls(show, hubs, home):
    query = {"dataset": hubs.name, "models": "gcn", "depths": "1,3"} | QUICK
    press(show("depth", **query), "Run the sweep")
    runs = all_done()
    deep = next(run for run in runs if run.settings.spec.layer and run.settings.layers == 3)
    app = show("depth", point=deep.id, **query)
    assert "from 1 to 3 layers" in words(app)
    specs = [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]
    lines = {spec["layout"]["title"]["text"]: spec["data"] for spec in specs}
    assert lines["Gradient"][0]["x"] == lines["Dead units"][0]["x"]

    files = {path.name: path for path in mdw.export(runs, home / "out")}
    assert "GCN without normalisation" in files["1-generated-hubs-depth.svg"].read_text("utf-8")
    assert "--layers 1,3 --why" in files["rerun.sh"].read_text("utf-8")


def test_a_link_to_a_sweep_on_nodes_and_links_opens_it_on_depth(show):
    query = {"model": "gin", "node-epochs": 3, "node-hidden": 8, "network-depths": "1,3"}
    app = show("nodes", part="depth", beside="gcn", why=False, **query)
    assert app.title[0].value == "Depth"
    press(show("depth", **app.session_state["view"].url), "Run the sweep")
    found = {(s.model, s.epochs, s.hidden, s.layers) for s in (r.settings for r in all_done())}
    assert found == {(model, 3, 8, layers) for model in ("gin", "gcn") for layers in (1, 3)}


@pytest.mark.parametrize(
    ("task", "baseline", "table"),
    [("node", "Label propagation", "Unlabelled nodes"), ("link", "Adamic", "missing links")],
)
def test_train_takes_a_network_and_shows_its_baseline(show, task, baseline, table):
    save_dataset(with_numbers(load_dataset("karate"), columns=2), "club")
    linked = show("nodes", network="club", task=task, **{f"{task}-epochs": 3, f"{task}-folds": 2})
    query = linked.session_state["view"].url
    press(show("train", **query), "Train")
    assert {(run.record.dataset, run.settings.task) for run in all_done()} == {("club", task)}
    app = show("train", **query)
    assert baseline in words(app)
    assert table in app.get("download_button")[0].label
    for tab in ("folds", "predictions"):
        assert not show("train", **query, results=tab).error


def test_without_controls_a_sweep_says_what_validation_chose(show, hubs):
    query = {"dataset": hubs.name, "models": "gin", "sweep": "hidden", "hidden-values": "2,16"}
    press(show("depth", **query, **QUICK), "Run the sweep")
    best = max(all_done(), key=lambda run: sum(f.validation_score for f in run.all_folds()))
    assert f"width = {best.settings.hidden}." in words(show("depth", **query, **QUICK))


def test_the_caption_of_overlaid_runs_names_their_dashes(show, train, hubs):
    one, two = (train(hubs, layers=layers, folds=1).id for layers in (1, 2))
    assert "Solid: validation" in words(show("train", dataset=hubs.name, runs=one))
    both = show("train", dataset=hubs.name, runs=f"{one},{two}")
    assert "Solid or dashed: validation" in words(both)
