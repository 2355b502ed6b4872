"""A step on a padded batch, replayed on a card, equals the plain step."""

import numpy as np
import pytest
import torch

from mdw.engines.pytorch import replay
from mdw.engines.pytorch.graph_learner import GraphLearner
from mdw.engines.pytorch.learners import learner_for
from tests.engines.test_devices import needs_gpu, problem_of, with_wide_labels
from tests.engines.twins import NEURAL_MODELS
from tests.samples import with_edges, with_numbers, with_yes_no

DEVICES = ["cpu", pytest.param("cuda", marks=needs_gpu)]


@pytest.fixture
def device(request, monkeypatch):
    """A CPU can't record, so there the padded step is simply taken again."""
    if request.param == "cpu":
        monkeypatch.setattr(replay, "record", lambda step, places: (step(places), step))
    return request.param


def check_alike(problem, device):
    plain, padded = GraphLearner(problem, device), replay.ReplayLearner(problem, device)
    for _ in range(2):  # at a rate of 0, since Adam would magnify rounding
        want, got = (each.train_epoch(0.0, lambda: None) for each in (plain, padded))
        np.testing.assert_allclose(got, want, atol=2e-3 * np.abs(want).max())
    gradient = plain.adam.state[plain.flat]["exp_avg"]
    difference = padded.adam.state[padded.flat]["exp_avg"] - gradient
    assert difference.norm() < 0.02 * gradient.norm()
    for name, weights in plain.weights().items():
        np.testing.assert_allclose(padded.weights()[name], weights, rtol=2e-3, atol=1e-3)
    assert padded.recorded


@pytest.mark.parametrize("device", DEVICES, indirect=True)
@pytest.mark.parametrize("model", [name for name in NEURAL_MODELS if name != "sage-lstm"])
def test_padding_changes_no_output_gradient_or_statistic(hubs, model, device):
    check_alike(problem_of(with_edges(hubs), model=model, dropout=0, features="degree"), device)


@pytest.mark.parametrize("device", DEVICES, indirect=True)
@pytest.mark.parametrize(
    "values", [{"readout": "max"}, {"norm": "none", "residual": True}, {"batch_size": 7}]
)
def test_nor_with_sparse_features_and_other_targets(hubs, values, device):
    for dataset in (with_wide_labels(with_numbers(hubs)), with_yes_no(hubs)):
        check_alike(problem_of(dataset, dropout=0, **values), device)


@pytest.mark.parametrize("device", DEVICES, indirect=True)
def test_each_epoch_has_its_own_rate(hubs, device):
    learner = replay.ReplayLearner(problem_of(hubs), device)
    learner.train_epoch(0.01, lambda: None)
    before = learner.flat.clone()
    learner.train_epoch(0.0, lambda: None)
    assert torch.equal(learner.flat, before)
    learner.train_epoch(0.01, lambda: None)
    assert not torch.equal(learner.flat, before)


@needs_gpu
def test_dropout_is_drawn_anew_in_each_replay(hubs):
    learner = learner_for(problem_of(hubs, model="gcn"), "cuda")
    learner.train_epoch(0.0, lambda: None)
    size, (_, step) = next(iter(learner.recorded.items()))
    places = torch.arange(size, device="cuda")
    assert not torch.equal(step(places), step(places))
