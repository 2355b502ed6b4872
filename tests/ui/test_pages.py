"""Every page in every state, without a browser."""

import subprocess
import sys

import pytest

from app import PAGES
from mdw.store.runs import delete_run
from mdw.ui.components.widgets import plain
from tests.support import ROOT
from tests.ui.reading import words


@pytest.mark.parametrize("page", PAGES)
def test_no_page_is_empty_without_runs(show, page):
    app = show(page)
    assert app.title
    assert not app.error
    assert len(words(app)) > 100 or page == "home"  # whose words are in test_playground.py


@pytest.mark.parametrize("page", PAGES)
def test_nonsense_in_the_url_never_raises(show, page):
    keys = [
        "run",
        "runs",
        "graph",
        "node",
        "layer",
        "layers",
        "models",
        "depths",
        "tab",
        "paint",
        "class",
        "page",
        "epochs",
        "dropout",
    ]
    keys += ["edits", "pin", "among", "lesson", "network", "task", "a", "metric", "smiles", "edges"]
    keys += ["folds-of", "datasets", "section", "results", "part", "about", "shown", "reason"]
    for value in ("-1", "nan", "<b>,../x", "99999999999999999999"):
        assert show(page, **dict.fromkeys(keys, value)).title
        assert show(page, dataset=value).title


@pytest.mark.parametrize("page", PAGES)
def test_half_finished_damaged_and_deleted_runs_never_raise(show, train, hubs, page):
    run = train(hubs)
    query = {
        "datasets": hubs.name,
        "models": "mdw-gcn",
        "depths": 2,
        "layers": 2,
        "dataset": hubs.name,
        "run": run.id,
        "runs": run.id,
        "epochs": 3,
        "folds": 3,
        "node": 1,
        "graph": run.split(1).test[0],
    }
    assert not show(page, **query).error
    (run.folder / "fold-1.json").unlink()
    assert not show(page, **query).error
    for name in ("fold-0.safetensors", "dataset.safetensors", "run.json"):
        (run.folder / name).write_bytes(b"{")
        assert show(page, **query).title
    delete_run(run)
    assert show(page, **query).title


def test_without_mutag_home_opens_on_the_hub_set_and_offers_the_download(show, monkeypatch, home):
    monkeypatch.setattr("mdw.datasets.loading.find_spec", lambda name: None)
    app = show("home")
    assert app.selectbox[0].value == "generated-hubs"
    next(button for button in app.button if button.label == "Download MUTAG").click().run()
    assert f"put it in {home}" in words(app)
    assert "MUTAG** is not on this machine" in words(show("datasets", dataset="MUTAG"))


def test_the_home_page_paints_without_torch():
    code = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        "app = AppTest.from_file('tests/ui/entry.py', default_timeout=90).run();"
        "print(len(app.button) > 0, 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == [
        b"True",
        b"False",
    ]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("model", ["wl", "majority"])
def test_a_model_that_is_no_network_opens_on_every_page(show, train, hubs, page, model):
    run = train(hubs, model=model)
    app = show(
        page, run=run.id, runs=run.id, dataset=hubs.name, models=model, folds=3, layers=2, depths=2
    )
    assert not app.error
    assert page != "inspect" or "is not a neural network" in words(app)


@pytest.mark.parametrize("page", PAGES)
def test_a_network_as_the_selected_dataset_opens_on_every_page(show, page):
    assert not show(page, dataset="karate").error


def test_a_link_in_a_message_is_not_live_and_can_be_copied():
    assert plain("see https://a.org/x.zip *now*") == r"see `https://a.org/x.zip` \*now\*"
