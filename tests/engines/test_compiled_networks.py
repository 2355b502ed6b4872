"""The node and link tasks on the compiled engine compute what the torch model computes."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mdw.config.settings import make_settings
from mdw.engines.compiled.networks import compiled_learner_for
from mdw.engines.learner import make_problem
from mdw.engines.pytorch.builder import load_weights
from mdw.engines.pytorch.learners import learner_for
from mdw.engines.pytorch.losses import loss_of
from mdw.models.node_network import link_logits
from mdw.tasks.defaults import for_data
from mdw.tasks.links import edge_roles
from mdw.tasks.splits import Split
from tests.engines.test_compiled import compare, rounded_otherwise
from tests.engines.twins import (
    COVERED,
    Reference,
    gradients_of,
    random_graphs,
    settings_drawn,
    unsettle,
)

NODES = 24


def network_problem(seed, task, kind="class", **values):
    graph = random_graphs(seed, [NODES], density=0.2)
    per_node = random_graphs(seed, [1] * NODES, kind)
    network = replace(per_node, **{
        name: getattr(graph, name)
        for name in ("node_starts", "edges", "edge_labels", "edge_weights")
    }, is_network=True)  # fmt: skip
    chosen = for_data(network, make_settings(task=task, **{"dropout": 0} | values))
    split = Split(*np.split(np.arange(NODES), [12, 18]))
    if task == "link":
        split = Split.from_roles(edge_roles(network, 1, seed)[0])
    return make_problem(network, chosen, split, seed)


def torch_step(learner, weights, items, dtype=torch.float64):
    """The outputs, gradients and statistics."""
    reference = Reference(learner.problem, dtype)
    reference.load(weights)
    network = reference.network
    per_node = reference.batch(np.zeros(1)).through(network).logits
    chosen = torch.tensor(items.astype(int))
    outputs = link_logits(per_node, chosen)[:, None] if items.ndim == 2 else per_node[chosen]
    loss_of(learner.problem.loss, outputs, torch.tensor(learner.train_y).to(dtype)).backward()
    return (
        {"outputs": outputs.detach().numpy()},
        {name: each.grad.numpy() for name, each in network.named_parameters()},
        {name: each.numpy() for name, each in network.named_buffers() if "running" in name},
    )


def our_step(learner, items):
    return {"outputs": learner.find_gradient(items)}, gradients_of(learner), learner.weights()


@pytest.mark.parametrize("task", ["node", "link"])
@pytest.mark.parametrize("model", COVERED)
def test_a_step_has_the_outputs_gradients_and_statistics_of_torch(model, task):
    sharp = []

    @settings(max_examples=6, phases=[Phase.generate])
    @given(st.integers(0, 99), st.sampled_from(["class", "number", "yes/no"]), settings_drawn())
    def check(seed, kind, values):
        values |= {"layers": min(values["layers"], 3), "embedding": 40 if seed % 2 else 5}
        learner = compiled_learner_for(network_problem(seed, task, kind, model=model, **values))
        unsettle(learner)
        weights, items = learner.weights(), learner.training_items()
        nearby = rounded_otherwise(weights, np.random.RandomState(0))
        disturbed = (
            torch_step(learner, nearby, items),
            torch_step(learner, weights, items, torch.float32),
        )
        wanted = torch_step(learner, weights, items)
        sharp.extend(compare(our_step(learner, items), wanted, disturbed))

    check()
    assert np.mean(sharp) > 0.75, "too many examples were too ill-conditioned to tell anything"


def factors(dropout, shape):
    """What the engine's last pass multiplied by."""
    return dropout.backward(np.ones(shape, np.float32))


def dropped_in(learner):
    """The engine's dropout as torch would apply it, in the order in which torch does."""
    model, hidden, rows = learner.model, learner.settings.hidden, learner.batch.row_of[-1]
    for k, convolution in enumerate(model.convolutions):
        if k:
            yield factors(convolution.dropout, model.h[0].shape)[rows, :hidden]
        else:
            x = learner.graphs.features.sorted_indices()
            x.data = factors(convolution.dropout, x.nnz)
            yield x.toarray()
        if hasattr(attention := convolution.sum, "heads"):
            messages, edges = learner.batch.messages, learner.problem.dataset.edges
            receivers = np.repeat(np.arange(NODES), np.diff(messages.starts))
            table = np.zeros((NODES, NODES, attention.heads))
            by_message = factors(attention.dropout, (len(receivers), attention.heads))
            table[messages.senders, receivers] = by_message
            entries = np.r_[
                np.hstack([edges, edges[:, ::-1]]).reshape(-1, 2), np.c_[:NODES, :NODES]
            ]
            yield table[tuple(entries.T)]
    if learner.settings.reads_all:
        readout = model.readout
        yield factors(readout.dropout, readout.pooled.shape)[:, :, :hidden].reshape(NODES, -1)


@pytest.mark.parametrize("model", ["gcn", "sage", "gat", "mdw-gcn", "gat-framed"])
def test_dropout_acts_where_torch_has_it_and_the_gradient_follows(model, monkeypatch):
    values = {"model": model, "dropout": 0.3, "layers": 3, "hidden": 8, "heads": 2}
    learner = compiled_learner_for(network_problem(0, "node", residual=True, **values))
    unsettle(learner)
    weights = learner.weights()
    ours, masks = our_step(learner, learner.train), list(dropped_in(learner))
    assert (masks[-1] == 0).mean() == pytest.approx(0.3, abs=0.1)

    def same_mask(h, *_, **__):
        return h * torch.tensor(masks.pop(0))

    monkeypatch.setattr("mdw.models.stack.dropout", same_mask)
    monkeypatch.setattr("torch.nn.functional.dropout", same_mask)
    compare(ours, torch_step(learner, weights, learner.train), [])
    assert not masks


@pytest.mark.parametrize("task", ["node", "link"])
@pytest.mark.parametrize("model", ["gcn", "gat", "mdw-gcn"])
def test_both_engines_hold_out_the_same_and_evaluate_it_alike(model, task):
    problem = network_problem(1, task, model=model, dropout=0.5, hidden=8)
    ours, theirs = compiled_learner_for(problem), learner_for(problem)
    ours.train_epoch(0.01, lambda: None)
    load_weights(theirs.network, ours.weights())
    assert ours.parameters == theirs.parameters
    for found, wanted in zip(ours.held_out(), theirs.held_out(), strict=True):
        assert found is wanted is None or np.allclose(found, wanted, 1e-4, 1e-4)
