from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

import mdw
from mdw.experiments.plan import plan_comparison
from mdw.store.naming import split_words
from mdw.store.runs import list_runs
from mdw.tasks.given_splits import with_splits
from tests.classroom.files import write_molecules
from tests.engines.twins import random_graphs
from tests.samples import with_numbers
from tests.ui.reading import press, words


@pytest.fixture
def trained(scheduler):
    return lambda *plan, **values: scheduler.wait(scheduler.start(plan_comparison(*plan, **values)))


def test_the_page_and_the_command_share_their_default_metric_and_their_runs(show, cli, hubs):
    uneven = replace(hubs, targets=(np.arange(len(hubs)) % 5 == 0).astype(np.int32))
    mdw.save_dataset(uneven, "uneven")
    flags = "uneven", "--models", "wl", "--folds", 5
    assert cli("compare", *flags, "--json")["metric"] == "roc_auc"
    said = words(show("compare", dataset="uneven", models="wl", folds=5)).replace("\\", "")
    assert "ROC-AUC in %" in said
    assert "5 stratified folds" in said
    assert "never look at an edge" not in said


def test_a_lower_error_wins_on_the_page(show, trained, hubs):
    data = mdw.save_dataset(with_numbers(hubs), "numbers")
    trained([data], ["size"], folds=5)
    app = show("compare", dataset="numbers", models="size", folds=5, b="mean", optimistic=True)
    assert "Size is better than Mean" in words(app)
    assert "Export always holds the held-out table" in words(app)


@pytest.mark.parametrize(("task", "baseline"), [("node", "Label propagation"), ("link", "Adamic")])
def test_a_network_is_compared_too(show, trained, task, baseline):
    trained([mdw.load_dataset("karate")], ["gcn"], task=task, epochs=2, folds=2)
    settings = {f"{task}-epochs": 2, f"{task}-folds": 2}
    assert baseline in words(show("compare", dataset="karate", models="gcn", task=task, **settings))


def test_own_folds_leave_no_split_to_contradict_them(show, trained, hubs):
    own = with_splits(hubs, b'[{"test": [1, 2, 3]}, {"test": [4, 7]}]', "folds.json")
    run, *_ = trained([own], ["size"])
    query = {"dataset": hubs.name, "models": "size", "split": "duplicates"}
    app = show("compare", **query, **{"folds-of": run.id})
    assert split_words(run) in words(app)
    assert run.settings.split == "given"
    assert "widget-split" not in [box.key for box in app.selectbox]
    assert show("compare", **query).selectbox("widget-split").value == "duplicates"


def test_five_datasets_lead_with_one_verdict(show, trained, hubs):
    sets = [mdw.save_dataset(random_graphs(k, [12] * 60), f"set{k}") for k in (1, 2, 4, 5, 10)]
    runs = trained(sets, ["size"], folds=2)
    names = ",".join(data.name for data in sets)
    app = show("compare", dataset="set1", datasets=names, models="size", folds=2, margin=90)
    assert "Over 5 datasets" in words(app)
    assert "equivalent" in words(app)
    assert "Mean ranks" in words(app)
    for run in runs[:3]:
        (run.folder / "fold-1.json").unlink()
    app = show("compare", dataset="set1", datasets=names, models="size", folds=2)
    assert "2 of 4 folds are unfinished" in words(app)
    assert "Mean ranks" not in words(app)


def test_one_control_chooses_the_suite_and_one_button_offers_the_rest(show, mutag):
    app = show("compare", suite=True)
    assert "1 set at hand" in words(app)
    assert "Download the 18 missing datasets" in [button.label for button in app.button]


@pytest.mark.parametrize(
    ("setting", "value", "sentence"),
    [
        ("split", "scaffold", "which generated-hubs lacks"),
        ("features", "attributes", "generated-hubs has no node attributes"),
        ("metric", "mae", "mae doesn't apply"),
    ],
)
def test_a_choice_that_an_added_dataset_cannot_have_is_refused(
    show, home, hubs, setting, value, sentence
):
    write_molecules(home, "mine", count=40)
    mine = with_numbers(mdw.load_dataset("mine"))
    mdw.save_dataset(replace(mine, attributes=mine.degrees[:, None].astype("f")), "numbers")
    app = show("compare", dataset="numbers", models="gin", epochs=1, folds=2, **{setting: value})
    assert not app.error
    app.multiselect("widget-datasets").select(hubs.name).run()
    assert app.selectbox(f"widget-{setting}").value == value
    assert sentence in words(app)
    assert not list_runs()


def test_a_network_without_values_does_not_turn_nodes_into_links(show, tmp_path):
    (tmp_path / "ring.csv").write_text("from,to\n" + "".join(f"{n},{n + 1}\n" for n in range(40)))
    mdw.save_dataset(mdw.load_dataset(tmp_path / "ring.csv"), "ring")
    app = show("compare", dataset="karate", task="node")
    app.multiselect("widget-datasets").select("ring").run()
    assert "ring has no values on its nodes" in words(app)


@pytest.mark.parametrize(("typed", "epochs"), [({}, [50, 100]), ({"epochs": 100}, [100, 100])])
def test_each_dataset_keeps_its_own_epochs_unless_one_number_is_typed(
    show, scheduler, hubs, typed, epochs
):
    mdw.save_dataset(with_numbers(hubs), "numbers")
    app = show("compare", datasets=f"{hubs.name},numbers", models="gin", **typed)
    with patch.object(scheduler, "start", side_effect=mdw.MDWError("Not now.")) as start:
        press(app, "Compare")
    specs = start.call_args.args[0].specs
    asked = {s.dataset.name: s.settings.epochs for s in specs if s.settings.model == "gin"}
    assert [asked[hubs.name], asked["numbers"]] == epochs
