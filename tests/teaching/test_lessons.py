"""What the lessons compute, against independent formulas. What they draw is in tests/ui."""

import networkx as nx
import numpy as np
import pytest
from scipy.signal import correlate2d

from mdw.datasets.karate import karate
from mdw.teaching import lessons


@pytest.mark.parametrize(
    ("kernel", "same"), [("Sum", True), ("Sharpen", True), ("Left edge", False)]
)
def test_a_graph_convolution_copies_only_kernels_without_a_direction(kernel, same):
    expected = correlate2d(lessons.image(), lessons.KERNELS[kernel], mode="same")
    np.testing.assert_allclose(lessons.convolve_image(kernel), expected)
    on_graph = lessons.convolve_graph(lessons.pixel_graph(0), kernel)
    assert np.allclose(on_graph, expected.ravel()) == same


def test_the_gcn_steps_are_the_textbook_matrices():
    steps = lessons.gcn_steps(lessons.small_graph(3, [(0, 1), (1, 2)]), np.array([1, 0, 0]))
    np.testing.assert_allclose(steps["Laplacian"], nx.laplacian_matrix(nx.path_graph(3)).toarray())
    np.testing.assert_allclose(steps["Product"][:, 0], [1 / 2, 6**-0.5, 0], rtol=1e-6)


@pytest.mark.parametrize("rounds", range(4))
@pytest.mark.parametrize(
    ("pair", "first_round", "mean"),
    [
        ("Path and star", 1, False),
        ("Other proportions", 0, True),
        ("Ring and clique", 1, False),
        ("Hexagon and two triangles", np.inf, False),
    ],
)
def test_a_sum_sees_what_wl_sees_in_as_many_rounds(pair, first_round, mean, rounds):
    a, b = lessons.wl_colours(pair, rounds)
    differ = rounds >= first_round
    assert (sorted(a) != sorted(b)) == differ
    told = [lessons.tells_apart(pair, name, rounds) for name in lessons.AGGREGATORS]
    assert told == [differ, mean, False]


def test_smoothing_is_a_power_of_the_normalised_adjacency():
    loops = nx.to_numpy_array(nx.karate_club_graph(), weight=None) + np.eye(34)
    normalised = loops / np.sqrt(np.outer(loops.sum(0), loops.sum(0)))
    values = lessons.smoothing(karate(), 40)
    for depth, found in ((3, values[3]), (900, lessons.smoothed_out(karate(), values[0]))):
        expected = np.linalg.matrix_power(normalised, depth) @ values[0]
        np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_a_deeper_stack_keeps_the_layers_of_a_shallower_one():
    assert lessons.fusion(karate(), 9).plain[:4] == lessons.fusion(karate(), 3).plain
