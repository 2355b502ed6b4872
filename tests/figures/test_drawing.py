import json
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np

from mdw import load_dataset
from mdw.datasets.assembly import assemble
from mdw.figures.drawing import draw, node_labels
from mdw.figures.edges import LINK_KINDS, link_edges
from mdw.figures.layout import MAX_DRAWN_NODES, place
from mdw.figures.paint import by_type, by_value
from mdw.figures.training import learning_curves


def as_dataset(graph):
    return assemble("g", np.zeros(len(graph), int), np.array(graph.edges).reshape(-1, 2), ["a"])


def test_a_drawing_is_plain_json_and_the_same_every_time(mutag):
    graph = mutag.graph(0)
    first = draw(graph, by_type(graph), 0)
    place.cache_clear()
    assert json.dumps(first.network.nodes) == json.dumps(
        draw(graph, by_type(graph), 0).network.nodes
    )
    assert (first.network.nodes[0]["label"], len(first.network.edges)) == ("C0", 19)


def test_a_large_graph_is_shown_as_the_chosen_nodes_neighbourhood():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(40, 40))
    graph, steps = as_dataset(grid), nx.shortest_path_length(grid, 820)
    drawn = set(draw(graph, by_type(graph), 820).nodes.tolist())
    assert len(drawn) == MAX_DRAWN_NODES
    assert max(steps[v] for v in drawn) <= min(steps[v] for v in set(grid) - drawn)


def test_pieces_and_lone_nodes_do_not_overlap():
    graph = as_dataset(
        nx.disjoint_union_all([nx.cycle_graph(5), nx.path_graph(2), nx.empty_graph(9)])
    )
    points = [(n["x"], n["y"]) for n in draw(graph, by_type(graph)).network.nodes]
    assert min(np.hypot(*np.subtract(a, b)) for a in points for b in points if a is not b) > 50


def test_a_value_has_one_colour_whatever_stands_beside_it():
    a, b = (by_value("c", np.array(values), 0, 1) for values in ([0.5, 0.6], [0.5, 0.0]))
    assert a.colours[0] == b.colours[0]
    assert a.sizes[1] > a.sizes[0] > b.sizes[1]


def test_a_chlorine_is_not_labelled_like_a_carbon():
    graph = assemble("g", np.zeros(2, int), np.array([[0, 1]]), ["a"], [["Cl", "C"]])
    assert node_labels(graph) == ["Cl·0", "C1"]


def test_losses_that_hardly_move_get_a_plain_axis_with_whole_epochs(train, hubs):
    layout = learning_curves([train(hubs, model="gcn")], "loss").layout
    assert (layout.yaxis.type, layout.yaxis.tickvals, layout.xaxis.dtick) == (None, None, 1)


def test_bonds_charges_and_weights_are_drawn(tmp_path):
    (tmp_path / "m.csv").write_text("smiles,class\nN#Cc1ccccc1[N+](=O)[O-],a\nC,b\n")
    graph = load_dataset(tmp_path / "m.csv").graph(0)
    graph = replace(graph, edge_weights=np.arange(1.0, 12))
    network = draw(graph, by_type(graph)).network
    edges = {edge["id"]: edge for edge in network.edges}
    dashes = {pair: [dashed for _, dashed in edge["strands"] or []] for pair, edge in edges.items()}
    assert [dashes[pair] for pair in ("0-1", "1-2", "2-3", "8-9")] == [
        *([False] * 3, [], [False, True], [False] * 2)
    ]
    assert [network.nodes[v]["label"] for v in (8, 9, 10)] == ["N⁺8", "O9", "O⁻10"]
    assert edges["8-10"]["label"] == "11"
    assert edges["8-10"]["width"] > edges["1-2"]["width"]
    start, middle, end = (np.array([node["x"], node["y"]]) for node in network.nodes[:3])
    np.testing.assert_allclose(middle, (start + end) / 2, atol=1)  # a triple bond is straight


def test_no_bond_of_mutag_crosses_another(mutag):
    def parted(a, b, c, d):
        """Are c and d on two sides of the line through a and b? They are complex numbers."""
        return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < 0

    for index in range(len(mutag)):
        graph = mutag.graph(index)
        at = [complex(node["x"], node["y"]) for node in draw(graph, by_type(graph)).network.nodes]
        for one, other in combinations(graph.edges.tolist(), 2):
            a, b, c, d = (at[node] for node in one + other)
            apart = not set(one) & set(other)
            assert not (apart and parted(a, b, c, d) and parted(c, d, a, b)), index


def test_a_likeliest_link_is_marked_even_if_it_is_held_out():
    edges, non_edges, guesses = [[0, 1]], [[0, 2]], [[1, 0], [2, 0], [3, 0]]
    styles = link_edges(*map(np.array, (edges, non_edges, guesses))).values()
    assert [style["color"] for style in styles] == [LINK_KINDS["likeliest missing"]["color"]] * 3
    assert len({str(style["dashes"]) for style in styles}) == 3
