"""What a model learned is found by grouping its nodes' importance by their neighbourhoods."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from networkx.algorithms.isomorphism import GraphMatcher
from scipy import stats

import mdw
from mdw.datasets.assembly import assemble
from mdw.inspection import substructures
from mdw.inspection.patterns import example, matches, picked_pattern, searchable
from mdw.inspection.substructures import leading_substructures, margin_of, survey_of
from mdw.store.models import fold_model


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
def test_the_planted_group_comes_first_and_only_once(train, planted, model):
    table = mdw.inspect_model(train(planted, model=model, layers=1, epochs=25)).substructures()
    first = table.iloc[0]
    assert (first["name"], first.towards) == ("N with C and 2 × O", "with")
    assert sorted(first.found_in) == list(range(1, 180, 2))
    assert 0 < first.low < first.effect < first.high
    assert table.name.str.contains("2 × O").sum() == 1


def test_a_held_out_graphs_importance_adds_up_to_its_own_folds_output(train, hubs):
    run = train(hubs, model="counts")
    survey = survey_of(run)
    sums = np.add.reduceat(survey.values, hubs.node_starts[:-1])
    for fold in range(3):
        test = run.split(fold).test
        rest = fold_model(run, fold).outputs(hubs)[test] - sums[test]  # the baseline: a lone node
        assert np.ptp(rest, axis=0).max() < 1e-5


def test_a_smarts_is_measured_in_the_graphs_that_have_it(cli, train, mutag):
    run = train(mutag)
    asked = ["--smarts", "[N+](=O)[O-]", "--smarts", "Cl", "--smarts", "[Au]"]
    answer = cli("inspect", run.id, "--substructures", *asked, "--json")
    nitro, chlorine, gold = answer["substructures"]
    having = [g for g in range(188) if "Cl" in mutag.graph(g).shown_types()]
    assert (nitro["graphs"], gold["graphs"], gold["effect"]) == (188, 0, None)
    assert sorted(chlorine["found_in"]) == having
    values = survey_of(run).towards(run.target.towards())
    own = pd.Series(values, mutag.graph_of_node)[np.array(mutag.shown_types()) == "Cl"]
    assert chlorine["effect"] == pytest.approx(own.groupby(level=0).mean().mean())
    other = mdw.inspect_model(run).substructures("Cl", target=run.target.names[0])
    assert other.effect[0] == pytest.approx(-chlorine["effect"])
    assert answer["towards"] in cli("inspect", run.id, "--substructures")
    assert "can't read" in cli("inspect", run.id, "--substructures", "--smarts", "C(", fails=True)


def test_what_has_no_molecules_or_no_graphs_says_so(cli, train, hubs):
    assert "for molecules" in cli("inspect", train(hubs).id, "--smarts", "C", fails=True)
    network = train(mdw.load_dataset("karate"), task="node", folds=1)
    assert "one network" in cli("inspect", network.id, "--substructures", fails=True)


def test_the_survey_is_kept_and_made_anew_if_it_is_broken(train, hubs):
    run, told = train(hubs), []
    first = leading_substructures(survey_of(run), run.target.towards()).table()
    substructures.stored_survey.cache_clear()
    survey_of(run, lambda *counts: told.append(counts))
    assert not told
    substructures.stored_survey.cache_clear()
    (run.folder / substructures.KEPT).write_bytes(b"cut off")
    again = survey_of(run, lambda *counts: told.append(counts))
    assert [total for _, total in told] == [200] * 3
    assert leading_substructures(again, run.target.towards()).table().equals(first)
    assert run.status == "done"


def test_the_interval_is_students_over_folds_of_one_size():
    effects = np.random.default_rng(0).normal(size=(5, 8))
    interval = stats.ttest_1samp(effects.mean(axis=1), 0).confidence_interval()
    margin = margin_of(effects.ravel(), np.arange(5).repeat(8))
    assert margin == pytest.approx((interval.high - interval.low) / 2)


@pytest.mark.parametrize("molecular", [True, False])
def test_picked_nodes_are_found_where_networkx_finds_them(mutag, molecular):
    data = mutag if molecular else mutag.with_names(node_types={})

    def as_networkx(graph):
        made = nx.Graph((a, b, {"k": k}) for (a, b), k in zip(graph.edges, graph.edge_labels))
        nx.set_node_attributes(made, dict(enumerate(graph.shown_types())), "type")
        return made

    nodes = [12, 13, 14, 15]
    pattern, part = picked_pattern(data.graph(0), nodes), as_networkx(data.graph(0)).subgraph(nodes)
    for graph in map(data.graph, range(0, 188, 9)):
        found = GraphMatcher(as_networkx(graph), part, dict.__eq__, dict.__eq__)
        expected = {tuple(sorted(match)) for match in found.subgraph_monomorphisms_iter()}
        assert set(matches(searchable(graph), pattern)) == expected


def test_a_drawing_closes_the_ring_that_its_nodes_lie_in():
    table = pd.DataFrame({"smiles": ["Nc1ccc(CC)cc1", "C"], "label": [0, 1]})
    drawn, core = example(mdw.load_dataset(table, target="label").graph(0), np.array([0, 1]))
    assert (drawn.node_count, len(drawn.edges), core) == (7, 7, [0, 1])
