"""The intervals against worked examples and scipy, and their error rates by simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mdw.comparison.comparison import Comparison
from mdw.comparison.score_table import FOLD_COLUMNS, Benchmark, Entry
from mdw.comparison.statistics import corrected_difference, count_needed, items_needed
from mdw.tasks.metrics import METRICS

GAPS = np.array([2, 5, -1, 3, 2, 0, 4, 1, 3, 1]) / 100


def made_up(scores, metric="accuracy", baselines=(), **benchmark):
    """A comparison from {dataset: {model: scores by fold}}."""
    rows = [
        {"dataset": on, "entry": model, "seed": 0, "fold": fold, "part": fold, "score": score}
        | {"tested": 100, "trained": 900, "finished": True}
        for on, models in scores.items()
        for model, folds in models.items()
        for fold, score in enumerate(folds)
    ]
    benchmarks = {
        on: Benchmark(on, on, METRICS[metric], "10 folds", on, **benchmark) for on in scores
    }
    entries = {r["entry"]: Entry(*[r["entry"]] * 3, r["entry"] in baselines) for r in rows}
    return Comparison(pd.DataFrame(rows, columns=FOLD_COLUMNS), benchmarks, entries)


def test_the_interval_matches_a_worked_example():
    # Mean 0.02; squared deviations sum to 0.003, so the variance is 0.003 / 9.
    # Error √((1/10 + 1/9) × 0.003 / 9) = 0.0083887. From tables, t(9) is 2.2622 and 3.2498.
    alone, among_five = (corrected_difference(GAPS, 1 / 9, 0.02, comparisons=n) for n in (1, 5))
    assert (alone.mean, alone.low, alone.high) == pytest.approx(
        (0.02, 0.001023, 0.038977), abs=2e-6
    )
    assert among_five.low == pytest.approx(0.02 - 3.2498 * 0.0083887, abs=2e-6)
    assert (alone.verdict, among_five.verdict) == ("better", "cannot tell")
    assert corrected_difference(-GAPS, 1 / 9, 0.02).verdict == "worse"
    assert corrected_difference(-GAPS, 1 / 9, 0.02, sign=-1).verdict == "better"


@pytest.mark.parametrize(("folds", "comparisons"), [(2, 1), (3, 1), (3, 45), (10, 1), (10, 225)])
def test_the_stated_power_is_the_noncentral_ts(folds, comparisons):
    found = corrected_difference(GAPS[:folds], 1 / 9, 0.02, comparisons=comparisons)
    bar = stats.t.isf(0.025 / comparisons, folds - 1)
    random = np.random.default_rng(0)
    errors = np.sqrt(random.chisquare(folds - 1, 100_000) / (folds - 1))
    means = random.normal(found.detectable / found.error, size=len(errors))
    assert (means / errors > bar).mean() == pytest.approx(0.8, abs=0.005)


def test_folds_that_agree_by_luck_prove_nothing():
    assert corrected_difference(np.ones(2) / 19, 1, 0.02, step=1 / 19).verdict == "cannot tell"


def cross_validated(random, trials, shift, repeats):
    """A nearest-centroid classifier's fold scores, [trials, folds], on new data in each trial."""
    y = np.arange(2000 if repeats == 1 else 1000) % 2
    x = random.normal(size=(trials, len(y), 2)) + shift * y[:, None]
    scores = []
    for repeat in range(repeats):
        folds = np.repeat(np.random.default_rng(repeat).permutation(len(y) // 2) % 10, 2)
        for fold in range(10):
            a, b = (x[:, (folds != fold) & (y == c)].mean(1, keepdims=True) for c in (0, 1))
            said = ((x[:, folds == fold] - (a + b) / 2) * (b - a)).sum(2) > 0
            scores.append((said == y[folds == fold]).mean(1))
    return np.transpose(scores)


def shift_for(accuracy):
    return stats.norm.ppf(accuracy) * np.sqrt(2)


@pytest.mark.parametrize("repeats", [1, 3])
def test_errors_on_one_dataset_come_at_no_more_than_the_stated_rate(repeats):
    """Two classifiers with features of their own, equally useful or a margin apart."""
    random, trials, margin = np.random.default_rng(0), 300, 0.06
    a, equal, apart = (
        cross_validated(random, trials, shift_for(accuracy), repeats)
        for accuracy in (0.8, 0.8, 0.8 - margin)
    )
    same = [corrected_difference(gaps, 1 / 9, margin) for gaps in a - equal]
    differing = [corrected_difference(gaps, 1 / 9, margin) for gaps in a - apart]
    assert sum(found.direction is not None for found in same) <= 0.05 * trials
    assert sum(found.verdict == "equivalent" for found in differing) <= 0.05 * trials
    # The test is not simply mute.
    assert sum(found.verdict == "equivalent" for found in same) > 0.1 * trials
    assert sum(found.verdict == "better" for found in differing) > 0.4 * trials


@pytest.mark.parametrize("datasets", [5, 19])
def test_errors_over_datasets_come_at_no_more_than_the_stated_rate(datasets):
    """The datasets differ in how noisy they are, as small and large ones do."""
    random, trials = np.random.default_rng(0), 4000
    noise = random.normal(size=(trials, datasets)) * np.geomspace(0.003, 0.03, datasets)
    different = sum(corrected_difference(gaps, 0, 0.02).direction is not None for gaps in noise)
    alike = sum(corrected_difference(g, 0, 0.02).verdict == "equivalent" for g in noise + 0.02)
    assert 0 < different <= 0.05 * trials
    assert 0 < alike <= 0.05 * trials


def test_the_family_is_the_question_asked():
    models = {"a": 0.8 + GAPS, "b": [0.8] * 10, "x": [0.5] * 10, "y": [0.6] * 10, "z": [0.7] * 10}
    one = made_up({"D": models}, baselines="xyz")
    assert (one.comparisons, one.verdict("a", "b").verdict) == (1, "better")
    assert one.verdict("a", "x").difference.comparisons == 6
    two = made_up({"D": models, "E": models}, baselines="xyz")
    assert (two.comparisons, two.verdict("a", "b", "D").verdict) == (2, "cannot tell")
    assert made_up({"D": models}).comparisons == 10


def test_a_small_but_sure_gain_is_both_better_and_equivalent():
    found = made_up({"D": {"a": 0.8 + GAPS, "b": [0.8] * 10}}, margin=0.05).verdict("a", "b")
    assert (found.verdict, found.row()["direction"]) == ("equivalent", "better")
    assert "better than b, but equivalent" in str(found)
    assert "A gain of more than 3.9 points is ruled out" in str(found)


def test_a_lower_error_is_better_and_is_the_best():
    table = made_up({"D": {"a": 1 - 10 * GAPS, "b": [1.0] * 10}}, "rmse")
    found = table.verdict("a", "b")
    assert (found.verdict, found.row()["mean"]) == ("better", pytest.approx(-0.2))
    assert table.marks("D") == ({"a"}, {"b"})


def test_three_folds_are_called_too_few_in_place_of_an_absurd_interval():
    found = made_up({"D": {"a": [0.9, 0.6, 0.8], "b": [0.7, 0.8, 0.8]}}).verdict("a", "b")
    assert "nothing is ruled out: too few folds" in str(found)
    assert "interval" not in str(found)
    assert (found.verdict, found.row()["low"]) == ("cannot tell", None)


def test_one_split_rules_nothing_out_and_says_what_would_help():
    found = made_up({"D": {"a": [0.9], "b": [0.7]}}).verdict("a", "b")
    assert str(found) == (
        "No verdict on a against b (+20.0 points), and nothing is ruled out: a single split can't "
        "show how much the score varies. Use 5 folds or more."
    )


def test_the_advice_would_give_a_verdict():
    near = corrected_difference(GAPS - 0.002, 1 / 9, 0.02)
    needed = count_needed(near, 10, 100)
    repeated = corrected_difference(np.tile(GAPS - 0.002, needed // 10), 1 / 9, 0.02)
    assert (near.verdict, repeated.verdict) == ("cannot tell", "better")
    far = corrected_difference(3 * (GAPS - 0.02), 1 / 9, 0.02)
    assert count_needed(far, 10, 100) is None
    larger = 3 * (GAPS - 0.02) * np.sqrt(1000 / items_needed(far, 1000))
    assert corrected_difference(larger, 1 / 9, 0.02).verdict == "equivalent"


def test_folds_without_a_score_do_not_change_the_advice():
    def advice(unscored):
        blanks = [np.nan] * unscored
        scores = {"a": [*(0.8 + GAPS[:6] + 0.008), *blanks], "b": [0.8] * 6 + blanks}
        return made_up({"D": scores}, "roc_auc").verdict("a", "b").advice

    assert "About 2 repeats" in advice(0)
    assert advice(4) == advice(0)


def suite(means, **more):
    noise = GAPS - GAPS.mean()
    scores = {
        on: {"a": 0.7 + mean + noise, "b": [0.7] * 10, "c": [0.5] * 10}
        for on, mean in means.items()
    }
    return made_up(scores, **more)


MEANS = dict(zip("DEFGHI", [0.031, -0.012, 0.02, 0.05, 0.004, 0.027]))


def test_the_overall_verdict_equals_scipys():
    comparison, means = suite(MEANS, baselines="c"), list(MEANS.values())
    found = comparison.verdict("a", "b")
    interval = stats.ttest_1samp(means, 0).confidence_interval()
    assert (found.difference.low, found.difference.high) == pytest.approx(tuple(interval))
    assert (found.wins, found.losses, found.wilcoxon) == (5, 1, stats.wilcoxon(means).pvalue)
    assert comparison.ranks().to_dict() == pytest.approx({"a": 7 / 6, "b": 11 / 6, "c": 3})
    assert suite(MEANS).verdict("a", "b").difference.comparisons == 3


def test_an_overall_verdict_names_the_dataset_that_blocks_it():
    comparison = suite(MEANS)
    comparison.folds.loc[comparison.folds.dataset == "F", "finished"] = False
    assert "ruled out: on F, 20 of 20 folds are unfinished" in str(comparison.verdict("a", "b"))


def test_siblings_count_once():
    comparison = suite(MEANS)
    comparison.datasets["E"] = comparison.datasets["E"]._replace(family="D")
    assert comparison.verdict("a", "b").gaps == pytest.approx([0.0095, 0.02, 0.05, 0.004, 0.027])
    comparison.datasets["F"] = comparison.datasets["F"]._replace(family="D")
    assert comparison.overall().empty
    assert comparison.verdict("a", "b").difference is None


def test_errors_are_pooled_in_their_targets_sd_and_never_with_points():
    comparison = suite(MEANS, metric="rmse", scale=2.0, margin=0.1)
    found = comparison.verdict("a", "b")
    assert (found.difference.mean, found.difference.margin) == pytest.approx((0.01, 0.05))
    assert (found.wins, found.losses) == (1, 5)
    comparison.datasets["D"] = Benchmark("D", "D", METRICS["accuracy"], "10 folds", "D")
    mixed = comparison.verdict("a", "b")
    assert (mixed.difference, mixed.wins, mixed.losses) == (None, 2, 4)
    assert "different units" in str(mixed)
