"""The user's own code, in this process. test_library.py takes it through workers and the store."""

import shutil

import numpy as np
import pytest
import torch
from torch import nn
from torch_geometric.data import Batch
from torch_geometric.nn import GATv2Conv, GraphConv, MessagePassing, global_add_pool

from mdw import MDWError
from mdw.config.settings import make_settings
from mdw.custom.capture import capture
from mdw.custom.references import offers
from mdw.custom.sources import NotInPlace, is_earlier_version
from mdw.engines.pytorch.builder import build_network
from mdw.tasks.splits import Split, stratified_roles
from tests.samples import with_edges
from tests.support import ROOT, train_fold, with_own_code

IDEAS = ROOT / "examples" / "my_ideas.py"
WHOLE = """import torch
from torch_geometric.nn import global_add_pool

class Net(torch.nn.Module):
    def __init__(self, in_channels, hidden_channels, num_layers, out_channels):
        super().__init__()
        self.linear = torch.nn.Linear(in_channels, out_channels)
        self.unused = torch.nn.Linear(2, 2)

    def forward(self, x, edge_index, batch):
        h = self.linear(x)
        return global_add_pool(h, batch)
"""
SLOPE = 0.2


def leaky(x):
    return nn.functional.leaky_relu(x, SLOPE)


class Leaky(MessagePassing):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.linear = nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index):
        return self.propagate(edge_index, x=leaky(self.linear(x)))


def own(**values):
    return make_settings(**with_own_code({"epochs": 2, "layers": 2} | values))


def fold(dataset, settings):
    return train_fold(
        dataset, settings, Split.from_roles(stratified_roles(dataset.targets, 1, 0)[0]), 0
    )


def test_a_layer_of_pyg_equals_the_same_network_built_by_hand(mutag):
    ours = build_network(own(model="pyg:GraphConv", hidden=8, dropout=0), 7, 2)
    batch = Batch.from_data_list(mutag.to_pyg()[:5])
    h, pooled = batch.x, []
    for layer, width in zip(ours.layers, (7, 8)):
        conv = GraphConv(width, 8)
        conv.load_state_dict(layer.conv.layer.state_dict())
        mlp = nn.Sequential(
            nn.BatchNorm1d(8), nn.ReLU(), layer.linear2, nn.BatchNorm1d(8), nn.ReLU()
        )
        h = mlp(conv(h, batch.edge_index))
        pooled.append(global_add_pool(h, batch.batch))
    by_hand = ours.heads(torch.cat(pooled, 1)) + ours.input_head(
        global_add_pool(batch.x, batch.batch)
    )
    torch.testing.assert_close(ours(batch.x, batch.edge_index, batch.batch), by_hand)


@pytest.mark.parametrize(
    ("name", "types", "weights"),
    [
        ("GCNConv", False, True),
        ("GATv2Conv", True, True),
        ("GraphConv", False, True),
        ("TransformerConv", True, True),
    ],
)
def test_a_layer_gets_the_edge_features_that_it_takes(hubs, name, types, weights):
    data = with_edges(hubs)
    losses = [
        fold(
            data, own(model=f"pyg:{name}", features="degree", epochs=1, **off)
        ).scores.history.train_loss
        for off in ({}, {"edge_types": False}, {"edge_weights": False})
    ]
    assert [loss != losses[0] for loss in losses[1:]] == [types, weights]


def test_own_functions_are_the_ones_that_the_model_uses(mutag):
    settings = own(degree_weight=f"{IDEAS}:saturating", similarity=f"{IDEAS}:like_the_last")
    graph = mutag.to_pyg()[0]
    stack = build_network(settings, 7, 2).trace(graph.x, graph.edge_index).stack
    np.testing.assert_allclose(
        stack.degree_weights, 2 - 1 / (1 + mutag.graph(0).degrees), rtol=1e-6
    )
    torch.testing.assert_close(stack.fusion[0], torch.cosine_similarity(*stack.states))


def test_an_own_function_that_spells_out_a_built_in_one_trains_alike(hubs):
    a = fold(hubs, own(degree_weight=lambda degree: (1 + degree) ** 0.5))
    b = fold(hubs, own(degree_power=0.5, engine="torch"))
    np.testing.assert_equal(a.weights, b.weights)


def test_a_class_is_stored_with_what_it_needs_and_nothing_else(hubs, monkeypatch):
    text = capture(Leaky).text
    assert "SLOPE = 0.2" in text
    assert "def leaky" in text
    assert "WHOLE" not in text
    before = own(model=Leaky)
    assert fold(hubs, before).scores.parameters > 0
    assert not is_earlier_version(before)
    monkeypatch.setitem(globals(), "SLOPE", 0.3)
    assert own(model=Leaky).model != before.model
    assert is_earlier_version(before)
    monkeypatch.setitem(globals(), "SLOPE", torch.tensor(0.3))
    with pytest.raises(MDWError, match="uses SLOPE, a Tensor"):
        own(model=Leaky)
    assert own(model=GATv2Conv).model == "pyg:GATv2Conv"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("h = self.linear(x)", "h = self.linear(x) + missing", "net.py, line 11: NameError"),
        ("h = self.linear(x)", "h = self.linear(x.T)", "net.py, line 11: RuntimeError"),
        ("global_add_pool(h, batch)", "h", r"line 10: Net gave the shape \[\d+, 2\], not \[graphs"),
        (
            "h = self.linear(x)",
            "h = self.linear(x - x.mean(0))",
            "line 10: Net makes .* other graphs",
        ),
        (
            "h = self.linear(x)",
            "h = torch.dropout(self.linear(x), 0.5, True)",
            "random in evaluation",
        ),
        ("h = self.linear(x)", "h = self.linear(x).detach()", "line 10: Net has no gradient"),
        ("h = self.linear(x)", "h = self.linear(x", "net.py, line 11: .* never closed"),
        ("num_layers, ", "", "line 10: Net is no MessagePassing layer"),
        ("import torch\n", "import torch, beside\n", "line 1: beside is a file of yours"),
        ("class Net", "class Other", "has no class or function called Net"),
    ],
)
def test_a_fault_is_told_with_the_users_file_and_line(mutag, tmp_path, old, new, message):
    (tmp_path / "beside.py").touch()
    (tmp_path / "net.py").write_text(WHOLE.replace(old, new))
    with pytest.raises(MDWError, match=message):
        fold(mutag, own(model=f"{tmp_path}/net.py:Net"))


def test_a_whole_model_trains_and_ignores_the_frames_settings(mutag, tmp_path):
    (tmp_path / "net.py").write_text(WHOLE)
    settings = own(model=f"{tmp_path}/net.py:Net", epochs=10, degree_power=2)
    losses = fold(mutag, settings).scores.history.train_loss
    assert settings.spec.opaque
    assert settings.degree_power is None
    assert losses[-1] < losses[0]


def test_code_runs_only_where_the_user_has_put_it(home, tmp_path, monkeypatch):
    settings = own(model=f"{IDEAS}:ContrastConv")
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(NotInPlace):
        build_network(settings, 3, 2)
    (models := tmp_path / "elsewhere" / "models").mkdir(parents=True)
    shutil.copy(IDEAS, models / "renamed.py")
    (models / "broken.py").write_text("import no_such_module")
    assert len(build_network(settings, 3, 2).layers) == 2
    found, (problem,) = offers()
    assert [(o.setting, o.name) for o in found] == [
        ("model", "ContrastConv"),
        ("degree_weight", "saturating"),
        ("similarity", "like_the_last"),
    ]
    assert own(model="ContrastConv") == settings
    assert "broken.py, line 1" in problem
