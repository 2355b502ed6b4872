"""Training ends, whatever the size of the numbers: with a true score, or with the cause named."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch

import mdw
from mdw import MDWError
from mdw.config.settings import make_settings
from mdw.engines.compiled.learner import CompiledLearner
from mdw.engines.learner import make_problem
from mdw.engines.pytorch.batches import whole_graph
from mdw.engines.pytorch.builder import load_weights, network_for
from mdw.tasks.splits import Split
from tests.support import resolved, train_fold

ENGINES = pytest.mark.parametrize("engine", ["compiled", "torch"])
STAR = 24


@pytest.fixture(scope="module")
def with_star():
    """Paths and rings, and last a star of 5,000 neighbours."""
    graphs = [make(size) for size in range(4, 16) for make in (nx.path_graph, nx.cycle_graph)]
    graphs.append(nx.star_graph(5000))
    for number, graph in enumerate(graphs):
        graph.graph["label"] = "ab"[number % 2]
    return mdw.load_dataset(graphs)


def held_out(part):
    parts = {"validation": [20, 21], "test": [22, 23]}
    parts[part] += [STAR]
    return Split(np.arange(20), *map(np.array, parts.values()))


@ENGINES
@pytest.mark.parametrize("part", ["validation", "test"])
def test_an_unseen_hub_is_scored_at_eight_layers(with_star, engine, part):
    settings = make_settings(layers=8, epochs=10, engine=engine)
    result = train_fold(with_star, settings, held_out(part), 0)
    assert np.isfinite(result.predictions).all()
    assert type(result.scores).model_validate_json(result.scores.model_dump_json()) == result.scores


@pytest.mark.parametrize("similarity", ["cosine", "projection", "tanimoto"])
def test_both_engines_give_an_unseen_hub_what_double_precision_does(with_star, similarity):
    settings = resolved(with_star, make_settings(layers=8, similarity=similarity))
    learner = CompiledLearner(problem := make_problem(with_star, settings, held_out("test"), 0))
    for _ in range(10):
        learner.train_epoch(0.01, lambda: None)
    network = network_for(settings, problem.encoding, 2).eval()
    load_weights(network, learner.weights())
    star = whole_graph(with_star.graph(STAR), problem.encoding)
    with torch.no_grad():
        single = star.through(network)
        double = star._replace(x=star.x.double()).through(network.double())
    assert double.stack.states[-1].max() > 1e20  # whose square single precision can't hold
    np.testing.assert_allclose(single.stack.fusion, double.stack.fusion, rtol=1e-2, atol=1e-3)
    np.testing.assert_allclose(learner.held_out().test[-1], double.logits[0], rtol=2e-2)


@ENGINES
@pytest.mark.parametrize("part", ["validation", "test"])
def test_outputs_that_overflow_get_no_score_and_name_their_graph(with_star, engine, part):
    settings = make_settings(layers=32, epochs=3, engine=engine)
    with pytest.raises(MDWError, match=f"graph {STAR}.* overflow.* 5,000"):
        train_fold(with_star, settings, held_out(part), 0)


def test_a_stored_fold_whose_predictions_are_not_numbers_is_trained_again(train, hubs):
    run = train(hubs)
    right = run.result(1)
    run.save(1, right._replace(predictions=right.predictions * np.nan))
    np.testing.assert_equal(train(hubs).result(1).predictions, right.predictions)


@pytest.mark.parametrize("model", ["mdw-gcn", "counts"])
@pytest.mark.parametrize("wild", [1e30, -3e12])
def test_a_cell_that_dwarfs_its_column_is_named(train, hubs, model, wild):
    attributes = np.random.RandomState(0).rand(hubs.node_count, 2).astype(np.float32)
    attributes[hubs.node_starts[7] + 3, 1] = wild
    data = replace(hubs, attributes=attributes).with_names(attributes=["age", "dose"])
    with pytest.raises(MDWError, match="attribute dose of node 3 of graph 7 is"):
        train(data, model=model, features="attributes")


def test_a_column_with_a_long_tail_is_no_fault(train, hubs):
    attributes = 10 ** np.random.RandomState(0).uniform(0, 12, (hubs.node_count, 1))
    data = replace(hubs, attributes=attributes.astype(np.float32))
    assert train(data, features="attributes").status == "done"


@ENGINES
def test_the_reported_files_end(cli, real_data, engine):
    folder = real_data.parent / "inputs" / "training"
    flags = "--folds", 3, "--engine", engine
    hub = cli("train", folder / "hub.csv", "--layers", 8, "--epochs", 8, *flags, "--json")
    assert 0 < hub["score"] <= 1
    outlier = folder / "outlier.csv", "--nodes", folder / "outlier-nodes.csv"
    assert "f of node 0 of graph 0 (g0) is 1e+30" in cli("train", *outlier, *flags, fails=True)


@ENGINES
@pytest.mark.parametrize(("name", "flags"), [("constant", []), ("offset", ["--keep", "f"])])
def test_a_constant_or_offset_attribute_spoils_no_easy_task(cli, real_data, engine, name, flags):
    folder = real_data.parent / "inputs" / "training"
    files = folder / f"{name}.csv", "--nodes", folder / f"{name}-nodes.csv", *flags
    assert cli("train", *files, "--folds", 3, "--engine", engine, "--json")["score"] == 1
