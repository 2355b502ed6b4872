from copy import deepcopy

import numpy as np
import pytest
import torch

from mdw.engines.learner import make_problem
from mdw.engines.pytorch.batches import DeviceGraphs
from mdw.engines.pytorch.learners import layer_gradients
from mdw.inspection.layer_health import dead_share, effective_rank, layer_health
from mdw.store.models import fold_network


def test_the_effective_rank_counts_directions_of_equal_spread():
    assert effective_rank(torch.eye(5)[:, [0, 1, 2, 2]] * torch.tensor([1, 1, 0.6, 0.8])) == (
        pytest.approx(3)
    )
    assert effective_rank(torch.outer(torch.arange(5.0), torch.ones(4))) == pytest.approx(1)
    assert effective_rank(torch.zeros(5, 4)) == 0


def test_a_unit_is_dead_if_it_is_the_same_on_all_nodes():
    assert dead_share(torch.tensor([[0.0, 2, 1, 0], [0, 2, 3, 1]])) == 0.5


def test_the_gradients_are_autograds_on_the_training_loss(train, hubs):
    run = train(hubs, model="gcn", norm="none", layers=3, dropout=0, batch_size=512)
    model, split = fold_network(run, 0), run.split(0)
    network = deepcopy(model.network).requires_grad_(True)
    (batch,) = DeviceGraphs(hubs, model.encoding).batches(split.train, 512)
    logits = batch.through(network).logits
    torch.nn.functional.cross_entropy(
        logits, torch.tensor(hubs.targets[split.train]).long()
    ).backward()
    lengths = [
        float(torch.cat([p.grad.ravel() for p in each.parameters()]).norm())
        for each in network.layers
    ]
    np.testing.assert_allclose(layer_health(run, 0).gradient, lengths, rtol=1e-3)


def test_no_gradient_passes_a_dead_layer(train, hubs):
    run = train(hubs, model="gcn", norm="none", layers=3)
    weights = run.result(0).weights | {"layers.1.bias": np.full(32, -1e3, np.float32)}
    problem = make_problem(hubs, run.settings, run.split(0), 0)
    first, second, last = layer_gradients(problem, weights)
    assert first == second == 0
    assert last > 0
