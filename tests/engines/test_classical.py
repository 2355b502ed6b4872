import json
from dataclasses import replace
from itertools import islice

import networkx as nx
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC, SVR

import mdw
from mdw.config.settings import make_settings
from mdw.datasets.assembly import assemble
from mdw.engines.classical import forest, networks, wl
from mdw.engines.classical.fitted import FittedForest, Refitted
from mdw.engines.classical.fitting import ClassicalProblem
from mdw.engines.classical.refusals import why_not
from mdw.tasks.defaults import for_data
from mdw.tasks.encoding import Encoding
from mdw.tasks.given_splits import splits_json, with_splits
from mdw.tasks.links import edge_roles, held_out_pairs
from mdw.tasks.splits import Split, fold_seed, make_roles
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import train_fold

KINDS = {
    "classes": lambda data: data,
    "numbers": lambda data: with_numbers(data, 2, blanks=0.2),
    "yes/no": with_yes_no,
}


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(forest, "TREES", 8)


def one_fold(dataset, split=None, **values):
    settings = make_settings(**{"task": dataset.usual_task, "folds": 3, "layers": 2} | values)
    settings = for_data(dataset, settings)
    split = split or Split.from_roles(make_roles(dataset, settings)[0])
    return settings, split, train_fold(dataset, settings, split, 0)


def with_smiles(dataset):
    """Generated chains as long as the graphs are large."""
    return replace(dataset, smiles=["C" * size + "O" for size in dataset.sizes])


def kernel_after(rounds, dataset, encoding):
    everything = np.arange(len(dataset))
    kernel = wl.Kernel(len(dataset), everything)
    for counts in islice(wl.colour_counts(dataset, encoding), rounds + 1):
        kernel.add_round(counts)
    return kernel.among(everything)


def test_the_wl_kernel_equals_grakels(mutag, monkeypatch):
    grakel = pytest.importorskip("grakel")
    monkeypatch.setattr(wl, "ROWS_AT_ONCE", 50)
    graphs = [
        grakel.Graph(
            {*map(tuple, g.edges.tolist()), *map(tuple, g.edges[:, ::-1].tolist())},
            dict(enumerate(g.shown_types())),
        )
        for g in map(mutag.graph, range(len(mutag)))
    ]
    np.testing.assert_allclose(
        kernel_after(3, mutag, Encoding(kind="labels", types=mutag.node_types)),
        grakel.WeisfeilerLehman(n_iter=3, normalize=True).fit_transform(graphs),
    )


def test_wl_colours_with_edge_types_are_those_of_networkx(hubs):
    data = with_edges(hubs, weights=False)
    whole = nx.Graph()
    whole.add_nodes_from(range(data.node_count), colour="node")
    whole.add_weighted_edges_from(zip(*data.edges.T.tolist(), data.edge_labels), "bond")
    hashes = nx.weisfeiler_lehman_subgraph_hashes(whole, "bond", "colour", iterations=2)
    theirs = np.unique([hashes[node][1] for node in whole], return_counts=True)[1]
    encoding = Encoding(kind="labels", types=["node"], edge_types=data.edge_types)
    ours = next(islice(wl.colour_counts(data, encoding), 2, None)).sum(axis=0)
    assert sorted(ours) == sorted(theirs)


@pytest.mark.parametrize("kind", ["numbers", "yes/no"])
def test_wl_fits_each_column_without_its_blanks(hubs, kind):
    data = KINDS[kind](hubs)
    _, split, result = one_fold(data, model="wl")
    kernel = kernel_after(result.scores.choice["rounds"], data, result.encoding)
    taught = split.train[~np.isnan(data.targets[split.train, 1])]
    y, options = data.targets[taught, 1], {"C": result.scores.choice["C"], "kernel": "precomputed"}
    among, rows = kernel[np.ix_(taught, taught)], kernel[np.ix_(split.test, taught)]
    if kind == "numbers":
        standard = SVR(**options).fit(among, (y - y.mean()) / y.std()).predict(rows)
        expected = y.mean() + y.std() * standard
        assert result.scores.validation_score == min(result.scores.history.validation_score)
    else:
        expected = 1 / (1 + np.exp(-2 * SVC(**options).fit(among, y).decision_function(rows)))
    np.testing.assert_allclose(result.predictions[:, 1], expected, rtol=1e-3, atol=1e-3)


def test_on_numbers_size_is_a_ridge_regression_and_mean_the_mean(hubs):
    data = with_numbers(hubs, 2, blanks=0.2)
    _, split, result = one_fold(data, model="size")
    rest = np.setdiff1d(np.flatnonzero(~np.isnan(data.targets[:, 1])), split.test)
    x = StandardScaler().fit(data.sizes[rest, None]).transform(data.sizes[:, None])
    expected = Ridge().fit(x[rest], data.targets[rest, 1]).predict(x[split.test])
    np.testing.assert_allclose(result.predictions[:, 1], expected)
    mean = one_fold(data, model="mean")[2].predictions[:, 1]
    np.testing.assert_allclose(mean, data.targets[rest, 1].mean())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", ["majority", "size", "counts", "wl", "forest"])
def test_test_targets_change_nothing_and_a_graph_scores_the_same_when_new(hubs, model, kind):
    data = KINDS[kind](with_smiles(with_edges(hubs)))
    settings, split, result = one_fold(data, model=model, layers=1)
    scrambled = data.targets.copy()
    scrambled[split.test] = np.random.RandomState(0).permutation(scrambled[split.test])
    again = one_fold(replace(data, targets=scrambled), split, model=model, layers=1)[2]
    np.testing.assert_array_equal(again.predictions, result.predictions)
    index = split.test[3]
    new = replace(data.graph(index), smiles=[data.smiles[index]])
    # The same types under other codes.
    new = replace(new, edge_types=new.edge_types[::-1], edge_labels=2 - new.edge_labels)
    predicted = fitted(data, settings, split, result).predict(new)
    np.testing.assert_allclose(predicted, result.predictions[[3]], rtol=1e-6)


def fitted(data, settings, split, result):
    if settings.model == "forest":
        return FittedForest(result.weights)
    job = ClassicalProblem(data, settings, split, result.encoding, fold_seed(0, 0))
    return Refitted(job, result.scores.epoch - 1)


def test_new_graphs_without_the_edge_types_of_a_wl_run_are_refused(hubs):
    data = with_edges(hubs)
    settings, split, result = one_fold(data, model="wl", layers=1)
    with pytest.raises(mdw.MDWError, match="needs edge types"):
        fitted(data, settings, split, result).predict(hubs.graph(0))


def test_morgan_counts_count():
    butane, hexane, spelled_back = forest.morgan_counts(("CCCC", "CCCCCCO", "OCCCCCC")).toarray()
    assert sorted(butane[butane > 0]) == [1, 2, 2, 2, 2]  # ends, middles, each with bonds; whole
    assert (hexane == spelled_back).all()
    assert hexane.max() == 5


def test_label_propagation_is_scikit_learns_on_a_weighted_network():
    club = with_edges(mdw.load_dataset("karate"), types=False)
    settings, split, result = one_fold(club, model="label-propagation")
    weights = networks.adjacency(club, club.edge_weights).toarray()
    taught = np.where(np.isin(np.arange(34), split.train), club.targets, -1)
    expected = LabelSpreading(
        lambda *_: weights, alpha=result.scores.choice["alpha"], max_iter=999, tol=1e-9
    ).fit(np.zeros((34, 1)), taught)
    predicted = fitted(club, settings, split, result).predict(club)
    np.testing.assert_allclose(predicted, expected.label_distributions_, atol=1e-4)
    np.testing.assert_array_equal(predicted[split.test], result.predictions)


def test_label_propagation_averages_numbers_and_gives_the_mean_where_none_arrives():
    club = mdw.load_dataset("karate")
    data = with_numbers(club.with_edges((club.edges != 11).all(axis=1)), 2, blanks=0.3)
    split = Split(np.arange(12, 34), np.arange(5), np.arange(5, 12))
    predictions = one_fold(data, split, model="label-propagation")[2].predictions
    known = data.targets[split.train]
    np.testing.assert_allclose(predictions[-1], np.nanmean(known, axis=0))
    assert (predictions >= np.nanmin(known, 0)).all()
    assert (predictions <= np.nanmax(known, 0)).all()
    assert np.ptp(predictions[:, 0]) > 0


def test_adamic_adar_is_that_of_networkx_on_the_training_edges(monkeypatch):
    monkeypatch.setattr(networks, "NEIGHBOURS_AT_ONCE", 7)
    club = mdw.load_dataset("karate")
    split = Split.from_roles(edge_roles(club, 1, 0)[0])
    _, _, result = one_fold(club, split, model="adamic-adar", task="link")
    seen = nx.empty_graph(34)
    seen.add_edges_from(club.edges[split.train].tolist())
    pairs = np.concatenate(held_out_pairs(club, split, fold_seed(0, 0))[1])
    index = np.array([score for *_, score in nx.adamic_adar_index(seen, pairs.tolist())])
    np.testing.assert_allclose(result.predictions[:, 0], (index + 0.01) / (index + 1))
    assert result.scores.score == pytest.approx(roc_auc_score([1] * 7 + [0] * 7, index))


def test_models_refuse_data_that_they_cannot_take(hubs):
    def reason(data, model):
        return why_not(data, make_settings(model=model))

    many = assemble("many", np.arange(600), np.zeros((0, 2), int), list(map(str, range(600))))
    assert "600" in reason(many, "wl")
    assert "SMILES" in reason(hubs, "forest")
    assert "model majority" in reason(hubs, "mean")
    assert "model mean" in reason(with_numbers(hubs), "majority")
    assert not any(reason(with_smiles(hubs), m) for m in ("wl", "forest", "majority", "gin"))


def test_wl_chooses_on_validation(train, mutag):
    run = train(mutag, model="wl", layers=3)
    for fold in run.all_folds():
        assert len(fold.history.validation_score) == 3 * 6
        assert fold.validation_score == max(fold.history.validation_score)
    assert run.accuracy > 0.78


def test_the_baselines_are_what_they_say(train, mutag):
    assert train(mutag, model="majority").accuracy == pytest.approx(125 / 188, abs=1e-3)
    counts = np.array(
        [np.bincount(mutag.graph(g).node_labels[:, 0], minlength=7) for g in range(188)]
    )
    for model in ("size", "counts"):
        run = train(mutag, model=model)
        seen = counts[run.split(0).train].any(axis=0)
        table = counts[:, seen] if model == "counts" else counts.sum(1, keepdims=True)
        test = run.split(0).test
        rest = np.setdiff1d(np.arange(188), test)
        table = StandardScaler().fit(table[rest]).transform(table)
        expected = (
            LogisticRegression().fit(table[rest], mutag.targets[rest]).predict_proba(table[test])
        )
        np.testing.assert_allclose(run.result(0).predictions, expected, atol=0.03)


def test_tuning_keeps_the_best_on_validation_and_that_network_opens(train, hubs):
    tuned = train(hubs, tune=True, folds=1)
    plain = [
        train(hubs, folds=1, **choice).all_folds()[0] for choice in tuned.settings.candidates()
    ]
    assert (
        tuned.all_folds()[0].history == max(plain, key=lambda fold: fold.validation_score).history
    )
    assert mdw.inspect_graph(tuned, 0).states.shape[2] == tuned.all_folds()[0].choice["hidden"]


def test_published_folds_are_used_as_they_are(train, real_data):
    text = (real_data / "splits" / "PROTEINS_errica.json").read_bytes()
    proteins = mdw.load_dataset(real_data / "tu" / "PROTEINS.zip")
    run = train(with_splits(proteins, text, "errica.json"), model="size")
    for fold, given in enumerate(json.loads(text)):
        assert run.split(fold).test.tolist() == sorted(given["test"])
        assert run.split(fold).validation.tolist() == sorted(
            given["model_selection"][0]["validation"]
        )
    assert run.id != train(proteins, model="size", folds=10).id
    assert (
        with_splits(proteins, splits_json(run.roles).encode(), "again").roles == run.roles
    ).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "not JSON"),
        ('{"test": [1]}', "list of folds"),
        ('[{"test": [200]}]', "from 0 to 199"),
        ('[{"train": [1, 2, 3], "test": [3]}]', "3 is in test and in another"),
        ('[{"test": []}]', "needs something in each"),
        ('[{"val": [2], "test": [1]}]', "has the keys"),
    ],
)
def test_bad_folds_are_refused(hubs, text, cause):
    with pytest.raises(mdw.MDWError, match=cause):
        with_splits(hubs, text.encode(), "folds.json")
