"""Folds of whole scaffolds differ in size, and another seed only reshuffles the same scaffolds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

import mdw
from mdw.comparison.comparison import compare_runs
from mdw.comparison.statistics import corrected_difference, grouped_difference
from mdw.store.scores import score_so_far
from mdw.tasks.averaging import linear_terms
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import TEST, grouped_roles
from mdw.tasks.targets import target_of
from tests.samples import with_numbers

LOPSIDED = np.r_[np.zeros(90, int), np.ones(40, int), 2 + np.arange(70) // 2]


def test_every_test_item_counts_alike_in_a_score(train, hubs):
    run = train(replace(with_numbers(hubs), groups=LOPSIDED), model="size", folds=6)
    table = run.predictions()
    pooled = metrics.root_mean_squared_error(table.truth, table.predicted)
    assert run.score == pytest.approx(pooled)
    assert score_so_far(run).mean == pytest.approx(pooled)
    assert compare_runs([run]).table()["mean"][0] == pytest.approx(pooled)
    assert run.metrics["mae"] == pytest.approx(
        metrics.mean_absolute_error(table.truth, table.predicted)
    )


def test_accuracy_is_the_share_of_all_test_items(train, hubs):
    run = train(replace(hubs, groups=LOPSIDED), model="size", folds=6)
    table = run.predictions()
    assert run.accuracy == pytest.approx((table.truth == table.predicted).mean())


def test_the_interval_is_around_the_gap_in_the_table_and_repeats_do_not_narrow_it(train, hubs):
    data = replace(with_numbers(hubs), groups=LOPSIDED)
    runs = [train(data, model=m, folds=6, seed=s) for s in range(3) for m in ("size", "mean")]
    once, thrice = (compare_runs(some).verdict("size", "mean") for some in (runs[:2], runs))
    size, mean = compare_runs(runs).table()["mean"]
    assert thrice.difference.mean == pytest.approx(size - mean)
    assert thrice.difference.half_width == pytest.approx(once.difference.half_width, rel=0.1)


def test_equal_folds_give_the_usual_test():
    gaps, sizes = np.random.default_rng(0).normal(size=10), np.full(10, 50)
    usual = corrected_difference(gaps, 1 / 9, 0.02)
    assert tuple(grouped_difference(gaps, sizes, sizes, 1 / 9, 0.02)) == pytest.approx(tuple(usual))


@pytest.fixture(scope="module")
def esol(real_data):
    target = "measured log solubility in mols per litre"
    return mdw.load_dataset(real_data / "molecules" / "ESOL.csv", target=target)


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize(("by_scaffold", "by_training"), [(0, 0), (0.3, 0), (0, 0.1), (0.3, 0.1)])
def test_false_verdicts_on_esols_folds_stay_under_one_in_twenty(
    esol, repeats, by_scaffold, by_training
):
    """Two equally good models, whose errors vary by molecule, by scaffold and by trained fold."""
    strata, rmse = target_of(esol).strata, METRICS["rmse"]
    rounds = [grouped_roles(strata, esol.scaffolds, 10, seed) == TEST for seed in range(repeats)]
    tested = np.concatenate(rounds)  # [folds, molecules]
    sizes = tested.sum(axis=1)
    assert sizes.max() > 4 * sizes.min()
    random, trials = np.random.default_rng(0), 1000

    def scores():
        suits = random.normal(size=(trials, esol.scaffolds.max() + 1))[:, esol.scaffolds]
        errors = random.normal(size=(trials, len(esol))) * np.exp(by_scaffold * suits)
        luck = np.exp(by_training * random.normal(size=(trials, len(sizes))))
        return luck * np.sqrt(errors**2 @ tested.T / sizes)

    def verdict(a, b):
        gaps = linear_terms(rmse, a, sizes) - linear_terms(rmse, b, sizes)
        return grouped_difference(gaps, sizes, sizes[:10], 1 / 9, 0.1, sign=-1).direction

    ours, theirs = scores(), scores()
    assert sum(verdict(a, b) is not None for a, b in zip(ours, theirs)) < 0.05 * trials
    # The test is not simply mute.
    assert sum(verdict(a / 3, b) == "better" for a, b in zip(ours[:100], theirs)) > 50
