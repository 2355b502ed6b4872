"""Intervals, calibration and nearest graphs, each against something independent."""

import shutil
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem, DataStructs
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from scipy import sparse
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, softmax
from sklearn.calibration import calibration_curve

import mdw
from mdw.api.predicting import answers_of
from mdw.prediction import calibration, intervals, similarity
from mdw.prediction.calibration import fit_platt, reliability
from mdw.prediction.intervals import error_quantiles, half_width, widened
from tests.samples import with_numbers
from tests.support import ROOT


@pytest.fixture
def esol(real_data, tmp_path):
    """800 molecules to train on, and a table of the others."""
    table = pd.read_csv(real_data / "molecules" / "ESOL.csv").iloc[:, -2:]
    table = table.set_axis(["logS", "smiles"], axis=1).sample(frac=1, random_state=0)
    table[:800].to_csv(tmp_path / "old.csv", index=False)
    return mdw.load_dataset(tmp_path / "old.csv"), table[800:].reset_index()


@given(st.lists(st.floats(0, 1e9), min_size=2, max_size=40), st.integers(1, 99))
def test_each_error_left_out_in_turn_is_covered_as_often_as_promised(errors, percent):
    widths = [
        half_width(error_quantiles(np.delete(errors, i)), percent / 100) for i in range(len(errors))
    ]
    missed = np.greater(errors, np.multiply(widths, 1 + 1e-12))
    assert 100 * missed.sum() <= (100 - percent) * len(errors)


def test_many_errors_are_thinned_and_none_is_kept_exactly():
    errors = np.random.default_rng(0).exponential(size=20_000)
    kept = error_quantiles(errors)
    assert len(kept) < 1000
    assert half_width(kept, 0.9) == pytest.approx(np.log(10), rel=0.03)
    assert not np.isin(kept, errors).any()


def test_intervals_hold_both_near_and_far():
    random = np.random.default_rng(0)
    alike = random.uniform(size=12_000)
    errors = np.abs(random.normal(scale=3 - 2 * alike))
    inside = errors[2000:] <= widened(errors[:2000], alike[:2000], alike[2000:], 0.9)
    assert inside[alike[2000:] < 0.3].mean() == pytest.approx(0.9, abs=0.03)
    assert inside[alike[2000:] > 0.7].mean() == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize(("slope", "shift"), [(1, 0), (3, 0), (0.4, 1)])
def test_only_miscalibrated_probabilities_are_corrected(slope, shift):
    random = np.random.default_rng(0)
    logits = random.normal(scale=1.5, size=5000)
    happened = random.uniform(size=5000) < expit(logits)
    truth, said = np.eye(2)[happened * 1], expit(np.outer(slope * logits + shift, [-1, 1]))
    bins = reliability(truth, said)
    expected = calibration_curve(happened, said[:, 1], n_bins=10)
    np.testing.assert_allclose([bins.happened, bins.said], expected)
    fit = fit_platt(truth, said)
    assert (fit is None) == (slope == 1)
    if fit:
        assert np.abs(fit.corrected(said[None])[:, 1] - expit(logits)).mean() < 0.02


def test_wl_gives_a_rare_class_its_share_where_there_is_nothing_to_learn(train, hubs):
    rare = np.random.default_rng(0).permutation(len(hubs)) < 4
    run = train(replace(hubs, targets=rare.astype(np.int32)), model="wl", metric="accuracy")
    assert np.mean([run.result(fold).predictions[:, 1].mean() for fold in range(3)]) > 0.1
    assert mdw.predict(run, hubs).filter(like="p(").iloc[:, 1].mean() < 0.07


def test_a_run_on_solubility_says_how_far_to_trust_it(cli, train, esol, tmp_path):
    old, new = esol
    run = train(old, model="counts", folds=10)
    table = mdw.predict(run, new.smiles)
    assert 0.85 < new.logS.between(table.low, table.high).mean() < 0.95
    half = mdw.predict(run, new.smiles, coverage=0.5)
    assert 0.42 < new.logS.between(half.low, half.high).mean() < 0.58
    widths = table.high - table.low
    assert widths[table.similarity < 0.3].min() > widths[table.similarity > 0.6].max()
    assert table.unfamiliar[table.similarity < 0.3].all()
    assert table.unfamiliar.mean() < 0.15

    morgan = GetMorganGenerator(radius=2, fpSize=2048).GetFingerprint
    taught = [morgan(Chem.MolFromSmiles(smiles)) for smiles in old.smiles]
    for smiles, row in zip(new.smiles[:30], table.itertuples()):
        expected = DataStructs.BulkTanimotoSimilarity(morgan(Chem.MolFromSmiles(smiles)), taught)
        assert row.similarity == pytest.approx(max(expected))
        assert row.nearest == old.names.graphs[np.argmax(expected)]

    said = cli("predict", run.id, "--smiles", "[Xe]", "--smiles", "CCCCO", "--smiles", "oops")
    assert said.startswith("1 of 3 rows is unfamiliar")
    assert "coverage" in cli("predict", run.id, "--smiles", "C", "--coverage", 90, fails=True)
    too_sure = cli("predict", run.id, "--smiles", "C", "--coverage", 0.999, "--json")
    assert too_sure["predictions"][0]["low"] is None
    assert "needs 999 held-out values" in too_sure["notes"][-1]


def test_other_graphs_are_compared_by_their_wl_colours(train, hubs):
    def colours(graph):
        nx.set_node_attributes(graph, {node: f"{d}," for node, d in graph.degree}, "degree")
        hashes = nx.weisfeiler_lehman_subgraph_hashes(
            graph, node_attr="degree", iterations=2, include_initial_labels=True
        )
        return Counter(pair for each in hashes.values() for pair in enumerate(each))

    run = train(hubs, model="counts", features="degree")
    old = [colours(nx.Graph(hubs.graph(g).edges.tolist())) for g in range(len(hubs))]
    new = [nx.path_graph(25), nx.Graph(hubs.graph(7).edges.tolist()), nx.complete_graph(60)]
    found = answers_of(run, new)
    taught = np.flatnonzero((run.roles == 0).any(axis=0))
    for row, own in zip(found.rows, map(colours, new)):
        shares = [(own & old[g]).total() / (own | old[g]).total() for g in taught]
        assert row["similarity"] == pytest.approx(max(shares))
    assert "the run was right on" in found.neighbours.track_record(1)
    assert "never been tested so far" in found.neighbours.track_record(2)


def test_the_search_gives_the_same_a_block_at_a_time(monkeypatch):
    bits = np.random.default_rng(0).uniform(size=(50, 30)) < 0.4
    new, old = bits[:23], bits[23:]
    shares = (new[:, None] & old).sum(2) / (new[:, None] | old).sum(2)
    monkeypatch.setattr(similarity, "PAIRS_AT_ONCE", 5 * len(old))
    found, _ = similarity.most_similar(
        *(sparse.csr_array(b * np.float32(1)) for b in (new, old)), 3
    )
    np.testing.assert_array_equal(found, np.argsort(-shares, kind="stable")[:, :3])


def test_each_of_several_targets_has_its_own_interval_in_a_model_file(train, hubs, tmp_path):
    run = train(with_numbers(hubs, 2, 0.2))
    row = mdw.predict(mdw.save_model(run, tmp_path / "m.safetensors"), hubs).iloc[0]
    held = run.predictions()
    for name in ("(target 1)", "(target 2)"):
        errors = (held[f"truth{name}"] - held[f"predicted{name}"]).abs().dropna()
        assert 0.9 <= (errors <= row[f"high{name}"] - row[f"value{name}"]).mean() < 0.93


def test_a_model_file_of_mdw_0_2_says_what_it_lacks(cli, home):
    shutil.copytree(ROOT / "tests" / "stored" / "format-2", home)
    found = cli("predict", next(home.glob("*.safetensors")), "--smiles", "CCO", "--json")
    assert found["predictions"][0]["nearest"] is None
    assert "are not calibrated" in " ".join(found["notes"])


def test_training_names_the_best_baseline_on_the_same_folds(cli, train, mutag):
    flags = "MUTAG", "--model", "gcn", "--epochs", 1, "--folds", 3
    train(mutag, model="counts", seed=1)
    assert "stored baseline" not in cli("train", *flags)
    best = max((train(mutag, model=name) for name in ("size", "counts")), key=lambda run: run.score)
    assert f"(run {best.id}), beats this run" in cli("train", *flags)


@given(st.integers(0, 999), st.sampled_from([0.02, 0.3, 0.9]))
def test_the_search_counts_rare_and_common_features_and_more_than_a_byte_holds(seed, density):
    random = np.random.default_rng(seed)
    bits = random.uniform(size=(305, 600)) < density * random.uniform(size=600) ** (1 - density)
    bits[:, 0] = True
    new, old = bits[:5], bits[2:]
    shares = (new[:, None] & old).sum(2) / (new[:, None] | old).sum(2)
    found, how_alike = similarity.most_similar(*(sparse.csr_array(b * 1) for b in (new, old)), 3)
    np.testing.assert_array_equal(found, np.argsort(-shares, kind="stable")[:, :3])
    np.testing.assert_array_equal(how_alike, -np.sort(-shares)[:, :3])


def test_fingerprints_without_sanitising_are_rdkits(real_data):
    smiles = [*mdw.load_dataset(real_data / "molecules/BBBP.csv").smiles[::4], "*1ccccc1"]
    generator = GetMorganGenerator(radius=2, fpSize=2048)
    theirs = [generator.GetFingerprintAsNumPy(Chem.MolFromSmiles(each)) for each in smiles]
    np.testing.assert_array_equal(similarity.morgan_bits(smiles).toarray(), theirs)


@given(st.lists(st.floats(0, 100), min_size=1, max_size=10))
def test_never_rising_is_isotonic_regression(values):
    expected = isotonic_regression(values, increasing=False).x
    np.testing.assert_allclose(intervals.never_rising(values), expected, atol=1e-9)


@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from([-1, 0.1, 4, 30]))
def test_platt_scaling_finds_the_optimum_that_scipy_does(seed, classes, sharpness):
    random = np.random.default_rng(seed)
    logits = 2 * random.normal(size=(500, classes))
    truth = np.eye(classes)[(logits + random.gumbel(size=logits.shape)).argmax(axis=1)]
    said = softmax(sharpness * logits + random.normal(size=classes), axis=1)
    given_logits = calibration.logits_of(said)
    best = minimize(calibration.penalised_loss, np.zeros(classes + 1), (given_logits, truth))
    fit = calibration.fit_platt(truth, said)
    np.testing.assert_allclose([np.log(fit.slope), *fit.shifts], best.x, atol=1e-3)
