"""The diagnosis on cases whose cause is known."""

from contextlib import nullcontext
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from torch import tensor
from torch_geometric.nn import SGConv

import mdw
from mdw.comparison.diagnosis import diagnose, plan_remedies
from mdw.comparison.sweep import depth_table, paired_gap
from mdw.datasets.assembly import assemble, assemble_network
from mdw.engines.classical.fitting import ClassicalProblem
from mdw.engines.classical.smoothing import smoothed
from mdw.experiments.plan import plan_sweep
from mdw.tasks.features import encode
from mdw.tasks.splits import TEST, TRAIN, VALIDATION


@pytest.fixture(autouse=True)
def warm_workers(scheduler, monkeypatch):
    monkeypatch.setattr("mdw.api.planning.Scheduler", lambda pool: nullcontext(scheduler))


def paths(count, wrong, columns, seed=0):
    """Paths of six nodes with random attributes. The class is the sign of the first one's mean."""
    random = np.random.RandomState(seed)
    x = random.normal(size=(count, 6, columns))
    classes = (x[:, :, 0].mean(axis=1) > 0) ^ (random.rand(count) < wrong)
    starts = np.flatnonzero(np.arange(6 * count) % 6 < 5)
    edges = np.stack([starts, starts + 1], axis=1)
    owners = np.repeat(np.arange(count), 6)
    return assemble("paths", owners, edges, classes.astype(str), (), x.reshape(-1, columns))


def well_mixed(nodes=600):
    """A node's class is the sign of its neighbourhood's sum, which further averaging erases."""
    graph = nx.random_regular_graph(12, nodes, seed=0)
    x = np.random.RandomState(0).normal(size=(nodes, 2))
    sums = (nx.to_numpy_array(graph, range(nodes)) + np.eye(nodes)) @ x[:, 0]
    return assemble_network("well-mixed", np.array(graph.edges), (sums > 0).astype(str), (), x)


def found_for(sweep, name):
    return next(each for each in sweep.diagnoses if each.name == name)


def test_without_normalisation_a_deep_gcn_fails_to_train(mutag):
    """The fall has no cause until its controls are trained."""
    runs = mdw.depth(mutag, "gcn", [2, 32], norm="none").runs
    assert diagnose(runs)[0].cause == "cannot tell"
    assert len(plan_remedies(runs).specs) == 3

    sweep = mdw.depth(mutag, "gcn", [2, 32], why=True)
    found = found_for(sweep, "GCN without normalisation")
    assert found.cause == "failed training", found.sentence
    assert "from 2 to 32 layers because training fails" in found.sentence
    assert all(mdw.load_run(run.id).status == "done" for run in found.controls)


def test_growing_capacity_over_fits_noisy_labels():
    roles = np.repeat([TRAIN, VALIDATION, TEST], [100, 30, 1000]).astype(np.int8)
    data = replace(paths(len(roles), 0.15, 4), roles=roles[None])
    sweep = mdw.depth(data, "gcn", [1, 4], why=True, dropout=0, hidden=64)
    found = found_for(sweep, "GCN")
    assert found.cause == "over-fitting", found.sentence


def test_classes_that_are_averaged_away_are_over_smoothing():
    enough = {"epochs": 60, "learning_rate": 0.1}  # for one layer to learn it from any start
    sweep = mdw.depth(well_mixed(), "gcn", [1, 12], why=True, folds=3, dropout=0, **enough)
    found = found_for(sweep, "GCN")
    assert found.cause == "over-smoothing", found.sentence


def test_a_flat_curve_is_given_a_cause_at_most_once_in_twenty(scheduler):
    """Half the labels are wrong, so no depth can beat chance."""
    plans = [
        plan_sweep(paths(60, 0.5, 4, seed), ["gcn"], [1, 3], folds=5, epochs=8, seed=seed)
        for seed in range(40)
    ]
    requests = [scheduler.start(plan) for plan in plans]
    causes = [diagnose(scheduler.wait(request))[0].cause for request in requests]
    assert causes.count("no fall") >= 38


def test_a_points_noise_is_that_of_the_comparison_with_validations_choice():
    data, settings = paths(100, 0.1, 2), {"folds": 5, "epochs": 5}
    runs = mdw.depth(data, "gin", [1, 2, 3], **settings).runs
    table = depth_table(runs).set_index("run")
    chosen = max(runs[:2], key=lambda run: run.table().validation.mean())
    assert table.index[table.reference].tolist() == [chosen.id]
    gaps = runs[2].scores - chosen.scores
    half_width = 2.776 * np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1))  # Nadeau & Bengio, 4 degrees
    assert table.noise[runs[2].id] == pytest.approx(half_width, rel=0.01)


def test_on_a_single_split_the_gap_is_paired_over_the_test_items():
    a, b = mdw.depth(well_mixed(), "sgc", [1, 2], folds=1).runs
    right = [(t.truth == t.predicted).to_numpy(float) for t in (a.predictions(), b.predictions())]
    gaps = right[0] - right[1]
    assert paired_gap(a, b).error == pytest.approx(gaps.std() / len(gaps) ** 0.5, rel=0.15)


def test_smoothing_alone_averages_as_pygs_sgc_does(train):
    run = train(well_mixed(60), model="sgc", layers=3)
    encoding, data, split = run.result(0).encoding, run.dataset, run.split(0)
    layer = SGConv(2, 2, K=3, cached=True)
    both_ways = tensor(np.concatenate([data.edges, data.edges[:, ::-1]]).T).long()
    layer(tensor(encode(data, encoding).toarray()).float(), both_ways)
    ours = smoothed(ClassicalProblem(data, run.settings, split, encoding, 0))
    np.testing.assert_allclose(ours, layer._cached_x, atol=1e-6)


def test_the_command_gives_each_diagnosis_and_refuses_another_sweep(cli):
    words = ["depth", "generated-hubs", "--models", "gcn", "--folds", "2", "--epochs", "2", "--why"]
    printed = cli(*words, "--layers", "1,2", "--json")
    assert [each["model"] for each in printed["diagnoses"]] == ["gcn", "gcn"]
    assert {"cause", "sentence", "controls"} < printed["diagnoses"][0].keys()
    assert "two depths or more" in cli(*words, "--vary", "dropout", fails=True)
