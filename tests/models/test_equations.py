"""Each model against its formula written out with dense matrices, and against PyG's layers."""

import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.testing import assert_close
from torch_geometric.data import Batch
from torch_geometric.nn import GATConv, GCNConv, GINConv, SAGEConv

from mdw.config.models import MODELS
from mdw.config.settings import make_settings
from mdw.engines.pytorch.builder import build_network
from mdw.models import MDWGCN
from mdw.models.gat import GATLayer
from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.models.network import GraphNetwork
from mdw.models.node_network import NodeNetwork
from mdw.models.sage import SAGELayer, SAGEPoolLayer
from mdw.models.smoothness import neighbour_distance
from mdw.models.weighting import fusion_coefficients, projection, tanimoto
from tests.support import small_datasets

NETWORKS = [name for name, model in MODELS.items() if model.layer]
# A hub with a triangle and a tail, and an isolated node; a path; a graph of one node.
PAIRS = torch.tensor([[0, 1], [0, 2], [0, 3], [1, 2], [3, 4], [0, 5], [7, 8], [8, 9]]).T
EDGES = torch.cat([PAIRS, PAIRS.flip(0)], dim=1)
BATCH = torch.tensor([0] * 7 + [1] * 3 + [2])
WEIGHTS = torch.linspace(0.2, 3, 8, dtype=torch.double).repeat(2)
TYPES = torch.tensor([0, 1, 2, -1, 1, 1, 0, 2]).repeat(2)


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(11, 3, dtype=torch.double, requires_grad=True)


def network(model, edge_kinds=0, **settings):
    torch.manual_seed(1)
    settings = make_settings(**{"model": model, "layers": 3, "hidden": 8, "dropout": 0} | settings)
    net = build_network(settings, 3, 2, edge_kinds).double()
    for name, parameter in net.named_parameters():
        if re.search("norm|bias|edge_scale", name):  # away from 0 and 1, where a slip would hide
            nn.init.uniform_(parameter, 0.1, 0.9)
    return net


def normalise(h, norm):
    return (h - h.mean(0)) / (h.var(0, unbiased=False) + 1e-5).sqrt() * norm.weight + norm.bias


def dense_logits(
    net,
    model,
    x,
    weight_form="linear",
    fusion_form="cosine",
    readout=None,
    norm="batch",
    residual=False,
):
    def ending(h, module):
        return (normalise(h, module) if norm == "batch" else h + module.bias).relu()

    a = torch.eye(11, dtype=torch.double)
    a[EDGES[0], EDGES[1]] = 1
    d = a.sum(1)
    w = {"linear": d, "log": (1 + d).log()}[weight_form] if model in ("d-gcn", "mdw-gcn") else d**0
    h, states = x, []
    for layer in net.layers:
        if model == "gcn":
            h = d.rsqrt().diag() @ a @ d.rsqrt().diag() @ h @ layer.lin.weight.T
            h = ending(h, layer.norm if norm == "batch" else layer)
        else:
            h = ending(a @ w.diag() @ h @ layer.linear1.weight.T, layer.norm1)
            h = ending(h @ layer.linear2.weight.T, layer.norm2)
        h = states[-1] + h if residual and states else h
        states.append(h)

    def pool(h):
        reduce = {"sum": torch.sum, "mean": torch.mean, "max": torch.amax}
        how = reduce[readout or ("mean" if model == "gcn" else "sum")]
        return torch.stack([how(h[b == BATCH], 0) for b in range(3)])

    if model == "gcn":
        return net.heads(pool(h))
    if model in ("a-gcn", "mdw-gcn"):
        c = torch.stack([torch.cosine_similarity(h, sum(states)) for h in states])
        c = c.softmax(0) if fusion_form == "softmax" else c
        states = [c[k, :, None] * h for k, h in enumerate(states)]
    heads = net.heads.weight.chunk(3, dim=1)
    return (
        pool(x) @ net.input_head.weight.T
        + net.heads.bias
        + sum(pool(h) @ w.T for h, w in zip(states, heads))
    )


@pytest.mark.parametrize(
    ("model", "forms"),
    [(model, {}) for model in ("gcn", "gin", "d-gcn", "a-gcn", "mdw-gcn")]
    + [(model, {"norm": "none"}) for model in ("gcn", "mdw-gcn")]
    + [(model, {"residual": True}) for model in ("gcn", "mdw-gcn")]
    + [("mdw-gcn", {"weight_form": "log", "fusion_form": "softmax"})]
    + [("mdw-gcn", {"readout": "mean"}), ("gin", {"readout": "max"}), ("gcn", {"readout": "sum"})],
)
def test_value_and_gradient_match_the_dense_formula(model, forms, x):
    net = network(model, **forms)
    ours, dense = net(x, EDGES, BATCH), dense_logits(net, model, x, **forms)
    assert_close(ours, dense)
    direction, inputs = torch.randn_like(ours), [x, *net.parameters()]
    assert_close(*(torch.autograd.grad(out, inputs, direction) for out in (ours, dense)))


def assert_same_layer(ours, theirs, x, edges):
    a, b = ours(x, edges), theirs(x, edges)
    assert_close(a, b)
    direction = torch.randn_like(a)
    assert_close(*(torch.autograd.grad(out, x, direction) for out in (a, b)))


@pytest.mark.parametrize("edges", [EDGES, PAIRS], ids=["undirected", "directed"])
def test_gin_matches_pyg(x, edges):
    ours = GINLayer(3, 6).double()
    norms = [nn.BatchNorm1d(6).double() for _ in range(2)]
    conv = GINConv(
        nn.Sequential(ours.linear1, norms[0], nn.ReLU(), ours.linear2, norms[1], nn.ReLU())
    )
    assert_same_layer(ours, conv, x, edges)
    assert_same_layer(ours.eval(), conv.eval(), x, edges)  # so the running statistics agree too


@pytest.mark.parametrize("edges", [EDGES, PAIRS], ids=["undirected", "directed"])
def test_gcn_matches_pyg(x, edges):
    ours, conv = GCNLayer(3, 6).double(), GCNConv(3, 6).double()
    conv.lin.weight, conv.bias = ours.lin.weight, nn.init.normal_(ours.bias)
    assert_same_layer(ours, lambda x, edges: conv(x, edges).relu(), x, edges)


def test_without_its_switches_mdw_gcn_is_gin_and_each_switch_matters(x):
    gin, outputs = network("gin"), []
    for weights, fusion in [(False, False), (True, False), (False, True), (True, True)]:
        model = MDWGCN(3, 8, 3, 2, degree_weights=weights, fusion=fusion, dropout=0).double()
        model.load_state_dict(gin.state_dict())
        outputs.append(model(x, EDGES, BATCH))
    assert torch.equal(outputs[0], gin(x, EDGES, BATCH))
    assert torch.pdist(torch.stack(outputs).flatten(1)).min() > 1e-3


@pytest.mark.parametrize("model", NETWORKS)
@given(data=st.data(), dataset=small_datasets())
def test_a_prediction_depends_on_neither_node_order_nor_batch_mates(model, data, dataset):
    graphs = dataset.to_pyg()
    for graph in graphs:
        graph.x = nn.functional.pad(graph.x, (0, 3 - graph.x.shape[1])).double()
    net, batch = network(model).eval(), Batch.from_data_list(graphs)
    order = torch.tensor(data.draw(st.permutations(range(batch.num_nodes))))
    shuffled = net(batch.x[order], order.argsort()[batch.edge_index], batch.batch[order])
    assert_close(shuffled, torch.cat([net(graph.x, graph.edge_index) for graph in graphs]))


@pytest.mark.parametrize("model", NETWORKS)
@pytest.mark.parametrize("training", [True, False])
def test_isolated_nodes_and_one_node_graphs_stay_finite_at_depth_16(model, training, x):
    net = network(model, layers=16).float().train(training)
    for arguments in [(x, EDGES, BATCH), (x[:1], EDGES[:, :0]), (x, EDGES[:, :0], BATCH)]:
        logits = net(*arguments)
        gradients = torch.autograd.grad(
            logits.square().sum(), list(net.parameters()), materialize_grads=True
        )
        assert all(t.isfinite().all() for t in (logits, *gradients))


@pytest.mark.parametrize("model", NETWORKS)
@pytest.mark.parametrize("readout", ["sum", "mean", "max"])
def test_contributions_and_bias_add_up_to_the_logits(model, readout, x):
    net = network(model, readout=readout, edge_kinds=3).eval()
    trace = net.trace(x, EDGES, BATCH, WEIGHTS, TYPES)
    by_node = net.contributions(trace).sum(0)
    assert_close(net.heads.bias.expand(3, 2).index_add(0, BATCH, by_node), trace.logits)


def test_a_zero_state_has_coefficient_zero():
    states = [torch.tensor([[0.0, 0], [3, 0]]), torch.tensor([[0.0, 0], [0, 4]])]
    assert_close(fusion_coefficients(torch.stack(states)), torch.tensor([[0, 0.6], [0, 0.8]]))


@pytest.mark.parametrize("model", NETWORKS)
def test_a_sparse_input_stands_for_the_dense_one(model, x):
    net, x = network(model, degree_power=0.5, readout="mean").eval(), x.detach().relu()
    assert_close(net(x.to_sparse(), EDGES, BATCH), net(x, EDGES, BATCH))


@pytest.mark.parametrize("model", ["gin", "gcn", "sage", "sage-gcn"])
def test_edge_types_and_weights_scale_each_message_but_a_nodes_own(model, x):
    layer = network(model, edge_kinds=3).layers[1]
    z = torch.randn(11, 8, dtype=torch.double)
    degree = torch.zeros(11, dtype=torch.double).index_add(0, EDGES[1], WEIGHTS)
    expected = {"sage": 0, "gin": 1}.get(model, 1 / (1 + degree[:, None])) * z
    for (u, v), weight, kind in zip(EDGES.T, WEIGHTS, TYPES):
        share = {
            "gin": 1,
            "gcn": ((1 + degree[u]) * (1 + degree[v])) ** -0.5,
            "sage": 1 / degree[v],
            "sage-gcn": 1 / (1 + degree[v]),
        }[model]
        expected[v] += share * weight * z[u] * (1 if kind < 0 else layer.edge_scale.vectors[kind])
    assert_close(layer.gather(z, EDGES, WEIGHTS, TYPES), expected)


@pytest.mark.parametrize("model", NETWORKS)
def test_one_type_and_unit_weights_start_from_the_plain_equations(model, x):
    plain = network(model).eval()
    typed = build_network(make_settings(model=model, layers=3, hidden=8), 3, 2, 1).double().eval()
    typed.load_state_dict(plain.state_dict(), strict=False)
    expected = plain(x, EDGES, BATCH)
    assert_close(typed(x, EDGES, BATCH, WEIGHTS**0, TYPES * 0), expected)
    assert not torch.allclose(typed(x, EDGES, BATCH, WEIGHTS, TYPES * 0), expected)


@pytest.mark.parametrize("layer", [GINLayer, GCNLayer, SAGELayer, SAGEPoolLayer, GATLayer])
def test_any_layer_combines_with_degree_weights_and_any_read_out_of_layers(layer, x):
    net = GraphNetwork(3, 8, 2, 2, layer=layer, weight_form="linear", fusion_form="cosine")
    stack = net.double().eval().trace(x, EDGES, BATCH).stack
    weighted = net.layers[0]((1 + EDGES[1].bincount(minlength=11))[:, None] * x, EDGES)
    assert_close(stack.states[0], weighted[0] if layer is GATLayer else weighted)
    assert stack.fusion.shape == (2, 11)
    by_node = NodeNetwork(3, 8, 2, 5, layer=layer, weight_form="log", all_layers=False).double()
    assert by_node(x, EDGES).shape == (11, 5)
    assert by_node(x, EDGES).min() < 0


@pytest.mark.parametrize("model", [*NETWORKS, "pyg:GraphConv"])
@pytest.mark.parametrize("task", ["graph", "node", "link"])
def test_every_layer_takes_both_switches_in_every_task(model, task, x):
    def states(**switches):
        net = network(model, task=task, hidden=16, **switches).eval()  # as wide as a link's z
        return net, net.trace(x, EDGES).stack.states

    for norm in "batch", "none":
        net, plain = states(norm=norm)
        normalised = [any(isinstance(m, nn.BatchNorm1d) for m in k.modules()) for k in net.layers]
        assert normalised[:2] == [norm == "batch"] * 2
        _, added = states(norm=norm, residual=True)
        assert_close(added[:2], [plain[0], plain[0] + plain[1]])
    weights = net.trace(x, EDGES).stack.degree_weights
    last = net.layers[2](added[1] if weights is None else weights[:, None] * added[1], EDGES)
    last = last[0] if isinstance(last, tuple) else last
    assert_close(added[2], last if net.heads is None else added[1] + last)


def test_a_misspelt_choice_is_refused_and_a_function_is_used(x):
    for wrong in ({"readout": "maen"}, {"weight_form": "lgo"}, {"fusion_form": "cos"}):
        with pytest.raises(ValueError, match=next(iter(wrong.values()))):
            GraphNetwork(3, 4, 2, 2, **wrong)
    net = GraphNetwork(3, 4, 2, 2, weight_form=torch.sqrt).double()
    assert_close(net.trace(x, EDGES).stack.degree_weights[0].item(), 2.0)


def test_the_other_similarities_by_hand():
    layers = torch.tensor([[[4.0, 0]], [[0, 2]]])  # their mean is (2, 1)
    assert_close(projection(layers), torch.tensor([[8 / 5], [2 / 5]]))
    assert_close(tanimoto(layers), torch.tensor([[8 / 13], [2 / 7]]))


def test_gin_with_a_learned_epsilon_matches_pyg(x):
    ours = GINLayer(3, 6, learn_eps=True).double()
    norms = [nn.BatchNorm1d(6).double() for _ in range(2)]
    mlp = nn.Sequential(ours.linear1, norms[0], nn.ReLU(), ours.linear2, norms[1], nn.ReLU())
    conv = GINConv(mlp, train_eps=True)
    conv.eps = nn.init.constant_(ours.eps, 0.7)
    assert_same_layer(ours, conv, x, EDGES)


@pytest.mark.parametrize("edges", [EDGES, PAIRS], ids=["undirected", "directed"])
def test_gat_matches_pyg(x, edges):
    ours, conv = GATLayer(3, 6, heads=2).double(), GATConv(3, 3, heads=2).double()
    nn.init.normal_(ours.bias)
    conv.load_state_dict(ours.state_dict())
    assert_same_layer(lambda *a: ours(*a)[0], lambda *a: nn.functional.elu(conv(*a)), x, edges)


@pytest.mark.parametrize("aggregator", ["mean", "pool"])
def test_sage_matches_pyg(x, aggregator):
    if aggregator == "mean":
        ours, conv = SAGELayer(3, 3).double(), SAGEConv(3, 3).double()
        conv.load_state_dict(ours.state_dict())
    else:
        ours, conv = SAGEPoolLayer(3, 3).double(), SAGEConv(3, 3, aggr="max", project=True)
        conv.lin_r, conv.lin_l, conv.lin = ours.own, ours.combine, ours.message
    assert_same_layer(ours, lambda *a: conv(*a).relu(), x, EDGES)


@pytest.mark.parametrize("aggregator", ["gcn", "lstm"])
def test_sage_matches_a_loop_over_the_nodes(x, aggregator):
    layer = SAGELayer if aggregator == "gcn" else SAGEPoolLayer
    ours = layer(3, 5, aggregator=aggregator).double().eval()

    def one_node(x, v):
        near = x[EDGES[0, EDGES[1] == v]]
        if aggregator == "gcn":
            return ours.lin_l(torch.cat([near, x[v, None]]).mean(0))
        sent = ours.message(near)
        heard = ours.lstm(sent[sent.sum(1).argsort()])[0][-1] if len(near) else x.new_zeros(5)
        return ours.own(x[v]) + ours.combine(heard)

    assert_same_layer(
        ours, lambda x, _: torch.stack([one_node(x, v) for v in range(11)]).relu(), x, EDGES
    )


def test_the_distance_of_neighbours_is_one_minus_their_cosine(x):
    x = x.detach()
    assert neighbour_distance(x, EDGES) == pytest.approx(
        1 - torch.cosine_similarity(x[EDGES[0]], x[EDGES[1]]).mean()
    )


def test_second_derivatives_are_right_too(x):
    torch.manual_seed(0)
    net = MDWGCN(3, 4, 2, 2, dropout=0).double()
    for name, parameter in net.named_parameters():
        if "norm" in name:  # so that no state is zero, where a cosine has no derivative
            nn.init.uniform_(parameter, *((0.1, 0.3) if "weight" in name else (1, 2)))
    assert torch.autograd.gradgradcheck(lambda x: net(x, EDGES, BATCH), x)
