"""The tour's worked numbers are what the real layers compute."""

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from torch import nn
from torch_geometric.utils import to_undirected

from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.models.network import GraphNetwork
from mdw.models.stack import run_layers
from mdw.models.weighting import degree_weights, fusion_coefficients
from mdw.teaching import example

EDGE_INDEX = to_undirected(torch.tensor(example.EDGES).T)
X = torch.tensor(example.STATES).float()[:, None]


def gin_layer(*parameters):
    """GIN's layer, whose MLP only multiplies each number by its parameter."""
    layer = GINLayer(len(parameters), len(parameters), norm=False).requires_grad_(False)
    for weight in layer.parameters():
        weight.zero_()
    layer.linear1.weight.copy_(torch.tensor(parameters).diag())
    layer.linear2.weight.copy_(torch.eye(len(parameters)))
    return layer


def test_the_layer_and_the_total_are_gins():
    model = GraphNetwork(
        1, 1, 1, 1, layer=lambda *_: gin_layer(example.PARAMETER), input_head=False
    )
    model.eval().requires_grad_(False).heads.weight.fill_(1)
    model.heads.bias.zero_()
    trace = model.trace(X, EDGE_INDEX)
    assert trace.stack.states[0].flatten().tolist() == example.after_layer().tolist()
    assert trace.logits.item() == example.after_layer().sum()


def test_the_weighted_sums_are_mdw_gcns():
    stack = run_layers(nn.ModuleList([gin_layer(1)]), X, EDGE_INDEX, weigh=degree_weights)
    weights = example.degree_weights()
    assert stack.degree_weights.tolist() == weights.tolist()
    assert stack.states[0].flatten().tolist() == example.sums(weights * example.STATES).tolist()


@pytest.mark.parametrize("node", range(len(example.NAMES)))
def test_the_arrows_and_their_coefficients_are_mdw_gcns(node):
    layers = nn.ModuleList(gin_layer(*each) for each in example.PAIR_PARAMETERS)
    x = torch.tensor(example.PAIRS).float()
    stack = run_layers(layers, x, EDGE_INDEX, weigh=degree_weights, fuse=fusion_coefficients)
    states = example.layer_states(node)
    np.testing.assert_allclose(states, torch.stack(stack.states)[:, node], rtol=1e-5)
    np.testing.assert_allclose(example.fusion_coefficients(states), stack.fusion[:, node], 1e-5)


@given(arrays(float, (4, 3), elements=st.floats(0.01, 100)))
def test_the_coefficients_are_the_models_for_any_states(states):
    expected = fusion_coefficients(torch.tensor(states)[:, None]).flatten()
    np.testing.assert_allclose(example.fusion_coefficients(states), expected)


def test_the_averaging_is_gcns():
    layer, x = GCNLayer(1, 1), torch.tensor(example.RING_STATES).float()[:, None]
    ring = to_undirected(torch.tensor(list(nx.cycle_graph(len(x)).edges)).T)
    for rounds in range(1, 33):
        x = layer.gather(x, ring)
        np.testing.assert_allclose(example.averaged(rounds), x.flatten(), rtol=1e-5)


def test_a_state_is_first_heard_in_the_layer_that_the_tour_names():
    layers = nn.ModuleList(gin_layer(1) for _ in range(3))
    for node, first in enumerate(example.layers_to_reach(example.C)):
        x = torch.eye(len(X))[:, [node]]
        heard = [bool(h[example.C]) for h in (x, *run_layers(layers, x, EDGE_INDEX).states)]
        assert heard.index(True) == first


def test_the_degrees_and_neighbours_are_the_graphs():
    graph = nx.Graph(example.EDGES)
    assert dict(enumerate(example.degrees())) == dict(graph.degree)
    assert example.neighbours(example.A) == sorted(graph[example.A])
