"""Importance is the Shapley value, for every kind of model."""

from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from sklearn.metrics import roc_auc_score

import mdw
from mdw.datasets.assembly import assemble
from mdw.datasets.chemistry import as_molecule
from mdw.engines.fitted import Ensemble
from mdw.engines.pytorch.builder import network_for
from mdw.errors import MDWError
from mdw.inspection import importance as module
from mdw.inspection.importance import importance
from mdw.inspection.shapley import design, exact
from mdw.store.models import all_fold_models, fold_network
from mdw.tasks.features import encode
from tests.samples import with_edges, with_numbers


def by_all_orders(worth, players):
    """The definition: the mean gain over every order of arrival."""
    orders, known = list(permutations(range(players))), {}

    def of(members):
        if (key := frozenset(members)) not in known:
            known[key] = worth(sorted(key))
        return known[key]

    gains = [
        [of(order[: order.index(p) + 1]) - of(order[: order.index(p)]) for p in range(players)]
        for order in orders
    ]
    return np.mean(gains, axis=0)


@given(st.integers(1, 5), st.integers(0, 99))
def test_the_exact_design_is_the_mean_over_all_orders(players, seed):
    worths = np.random.default_rng(seed).normal(size=2**players)
    expected = by_all_orders(lambda members: worths[sum(2**p for p in members)], players)
    coalitions, weights = exact(players)
    np.testing.assert_allclose(weights @ worths[coalitions @ 2 ** np.arange(players)], expected)


@given(st.integers(6, 30), st.integers(0, 99))
def test_one_order_and_its_reverse_are_exact_where_players_act_in_pairs(players, seed):
    random = np.random.default_rng(seed)
    together = random.normal(size=(players, players))
    coalitions, weights = design(players, 1, random)
    worths = np.einsum("sa,ab,sb->s", coalitions, together, coalitions)
    assert len(coalitions) < 2**players
    np.testing.assert_allclose(weights @ worths, (together + together.T).sum(axis=1) / 2)


def enumerated(fitted, graph, average):
    """Straight from the torch module, with none of MDW's masking."""
    x = torch.tensor(encode(graph, fitted.encoding).toarray())
    mean = torch.tensor(encode(average, fitted.encoding).toarray()).mean(dim=0)
    whole = nx.Graph(graph.edges.tolist())

    def call(x, edges):
        edges = torch.tensor([*edges, *((b, a) for a, b in edges)], dtype=torch.long)
        return fitted.encoding.scaling.outputs(fitted.network(x, edges.view(-1, 2).T)[0].numpy())

    def worth(nodes):
        blanked = mean.repeat(len(x), 1)
        blanked[nodes] = x[nodes]
        part = [(nodes.index(a), nodes.index(b)) for a, b in whole.subgraph(nodes).edges]
        return (call(x[nodes] if nodes else mean[None], part) + call(blanked, whole.edges)) / 2

    return by_all_orders(worth, len(x))


@pytest.mark.parametrize("model", ["mdw-gcn", "gcn"])
def test_small_graphs_get_exact_enumeration_and_sampling_comes_near(
    train, mutag, model, monkeypatch
):
    run = train(mutag, model=model, edge_types=False)
    graph = mutag.graph(0)
    nodes = np.array([11, 12, 13, 14, 15, 16])
    graph = graph.with_edges(np.isin(graph.edges, nodes).all(axis=1)).with_nodes(nodes)
    models = all_fold_models(run)
    expected = np.array([enumerated(each, graph, mutag) for each in models.members])
    found, scale = importance(models, graph, average=mutag), np.abs(expected).max()
    np.testing.assert_allclose(found.values, expected.mean(axis=0), atol=1e-4 * scale)
    np.testing.assert_allclose(found.sd, expected.std(axis=0, ddof=1), atol=1e-4 * scale)
    monkeypatch.setattr(module, "MOST_PAIRS", 4)
    sampled = importance(models, graph, average=mutag).values
    assert 1e-4 * scale < np.abs(sampled - found.values).max() < 0.1 * scale


@pytest.fixture(scope="module")
def fluorides():
    """Generated chains, which are positive if they have a fluorine."""
    random, rows = np.random.default_rng(0), []
    for i in range(120):
        parts = random.choice(["C", "CC", "C(O)", "C(N)", "C(Cl)", "C(=O)"], 6).tolist()
        parts[random.integers(6)] = "C(F)" if i % 2 else "C(Br)"
        rows.append(("".join(parts), i % 2))
    return mdw.load_dataset(pd.DataFrame(rows, columns=["smiles", "label"]), target="label")


def fluorine_auc(model, data, count):
    scores = []
    for graph in map(data.graph, range(1, 2 * count, 2)):
        values = importance(model, graph, average=data).values @ [-1, 1]
        scores.append(roc_auc_score(np.array(graph.shown_types()) == "F", values))
    return np.mean(scores)


def test_a_trained_model_points_at_the_rule_and_random_weights_do_not(
    train, fluorides, monkeypatch
):
    monkeypatch.setattr(module, "MOST_PAIRS", 2)
    run = train(fluorides, epochs=25)
    assert fluorine_auc(all_fold_models(run), fluorides, 10) > 0.95
    trained, scores = fold_network(run, 0), []
    for seed in range(40):
        torch.manual_seed(seed)
        network = network_for(trained.settings, trained.encoding, 2).eval().requires_grad_(False)
        scores.append(fluorine_auc(trained._replace(network=network), fluorides, 2))
    assert np.mean(scores) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("model", ["mdw-gcn", "gat", "forest", "wl", "counts", "size"])
def test_it_adds_up_to_the_folds_mean_output_for_every_model(cli, train, fluorides, model):
    run = train(fluorides, model=model)
    seen = cli("inspect", run.id, "--graph", 1, "--json")
    [expected] = all_fold_models(run).outputs(fluorides.graph(1))
    np.testing.assert_allclose(
        np.sum(seen["importance"], axis=0) + seen["baseline"], expected, atol=1e-4
    )
    assert np.shape(seen["importance_sd"]) == (fluorides.sizes[1], 2)
    if model in ("forest", "counts"):
        assert fluorides.graph(1).shown_types()[np.argmax(seen["importance"], axis=0)[1]] == "F"


def test_a_model_that_reads_no_features_has_its_nodes_cut_out(train, mutag):
    seen = mdw.inspect_graph(train(mutag, features="degree"), 0)
    assert seen.explanation.baseline_words == "a lone atom"


def test_a_removed_node_has_no_importance(train, mutag):
    seen = mdw.inspect_graph(train(mutag), 0, edits=["drop-5"])
    assert np.flatnonzero(np.isnan(seen.importance[:, 0])).tolist() == [5]


@pytest.mark.parametrize("model", ["mdw-gcn", "gcn"])
def test_in_a_network_only_nodes_within_reach_matter_and_they_add_up(cli, train, model):
    data = with_edges(with_numbers(mdw.load_dataset("karate")))
    run = train(data, model=model, task="node", folds=2)
    seen = cli("inspect", run.id, "--node", 16, "--json")
    values = np.array(seen["importance"])
    expected = all_fold_models(run).outputs(data)[16]
    np.testing.assert_allclose(values.sum(axis=0) + seen["baseline"], expected, atol=1e-4)
    near = nx.ego_graph(nx.Graph(data.edges.tolist()), 16, 2)
    assert set(np.flatnonzero(values[:, 0])) == set(near)
    with pytest.raises(MDWError, match="Give a node"):
        _ = mdw.inspect_graph(run).importance


class Counting:
    """Its output is the number of nodes, and it notes all the work that it is given."""

    work = 0

    def outputs(self, graphs):
        self.work += graphs.node_count + len(graphs.edges)
        return graphs.sizes[:, None]

    def trace(self, graph):
        return None


def path(nodes):
    edges = np.column_stack([np.arange(nodes - 1), np.arange(1, nodes)])
    return assemble("path", np.zeros(nodes, int), edges, ["a"])


def test_a_large_graph_costs_bounded_work_and_a_huge_one_is_refused():
    counting = Counting()
    found = importance(Ensemble([counting] * 10), path(2000))
    assert counting.work <= module.MOST_WORK
    assert 1 < found.patches < 2000
    assert found.values.sum() + found.baseline == pytest.approx(2000)
    with pytest.raises(MDWError, match="too many"):
        importance(Ensemble([counting] * 10), path(50_000))


@pytest.mark.parametrize("smiles", ["[O-]C(=O)CC(O)=O", "n1c[nH]c2ccccc12", "[13CH3]OC.[Na+]"])
def test_a_stored_molecule_comes_back_in_the_order_of_its_nodes(smiles):
    table = pd.DataFrame({"smiles": [smiles, "C"], "label": [0, 1]})
    graph = mdw.load_dataset(table, target="label").graph(0)

    def atoms(molecule):
        return [
            (a.GetSymbol(), a.GetFormalCharge(), a.GetTotalNumHs()) for a in molecule.GetAtoms()
        ]

    assert atoms(as_molecule(graph)) == atoms(Chem.MolFromSmiles(smiles))
    assert as_molecule(replace(graph, smiles=[])).GetNumAtoms() == graph.node_count
