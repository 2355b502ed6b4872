"""For every kind of target, the parts add up to the prediction that was scored."""

import numpy as np
import pytest

import mdw
from mdw.engines.pytorch.fitted import load_network
from mdw.inspection.selection import fold_of
from mdw.inspection.shares import weighted_degrees
from mdw.inspection.traces import degree_weights, predictions_at
from tests.samples import with_edges, with_numbers, with_yes_no

KINDS = {
    "classes": lambda data: data,
    "numbers": lambda data: with_numbers(data, columns=2, blanks=0.1),
    "yes/no": with_yes_no,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("source", "model"), [("generated-hubs", "mdw-gcn"), ("karate", "mdw-gcn"), ("karate", "gcn")]
)
def test_contributions_and_bias_make_the_scored_prediction(train, source, model, kind):
    data = with_edges(KINDS[kind](mdw.load_dataset(source)))
    run = train(data, model=model, folds=1, task=data.usual_task)
    item = run.split(0).test[0]
    seen = mdw.inspect_graph(run, 0 if data.is_network else item)
    parts = seen.contributions.sum(axis=0)
    whole = (parts[item] if data.is_network else parts.sum(axis=0)) + seen.bias
    np.testing.assert_allclose(whole, seen.outputs[item if data.is_network else ...], atol=1e-3)
    stored = run.result(0).predictions
    np.testing.assert_allclose(run.target.decode(whole), stored[0], rtol=1e-3, atol=1e-3)
    assert (seen.probabilities is None) == (kind == "numbers")
    scores = run.fold_scores(0)
    for epoch in (1, 3):
        then = run.metric.compute(run.truth(0), predictions_at(run, 0, epoch))
        assert then == pytest.approx(scores.history.test_score[epoch - 1], rel=1e-3, nan_ok=True)


def test_a_model_is_made_without_its_run_and_at_its_folds_own_depth(train, hubs):
    run = train(hubs, grid="layers=1,3", folds=2)
    fold = fold_of(run, 5)[0]
    result = run.result(fold)
    model = load_network(run.fold_settings(fold), result.encoding, result.weights, 2)
    seen = model.trace(hubs.graph(5))
    assert len(seen.states) == result.scores.choice["layers"]
    np.testing.assert_allclose(seen.logits, mdw.inspect_graph(run, 5).logits, atol=1e-5)


def test_degree_weights_follow_the_power_the_form_and_the_edges_weights(train, hubs):
    data = with_edges(hubs, types=False)
    run, graph = train(data, degree_power=0.5, weight_form="log", folds=1), data.graph(0)
    sums = [graph.edge_weights[(graph.edges == v).any(1)].sum() for v in range(graph.node_count)]
    expected = np.log(2 + np.array(sums)) ** 0.5
    np.testing.assert_allclose(mdw.inspect_graph(run, 0).degree_weights, expected, rtol=1e-5)
    untrained = degree_weights(weighted_degrees(graph, run.settings), run.settings)
    np.testing.assert_allclose(untrained, expected, rtol=1e-5)


def test_an_inspection_has_a_short_repr_and_tables(train, mutag):
    seen = mdw.inspect_graph(train(mutag, folds=1), 0)
    assert repr(seen).startswith("<Inspection: 17 nodes, 2 layers, predicts ")
    assert seen.nodes.loc[14, ["type", "degree", "degree_weight"]].tolist() == ["N", 3, 4]
    assert seen.nodes.fusion_2.tolist() == seen.fusion[1].tolist()
    assert seen.parts["mutagenic"].sum() + seen.bias[1] == pytest.approx(seen.logits[1], abs=1e-3)
