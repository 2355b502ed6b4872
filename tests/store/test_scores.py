import networkx as nx
import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from mdw import MDWError, list_runs, load_dataset
from mdw.experiments.plan import plan_sweep
from mdw.figures.training import folds_caption, learning_curves, looks
from mdw.inspection.traces import predictions_at
from mdw.store.listing import run_table
from mdw.store.mistakes import predictions, tally
from mdw.store.scores import bootstrap_error, score_sentence, score_so_far, target_table
from mdw.tasks.metrics import METRICS
from tests.samples import with_numbers, with_yes_no


def test_the_error_of_a_mean_matches_the_textbook_also_past_the_cap_on_resamples():
    for size in (400, 20_000):
        errors = np.random.RandomState(0).rand(size, 1)
        found = bootstrap_error(METRICS["mae"], np.zeros((size, 1)), errors)
        assert found == pytest.approx(stats.sem(errors[:, 0]), rel=0.15)


def test_a_single_link_split_has_the_error_of_an_auc(train):
    network = load_dataset(nx.watts_strogatz_graph(150, 6, 0.3, seed=0))
    run = train(network, task="link", model="gcn", folds=1)
    truth, chances = run.truth(0)[:, 0], run.result(0).predictions[:, 0]
    draws = np.random.RandomState(1).randint(len(truth), size=(400, len(truth)))
    aucs = [metrics.roc_auc_score(truth[d], chances[d]) for d in draws if np.ptp(truth[d])]
    assert score_so_far(run).spread == pytest.approx(np.std(aucs), rel=0.15)
    assert "one random split" in score_sentence(run)
    assert "chance 50.0%" in score_sentence(run)


def test_numbers_are_scored_and_judged_target_by_target(train, hubs):
    run = train(with_numbers(hubs, columns=2, blanks=0.2))
    table, scores = predictions(run, column=1), target_table(run)
    assert len(table) == scores["values"][1] == np.isfinite(run.dataset.targets[:, 1]).sum()
    by_fold = [
        metrics.root_mean_squared_error(rows.truth, rows.predicted)
        for _, rows in table.groupby("fold")
    ]
    assert scores.score[1] == pytest.approx(np.mean(by_fold))
    assert scores.score.mean() == pytest.approx(run.score, rel=1e-5)
    assert scores.trivial_score[1] == pytest.approx(np.nanstd(run.dataset.targets[:, 1]))
    assert table.error.equals((table.truth - table.predicted).abs())
    assert "RMSE (lower is better)" in score_sentence(run)
    assert "%" not in score_sentence(run)


def test_a_yes_no_confusion_leaves_out_the_blanks_and_follows_the_epoch(train, hubs):
    run = train(with_yes_no(hubs))
    truth = run.dataset.targets[:, 2]
    confusion = tally(predictions(run, 2), 2)
    assert confusion.sum(axis=1).tolist() == [(truth == 0).sum(), (truth == 1).sum()]
    at_first = {fold: predictions_at(run, fold, 0) for fold in range(3)}
    assert (predictions(run, 2, at_first).error == 0.5).all()  # the heads start at zero
    assert (predictions(run, 2).error != 0.5).all()


def test_an_overlay_claims_the_same_test_items_only_where_they_are(train, hubs):
    three, other, two = train(hubs), train(hubs, layers=1), train(hubs, folds=2)
    assert "same items" in folds_caption([three, other])
    assert "split differently" in folds_caption([three, two])
    assert "split differently" in folds_caption([three, train(hubs, seed=1)])
    for differences in zip(*looks([three, other, two])):
        assert len(set(differences)) == 3


def test_a_waiting_chart_runs_from_0_to_100_percent(hubs):
    (spec,) = plan_sweep(hubs, ["gin"], 2).specs
    assert learning_curves([spec.create()], "score").layout.yaxis.range == (0, 1)


def test_a_sweep_varies_any_number_and_trains_a_model_that_ignores_it_once(hubs):
    plan = plan_sweep(hubs, ["gin", "wl"], 3, "degree-power=1,0")
    found = [(each.model, each.power, each.layers) for _, each, *_ in plan.specs]
    assert found == [("gin", 0, 3), ("wl", 0, 3), ("gin", 1, 3)]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"vary": "heads"}, "can't affect"),
        ({"vary": "hidden", "hidden": 8}, "one value"),
        ({"vary": "hidden", "layers": [1, 2]}, "one depth"),
        ({"vary": "hidden=8 dropout=0"}, "one setting"),
        ({"vary": "hidden=x"}, "not values"),
        ({"grid": "layers=1,2"}, "grid"),
    ],
)
def test_a_sweep_that_would_mislead_is_refused(hubs, request_, cause):
    with pytest.raises(MDWError, match=cause):
        plan_sweep(hubs, ["gin"], **request_)


def test_a_fold_that_has_not_learned_says_so_wherever_its_score_is_shown(cli, tmp_path):
    """GCN's mean can't count, so on these graphs it stays at the majority rate."""
    flags = "generated-sums", "--folds", 2, "--epochs", 15, "--layers", 1
    printed = cli("train", *flags, "--model", "gcn")
    assert printed.count("(did not learn)") == 2
    assert "2 folds did not learn; mean" in printed
    assert not any(f["learned"] for f in cli("train", *flags, "--model", "gcn", "--json")["folds"])
    assert "did not learn" not in cli("train", *flags, "--model", "gin")
    assert [run["unlearned_folds"] for run in cli("runs", "--json")] == [0, 2]
    assert "did not learn" in " ".join(run_table(list_runs())["Test score"])
    assert "(2 folds did not learn)" in cli("depth", *flags, "--models", "gcn")
    cli("compare", *flags, "--models", "gcn,gin", "--out", tmp_path / "out")
    for name in ("table.md", "table.tex", "figures/1-generated-sums-scores.svg"):
        assert (tmp_path / "out" / name).read_text().count("2 folds did not learn") == 1
