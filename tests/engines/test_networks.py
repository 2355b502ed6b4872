"""The node and link tasks."""

import pickle
import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import mdw
from mdw.config.settings import make_settings
from mdw.datasets.assembly import assemble_network
from mdw.datasets.download import PLANETOID_URL
from mdw.inspection.links import held_out, likeliest_links
from mdw.inspection.traces import inspect_network
from mdw.tasks.links import edge_roles
from mdw.tasks.splits import Split, stratified_roles
from tests.support import serving, train_fold

MODELS = ["gcn", "gat", "sage", "gin", "mdw-gcn"]


@pytest.fixture(scope="module")
def cora(real_data):
    return mdw.load_dataset(real_data / "planetoid" / "Cora")


@pytest.fixture(scope="module")
def karate():
    return mdw.load_dataset("karate")


def test_cora_equals_what_pyg_reads(cora, real_data):
    from torch_geometric.datasets import Planetoid
    from torch_geometric.io import read_planetoid_data

    theirs, split = (
        read_planetoid_data(real_data / "planetoid/Cora/raw", "cora"),
        Split.from_roles(cora.roles[0]),
    )
    assert (cora.node_count, len(cora.edges), len(cora.classes)) == (2708, 5278, 7)
    assert (cora.attributes == theirs.x.numpy()).all()
    assert (cora.targets == theirs.y.numpy()).all()
    assert [p.tolist() for p in split] == [
        np.flatnonzero(theirs[f"{p}_mask"]).tolist() for p in ("train", "val", "test")
    ]
    assert mdw.load_dataset(theirs).fingerprint == cora.fingerprint
    assert Planetoid.url == PLANETOID_URL


def test_cora_is_downloaded_into_its_raw_folder(real_data, home, monkeypatch, cora):
    with pytest.raises(mdw.MDWError, match="Cora/raw"):
        mdw.load_dataset("Cora")
    with serving(
        partial(SimpleHTTPRequestHandler, directory=real_data / "planetoid/Cora/raw"),
        monkeypatch,
        "MDW_PLANETOID_URL",
    ):
        assert mdw.load_dataset("cora").fingerprint == cora.fingerprint
    assert (home / "datasets/Cora/raw/ind.cora.graph").exists()


def test_a_planetoid_file_cannot_run_code(real_data, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    folder = shutil.copytree(
        real_data / "planetoid/Cora/raw", tmp_path / "raw", copy_function=shutil.copyfile
    )
    (folder / "ind.cora.graph").write_bytes(pickle.dumps(Trap(), protocol=2))
    with pytest.raises(mdw.MDWError, match="not allowed"):
        mdw.load_dataset(folder)
    assert not (tmp_path / "ran").exists()


def test_gcn_learns_cora_with_the_tasks_defaults(cli, real_data):
    found = cli("train", real_data / "planetoid/Cora", "--model", "gcn", "--json")
    assert found["accuracy"] > 0.79
    assert [len(fold["test"]) for fold in found["folds"]] == [1000]


@pytest.mark.parametrize("model", MODELS)
def test_node_contributions_add_up_and_match_the_stored_prediction(train, karate, model):
    run = train(karate, task="node", model=model)
    seen = inspect_network(run, 1)
    np.testing.assert_allclose(seen.contributions.sum(0) + seen.bias, seen.logits, atol=1e-4)
    np.testing.assert_allclose(
        seen.probabilities[run.split(1).test], run.result(1).predictions, atol=1e-5
    )


def test_test_nodes_classes_reach_no_weight(karate):
    split = Split.from_roles(stratified_roles(karate.targets, 3, 0)[0])
    flipped = replace(
        karate,
        targets=np.where(np.isin(np.arange(34), split.test), 1 - karate.targets, karate.targets),
    )
    a, b = (
        train_fold(d, make_settings(task="node", epochs=10), split, 0) for d in (karate, flipped)
    )
    np.testing.assert_equal(a.weights, b.weights)


@pytest.mark.parametrize("model", MODELS)
def test_held_out_edges_are_in_no_message_and_no_degree(train, karate, model):
    run = train(karate, task="link", model=model, features="degree", folds=1, edge_weights=False)
    split, seen, pairs = run.split(0), inspect_network(run, 0), held_out(run, 0)
    assert list(map(len, split)) == [68, 3, 7]
    heard, edges = set(map(tuple, seen.entries.tolist())), set(map(tuple, karate.edges.tolist()))
    assert len(heard) == 2 * 68 + 34
    assert not any({(a, b), (b, a)} & heard for a, b in pairs.edges.tolist())
    assert len(set(map(tuple, pairs.non_edges.tolist())) - edges) == 10
    if model == "mdw-gcn":
        assert (
            seen.degree_weights == 1 + np.bincount(karate.edges[split.train].ravel(), minlength=34)
        ).all()
    logits = [
        seen.logits[a] @ seen.logits[b]
        for a, b in np.vstack([pairs.edges[3:], pairs.non_edges[3:]])
    ]
    truth = [1] * 7 + [0] * 7
    assert run.score == pytest.approx(roc_auc_score(truth, logits), abs=0.011)
    assert run.metrics["average_precision"] == pytest.approx(
        average_precision_score(truth, logits), abs=0.02
    )


def test_likeliest_links_are_ranked_among_the_unseen(train, karate):
    run = train(karate, task="link", model="gcn", folds=1)
    table, z = likeliest_links(run, 0, 5, count=99), inspect_network(run, 0).logits
    shown = {v for edge in karate.edges[run.split(0).train].tolist() if 5 in edge for v in edge}
    assert set(table.node) == set(range(34)) - shown - {5}
    np.testing.assert_allclose(table.score, np.sort(z[table.node] @ z[5])[::-1], atol=1e-5)


def test_a_network_whose_square_would_fill_any_memory_trains():
    nodes = np.arange(300_000)
    ring = assemble_network("ring", np.stack([nodes, np.roll(nodes, 1)], axis=1), [""] * len(nodes))
    settings = make_settings(task="link", model="gcn", epochs=1, hidden=4, embedding=4)
    assert train_fold(
        ring, settings, Split.from_roles(edge_roles(ring, 1, 0)[0]), 0
    ).predictions.shape == (60_000, 1)


def test_the_commands_know_the_tasks(cli):
    found = cli("train", "karate", "--task", "link", "--model", "gcn", "--epochs", 5, "--json")
    chances, truth = mdw.load_run(found["run"]).result(0).predictions[:, 0], [1] * 7 + [0] * 7
    assert found["score"] == pytest.approx(roc_auc_score(truth, chances))
    assert found["metrics"]["average_precision"] == pytest.approx(
        average_precision_score(truth, chances)
    )
    assert found["accuracy"] is None
    assert "Degree" in cli("inspect", found["run"])
    assert "AUC" in cli("depth", "karate", "--task", "link", "--layers", "1,2", "--epochs", 2)
    assert "its task is graph" in cli("train", "generated-hubs", "--task", "node", fails=True)
    assert "no node task" in cli("train", "karate", "--model", "wl", fails=True)


@pytest.mark.parametrize("task", ["graph", "node", "link"])
def test_adams_first_step_is_the_learning_rate_in_every_task(train, hubs, karate, task):
    same = {"task": task, "model": "gcn", "epochs": 1, "folds": 1, "batch_size": 999}
    slow, fast = (
        train(hubs if task == "graph" else karate, learning_rate=rate, **same)
        for rate in (0.01, 0.04)
    )
    moved = (
        fast.result(0).weights["layers.0.lin.weight"]
        - slow.result(0).weights["layers.0.lin.weight"]
    )
    assert np.abs(moved).max() == pytest.approx(0.03, rel=0.01)
