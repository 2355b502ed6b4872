"""The two ideas switched off, and their figures, against separate computations."""

import numpy as np
import pytest
import torch
from scipy.stats import spearmanr
from torch_geometric.data import Batch

import mdw
from mdw.engines.pytorch.batches import whole_graph
from mdw.inspection.arithmetic import sum_weights
from mdw.inspection.fusion import agreement, fusion_measures
from mdw.inspection.ideas import effect_of, ideas_of, switched_off
from mdw.inspection.shares import sum_shares, weighted_degrees
from mdw.models import MDWGCN
from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.store.models import fold_network
from tests.samples import with_edges, with_numbers


@pytest.mark.parametrize("idea", ["fusion", "degree weights"])
def test_an_idea_switched_off_is_the_model_built_without_it(train, mutag, idea):
    run, graphs = train(mutag, edge_types=False, epochs=6), mutag.to_pyg()
    changed = right = 0
    for fold in run.finished():
        split, trained = run.split(fold), fold_network(run, fold)
        known = [mutag.node_types.index(name) for name in trained.encoding.types]
        off = {idea.replace(" ", "_"): False}
        model = MDWGCN(len(known), run.settings.hidden, run.settings.layers, 2, **off)
        model.load_state_dict(trained.network.state_dict())
        training, test = (
            Batch.from_data_list([graphs[g] for g in part]) for part in (split.train, split.test)
        )
        if idea == "degree weights":
            loader = [training.x[:, known]]
            torch.optim.swa_utils.update_bn(loader, WithEdges(model, training))
        logits = model.eval()(test.x[:, known], test.edge_index, test.batch).detach().numpy()
        ours = switched_off(run, fold, (idea,)).outputs(mutag, split.test)
        np.testing.assert_allclose(ours, trained.encoding.scaling.outputs(logits), atol=1e-3)
        changed += (logits.argmax(1) != run.result(fold).predictions.argmax(1)).sum()
        right += (logits.argmax(1) == test.y.numpy()).sum()
        # The model that everything else uses is untouched.
        np.testing.assert_allclose(
            trained.predict(mutag, split.test), run.result(fold).predictions, atol=1e-4
        )
    effect = effect_of(run, idea)
    assert effect.changed == pytest.approx(changed / len(mutag))
    assert effect.score.mean == pytest.approx(run.score)
    assert effect.score_off.mean == pytest.approx(right / len(mutag), abs=0.005)


class WithEdges(torch.nn.Module):
    def __init__(self, model, batch):
        super().__init__()
        self.model, self.batch = model, batch

    def forward(self, x):
        return self.model(x, self.batch.edge_index, self.batch.batch)


@pytest.mark.parametrize("source", ["generated-hubs", "karate"])
def test_one_layer_has_nothing_to_fuse_so_its_switch_changes_nothing(train, source):
    data = with_numbers(mdw.load_dataset(source))
    run = train(data, task=data.usual_task, layers=1, folds=2)
    assert effect_of(run, "fusion").changed == 0
    assert effect_of(run, "fusion").score_off.mean == pytest.approx(run.score, rel=1e-3)


def test_a_model_has_only_its_own_ideas(train, hubs):
    found = [ideas_of(train(hubs, model=model, folds=1)) for model in ("gin", "d-gcn", "a-gcn")]
    assert found == [[], ["degree weights"], ["fusion"]]


def test_the_shares_are_those_of_the_layers_own_sums(train, hubs):
    data = with_edges(hubs)
    run, graph = train(data, folds=1, edge_weights=True), data.graph(3)
    batch = whole_graph(graph, fold_network(run, 0).encoding)
    weights = torch.tensor(1 + weighted_degrees(graph)).float()
    sums = {
        "Degree weights": (GINLayer(1, 1), weights),
        "GIN": (GINLayer(1, 1), None),
        "GCN": (GCNLayer(1, 1), None),
    }
    for node in range(graph.node_count):
        shares = sum_shares(graph, node, weights.numpy(), run.settings)
        for name, (layer, given) in sums.items():
            own = sum_weights(layer, batch, node, given)
            np.testing.assert_allclose(shares[name], own[shares.index] / own.sum(), 1e-5)


def test_the_folds_agreement_is_a_rank_correlation(train, mutag):
    run, graph = train(mutag, folds=2), mutag.graph(0)
    a, b = (fold_network(run, fold).trace(graph).fusion.round(5) for fold in (0, 1))
    found = agreement(run, graph, 2)
    assert found.correlation == pytest.approx(np.mean([spearmanr(*p)[0] for p in zip(a, b)]))
    np.testing.assert_allclose(found.means, [a.mean(axis=1), b.mean(axis=1)], atol=1e-4)


def test_shuffling_changes_a_cosine_only_where_channels_can_be_told_apart(train, hubs):
    narrow, wide = (fusion_measures(train(hubs, hidden=width)) for width in (1, 16))
    np.testing.assert_allclose(narrow.coefficient, narrow.shuffled)
    assert not np.allclose(wide.coefficient, wide.shuffled)
    assert wide.groupby("layer").share.mean().sum() == pytest.approx(1, abs=0.02)


def test_the_command_gives_each_ideas_effect(cli, train, hubs):
    run = train(hubs)
    rows = cli("inspect", run.id, "--ideas", "--json")["ideas"]
    assert [row["idea"] for row in rows] == ["fusion", "degree weights"]
    assert rows[1]["score_off"] == pytest.approx(effect_of(run, "degree weights").score_off.mean)
    assert "200 held-out graphs change" in cli("inspect", run.id, "--ideas")
    assert "to switch off" in cli("inspect", train(hubs, model="gin").id, "--ideas", fails=True)
