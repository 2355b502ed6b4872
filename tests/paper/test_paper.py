import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mdw
from mdw.config.settings import METHOD_VERSION
from mdw.paper import experiments, findings
from mdw.paper.agreement import agreement
from mdw.paper.causes import CAUSES, cause_dataset
from mdw.paper.claims import judge
from mdw.paper.experiments import SUITE
from mdw.paper.ideas import stored_ideas
from mdw.paper.results import FACTS, SCORE_COLUMNS, Results, stored
from mdw.reports.paper import report, summary
from tests.support import ROOT, missing


def of_this_method():
    if stored().about["method"] != str(METHOD_VERSION):
        missing("stored results of this version of the method: mdw paper --out data/reference")
    return stored()


def test_the_stored_results_hold_every_fold_of_every_experiment():
    folds = of_this_method().scores.groupby(["dataset", "variant", "seed"]).score.count()
    assert set(folds) == {10}
    assert set(folds.index) == set(experiments.EVERY_TRIAL)
    three_seeds = experiments.trials(experiments.SUITE, experiments.ABLATION, [0, 1, 2])
    assert set(three_seeds) <= set(folds.index)
    assert findings.headline(stored()).count == 19


def test_the_docs_are_the_report_that_the_stored_scores_give(cli):
    assert cli("paper", "--stored") == (ROOT / "docs" / "results.md").read_text("utf-8")


@pytest.mark.parametrize(("model", "slack"), [("wl", 0.006), ("size", 1e-6), ("mdw-gcn", 0.05)])
def test_the_code_still_gives_the_stored_mutag_scores(scheduler, mutag, model, slack):
    """Another processor rounds differently, which moves a network by a few graphs."""
    rows = of_this_method().scores.query("dataset == 'MUTAG' and variant == @model and seed == 0")
    wanted = experiments.plan_paper([experiments.Trial("MUTAG", model, 0)], {"MUTAG": mutag})
    (run,) = scheduler.wait(scheduler.start(wanted))
    assert run.score == pytest.approx(rows.score.mean(), abs=slack)


def made_up(shift, noise=0.002, trials=experiments.EVERY_TRIAL):
    """Scores of 70%, to which `shift(trial)` is added."""
    random = np.random.default_rng(0)
    rows = [
        (*trial, fold, score, score, 100, 900)
        for trial in trials
        for fold, score in enumerate(0.7 + shift(trial) + noise * random.normal(size=10))
    ]
    return Results(pd.DataFrame(rows, columns=SCORE_COLUMNS), pd.DataFrame(columns=FACTS), {})


@pytest.mark.parametrize(
    ("gain", "noise", "outcome"),
    [(0.1, 0.002, "holds"), (-0.1, 0.002, "refuted"), (0, 0.002, "small"), (0, 0.1, "cannot tell")],
)
def test_a_claim_follows_the_scores(gain, noise, outcome):
    results = made_up(lambda trial: gain * (trial.variant == "mdw-gcn"), noise)
    _, own, suite = judge(results)[0]
    assert own.outcome == outcome
    assert not gain or suite.outcome == outcome
    assert own.words.startswith("any gain is under 0.") == (outcome == "small")


def test_one_comparison_refutes_a_claim_only_after_correction_and_each_holds_without():
    """A gap of 2.6 standard errors passes alone, but not as one of four."""
    noise = np.tile([0.03, -0.03], 5)
    gap = 2.6 * np.sqrt((1 / 10 + 1 / 9) * noise.var(ddof=1))
    trials = experiments.trials(["IMDB-BINARY", "PROTEINS"], experiments.ABLATION, [0])
    for sign, outcome in (1, "holds"), (-1, "small"):
        results = made_up(lambda trial: 0, 0, trials)
        results.scores.loc[results.scores.variant != "gin", "score"] += np.tile(
            sign * gap + noise, 6
        )
        assert judge(results)[2][1].outcome == outcome


def test_an_undecided_claim_bounds_its_weakest_lead_by_the_corrected_interval():
    trials = experiments.trials(["MUTAG"], experiments.ABLATION, [0])
    results, noise = made_up(lambda trial: 0, 0, trials), np.tile([0.05, -0.05], 5)
    for variant, gap in ("a-gcn", 0.03), ("mdw-gcn", 0.01):
        results.scores.loc[results.scores.variant == variant, "score"] += gap + noise
    reach = stats.t.ppf(1 - 0.025 / 2, 9) * np.sqrt((1 / 10 + 1 / 9) * noise.var(ddof=1))
    most = 100 * (0.01 + reach)
    bound = f"On MUTAG, any lead of MDW-GCN over D-GCN is at most {most:.1f} points."
    assert judge(results)[3][1].bound == bound


def test_the_report_opens_with_the_answer_and_keeps_the_two_kinds_of_set_apart():
    def shift(trial):
        return 0.1 * (trial.variant == "mdw-gcn" and trial.dataset in experiments.DEVELOPMENT)

    results = made_up(shift)
    verdicts = [
        findings.overall(results, "mdw-gcn", "gin", sets) for sets in findings.GROUPS.values()
    ]
    assert [(found.count, found.verdict) for found in verdicts] == [
        (19, "better"),
        (10, "better"),
        (9, "equivalent"),
    ]
    assert report(results).splitlines()[2].startswith("**Over 19 datasets, MDW-GCN is better than")


def test_the_summary_is_five_sentences_with_the_gaps_that_the_scores_have():
    shifts = {"mdw-gcn": 0.01, "d-gcn": -0.03, "a-gcn": 0.04, "textbook": -0.06, "gcn": -0.01}
    sentences = summary(made_up(lambda trial: shifts.get(trial.variant, 0), noise=1e-5))
    assert [re.findall(r"[-+]\d\.\d", sentence) for sentence in sentences] == [
        ["+1.0"],
        ["-3.0", "+4.0"],
        ["+7.0", "+2.0"],
        [],
        [],
    ]


def test_the_lead_over_gcn_is_given_with_and_without_normalisation():
    shifts = {"textbook": -0.06, "gcn": -0.02, "gin": 0.01}
    said = findings.lead_over_gcn(made_up(lambda trial: shifts.get(trial.variant, 0), noise=1e-5))
    assert re.findall(r"([-+][\d.]+) \(", said) == ["+6.0", "+2.0", "+3.0"]


def test_the_stored_gcn_is_a_fair_baseline():
    means = stored().scores.groupby(["variant", "dataset"]).score.mean()
    for on, least in ("DHFR", 0.76), ("NCI1", 0.75):
        assert means["gcn", on] >= least
        assert means["gcn@16", on] >= means["gcn", on] - 0.03
    majority = stored().datasets.set_index("dataset").majority
    learnable = (means["gin"] - majority > 0.05)[means["gcn"].index]
    assert (means["gcn"] - majority)[learnable.index[learnable]].min() > 0.02


def test_the_command_resumes_adds_parts_and_says_what_is_not_run(cli, mutag, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "SHARED", experiments.SHARED | {"epochs": 1, "folds": 2})
    flags = "--datasets", "mutag", "--seeds", 0, "--out", tmp_path / "out"
    cli("paper", "--models", "size", *flags)
    printed = cli("paper", "--parts", "suite", "--models", "gin", *flags)
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    assert scores.variant.tolist() == ["size", "size", "gin", "gin"]
    assert "The suite is not run" in printed
    assert "6 are not run" in printed
    assert "stored results" not in printed
    assert "choose from" in cli("paper", "--parts", "all", fails=True)


def test_the_command_resumes_from_its_folder_in_another_home(cli, mutag, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "SHARED", experiments.SHARED | {"epochs": 1, "folds": 2})
    out = tmp_path / "out"
    flags = "--parts", "paper", "--datasets", "MUTAG", "--seeds", 0, "--out", out
    cli("paper", "--models", "size", *flags)
    before = pd.read_csv(out / "scores.csv")
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "elsewhere"))
    cli("paper", "--models", "size,gin", *flags)
    after = pd.read_csv(out / "scores.csv")
    assert after.variant.tolist() == ["size", "size", "gin", "gin"]
    assert after[:2].equals(before)
    assert [run["model"] for run in cli("runs", "--json")] == ["gin"]

    pd.read_csv(out / "datasets.csv").assign(fingerprint="other").to_csv(
        out / "datasets.csv", index=False
    )
    cli("paper", "--models", "gin", *flags)  # scores on other data are not mixed in
    assert pd.read_csv(out / "scores.csv").variant.tolist() == ["gin", "gin"]

    (out / "scores.csv").write_text("dataset;variant\n")  # as a spreadsheet may save it
    assert "are damaged" in cli("paper", "--models", "gin", *flags, fails=True)
    assert (out / "scores.csv").read_text() == "dataset;variant\n"


def test_a_part_that_fails_leaves_the_others_trained_and_saved(cli, mutag, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "SHARED", experiments.SHARED | {"folds": 2})
    monkeypatch.setitem(
        experiments.VARIANTS, "gin", experiments.Variant("GIN", "gin", {"layers": 0})
    )
    flags = "--datasets", "MUTAG", "--seeds", 0, "--out", tmp_path / "out"
    trials = [experiments.Trial("MUTAG", "size", 0)]
    monkeypatch.setattr("mdw.api.paper.EVERY_TRIAL", trials)
    monkeypatch.setitem(experiments.PARTS, "paper", trials)
    said = cli("paper", "--parts", "suite,paper", "--models", "gin,size", *flags, fails=True)
    assert "“suite” is unfinished" in said
    assert pd.read_csv(tmp_path / "out" / "scores.csv").variant.tolist() == ["size", "size"]


@pytest.mark.parametrize("flags", [["--stored"], []])
def test_another_s_files_are_never_overwritten(cli, tmp_path, flags):
    (folder := tmp_path / "out").mkdir()
    for name in "table.csv", "scores.csv":
        (folder / name).write_text("mine")
    assert "overwritten" in cli("paper", *flags, "--out", folder, fails=True)
    assert [path.read_text() for path in folder.iterdir()] == ["mine", "mine"]


@pytest.mark.parametrize("name", ["generated-hubs-4", "generated-hops-3"])
def test_a_generated_class_has_the_stated_cause(name):
    data, (knob, value) = cause_dataset(name), CAUSES[name]
    for graph in map(data.graph, range(40)):
        tree, types = nx.Graph(graph.edges.tolist()), graph.shown_types()
        if knob == "hubs":
            votes = {node: degree**value for node, degree in tree.degree}
        else:
            votes = dict.fromkeys(nx.descendants_at_distance(tree, types.index("marked"), value), 1)
        red = sum(vote * (1 if types[node] == "red" else -1) for node, vote in votes.items())
        assert red
        assert data.classes[graph.targets[0]] == ("red" if red > 0 else "blue")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ([0] * 10, "identical"),
        ([0] * 3 + [np.nan] * 7, "identical so far"),
        ([0.05, -0.05] * 5, "within the noise (+0.0 points)"),
        ([0.1] * 10, "differs (+10.0 points)"),
    ],
)
def test_a_rerun_is_judged_on_the_folds_that_have_arrived(change, words):
    folds = pd.DataFrame({"score": 0.5, "rerun": np.add(0.5, change), "tested": 20, "trained": 180})
    assert agreement(folds) == words


def test_the_papers_ptc_is_read_from_the_gin_text_format(real_data):
    data = mdw.load_dataset(real_data / "gin-text" / "PTC.txt")
    sizes = len(data), data.node_count, len(data.edges), len(data.node_types)
    assert sizes == (344, 8792, 8931, 19)


def test_the_ideas_were_switched_off_in_models_like_the_stored_ones():
    fusion, degrees = stored_ideas()
    scores = stored().scores.query("variant == 'mdw-gcn' and seed == 0").groupby("dataset").score
    assert list(fusion.index) == list(degrees.index) == list(SUITE)
    # Another processor rounds differently, which moves a fold by a few graphs.
    assert (fusion.score - scores.mean()[fusion.index]).abs().max() < 0.03
