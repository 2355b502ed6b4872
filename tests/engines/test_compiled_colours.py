"""Colours are exactly Weisfeiler-Leman's, and a batch's rows depend on that batch alone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mdw.engines.compiled.batches import Graphs, spans
from mdw.engines.compiled.colours import RECENT
from mdw.engines.compiled.kernels.rows import number_alike
from mdw.engines.compiled.learner import CompiledLearner
from tests.engines.twins import problem_on, random_graphs

SIZES = st.lists(st.integers(1, 7), min_size=6, max_size=25)


def by_first_appearance(values):
    numbers = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def plain_refinement(dataset, start, rounds, types, weights):
    """With Python's tuples for signatures."""
    neighbours = [[] for _ in start]
    for e, (a, b) in enumerate(dataset.edges):
        edge = dataset.edge_labels[e] * types, dataset.edge_weights[e] * weights
        neighbours[a].append((b, edge))
        neighbours[b].append((a, edge))
    colours = by_first_appearance(start)
    for _ in range(rounds + 1):
        yield colours
        heard = (tuple(sorted((colours[u], edge) for u, edge in each)) for each in neighbours)
        colours = by_first_appearance(zip(colours, heard))


@given(st.integers(0, 999), SIZES, st.booleans(), st.booleans(), st.sampled_from([1, 3, 16]))
def test_a_batch_has_one_row_for_each_colour_of_plain_refinement(
    seed, sizes, types, weights, depth
):
    dataset = random_graphs(seed, sizes, density=0.3)
    values = {"features": "labels", "descriptors": False, "layers": depth}
    problem = problem_on(dataset, model="gin", edge_types=types, edge_weights=weights, **values)
    seen = {"types": dataset.node_types, "edge_types": dataset.edge_types if types else []}
    graphs = Graphs(problem._replace(encoding=problem.encoding.model_copy(update=seen)))
    chosen = np.random.RandomState(seed).permutation(len(sizes))[:5].astype(np.uint32)
    batch = graphs.cut(chosen)

    assert_array_equal(dataset.graph_of_node[batch.nodes], chosen.repeat(dataset.sizes[chosen]))
    wanted = plain_refinement(dataset, dataset.node_labels[:, 0], depth, types, weights)
    for level, colours in enumerate(wanted):
        rows = by_first_appearance(np.array(colours)[batch.nodes])
        row_of, count = batch.row_of[level], len(set(rows))
        assert by_first_appearance(row_of) == rows
        assert batch.rows[level] == count
        assert_array_equal(row_of[batch.first[level, :count]], np.arange(count))
        assert_array_equal(batch.counts[level, :count], np.bincount(row_of))


@given(st.lists(st.lists(st.sampled_from([0, 1, -1, 2**32]), min_size=1, max_size=4), max_size=63))
def test_signatures_that_meet_in_a_crowded_table_stay_apart(signatures):
    heads = np.array([each[0] for each in signatures], np.int64)
    words = np.array([word for each in signatures for word in each[1:]], np.int64)
    starts = np.cumsum([0, *(len(each) - 1 for each in signatures)]).astype(np.uint32)
    table = np.full(1 << len(signatures).bit_length(), -1, np.int32)
    numbers = np.empty(len(signatures), np.uint32)
    number_alike(heads, starts, words, table, numbers)
    assert numbers.tolist() == by_first_appearance(map(tuple, signatures))


def test_folds_share_their_colours_but_other_questions_get_their_own():
    dataset = random_graphs(0, [6] * 20)
    problem = problem_on(dataset, features="both")
    shifted = problem.encoding.model_copy(update={"mean": [0.3, -0.2]})  # as in another fold
    colours = Graphs(problem).colours
    assert Graphs(problem._replace(encoding=shifted)).colours is colours
    for changed in ({"features": "constant"}, {"edge_types": False}, {"layers": 1}):
        Graphs(problem)
        assert Graphs(problem_on(dataset, **{"features": "both"} | changed)).colours is not colours


@pytest.mark.parametrize("model", ["gcn", "sage", "mdw-gcn"])
def test_weights_are_the_same_bit_for_bit_whatever_the_held_out_graphs_hold(model):
    def trained(data):
        RECENT.clear()
        values = {"features": "labels", "descriptors": False, "batch_size": 8, "dropout": 0.5}
        problem = problem_on(data, model=model, **values)
        # Held-out graphs that come first would be the first to name the colours.
        split = type(problem.split)(np.arange(4, 30), np.arange(2), np.arange(2, 4))
        learner = CompiledLearner(problem._replace(split=split))
        for _ in range(3):
            learner.train_epoch(0.01, lambda: None)
            learner.held_out()
        return learner.weights()

    dataset = random_graphs(0, [6] * 30, density=0.2)
    labels = dataset.node_labels.copy()
    labels[:24] = labels[:24][::-1]
    other = replace(dataset, node_labels=labels).with_edges(dataset.edges[:, 0] > 12)
    np.testing.assert_equal(trained(dataset), trained(other))


@given(st.integers(1, 300), st.integers(2, 70))
def test_batches_are_cut_as_numpy_splits(items, most):
    wanted = np.array_split(np.arange(items), -(-items // most))
    assert [list(range(items)[span]) for span in spans(items, most)] == list(map(list, wanted))
