"""Modules that were trained outside MDW, and graphs that are not in a run's dataset."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import cosine_similarity, cross_entropy
from torch_geometric.data import Batch, Data
from torch_geometric.explain import Explainer
from torch_geometric.nn import GAT, GCN, GIN, GCNConv, GINEConv, global_add_pool
from torch_geometric.utils import from_smiles, to_networkx

import mdw
from mdw.errors import MDWError
from tests.figures.test_offline import data_in


class Pooled(nn.Module):
    def __init__(self, gnn):
        super().__init__()
        self.gnn, self.head = gnn, nn.Linear(gnn.out_channels, 2)

    def forward(self, x, edge_index, batch=None):
        return self.head(global_add_pool(self.gnn(x, edge_index), batch))


def trained(model, data, *more):
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(10):
        optimiser.zero_grad()
        cross_entropy(model(data.x, data.edge_index, *more), data.y).backward()
        optimiser.step()
    return model


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def graphs(hubs):
    return hubs.to_pyg()


@pytest.fixture
def club():
    data = mdw.load_dataset("karate").to_pyg()[0]
    return Data(torch.randn(34, 5), data.edge_index, y=data.y)


@pytest.mark.parametrize("kind", [GCN, GIN, GAT])
def test_pygs_models_of_graphs(graphs, kind):
    batch, data = Batch.from_data_list(graphs[:40]), graphs[50]
    model = trained(Pooled(kind(data.num_features, 8, 3, dropout=0.3)), batch, batch.batch)
    before = {name: value.clone() for name, value in model.state_dict().items()}
    seen = mdw.inspect_graph(model, data)
    total = seen.importance.sum(axis=0) + seen.baseline
    assert all(part.training and not part._forward_hooks for part in model.modules())
    torch.testing.assert_close(model.state_dict(), before)
    with torch.no_grad():
        logits = model.eval()(data.x, data.edge_index)[0]
        h, states = data.x, []
        for conv in model.gnn.convs:
            states.append(conv(h, data.edge_index))
            h = states[-1].relu()
    states = torch.stack(states)
    np.testing.assert_allclose(seen.outputs, logits, atol=1e-4)
    np.testing.assert_allclose(total, logits, atol=1e-4)
    np.testing.assert_allclose(seen.states, states, atol=1e-5)
    np.testing.assert_allclose(seen.fusion, cosine_similarity(states, states.sum(0), -1), atol=1e-4)
    np.testing.assert_array_equal(seen.weights["head.weight"], before["head.weight"])


@pytest.mark.parametrize("kind", [GCN, GIN, GAT])
def test_pygs_models_of_nodes(club, kind, tmp_path):
    model = trained(kind(5, 8, 3, int(club.y.max()) + 1), club).eval()
    seen, logits = mdw.inspect_graph(model, club, node=16), model(club.x, club.edge_index).detach()
    np.testing.assert_allclose(seen.outputs, logits, atol=1e-4)
    np.testing.assert_allclose(seen.importance.sum(0) + seen.baseline, logits[16], atol=1e-3)
    steps = nx.shortest_path_length(to_networkx(club), 16)
    assert not seen.importance[[v for v in steps if steps[v] > 3]].any()
    assert np.isnan(seen.fusion).all(axis=1).tolist() == [False, False, True]  # it is narrower
    seen.save(tmp_path / "a.html")
    [run] = data_in((tmp_path / "a.html").read_text("utf-8"))["graphs"][0]["whole"]["runs"]
    assert run["stages"] == ["Input", "Layer 1", "Layer 2", "Layer 3", "Importance"]
    assert "give one as node=" in mdw.inspect_graph(model, club).page()


class WholeData(nn.Module):
    """It takes the Data, reads edge features and a graph's own, and minds directions."""

    def __init__(self):
        super().__init__()
        self.conv = GINEConv(nn.Linear(3, 4), edge_dim=2)

    def forward(self, data):
        h = self.conv(data.x, data.edge_index, data.edge_attr).tanh()
        return global_add_pool(h, data.batch)[:, :2] * data.scale


class NoBatches(WholeData):
    def forward(self, x, edge_index, edge_attr, scale):
        return self.conv(x - x.mean(0), edge_index, edge_attr).tanh().mean(0)[:2] * scale[0]


@pytest.mark.parametrize("kind", [WholeData, NoBatches])
def test_importance_is_the_shapley_value_on_the_users_own_tensors(kind):
    edges = torch.tensor([[3, 0, 1, 1, 2, 2], [1, 1, 0, 2, 2, 3]])  # one way, both, and a loop
    data = Data(torch.randn(4, 3), edges, torch.randn(6, 2), scale=torch.tensor([[2.0]]))
    model = kind()

    def output(graph):
        parts = (
            [graph]
            if kind is WholeData
            else [graph[k] for k in ("x", "edge_index", "edge_attr", "scale")]
        )
        return model(*parts).detach().numpy().ravel()

    def worth(nodes):
        blank = data.clone()
        blank.x[[v for v in range(4) if v not in nodes]] = data.x.mean(0)
        return (output(blank) + output(blank.subgraph(torch.tensor(sorted(nodes) or [0])))) / 2

    expected = np.zeros((4, 2))
    for order in permutations(range(4)):
        for i, node in enumerate(order):
            expected[node] += (worth(order[: i + 1]) - worth(order[:i])) / 24
    np.testing.assert_allclose(mdw.inspect_graph(model, data).importance, expected, atol=1e-5)


def test_a_layers_cached_edges_are_neither_used_nor_lost(club):
    layer = GCNConv(5, 2, cached=True)
    fresh = GCNConv(5, 2)
    fresh.load_state_dict(layer.state_dict())
    layer(club.x, club.edge_index)
    cache = layer._cached_edge_index
    a, b = (mdw.inspect_graph(each, club, node=0).importance for each in (layer, fresh))
    np.testing.assert_allclose(a, b, atol=1e-6)
    assert layer._cached_edge_index is cache


def test_a_module_takes_a_smiles_or_a_networkx_graph(graphs):
    model = mdw.models.MDWGCN(9, 8, 2, 2).eval()
    seen, data = mdw.inspect_graph(model, "OCCN"), from_smiles("OCCN")
    np.testing.assert_allclose(seen.outputs, model(data.x, data.edge_index).detach()[0], atol=1e-5)
    assert seen.nodes.type.tolist() == list("OCCN")
    assert seen.importance.shape == (4, 2)
    path = nx.path_graph(3)
    nx.set_node_attributes(path, [0.5] * 9, "x")
    assert mdw.inspect_graph(model, path).degree_weights.tolist() == [2, 3, 2]
    wrong = {"no dataset": 0, "not a batch": Batch.from_data_list(graphs[:2]), "be run": graphs[0]}
    for words, graph in wrong.items():
        with pytest.raises(MDWError, match=words):
            mdw.inspect_graph(model, graph)


def test_a_folds_module_gives_what_its_run_gives(train, hubs, graphs):
    run = train(hubs, folds=1)
    own, outside = mdw.inspect_graph(run, 3), mdw.inspect_graph(run.model(0), graphs[3])
    for name in ("states", "fusion", "degree_weights"):
        np.testing.assert_allclose(getattr(outside, name), getattr(own, name), atol=1e-4)
    run.model(0).heads.bias.data += 1
    np.testing.assert_array_equal(mdw.inspect_graph(run, 3).outputs, own.outputs)


@pytest.mark.parametrize("task", ["graph", "node"])
def test_pygs_explainer_gets_the_importance_for_the_predicted_class(graphs, club, task):
    data, node = (graphs[0], None) if task == "graph" else (club, 4)
    gnn = GCN(data.num_features, 8, 2, 2)
    model = Pooled(gnn) if task == "graph" else gnn
    config = {"mode": "multiclass_classification", "task_level": task, "return_type": "raw"}
    explainer = Explainer(model, mdw.ShapleyExplainer(), "model", config, node_mask_type="object")
    found = explainer(data.x, data.edge_index, index=node)
    values, won = mdw.inspect_graph(model, data, node=node).importance, found.target[node or 0]
    np.testing.assert_allclose(found.node_mask[:, 0], values[:, won] - values[:, 1 - won], 0, 1e-5)


@pytest.mark.parametrize("model", ["mdw-gcn", "forest"])
def test_a_run_and_its_file_inspect_a_new_molecule(cli, train, tmp_path, model):
    rows = [f"{'C' * n}{end},{end}" for n in range(1, 13) for end in "ON"]
    (tmp_path / "m.csv").write_text("\n".join(["smiles,class", *rows]))
    run = train(mdw.load_dataset(tmp_path / "m.csv"), model=model, folds=2)
    file, smiles = mdw.save_model(run, tmp_path / "m.safetensors"), "NCC(C)O"
    made = mdw.predict(run, [smiles]).filter(like="p(").to_numpy()[0]
    for source in (run, file):
        seen = mdw.inspect_graph(source, smiles)
        assert seen.nodes.type.tolist() == list("NCCCO")
        np.testing.assert_allclose(seen.predictions, made, atol=1e-3)
        np.testing.assert_allclose(seen.importance.sum(0) + seen.baseline, seen.outputs, atol=1e-4)
        assert "Shapley value" in seen.page()
    assert "Predicted" in cli("inspect", file, "--smiles", smiles)
    assert "C1(" in cli("inspect", run.id, "--smiles", "C1(", fails=True)
    assert "holds no graphs" in cli("inspect", file, fails=True)


def test_a_module_that_is_tied_to_its_nodes_has_layers_but_no_importance(club):
    class Embedded(nn.Module):
        def __init__(self):
            super().__init__()
            self.table, self.conv = nn.Parameter(torch.randn(34, 4)), GCNConv(4, 2)

        def forward(self, x, adjacency):
            return self.conv(self.table, adjacency)

    seen = mdw.inspect_graph(Embedded(), Data(club.x.to_sparse(), club.edge_index), node=3)
    assert seen.states.shape == (1, 34, 2)
    assert "there is no importance" in seen.page()
