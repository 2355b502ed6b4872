from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import mdw
from mdw.audit.findings import audit, findings
from mdw.datasets import duplicates
from mdw.datasets.assembly import assemble
from mdw.datasets.duplicates import find_copies, lookalikes
from mdw.tasks.imbalance import accuracy_warning
from mdw.tasks.metrics import METRICS
from mdw.tasks.targets import target_of
from tests.samples import with_columns, with_numbers, with_yes_no
from tests.support import small_datasets


def shuffled(graphs):
    """A dataset of the graphs, each with its nodes in a random order."""
    random, edges, owners = np.random.RandomState(0), [], []
    for i, graph in enumerate(map(nx.convert_node_labels_to_integers, graphs)):
        edges.append(len(owners) + random.permutation(len(graph))[np.array(graph.edges)])
        owners += [i] * len(graph)
    classes = ["ab"[i % 2] for i in range(len(graphs))]
    return assemble("shuffled", np.array(owners), np.concatenate(edges), classes)


def sentences(data):
    return " ".join(text for _, text in findings(data, audit(data)))


def test_the_audit_finds_the_published_figures(real_data, mutag):
    imdb = audit(mdw.load_dataset(real_data / "tu/IMDB-BINARY.zip"))
    assert round(imdb["duplicates"] / 1000, 2) == 0.58
    assert imdb["conflicting"] > 0
    assert audit(mutag)["size_accuracy"] == pytest.approx(0.82, abs=0.025)  # it moves with folds


def test_lookalikes_are_not_called_copies():
    triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    data = shuffled([nx.cycle_graph(6), triangles, triangles])
    assert find_copies(data).first.tolist() == [0, 1, 1]
    assert (audit(data)["duplicates"], audit(data)["conflicting"]) == (2, 2)


@given(small_datasets())
def test_copies_are_what_networkx_calls_isomorphic(data):
    data = replace(data, node_labels=data.node_labels // 2, edge_labels=data.edges[:, 0] % 2)
    graphs = []
    for part in map(data.graph, range(len(data))):
        graphs.append(nx.Graph())
        graphs[-1].add_nodes_from((v, {"type": t}) for v, (t,) in enumerate(part.node_labels))
        graphs[-1].add_weighted_edges_from(zip(*part.edges.T.tolist(), part.edge_labels))
    expected = [[nx.is_isomorphic(a, b, dict.__eq__, dict.__eq__) for b in graphs] for a in graphs]
    assert find_copies(data).first.tolist() == np.argmax(expected, axis=1).tolist()


def test_regular_graphs_are_sorted_as_networkx_sorts_them():
    graphs = [nx.random_regular_graph(3, 10, seed) for seed in range(40)]
    expected = [next(i for i, b in enumerate(graphs) if nx.is_isomorphic(a, b)) for a in graphs]
    assert find_copies(shuffled(graphs)).first.tolist() == expected


def test_symmetric_graphs_are_settled_within_the_budget(real_data):
    skips = (2, 3, 4, 5, 6, 9, 11, 12, 13, 16)  # the ten classes of Murphy et al. 2019
    found = find_copies(shuffled([nx.circulant_graph(41, (1, skip)) for skip in skips] * 15))
    assert (found.first.tolist(), found.undecided) == (list(range(10)) * 15, 0)
    rings = mdw.load_dataset(real_data.parent / "inputs/audit-hang.csv")
    assert "No graph is a copy of another." in sentences(rings)


def test_the_search_parts_graphs_with_equal_distances_or_says_that_it_gave_up(monkeypatch):
    rook = nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))
    shrikhande = nx.grid_2d_graph(4, 4, periodic=True)
    shrikhande.add_edges_from(((x, y), ((x + 1) % 4, (y + 1) % 4)) for x, y in list(shrikhande))
    data = shuffled([rook, shrikhande, shrikhande, rook])
    assert find_copies(data).first.tolist() == [0, 1, 1, 0]
    monkeypatch.setattr(duplicates, "BUDGET", -199)
    assert "Too symmetric to check" in sentences(data)
    assert "No graph is" not in sentences(data)


@pytest.mark.parametrize("feature", ["edge_labels", "edge_weights", "descriptors", "attributes"])
def test_any_feature_parts_two_rings_for_the_audit_and_the_split(feature):
    rings = shuffled([nx.cycle_graph(6)] * 3)
    values = np.repeat([1, 2, 1], 6)
    data = replace(rings, **{feature: values if "edge" in feature else values[:, None]})
    assert find_copies(data).first.tolist() == [0, 1, 0]
    assert len(set(lookalikes(data))) == 2


def test_a_blank_target_conflicts_with_nothing():
    rings = shuffled([nx.cycle_graph(size) for size in (5, 5, 6, 6)])
    values = np.array([[1, np.nan], [1, 7], [2, 3], [2, 4]])
    assert audit(with_columns(rings, "number", values, 0))["conflicting"] == 2


def test_the_audit_speaks_in_the_targets_own_metric(hubs):
    numbers = with_numbers(hubs)
    assert audit(numbers)["size_score"] < numbers.targets.std()
    assert "RMSE" in sentences(numbers)
    assert "class" not in sentences(numbers)
    answers = with_yes_no(hubs)
    assert f"{np.isnan(answers.targets).sum()} of the 600 target values" in sentences(answers)
    assert "ROC-AUC" in sentences(answers)


def test_six_hundred_classes_are_audited_without_fitting_a_model():
    classes = list(map(str, range(600))) * 2
    found = audit(assemble("many", np.arange(1200), np.zeros((0, 2), int), classes))
    assert len(found["small_classes"]) == 600
    assert "size_score" not in found


def test_only_accuracy_on_uneven_classes_gets_a_warning(hubs):
    uneven = target_of(replace(hubs, targets=(np.arange(200) < 20).astype("i")))
    assert "90%" in accuracy_warning(uneven, METRICS["accuracy"])
    assert not accuracy_warning(uneven, METRICS["roc_auc"])
    assert not accuracy_warning(target_of(hubs), METRICS["accuracy"])
