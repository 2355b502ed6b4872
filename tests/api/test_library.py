"""MDW from Python, and the user's own code through workers, the store and the export."""

import shutil
import sys
from typing import get_type_hints

import numpy as np
import pytest

import mdw
from mdw.api import write_keywords
from mdw.api.keywords import KeywordsWithLayers
from mdw.cli import main
from mdw.store.naming import describe
from tests.samples import with_numbers
from tests.support import ROOT

QUICK = {"folds": 2, "epochs": 2}
pytestmark = pytest.mark.usefixtures("cli")  # for its warm workers


def test_editors_are_told_every_name_and_keyword():
    assert write_keywords.FILE.read_text("utf-8") == write_keywords.text(), "run: make keywords"
    flags = {flag.name for flag in main.commands["train"].params} - {"dataset", "model", "as_json"}
    assert set(get_type_hints(KeywordsWithLayers)) == flags | {"progress"}


def test_results_show_themselves_briefly_and_give_frames(hubs, tmp_path, capsys):
    data = mdw.save_dataset(with_numbers(hubs), "<b>hubs")
    run = mdw.train(data, "gin", layers=2, progress=True, **QUICK)
    assert "2/2" in capsys.readouterr().err
    comparison = mdw.compare(data, "gin,gcn", layers=2, **QUICK)
    sweep = mdw.depth(data, "gin", [1, 2], **QUICK)
    for each in (data, run, comparison, sweep, mdw.inspect_graph(run, 0)):
        assert len(repr(each)) < 300
    assert all("&lt;b&gt;hubs" in each._repr_html_() for each in (data, run, comparison))
    assert data.table()["target 1"].tolist() == data.targets[:, 0].tolist()
    assert run.table().test.tolist() == run.scores.tolist()
    assert len(run.predictions()) == len(data)
    assert sweep.table().set_index("layers")["mean"][2] == pytest.approx(run.score)
    assert run in comparison.runs
    assert run in sweep.runs
    assert tmp_path / "out" / "methods.txt" in mdw.export(sweep, tmp_path / "out")
    longer = mdw.depth(data, "gin", 2, vary={"epochs": [2, 3]}, folds=2)
    assert longer.table().epochs.tolist() == [2, 3]
    assert longer.runs[0] == run
    with pytest.raises(mdw.MDWError, match="no setting called layer"):
        mdw.train(data, layer=2)


def test_ordinary_slips_are_understood_or_get_a_sentence(hubs, tmp_path, monkeypatch):
    with pytest.raises(mdw.MDWError, match="Couldn't read the splits"):
        mdw.train(hubs, splits=tmp_path / "absent.json")
    for function in (mdw.compare, mdw.depth):
        with pytest.raises(mdw.MDWError, match="models="):
            function(hubs, model="gin")
    (run,) = mdw.depth(hubs, "gin", "12", **QUICK).runs
    assert len(mdw.inspect_graph(run.id[:6]).states) == 12
    size = mdw.train(hubs, "size", folds=2)
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "me"))
    assert tmp_path / "me" / "out" / "table.csv" in mdw.export(size, "~/out")


def test_numbers_start_from_more_epochs_in_every_way_of_asking(cli, hubs):
    data = mdw.save_dataset(with_numbers(hubs), "numbers")
    small = {"layers": 1, "folds": 2}
    run = mdw.train(data, "gin", **small)
    assert run.settings.epochs == 100
    assert "epochs" not in describe(run)
    assert run in mdw.compare(data, "gin", **small).runs
    assert run in mdw.depth(data, "gin", [1], folds=2).runs
    flags = ["--model", "gin", "--layers", "1", "--folds", "2", "--json"]
    assert cli("train", "numbers", *flags)["run"] == run.id
    assert "epochs 50" in describe(mdw.train(data, "gin", epochs=50, **small))


@pytest.mark.parametrize("name", ["GCNConv", "GATv2Conv", "GraphConv", "TransformerConv"])
def test_pygs_layers_train_sweep_inspect_and_export(mutag, tmp_path, name):
    sweep = mdw.depth(mutag, f"pyg:{name}", [1, 2], similarity="cosine", **QUICK)
    deep = sweep.runs[-1]
    seen = mdw.inspect_graph(deep, graph := deep.split(0).test[0])
    assert seen.fusion.shape == (2, mutag.sizes[graph])
    np.testing.assert_allclose(seen.contributions.sum((0, 1)) + seen.bias, seen.logits, atol=1e-5)
    np.testing.assert_allclose(seen.probabilities, deep.result(0).predictions[0], atol=1e-5)
    mdw.export(sweep, tmp_path / "out")
    assert name in (tmp_path / "out" / "methods.txt").read_text()


def test_an_edit_makes_a_new_run_and_a_copied_run_executes_nothing(
    cli, hubs, tmp_path, monkeypatch
):
    file, ran = tmp_path / "ideas.py", tmp_path / "ran"
    text = (ROOT / "examples" / "my_ideas.py").read_text() + f"\nopen({str(ran)!r}, 'a').close()\n"
    file.write_text(text)
    old = mdw.train(hubs, f"{file}:ContrastConv", layers=1, **QUICK)
    file.write_text(text.replace(".tanh()", ".relu()"))
    new = mdw.train(hubs, f"{file}:ContrastConv", layers=1, **QUICK)
    assert new.id != old.id
    assert list(old.code.values()) == [text]
    assert "earlier version" in describe(old)
    assert "earlier version" not in describe(new)
    before = mdw.inspect_graph(old, 0).logits

    monkeypatch.setenv("MDW_HOME", str(elsewhere := tmp_path / "elsewhere"))
    monkeypatch.delitem(sys.modules, f"mdw_own_{next(iter(old.code))}")
    shutil.copytree(old.folder, elsewhere / "runs" / old.id)
    ran.unlink()
    assert cli("runs", "--json")[0]["score"] == pytest.approx(old.score)
    files = mdw.export(old.id, tmp_path / "out")
    (exported,) = (each for each in files if each.suffix == ".py")
    assert "not in place" in cli("inspect", old.id, fails=True)
    assert "not in place" in cli("predict", old.id, hubs.name, fails=True)
    assert not ran.exists()

    (elsewhere / "models").mkdir()
    shutil.copy(exported, elsewhere / "models")
    np.testing.assert_array_equal(mdw.inspect_graph(mdw.load_run(old.id), 0).logits, before)
    assert ran.exists()
