from dataclasses import replace

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import mdw
from mdw.datasets.relatedness import families, overlap
from mdw.paper.experiments import SUITE
from mdw.paper.results import suite_families


def trees(seeds, order=0):
    graphs = []
    for seed in seeds:
        tree, graph = nx.random_labeled_tree(20, seed=seed), nx.Graph(label="ab"[seed % 2])
        graph.add_nodes_from(np.random.RandomState(order).permutation(20).tolist())
        graph.add_edges_from(tree.edges)
        graphs.append(graph)
    return mdw.load_dataset(graphs)


@given(shared=st.integers(0, 10), order=st.integers(1, 99))
def test_the_overlap_is_the_share_of_common_graphs_however_their_nodes_are_ordered(shared, order):
    assert overlap(trees(range(10)), trees(range(10 - shared, 20 - shared), order)) == shared / 10


def test_more_features_do_not_make_other_graphs(hubs):
    attributes = np.random.RandomState(0).rand(hubs.node_count, 3).astype(np.float32)
    full = replace(hubs, name="full", attributes=attributes)
    assert families([hubs, trees(range(30)), full]) == [0, 1, 0]


def test_sets_are_related_through_a_third():
    assert families([trees(range(10)), trees(range(8, 18)), trees(range(4, 14))]) == [0, 0, 0]


def test_of_the_suite_only_ptc_with_and_without_hydrogens_are_related(real_data):
    paths = {name: real_data / "tu" / f"{name}.zip" for name in SUITE}
    paths["PTC"] = real_data / "gin-text" / "PTC.txt"
    found = families([mdw.load_dataset(path) for path in paths.values()])
    related = {name: SUITE[first] for name, first in zip(SUITE, found)}
    assert {name for name in SUITE if related[name] != name} == {"PTC"}
    assert related.items() <= suite_families().items()
