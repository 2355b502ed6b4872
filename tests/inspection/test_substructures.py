"""What a model learned is found by grouping its nodes by their neighbourhoods."""

import networkx as nx
import numpy as np
import pytest

import mdw
from mdw.datasets.assembly import assemble
from mdw.inspection.motifs import decisive_motifs, switching_on, unit_values
from mdw.inspection.results import example
from mdw.store.models import fold_network


@pytest.fixture(scope="module")
def planted():
    """Generated carbon trees with O, N and N-O hung on at random. One class also has O-N-O."""
    random, owners, edges, types, classes = np.random.RandomState(0), [], [], [], []
    for graph in range(180):
        size, first = random.randint(6, 12), len(types)
        edges += [(first + v, first + random.randint(v)) for v in range(1, size)]
        types += "C" * size
        decoys = random.choice(["O", "N", "NO"], random.randint(3, 9)).tolist()
        for group in decoys + ["NOO"] * (graph % 2):
            head = len(types)
            edges.append((head, first + random.randint(size)))
            edges += [(head, head + i) for i in range(1, len(group))]
            types += group
        owners += [graph] * (len(types) - first)
        classes.append("with" if graph % 2 else "none")
    return assemble("planted", np.array(owners), np.array(edges), classes, [types])


@pytest.mark.parametrize("model", ["mdw-gcn", "gin"])
def test_the_planted_motif_is_found_first(train, planted, model):
    run = train(planted, model=model, layers=1, epochs=25)
    contrast = run.target.towards()
    first = decisive_motifs(run, 1, contrast).high[0]
    graph, centre = example(planted, first, 1, fold_network(run, 0).encoding)
    assert contrast.high == "with"
    assert (graph.shown_types()[centre], sorted(graph.shown_types())) == ("N", list("CNOO"))
    assert sorted(first.places[:, 0]) == list(range(1, 180, 2))
    assert first.agreeing == first.folds == 3
    one_by_one = [mdw.inspect_graph(run, g).contributions[1, v] for g, v in first.places]
    assert first.mean == pytest.approx(np.mean(one_by_one, axis=0) @ [-1, 1], rel=1e-3)


def test_a_motifs_places_are_those_with_one_wl_hash(train, mutag):
    run = train(mutag)
    found, hashes = decisive_motifs(run, 2, run.target.towards()), {}
    for index in range(len(mutag)):
        graph = nx.Graph(mutag.graph(index).edges.tolist())
        padded = (name.ljust(3) for name in mutag.graph(index).shown_types())
        nx.set_node_attributes(graph, dict(enumerate(padded)), "type")
        each = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="type", iterations=2)
        hashes |= {(index, node): rounds[-1] for node, rounds in each.items()}
    assert found.high + found.low
    for motif in found.high + found.low:
        places = set(map(tuple, motif.places.tolist()))
        assert places == {place for place, h in hashes.items() if h == hashes[min(places)]}


def test_a_unit_is_switched_on_by_what_gives_it_the_largest_state(train, planted):
    model = fold_network(train(planted, model="gin"), 0)
    states = model.trace(planted.graph(1)).states[0]
    unit = int(states.max(axis=0).argmax())
    found = switching_on(model, planted, 1, unit, inner=False).high
    for motif in found:  # in GIN, nodes of one colour have one state
        graph, node = motif.places[-1]
        state = model.trace(planted.graph(graph)).states[0, node, unit]
        assert motif.mean == pytest.approx(state, rel=1e-4)
    assert len(found) > 1
    assert found[0].mean >= found[1].mean

    inner = np.stack([unit_values(model, planted, np.array([1]), 1, u, True) for u in range(32)])
    part = model.network.layers[0]
    rest = part.norm2(part.linear2(part.linear2.weight.new_tensor(inner.T))).relu()
    np.testing.assert_allclose(rest, states, atol=1e-4)
