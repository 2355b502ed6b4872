"""An edited graph is what that graph would be if it were loaded."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mdw
from mdw.inspection.edits import apply_edits, look_at_edited
from mdw.store.models import fold_network
from tests.samples import with_edges
from tests.support import write_tu


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    edits=st.lists(
        st.tuples(
            st.sampled_from(["cut", "join", "drop", "type"]), st.integers(0, 16), st.integers(0, 6)
        ),
        max_size=6,
    )
)
def test_an_edited_graph_predicts_as_that_graph_loaded_afresh(
    train, mutag, tmp_path_factory, edits
):
    fitted, original = fold_network(train(mutag), 0), mutag.graph(0)
    graph, types = nx.Graph(original.edges.tolist()), original.node_labels[:, 0].tolist()
    for kind, a, b in edits:
        if kind == "drop":
            graph.remove_nodes_from([a])
        elif kind == "type":
            types[a] = b
        elif a != b and a in graph and b in graph:
            (graph.add_edges_from if kind == "join" else graph.remove_edges_from)([(a, b)])
    kept = sorted(graph)
    folder = write_tu(
        tmp_path_factory.mktemp("edited"),
        node_attributes=None,
        graph_labels="1",
        graph_indicator="1\n" * len(kept),
        A="".join(f"{kept.index(a) + 1}, {kept.index(b) + 1}\n" for a, b in graph.edges),
        node_labels="\n".join(str(types[v]) for v in kept),
    )
    words = [f"drop-{a}" if kind == "drop" else f"{kind}-{a}-{b}" for kind, a, b in edits]
    edited, afresh = (
        look_at_edited(fitted, apply_edits(original, words)),
        fitted.trace(mdw.load_dataset(folder)),
    )
    np.testing.assert_array_equal(edited.logits, afresh.logits)
    np.testing.assert_array_equal(edited.fusion[:, kept], afresh.fusion)


def test_exactly_the_receptive_field_can_move_a_state(train, mutag):
    fitted, graph = fold_network(train(mutag, model="gin"), 0), mutag.graph(0)
    before = fitted.trace(graph).states[1, 3]
    after = [
        look_at_edited(fitted, apply_edits(graph, [f"type-{v}-3"])).states[1, 3] for v in range(17)
    ]
    assert {v for v in range(17) if not np.allclose(before, after[v], atol=1e-7)} == set(
        np.flatnonzero(graph.steps_from(3) <= 2)
    )


def test_a_removed_node_has_no_values(train, mutag):
    seen = look_at_edited(fold_network(train(mutag), 0), apply_edits(mutag.graph(0), ["drop-5"]))
    assert np.isnan(seen.fusion).all(axis=0).nonzero()[0].tolist() == [5]
    whole = np.nansum(seen.contributions, axis=(0, 1)) + seen.bias
    np.testing.assert_allclose(whole, seen.logits, atol=1e-3)


def test_the_other_edges_keep_their_types_and_weights(mutag):
    graph = with_edges(mutag).graph(0)

    def edges(g):
        return {
            tuple(e): (t, w) for e, t, w in zip(g.edges.tolist(), g.edge_labels, g.edge_weights)
        }

    expected = edges(graph) | {(0, 9): (0, 1), (2, 3): (2, edges(graph)[2, 3][1])}
    del expected[3, 4]
    edits = ["cut-4-3", "join-9-0", "bond-3-2-2", "join-1-2", "bond-0-8-1", "bond-0-1-99", "x-1"]
    assert edges(apply_edits(graph, edits).loaded) == expected


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [("CCO", "bond-1-2-1", "CC=O"), ("CCCCC", "join-0-4", "C1CCCC1"), ("CCCO", "drop-0", "CCO")],
)
def test_an_edited_molecule_has_that_molecules_descriptors(tmp_path, before, edit, after):
    (tmp_path / "m.csv").write_text(f"smiles,class\n{before},a\n{after},b\n")
    data = mdw.load_dataset(tmp_path / "m.csv")

    def described(graph):
        return [[graph.descriptor_types[code] for code in row] for row in graph.descriptors]

    edited = apply_edits(data.graph(0), [edit])
    assert edited.possible
    assert described(edited.loaded) == described(data.graph(1))
    assert not apply_edits(data.graph(0), ["bond-0-1-2", "bond-1-2-2"]).possible
