from dataclasses import replace

import numpy as np
import pytest

import mdw
from mdw.comparison.comparison import compare_runs
from tests.engines.twins import random_graphs
from tests.samples import with_numbers

QUICK = ("--epochs", 2, "--layers", 2, "--folds", 5)


def test_the_best_is_bold_the_worse_are_marked_and_unfinished_folds_block_both(train):
    sums = mdw.load_dataset("generated-sums")
    runs = [train(sums, model=model, epochs=20, folds=5) for model in ("gin", "gcn", "size")]
    comparison = compare_runs(runs)
    table = comparison.table()
    assert (list(table.best), list(table.worse)) == ([True, False, False], [False, True, True])
    assert (comparison.comparisons, comparison.verdict("GCN", "gin").verdict) == (1, "worse")
    assert repr(comparison) == "<Comparison of GIN, GCN on generated-sums>"
    (runs[1].folder / "fold-4.json").unlink()
    assert not compare_runs(runs).table().best.any()
    assert "1 of 10 folds are unfinished" in str(compare_runs(runs).verdict("gcn", "gin"))


def test_runs_on_different_folds_get_no_verdict(train, hubs):
    named = replace(hubs, name="<b>x</b>")
    comparison = compare_runs([train(named, model="size"), train(named, model="counts", seed=1)])
    assert "same folds" in comparison.differences().reason[0]
    assert "<b>" not in comparison._repr_html_()


def test_the_optimistic_column_is_the_gin_papers_figure(train, hubs):
    for run in train(hubs, epochs=6), train(with_numbers(hubs), epochs=6):
        assert compare_runs([run]).table().optimistic[0] == pytest.approx(run.best_epoch_score)


def test_repeats_on_one_fixed_split_give_no_verdict(cli, mutag, real_data):
    file = real_data.parent / "inputs" / "mutag-one-fold.json"
    flags = "MUTAG", "--models", "wl", "--layers", 1, "--splits", file, "--repeats", 10
    pairs = cli("compare", *flags, "--json")["differences"]
    assert {(pair["verdict"], pair["low"]) for pair in pairs} == {("cannot tell", None)}
    assert "repeats on it test the same data again" in cli("compare", *flags)


def test_repeats_on_supplied_folds_leave_the_interval_as_it_is(cli, tmp_path):
    file = tmp_path / "folds.json"
    file.write_text(str([{"test": list(range(k, 200, 5))} for k in range(5)]).replace("'", '"'))
    flags = "generated-hubs", "--models", "wl", "--layers", 1, "--splits", file, "--json"
    once, thrice = (cli("compare", *flags, "--repeats", n)["differences"][0] for n in (1, 3))
    assert once["low"] is not None
    assert thrice["low"] == pytest.approx(once["low"])


def test_the_command_always_includes_the_baselines_and_pools_repeats(cli):
    flags = "generated-hubs", "--models", "gin,wl", *QUICK, "--repeats", 2
    found = cli("compare", *flags, "--margin", 200, "--json")
    assert [r["model"] for r in found["results"]] == ["gin", "wl", "majority", "size", "counts"]
    gin, wl, *_ = found["results"]
    first = found["differences"][0]
    assert (first["a"], first["b"], first["verdict"]) == ("gin", "wl", "equivalent")
    assert first["mean"] == pytest.approx(gin["accuracy"] - wl["accuracy"])
    scores = np.concatenate([mdw.load_run(run).scores for run in gin["runs"]])
    assert (len(scores), gin["score_sd"]) == (10, pytest.approx(scores.std(ddof=1)))
    printed = cli("compare", *flags, "--optimistic")
    assert "5 stratified folds, with 2 seeds" in printed
    assert "Optimistic" in printed
    assert "above 0" in cli("compare", *flags, "--margin", "nan", fails=True)


@pytest.mark.parametrize(
    ("task", "baselines"), [("node", ["majority", "label-propagation"]), ("link", ["adamic-adar"])]
)
def test_the_node_and_link_tasks_are_compared_too(cli, task, baselines):
    found = cli("compare", "karate", "--models", "gcn", "--task", task, *QUICK, "--json")
    assert [result["model"] for result in found["results"]] == ["gcn", *baselines]
    assert found["differences"][0]["mean"] == pytest.approx(
        found["results"][0]["score"] - found["results"][1]["score"]
    )


def five_questions(datasets):
    """The flags that compare two baselines on these five, each with targets of its own."""
    for shift, dataset in enumerate(datasets):
        targets = (np.arange(len(dataset)) // (shift + 1) % (2 if shift else 4) == 0).astype("i")
        mdw.save_dataset(replace(dataset, targets=targets, classes=["a", "b"]), f"set{shift}")
    return *(f"set{shift}" for shift in range(5)), "--models", "size,counts", "--folds", 2


def test_five_questions_about_the_same_graphs_are_one_dataset(cli, hubs):
    flags = five_questions([hubs] * 5)
    assert cli("compare", *flags, "--json")["overall"] == []
    assert "That leaves 1 unrelated dataset" in cli("compare", *flags)


def test_five_datasets_with_their_own_metrics_get_one_overall_verdict(cli):
    flags = five_questions([random_graphs(seed, [12] * 60) for seed in range(5)])
    found = cli("compare", *flags, "--json")
    assert [result["metric"] for result in found["results"][::3]] == ["roc_auc"] + ["accuracy"] * 4
    gaps = [p["mean"] for p in found["differences"] if (p["a"], p["b"]) == ("size", "majority")]
    overall = found["overall"][1]
    assert (overall["b"], overall["mean"]) == ("majority", pytest.approx(np.mean(gaps)))
    printed = cli("compare", *flags)
    assert printed.startswith("Over 5 datasets")
    assert "its own metric" in printed


def test_the_margin_for_numbers_is_a_twentieth_of_their_sd(train, hubs):
    data = with_numbers(hubs)
    comparison = compare_runs([train(data, model=model, folds=5) for model in ("size", "mean")])
    found = comparison.verdict("size", "mean")
    assert found.difference.margin == pytest.approx(0.05 * data.targets.std())
    assert found.verdict == "better"
    assert found.difference.high < 0


def test_a_fold_without_a_roc_auc_is_left_out_as_train_leaves_it_out(cli, hubs):
    mdw.save_dataset(replace(hubs, targets=(np.arange(200) < 6).astype("i")), "rare")
    flags = "rare", "--models", "gin,wl", "--metric", "roc_auc", "--epochs", 6, "--layers", 1
    found = cli("compare", *flags, "--json")
    gin, wl = runs = [mdw.load_run(result["run"]) for result in found["results"][:2]]
    gaps = (gin.scores - wl.scores)[~np.isnan(gin.scores)]
    assert len(gaps) == 6
    assert found["results"][0]["score"] == pytest.approx(np.nanmean(gin.scores))
    assert found["differences"][0]["mean"] == pytest.approx(gaps.mean())
    curves = np.array([fold.history.test_score for fold in gin.all_folds()])
    row = compare_runs(runs).table().iloc[0]
    assert row.optimistic == pytest.approx(np.nanmean(curves, axis=0).max())
    assert (row["mean"], row.sd) == pytest.approx((gin.score, gin.score_sd))
    printed = cli("compare", *flags)
    assert "(6 of 10 folds)" in printed
    assert "can't be computed in 4 folds" in printed


def test_too_few_folds_with_a_roc_auc_give_no_verdict(train, hubs):
    lone = replace(hubs, targets=(np.arange(200) < 1).astype("i"))
    runs = [train(lone, model=model) for model in ("size", "counts")]
    verdict = compare_runs(runs, metric="roc_auc").verdict("size", "counts")
    assert verdict.difference is None
    assert "too little variety for ROC-AUC" in str(verdict)
