"""The tour's words are few, in order, and true of the example and of the stored results."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from mdw.comparison.diagnosis import LITTLE, MOST
from mdw.config.settings import make_settings
from mdw.experiments.spec import resolve
from mdw.paper.findings import EFFECTS, effect
from mdw.paper.results import stored
from mdw.reports.tour import steps, tour_data, tour_page
from mdw.teaching.playground import evidence
from mdw.teaching.stored_sweep import cora_sweep
from mdw.ui.learn.tour import SIDE_TRIPS
from tests.support import ROOT

STEPS = {step.id: step for step in steps()}
TERMS = [
    *("graph", "node", "edge", "neighbour", "graph network", "state", "message", "parameter"),
    *("layer", "depth", "training", "GIN", "accuracy", "MDW-GCN", "degree", "hub"),
    *("degree weight", "fusion", "fusion coefficient", "GCN", "over-smoothing", "normalisation"),
    "Cora",
]
JARGON = r"\b(fold|logit|epoch|held-out|relu|cosine|feature|embedding|vector|batchnorm|baseline)"


def labels(step):
    """The text in and around its picture."""
    picture = step.picture
    found = [picture["title"], picture["caption"]]
    if "graph" in picture:
        return found + [each["text"] for each in picture["notes"] + picture["messages"]]
    layout = picture["chart"]["layout"]
    titles = [layout[axis].get("title", {"text": ""}) for axis in ("xaxis", "yaxis")]
    return found + [each["text"] for each in titles + layout["annotations"]]


def everything(step):
    return " ".join([step.title, step.words, *labels(step), SIDE_TRIPS.get(step.lesson, "")])


def in_nodes(name):
    return [float(node["label"]) for node in STEPS[name].picture["graph"]["nodes"]]


def line(name, title):
    return next(t["y"] for t in STEPS[name].picture["chart"]["data"] if t.get("name") == title)


@pytest.mark.parametrize("step", steps(), ids=STEPS)
def test_a_step_has_forty_words_at_most_and_no_jargon(step):
    assert len(f"{step.title} {step.words}".split()) <= 40
    assert not re.findall(JARGON, everything(step).lower())


@pytest.mark.parametrize("term", TERMS)
def test_a_term_is_explained_in_the_step_that_first_uses_it(term):
    first = next(s for s in steps() if re.search(rf"(?i)(?<![\w-]){term}", everything(s)))
    assert re.search(rf"(?i)\*\*{term}s?\*\*", first.words), first.id


def test_it_goes_from_a_graph_to_the_verdict_and_offers_each_lesson_once():
    assert len(STEPS) == len(steps())
    assert (steps()[0].id, steps()[-1].id) == ("graph", "verdict")
    assert sorted(step.lesson for step in steps() if step.lesson) == sorted(SIDE_TRIPS)


def test_the_worked_steps_show_the_numbers_that_a_student_gets_on_paper():
    assert STEPS["message"].picture["messages"] == [{"from": 1, "to": 0, "text": "3"}]
    assert "1 + 3 = **4**" in everything(STEPS["message"])
    assert "1 + 3 + 5 + 2 = **11**" in everything(STEPS["sum"])
    assert in_nodes("answer") == [22, 30, 12, 6, 14, 6, 18, 8, 116]
    assert in_nodes("layer") == in_nodes("answer")[:-1]
    assert in_nodes("degree-weights") == [4, 6, 2, 2, 2, 2, 2, 2]
    assert "1×4 + 3×6 + 5×2 + 2×2 = **36**" in everything(STEPS["louder"])
    assert re.findall(r"\d+%", STEPS["louder"].words) == ["27%", "50%"]
    before = [float(note["text"].split()[1]) for note in STEPS["smoothing"].picture["notes"]]
    assert len(set(before)) == 6
    assert set(in_nodes("smoothing")) == {np.mean(before)}


def test_the_coefficients_are_the_angles_of_the_drawn_arrows_and_shrink_them():
    def tips(name):
        return np.array([a["x"][1] + 1j * a["y"][1] for a in STEPS[name].picture["chart"]["data"]])

    total, *layers = tips("fusion")
    assert total == pytest.approx(tips("arrows").sum())
    cosines = np.cos(np.angle(layers / total))
    assert re.findall(r"\d\.\d\d", everything(STEPS["fusion"])) == [f"{c:.2f}" for c in cosines]
    assert tips("fused")[1::2] == pytest.approx(cosines * layers)


def test_every_result_is_said_to_be_measured():
    charts = [step for step in steps() if "%" in json.dumps(step.picture) or step.id == "verdict"]
    unmarked = [step.id for step in charts if not step.picture["caption"].startswith("Measured")]
    assert unmarked == ["fused"]  # the example's own percentage


def bars(name):
    return [bar["x"][0] for bar in STEPS[name].picture["chart"]["data"]]


def guessing(name):
    [zone] = STEPS[name].picture["chart"]["layout"]["shapes"]
    return zone["y0"], zone["y1"]


def test_the_accuracy_is_homes_and_counting_atoms_comes_close(mutag):
    home = evidence.stored().datasets[evidence.stored_key(mutag)]
    gin, counts, majority = bars("accuracy")
    assert gin == home.score("gin", evidence.USUAL_DEPTH)
    assert majority == pytest.approx(np.mean(mutag.targets), abs=1e-3)  # "always saying yes"
    assert abs(gin - counts) < 0.03


def test_the_cause_of_the_fall_is_the_one_that_the_stored_controls_show():
    assert cora_sweep().cause == "failed training"
    assert line("fall", "GCN") == [point.mean for point in cora_sweep().line("gcn")]

    def loss(scores):
        return max(scores) - scores[-1]

    fall = loss(line("fall", "GCN"))
    assert loss(line("averaging", "Averaging alone")) < LITTLE * fall
    assert loss(line("training", "GCN")) > MOST * fall
    textbook, eased, *_ = bars("normalisation")
    assert eased - textbook > MOST * fall


def test_the_deepest_gcn_only_guesses_on_new_papers_and_on_its_own():
    low, high = guessing("fall")
    assert low <= line("fall", "GCN")[-1] <= high + 0.01
    assert guessing("training") == pytest.approx([1 / 7] * 2, abs=1e-4)  # "equally common"
    assert line("training", "GCN")[-1] == pytest.approx(1 / 7, abs=0.01)


def test_deep_gin_holds_up_and_deep_mdw_gcn_fails_on_cora():
    _, eased, gin, mdw_gcn = bars("normalisation")
    assert gin > eased - 0.05
    assert mdw_gcn < guessing("fall")[1] + 0.05


def test_homes_gcn_has_normalisation_and_does_not_fail(mutag):
    assert resolve(mutag, "gcn").settings.normalised
    assert not make_settings(model="gcn", task="node").normalised
    home = evidence.stored().datasets[evidence.stored_key(mutag)]
    assert not [change for change in home.changes if change.model == "gcn" and change.size < 0]


def test_the_switched_off_shares_are_the_paper_pages():
    ideas = pd.read_csv(ROOT / "data/ideas.csv").query("dataset != 'PTC'")  # PTC_MR's molecules
    medians = ideas.groupby("idea").changed.median()[["fusion", "degree weights"]]
    assert re.findall(r"\d+%", STEPS["switched-off"].words) == [f"{m:.0%}" for m in medians]


def test_neither_idea_helps_measurably_in_the_stored_suite():
    diamonds = STEPS["verdict"].picture["chart"]["data"][1::2]
    for variant, drawn in zip(EFFECTS, diamonds, strict=True):
        overall, [middle] = effect(stored(), variant), drawn["x"]
        low, high = (
            middle - drawn["error_x"]["arrayminus"][0],
            middle + drawn["error_x"]["array"][0],
        )
        assert (low, high) == pytest.approx((100 * overall.shown.low, 100 * overall.shown.high))
        assert low < 0 < high
        assert overall.verdict == "equivalent"
        assert f"{overall.count} collections" in STEPS["verdict"].words


def test_the_saved_file_holds_the_pages_steps():
    saved = json.loads(tour_page().split('id="data">')[1].split("</script>")[0])
    assert saved == json.loads(json.dumps(tour_data()))
