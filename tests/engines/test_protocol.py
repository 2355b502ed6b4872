from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold
from torch.testing import assert_close
from torch_geometric.data import Batch

from mdw import MDWError, load_dataset
from mdw.config.settings import make_settings
from mdw.engines.fold import load_engine
from mdw.engines.learner import make_problem
from mdw.engines.pytorch import batches
from mdw.engines.pytorch.batches import DeviceGraphs
from mdw.engines.pytorch.builder import build_network
from mdw.tasks.defaults import for_data
from mdw.tasks.encoding import fit_encoding
from mdw.tasks.features import encode
from mdw.tasks.splits import TEST, TRAIN, VALIDATION, Split, make_roles, stratified_roles
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import small_datasets, train_fold, write_tu

ENGINES = ("compiled", "torch")


def first_split(dataset):
    return Split.from_roles(stratified_roles(dataset.targets, 5, 0)[0])


@given(
    targets=st.lists(st.integers(0, 6), min_size=10, max_size=80),
    folds=st.integers(2, 10),
    seed=st.integers(0, 9),
)
def test_folds_partition_the_graphs_and_stratify_as_far_as_they_can(targets, folds, seed):
    targets = np.array(targets)
    roles = stratified_roles(targets, folds, seed)
    assert ((roles == TEST).sum(axis=0) == 1).all()
    assert all(set(fold) == {TRAIN, VALIDATION, TEST} for fold in roles)
    for label in set(targets):
        assert np.ptp((roles[:, targets == label] == TEST).sum(axis=1)) <= 1


def test_folds_hold_the_class_counts_that_scikit_learns_do(mutag):
    y, roles = mutag.targets, stratified_roles(mutag.targets, 10, 0)
    theirs = [np.bincount(y[test]).tolist() for _, test in StratifiedKFold(10).split(y, y)]
    assert sorted(np.bincount(y[fold == TEST]).tolist() for fold in roles) == sorted(theirs)
    assert set((roles == VALIDATION).sum(axis=1)) <= {16, 17}


@pytest.mark.parametrize("features", ["labels", "both", "degree"])
@pytest.mark.parametrize("model", ["mdw-gcn", "gcn", "tuned", "torch"])
def test_scrambling_the_test_graphs_changes_neither_weights_nor_epoch(hubs, model, features):
    random, split = np.random.RandomState(0), first_split(hubs)
    data = replace(
        hubs, attributes=random.randn(hubs.node_count, 2).astype("f"), node_types=["node", "new"]
    )
    tested = np.isin(data.graph_of_node, split.test)
    targets, labels, attributes = (
        data.targets.copy(),
        data.node_labels.copy(),
        data.attributes.copy(),
    )
    targets[split.test] = random.randint(2, size=len(split.test))
    labels[tested, 0] = random.randint(2, size=tested.sum())
    attributes[tested] = 100 * random.randn(tested.sum(), 2)
    edges = data.edges[~tested[data.edges[:, 0]] | (random.rand(len(data.edges)) < 0.5)]
    scrambled = replace(
        data, targets=targets, node_labels=labels, attributes=attributes, edges=edges
    )
    choice = {"tuned": {"tune": True}, "torch": {"engine": "torch"}}.get(model, {"model": model})
    settings = make_settings(features=features, epochs=6, layers=2, **choice)
    a, b = (train_fold(d, settings, split, 0) for d in (data, scrambled))
    np.testing.assert_equal(a.weights, b.weights)
    assert (a.scores.epoch, a.encoding) == (b.scores.epoch, b.encoding)
    assert a.scores.history.test_score != b.scores.history.test_score


def test_the_latest_epoch_within_a_standard_error_of_the_best_is_kept(mutag):
    settings, chosen = make_settings(epochs=15, learning_rate=1), []
    for fold, roles in enumerate(stratified_roles(mutag.targets, 5, 0)):
        scores = train_fold(mutag, settings, Split.from_roles(roles), fold).scores
        validation = np.array(scores.history.validation_score)
        graphs = (roles == VALIDATION).sum() + 4
        share = (validation.max() * (graphs - 4) + 2) / graphs
        least = validation.max() - np.sqrt(share * (1 - share) / graphs)
        assert scores.epoch == np.flatnonzero(validation >= least)[-1] + 1
        assert scores.score == pytest.approx(scores.history.test_score[scores.epoch - 1])
        chosen.append(scores.epoch)
    assert min(chosen) < 15  # so some fold had to go back to earlier weights


@pytest.mark.parametrize("model", ["gin", "mdw-gcn"])
def test_batches_of_identical_nodes_stay_finite_at_depth_16(model):
    sums = load_dataset("generated-sums")
    settings = make_settings(model=model, layers=16, batch_size=2, epochs=1, readout="mean")
    weights = train_fold(sums, settings, first_split(sums), 0).weights
    assert all(np.isfinite(w).all() for w in weights.values())


@pytest.mark.parametrize("wide", [0, 999], ids=["sparse", "dense"])
@given(dataset=small_datasets(), data=st.data())
def test_a_batch_cut_by_index_equals_pygs_collation(wide, dataset, data):
    ids, graphs = data.draw(st.permutations(range(len(dataset)))), dataset.to_pyg()
    encoding = fit_encoding(dataset, make_settings(features="labels"), np.arange(len(dataset)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "WIDE", wide)
        patch.setattr(batches, "EMPTY", -1)
        ours = next(DeviceGraphs(dataset, encoding).batches(np.array(ids), 8))
    batch = Batch.from_data_list([graphs[i] for i in ids])
    net = build_network(make_settings(layers=2), encoding.width, 2).eval()
    assert ours.x.is_sparse == (not wide)
    assert ours.x.to_dense().equal(batch.x)
    assert_close(ours.through(net).logits, net(batch.x, batch.edge_index, batch.batch))


def test_a_type_or_degree_unseen_in_training_is_handled(tmp_path):
    data = load_dataset(write_tu(tmp_path))
    by_label, by_degree = (
        encode(data, fit_encoding(data, make_settings(features=kind), np.array([0]))).toarray()
        for kind in ("labels", "degree")
    )
    assert by_label[2:4].tolist() == [[1, 0], [0, 0]]
    assert by_degree[5].tolist() == [1, 0]  # 0 counts as 1


def test_a_blank_attribute_gets_the_mean_of_the_training_nodes():
    ages = np.arange(34, dtype="f")[:, None]
    ages[5] = np.nan
    club = replace(load_dataset("karate"), attributes=ages)
    encoding = fit_encoding(club, make_settings(task="node"), np.array([2, 4, 5]))
    x = encode(club, encoding).toarray()
    assert x[5] == x[3]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_loss_that_turns_nan_is_an_error(hubs, engine):
    data = with_edges(hubs)
    data.edge_weights[:] = 1e30
    with pytest.raises(MDWError, match="stopped being a number in epoch 1"):
        train_fold(data, make_settings(engine=engine), first_split(data), 0)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", [lambda data: with_numbers(data, 2, 0.3), with_yes_no])
def test_test_targets_and_what_a_blank_holds_change_no_weight(hubs, kind, engine):
    data, split = kind(with_edges(hubs)), first_split(hubs)
    random = np.random.RandomState(0)
    values = data.targets.copy()
    values[split.test] = random.permutation(values[split.test])
    blanks = np.isnan(values)  # any bits may follow a NaN's mark
    values.view(np.uint64)[blanks] |= random.randint(2**50, size=blanks.sum(), dtype=np.uint64)
    settings = make_settings(epochs=4, layers=2, engine=engine)
    a, b = (train_fold(d, settings, split, 0) for d in (data, replace(data, targets=values)))
    np.testing.assert_equal(a.weights, b.weights)
    assert a.scores.score != b.scores.score


@pytest.mark.parametrize("engine", ENGINES)
def test_a_column_of_blanks_teaches_nothing(hubs, engine):
    data = with_numbers(hubs, 2)
    data.targets[:, 1] = np.nan
    result = train_fold(data, make_settings(epochs=2, engine=engine), first_split(hubs), 0)
    learned = np.abs(result.weights["heads.weight"]).max(axis=1)
    assert learned[0] > 0
    assert learned[1] == 0


def test_numbers_are_learned_in_their_own_units_and_a_low_error_picks_the_epoch(hubs):
    data = with_numbers(hubs)
    data = replace(data, targets=data.targets * 1000 + 5e4)
    settings = for_data(data, make_settings(model="gin", layers=2, folds=5))
    split = Split.from_roles(make_roles(data, settings)[0])
    result = train_fold(data, settings, split, 0)
    errors = result.predictions - data.targets[split.test]
    assert result.scores.score == pytest.approx(np.sqrt(np.square(errors).mean()))
    assert 500 < result.scores.score < 0.5 * data.targets.std()  # the noise is 1000
    errors = result.scores.history.validation_score
    assert result.scores.validation_score <= 1.25 * min(errors) < errors[0]


def test_the_validation_curve_does_not_show_batchnorm_catching_up(mutag):
    """With a rate too small to learn anything, the outputs settle within three epochs."""
    settings = for_data(mutag, make_settings(model="mdw-gcn", engine="torch"))
    learner = load_engine(settings)(make_problem(mutag, settings, first_split(mutag), 0))
    variances = []
    for _ in range(20):
        learner.train_epoch(1e-6, lambda: None)
        variances.append(learner.weights()["layers.4.norm1.running_var"].mean())
    assert variances[2] == pytest.approx(variances[-1], rel=0.1)
    assert variances[-1] > 2


def test_a_grid_keeps_the_candidate_that_validates_best(mutag):
    split, same = first_split(mutag), {"epochs": 5, "metric": "log_loss"}
    found = train_fold(
        mutag, make_settings(grid={"layers": [1, 3], "hidden": [4, 8]}, **same), split, 0
    )
    alone = {
        (k, width): train_fold(mutag, make_settings(layers=k, hidden=width, **same), split, 0)
        for k in (1, 3)
        for width in (4, 8)
    }
    k, width = min(alone, key=lambda key: alone[key].scores.validation_score)
    assert found.scores.choice == {"layers": k, "hidden": width}
    np.testing.assert_equal(found.weights, alone[k, width].weights)


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("seed=1,2", "a name from"),
        ("hidden=a", "not values"),
        ("layers=0,3", "layers can't be 0"),
        ("heads=1,2", "can't affect"),
        ("epochs=5,9", "already chooses"),
    ],
)
def test_a_bad_grid_gets_a_sentence(grid, cause):
    with pytest.raises(MDWError, match=cause):
        make_settings(grid=grid)


def test_only_a_sum_separates_the_sum_set(train):
    sums = load_dataset("generated-sums")
    assert train(sums, model="gin", epochs=30).accuracy == 1
    assert train(sums, model="gcn", epochs=30).accuracy < 0.6


@pytest.mark.parametrize("model", ["gin", "mdw-gcn"])
@pytest.mark.parametrize("engine", ENGINES)
def test_default_settings_reach_80_percent_on_mutag(train, mutag, model, engine):
    assert train(mutag, model=model, engine=engine, epochs=50, folds=10, layers=5).accuracy >= 0.8


@pytest.mark.parametrize("name", ["Cuneiform", "Fingerprint", "Letter-high", "DBLP_v1"])
def test_awkward_real_sets_train(train, real_data, name):
    run = train(
        load_dataset(real_data / "tu" / f"{name}.zip"), folds=1, epochs=2 if "DBLP" in name else 8
    )
    assert run.score > run.record.trivial_score
    assert bool(run.record.notes) == (name in ("Cuneiform", "Fingerprint"))
