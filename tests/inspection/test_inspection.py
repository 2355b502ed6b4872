import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import mdw
from mdw.inspection.overview import fusion_by_class, fusion_by_epoch
from mdw.inspection.selection import fold_of
from mdw.store.mistakes import predictions, tally
from mdw.store.naming import short_names
from mdw.store.scores import score_so_far


@pytest.mark.parametrize("model", ["gcn", "gin", "mdw-gcn"])
def test_inspection_gives_the_prediction_that_was_scored(train, hubs, model):
    run = train(hubs, model=model)
    for graph in (0, 77, 199):
        (fold, held_out), seen = fold_of(run, graph), mdw.inspect_graph(run, graph)
        row = run.split(fold).test.tolist().index(graph)
        assert held_out
        np.testing.assert_allclose(seen.probabilities, run.result(fold).predictions[row], atol=1e-4)
        np.testing.assert_allclose(
            seen.contributions.sum((0, 1)) + seen.bias, seen.logits, atol=1e-3
        )
    if model == "mdw-gcn":
        assert seen.degree_weights.tolist() == (hubs.graph(199).degrees + 1).tolist()
    else:
        assert seen.fusion is None
        assert seen.degree_weights is None


def test_a_single_split_admits_to_graphs_it_trained_on(train, hubs):
    run = train(hubs, folds=1)
    assert fold_of(run, run.split(0).train[0]) == (0, False)
    assert run.accuracy_sd is None
    assert score_so_far(run).spread > 0


def test_dataset_wide_coefficients_are_those_of_the_single_graphs(train, hubs):
    run = train(hubs, folds=1)
    split = run.split(0)

    def coefficients(graphs):
        return np.hstack([mdw.inspect_graph(run, g).fusion for g in graphs])

    medians = np.median(coefficients(split.test[hubs.targets[split.test] == 1]), axis=1)
    np.testing.assert_allclose(fusion_by_class(run).loc[1, 0.5], medians, atol=1e-4)
    at_chosen_epoch = fusion_by_epoch(run)[run.all_folds()[0].epoch - 1]
    np.testing.assert_allclose(at_chosen_epoch, coefficients(split.validation).mean(1), atol=1e-4)


def test_confusion_counts_each_graph_once(train, hubs):
    run = train(hubs)
    table = predictions(run).sort_values("item")
    assert tally(table, 2).tolist() == confusion_matrix(hubs.targets, table.predicted).tolist()


def test_overlaid_runs_are_named_by_what_differs(train, hubs):
    assert short_names([train(hubs), train(hubs, seed=1)])[1].endswith("seed 1")
