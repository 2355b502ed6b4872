import csv
import errno
import json
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import fontManager

from mdw import load_dataset
from mdw.comparison.comparison import compare_runs
from mdw.figures import printed
from mdw.reports.methods import methods_paragraph
from mdw.reports.tables import latex_text
from mdw.store.naming import notes_of
from mdw.tasks.given_splits import with_splits
from tests.engines.twins import random_graphs
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import missing

NASTY = "=1+1 <b>&_%$#{}~^\\ [é]中 ../x |"


def rerun(cli, folder, monkeypatch):
    """The exported commands, in an empty home."""
    monkeypatch.setenv("MDW_HOME", str(folder.parent / "empty"))
    monkeypatch.chdir(folder)
    commands = [
        shlex.split(s)
        for s in (folder / "rerun.sh").read_text().splitlines()
        if s.startswith("mdw")
    ]
    for command in commands:
        cli(*command[1:])
    return [command[1] for command in commands], {
        r["run"]: r["score"] for r in cli("runs", "--json")
    }


@pytest.mark.parametrize(
    ("plan", "commands"),
    [
        ([{"model": m, "layers": k} for m in ("gcn", "gin") for k in (1, 2)], ["depth"]),
        (
            [{"model": m, "seed": 3, "hidden": 8} for m in ("gin", "majority", "size", "counts")],
            ["compare"],
        ),
        (
            [{"model": "gat", "heads": 2}, {"input_head": False, "features": "degree"}],
            ["train"] * 2,
        ),
    ],
)
def test_the_exported_commands_give_the_same_runs(
    cli, train, hubs, tmp_path, monkeypatch, plan, commands
):
    own = with_splits(
        replace(hubs, name=NASTY).with_origin(source=""),
        b'[{"test": [1, 2, 3]}, {"test": [4, 7]}]',
        "f",
    )
    runs = [train(own, **settings) for settings in plan]
    cli("export", *(run.id for run in runs), "--out", tmp_path / "out")
    assert rerun(cli, tmp_path / "out", monkeypatch) == (commands, {r.id: r.score for r in runs})


@pytest.mark.parametrize("task", ["node", "link"])
def test_network_runs_export_and_rerun(cli, train, tmp_path, monkeypatch, task):
    run = train(load_dataset("karate"), task=task, model="gat")
    cli("export", run.id, "--out", tmp_path / "out")
    assert rerun(cli, tmp_path / "out", monkeypatch) == (["train"], {run.id: run.score})


@pytest.fixture
def exported(cli, train, hubs, tmp_path):
    runs = [
        train(replace(hubs, name=NASTY).with_origin(source=""), model=model, folds=5)
        for model in ("gin-eps", "mdw-gcn")
    ]
    cli("export", *(run.id for run in runs), "--out", tmp_path / "out")
    return tmp_path / "out", runs


def test_the_export_holds_the_real_numbers_and_names_stay_text(exported, hubs):
    folder, (_, run) = exported
    row = list(csv.DictReader((folder / "table.csv").read_text().splitlines()))[1]
    assert (row["dataset"], float(row["mean"])) == (f"'{NASTY}", pytest.approx(run.accuracy))
    predictions = list(
        csv.DictReader(
            next(folder.glob(f"runs/*{run.id}/predictions.csv")).read_text().splitlines()
        )
    )
    assert sum(p["truth"] == p["predicted"] for p in predictions) / 200 == pytest.approx(
        run.accuracy, abs=0.01
    )
    assert (
        json.loads(next(folder.glob("runs/*/splits.json")).read_text())[0]["test"]
        == run.split(0).test.tolist()
    )
    methods = (folder / "methods.txt").read_text()
    assert all(
        fact in methods for fact in (hubs.fingerprint, "5-fold", "2 layers", "3 epochs", "torch 2.")
    )
    svg = ElementTree.parse(next(folder.glob("figures/*scores.svg"))).getroot()
    assert svg.get("width") == "244.8pt"
    assert {NASTY, "mean ± SD"} <= set(svg.itertext())
    assert all(list(folder.glob(f"figures/*{kind}*.pdf")) for kind in ("scores", "minus", "fusion"))
    assert len(list(folder.glob("runs/*/weights-*"))) == 10


def test_the_latex_table_compiles(exported):
    if not shutil.which("pdflatex"):
        missing("pdflatex")
    everything = latex_text("".join(map(chr, range(1, 0x250))))
    (exported[0] / "main.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}\input{{table}} {everything}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main"],
        cwd=exported[0],
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-1500:]


def test_nothing_is_overwritten_and_nothing_unfinished_is_exported(cli, exported, tmp_path):
    folder, (run, _) = exported
    assert "not empty" in cli("export", run.id, "--out", folder, fails=True)
    (run.folder / "fold-0.json").unlink()
    assert "4 of 5 folds" in cli("export", run.id, "--out", tmp_path / "new", fails=True)
    assert not (tmp_path / "new").exists()


def test_a_full_disk_leaves_nothing_that_blocks_the_retry(cli, train, hubs, tmp_path, monkeypatch):
    run, write, folder = train(hubs, model="size"), Path.write_bytes, tmp_path / "out"

    def full(path, data):
        if path.suffix == ".pdf":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "No space" in cli("export", run.id, "--out", folder, fails=True)
    assert not folder.exists()
    (folder / ".mdw-unfinished-killed" / "runs").mkdir(parents=True)
    names = cli("export", run.id, "--out", folder, "--json")["files"]
    assert {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()} == {*names}
    assert not list(folder.glob(".*"))


def test_numbers_with_edges_and_a_grid_export_and_rerun(cli, train, hubs, tmp_path, monkeypatch):
    data = with_edges(with_numbers(hubs))
    settings = {"grid": "hidden=4,8 dropout=0,0.5", "degree_power": -0.5, "edge_weights": False}
    run = train(data, folds=2, metric="mae", **settings)
    cli("export", run.id, "--out", folder := tmp_path / "out")
    rows = pd.read_csv(next(folder.glob("runs/*/predictions.csv")))
    assert list(rows.truth) == pytest.approx(data.targets[rows.graph, 0])
    errors = (rows.truth - rows.predicted).abs().groupby(rows.fold).mean()
    assert errors.mean() == pytest.approx(run.score, rel=1e-5)
    methods = (folder / "methods.txt").read_text()
    chosen = run.fold_scores(1).choice
    facts = "MAE (lower is better)", "used edge types.", "width 4 or 8", "degree power -0.5"
    assert all(fact in methods for fact in facts), methods
    assert "within one standard error of the best validation MAE" in methods
    assert f"fold 1: dropout {chosen['dropout']:g}, hidden {chosen['hidden']}" in methods
    expected = {run.id: run.score}
    assert rerun(cli, folder, monkeypatch) == (["train"], expected)


def test_blank_answers_stay_blank(cli, train, hubs, tmp_path):
    data = with_yes_no(hubs)
    cli("export", train(data).id, "--out", tmp_path / "out")
    rows = pd.read_csv(next((tmp_path / "out").glob("runs/*/predictions.csv")))
    np.testing.assert_equal(rows["truth(target 2)"].to_numpy(), data.targets[rows.graph, 1])
    assert rows["p(target 3)"].between(0, 1).all()


def test_own_code_is_exported_unrun_and_reruns(cli, tmp_path, monkeypatch):
    mark, file = tmp_path / "ran", tmp_path / "idea.py"
    file.write_text(
        f"open({str(mark)!r}, 'w').close()\n"
        "from torch_geometric.nn import GraphConv\n"
        "class Mine(GraphConv):\n    pass\n"
    )
    quick = "--epochs", 2, "--folds", 2, "--layers", 1, "--json"
    found = cli("compare", "generated-hubs", "--models", f"gin,{file}:Mine", *quick)["results"]
    mark.unlink()
    cli("export", *(result["run"] for result in found), "--out", folder := tmp_path / "out")
    assert not mark.exists()
    assert next(folder.glob("code/*.py")).read_text() == file.read_text()
    file.unlink()
    assert rerun(cli, folder, monkeypatch) == (["compare"], {r["run"]: r["score"] for r in found})


def test_five_datasets_export_a_forest_plot_and_the_overall_verdict(cli, train, hubs, tmp_path):
    sets = [replace(random_graphs(k, [12] * 60), name=f"set {k}") for k in (1, 2, 4, 5, 10)]
    runs = [train(data, model=model, folds=2) for data in sets for model in ("majority", "size")]
    cli("export", *(run.id for run in runs), "--out", folder := tmp_path / "out")
    svg = ElementTree.parse(next(folder.glob("figures/forest-*.svg"))).getroot()
    assert {"set 10", "Overall"} <= set(svg.itertext())
    gap = np.mean([run.score for run in runs[::2]]) - np.mean([run.score for run in runs[1::2]])
    assert pd.read_csv(folder / "overall.csv")["mean"][0] == pytest.approx(gap)
    assert "Over 5 datasets" in (folder / "methods.txt").read_text()


def test_a_changed_mutag_is_exported_as_a_copy(cli, train, mutag, tmp_path, monkeypatch):
    run = train(replace(mutag, targets=mutag.targets[::-1].copy()), model="size")
    cli("export", run.id, "--out", tmp_path / "out")
    assert rerun(cli, tmp_path / "out", monkeypatch)[1] == {run.id: run.score}


def test_a_chinese_name_is_in_the_pdf_even_if_the_font_came_after_matplotlib(monkeypatch):
    if printed.installed_fonts() == ["DejaVu Sans"]:
        missing("a Chinese font, such as fonts-wqy-microhei")
    before = [font for font in fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(fontManager, "ttflist", before)
    printed.installed_fonts.cache_clear()
    pdf = printed.render(lambda axes: axes.plot([1, 2], label="图 abc"), 2)["pdf"]
    assert b"LastResort" not in pdf
    assert len(set(re.findall(rb"/BaseFont /\w+\+(\w+)", pdf))) == 2


def test_the_methods_claim_only_the_edge_features_that_a_layer_takes(train, hubs):
    models = ("pyg:GraphConv", "pyg:GATv2Conv", "pyg:SAGEConv")
    runs = [train(with_edges(hubs), model=model, folds=1, epochs=1) for model in models]
    methods = methods_paragraph(compare_runs(runs))
    assert "GraphConv used edge weights. GATv2Conv used edge types and weights." in methods
    assert "SAGEConv used no edge features." in methods
    assert "GraphConv takes no edge types, so the model doesn't see them." in notes_of(runs[0])


def test_a_cleaned_file_shows_nothing_of_the_file_before_it(cli, tmp_path):
    rows = [f"secret{n},{'C' * (n // 2 + 1)}{'ON'[n % 2]},{'ab'[n % 2]}" for n in range(20)]
    clean = [row.replace("secret", "plain") for row in rows]
    flags = "--models", "gin", "--folds", 2, "--epochs", 1, "--layers", 1
    for name, lines in {"raw": ["broken,C(,a", *rows], "tidy": clean}.items():
        (file := tmp_path / f"{name}.csv").write_text("\n".join(["name,smiles,class", *lines]))
        cli("import", file)
        trained = cli("train", name, "--model", *flags[1:])
        compared = cli("compare", name, *flags, "--out", tmp_path / name)
        assert ("left out 1 unusable row" in compared) == (name == "raw")
    assert "1 unusable row" in (tmp_path / "raw" / "methods.txt").read_text("utf-8")
    files = [path for path in (tmp_path / "tidy").rglob("*") if path.is_file()]
    texts = [path.read_text("latin-1") for path in files if path.parent.name != "figures"]
    for text in trained, compared, *texts:
        assert not re.search(r"secret|broken|\braw\b|unusable|Left out", text)
    table = pd.read_csv(next((tmp_path / "tidy").glob("runs/gin-*/predictions.csv")))
    assert dict(zip(table.name, table.line)) == {f"plain{n}": n + 2 for n in range(20)}
