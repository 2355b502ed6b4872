from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mdw
from mdw.inspection.links import likeliest_links
from mdw.inspection.traces import inspect_network
from mdw.store.models import fold_network


@pytest.fixture
def club():
    karate = mdw.load_dataset("karate")
    targets = np.where(np.arange(34) % 5 == 0, -1, karate.targets).astype(np.int32)
    return replace(karate, targets=targets, roles=None).with_names(
        nodes=[f"m{v}" for v in range(34)]
    )


def test_every_unlabelled_node_gets_the_mean_of_the_folds(cli, train, club, tmp_path):
    run = train(club, task="node", model="gcn")
    cli("predict", run.id, "--out", tmp_path / "nodes.csv")
    table = pd.read_csv(tmp_path / "nodes.csv")
    assert table.name.tolist() == [f"m{v}" for v in range(0, 34, 5)]
    expected = np.mean([inspect_network(run, fold).predictions[::5] for fold in range(3)], axis=0)
    np.testing.assert_allclose(table.filter(like="p("), expected, atol=1e-6)
    assert len(mdw.predict(train(club, task="node", model="label-propagation"))) == 7


def test_a_network_without_unlabelled_nodes_says_so(cli, train):
    run = train(mdw.load_dataset("karate"), task="node", model="gcn")
    assert "Every node is labelled" in cli("predict", run.id)
    assert "own network" in cli("predict", run.id, "--smiles", "CC", fails=True)


@pytest.mark.parametrize("top", [5, 1000])
def test_links_ranked_in_blocks_are_those_of_the_dense_matrix(train, club, monkeypatch, top):
    monkeypatch.setattr("mdw.prediction.network_answers.PAIRS_AT_ONCE", 100)
    graph = nx.Graph(club.edges.tolist())
    run = train(club, task="link", model="gcn", folds=2)
    zs = [fold_network(run, fold).trace(club).outputs for fold in range(2)]
    dense = np.mean([z @ z.T for z in zs], axis=0)
    expected = {
        run: {pair: dense[pair] for pair in nx.non_edges(graph)},
        train(club, task="link", model="adamic-adar", folds=1): {
            (a, b): index for a, b, index in nx.adamic_adar_index(graph) if index
        },
    }
    for each, scores in expected.items():
        table = mdw.predict(each, top=top)
        best = sorted(scores.values(), reverse=True)[:top]
        np.testing.assert_allclose(table.score, best, atol=1e-5)
        pairs = zip(table.from_node, table.to_node)
        own = [scores.get((a, b), scores.get((b, a))) for a, b in pairs]
        np.testing.assert_allclose(table.score, own, atol=1e-5)
        assert table["from"].tolist() == [f"m{v}" for v in table.from_node]


def test_a_link_has_a_score_and_nowhere_a_probability(train, club):
    run = train(club, task="link", model="gcn", folds=2)
    ranked = mdw.predict(run, top=5)
    for table in (ranked, run.predictions(), likeliest_links(run, 0, 5)):
        assert {"score", "probability"} & set(table) == {"score"}
    assert mdw.inspect_graph(run, 0).probabilities is None
    zs = [fold_network(run, fold).trace(club).outputs for fold in range(2)]
    scores = [(z @ z.T)[ranked.from_node, ranked.to_node] for z in zs]
    np.testing.assert_allclose(ranked.spread, np.std(scores, axis=0, ddof=1), atol=1e-5)
