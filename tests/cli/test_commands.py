import subprocess
import sys

import pytest
from click.testing import CliRunner

from mdw.cli import main

QUICK = ("--epochs", 2, "--folds", 2)


def test_info(cli, mutag):
    found = cli("info", "MUTAG", "--json")
    assert [found[key] for key in ("graphs", "nodes", "edges", "features")] == [188, 3371, 3721, 7]
    assert found["classes"] == {"-1": 63, "1": 125}
    assert "not mutagenic" in cli("info", "mutag")


def test_train_list_inspect_and_delete(cli):
    trained = cli("train", "generated-hubs", *QUICK, "--json")
    assert sorted(i for fold in trained["folds"] for i in fold["test"]) == list(range(200))
    assert trained["accuracy"] == pytest.approx(sum(f["accuracy"] for f in trained["folds"]) / 2)
    assert "majority class 50.0%" in cli("train", "generated-hubs", *QUICK)
    assert [(row["run"], row["status"]) for row in cli("runs", "--json")] == [
        (trained["run"], "done")
    ]
    seen = cli("inspect", trained["run"][:4], "--graph", 3, "--json")
    assert (len(seen["fusion"]), len(seen["contributions"])) == (5, 6)
    assert len(seen["degree_weights"]) == len(seen["fusion"][0]) == len(seen["contributions"][0])
    assert "held out in fold" in cli("inspect", trained["run"])
    assert "0 to 199" in cli("inspect", trained["run"], "--graph", 200, fails=True)
    assert "No runs" in cli("runs", "--delete", trained["run"])


def test_depth_reuses_stored_runs(cli):
    stored = cli("train", "generated-hubs", "--model", "gin", "--layers", 2, *QUICK, "--json")
    results = cli(
        "depth", "generated-hubs", "--models", "gcn,gin", "--layers", "2,1", *QUICK, "--json"
    )["results"]
    runs = {(result["model"], result["layers"]): result["run"] for result in results}
    assert len(runs) == len(cli("runs", "--json")) == 4
    assert runs["gin", 2] == stored["run"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train generated-hubs --layers 0", "layers can't be 0"),
        ("train generated-hubs --hidden 99999", "1024"),
        ("train generated-hubs --dropout nan", "dropout"),
        ("train generated-hubs --model gnn", "mdw-gcn"),
        ("train generated-hubs --workers 0", "workers"),
        ("train generated-hubs --features attributes", "no node attributes"),
        ("train no/such.zip", "no file or folder"),
        ("depth generated-hubs --layers 1,x", "'x'"),
        ("inspect abc", "no run"),
    ],
)
def test_a_mistake_gets_a_sentence(cli, arguments, cause):
    assert cause in cli(*arguments.split(), fails=True)


@pytest.mark.parametrize("command", ["--help", "runs", "info generated-hubs"])
def test_looking_does_not_import_torch(train, hubs, command):
    train(hubs)
    log = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mdw", *command.split()],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    modules = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in modules
    assert "torch" not in modules


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import mdw\nprint(mdw.train('generated-hubs', epochs=1, folds=1).status)\n")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("done\n", "")


def test_a_smiles_in_place_of_a_file_is_explained(cli, train, hubs):
    assert "--smiles" in cli("predict", train(hubs).id, "CCO", fails=True)


def test_json_names_the_metric_and_keeps_accuracy_for_accuracy(cli):
    link = cli("train", "karate", "--task", "link", "--epochs", 2, "--json")
    assert link["metric"] == "roc_auc"
    assert link["score"] == link["metrics"]["roc_auc"]
    assert link["accuracy"] is link["folds"][0]["accuracy"] is None
    assert "average_precision" in link["metrics"]

    flags = "--metric", "log_loss", "--grid", "hidden=4,8", *QUICK
    found = cli("train", "generated-hubs", *flags, "--json")
    assert found["score"] == pytest.approx(sum(fold["score"] for fold in found["folds"]) / 2)
    assert found["accuracy"] == found["metrics"]["accuracy"] != found["score"]
    assert found["split"] == "stratified"
    printed = cli("train", "generated-hubs", *flags)
    assert f"hidden {found['folds'][0]['chosen']['hidden']}" in printed
    assert "Log loss (lower is better)" in printed
    assert "2 stratified folds" in printed


def test_depth_sweeps_the_degree_power(cli):
    flags = "generated-hubs", "--models", "gin", "--vary", "degree-power=0,0.5", "--layers", 2
    results = cli("depth", *flags, *QUICK, "--json")["results"]
    assert [(each["degree_power"], each["layers"]) for each in results] == [(0, 2), (0.5, 2)]
    plain = cli("train", "generated-hubs", "--model", "gin", "--layers", 2, *QUICK, "--json")
    assert results[0]["run"] == plain["run"]
    assert "Degree power" in cli("depth", *flags, *QUICK)


def test_only_a_model_with_epochs_has_an_optimistic_line(cli):
    flags = "generated-hubs", "--folds", 2, "--layers", 1, "--epochs", 2
    assert "Optimistic" in cli("train", *flags, "--model", "gin")
    assert "Optimistic" not in cli("train", *flags, "--model", "wl")


def test_asking_for_what_the_data_lacks_is_told(cli, mutag):
    words = ["train", "MUTAG", "--descriptors", "--edge-types", "--folds", "1", "--epochs", "1"]
    notes = CliRunner().invoke(main, words).stderr
    assert "MUTAG has no atom descriptors, so none are used" in notes
    assert "edge types" not in notes
