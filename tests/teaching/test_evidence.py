"""Home's verdicts: the stored numbers are the library's, and the sentences are true of them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdw.config.models import MAIN_MODELS
from mdw.config.settings import DEPTHS, METHOD_VERSION
from mdw.datasets.generated import GENERATED
from mdw.datasets.loading import load_dataset
from mdw.figures.playground import score_ticks
from mdw.paper import results
from mdw.tasks.metrics import METRICS
from mdw.teaching.playground.evidence import IDEAS, Change, Gap, Step, stored, stored_key
from mdw.teaching.playground.quick_look import quick_points
from mdw.teaching.playground.sample import sample_of, settings_for
from mdw.teaching.playground.wording import depth_verdict, idea_verdict
from tests.samples import with_numbers, with_yes_no


@pytest.fixture
def on_mutag(mutag):
    return stored().datasets[stored_key(mutag)]


@pytest.mark.parametrize("name", ["MUTAG", *GENERATED])
def test_what_comes_with_mdw_is_stored_as_it_trains_today(train, mutag, name):
    """If this fails, run `python -m benchmarks.home --store`."""
    dataset = load_dataset(name)
    evidence = stored().datasets[stored_key(dataset)]
    assert stored().method == METHOD_VERSION
    assert not np.isnan([evidence.score(m, depth) for m in MAIN_MODELS for depth in DEPTHS]).any()
    run = train(dataset, model="gin", layers=1, folds=10, epochs=50)
    assert evidence.score("gin", 1) == pytest.approx(run.score, abs=0.03)  # CPUs round differently


def test_the_verdicts_over_public_datasets_are_those_of_the_papers_suite():
    for idea, model in IDEAS.items():
        overall = results.stored().comparison([model, "gin"]).across(model, "gin", 1)
        assert stored().suite[idea].verdict == overall.verdict
        assert stored().suite_size == overall.count


def test_the_same_graphs_with_folds_of_their_own_get_nothing_stored(hubs):
    roles = (np.arange(len(hubs)) % 3).astype(np.int8)[None]
    assert stored_key(replace(hubs, roles=roles)) not in stored().datasets


@pytest.mark.parametrize(
    ("verdict", "answer"),
    [("better", "Yes."), ("worse", "No, it hurts."), ("cannot tell", "Not measurably.")],
)
def test_an_idea_helps_only_by_the_paired_verdict(on_mutag, verdict, answer):
    evidence = on_mutag.model_copy(update={"ideas": {"fusion": Gap(0.02, 0.01, verdict)}})
    assert idea_verdict(evidence, "fusion").answer == answer
    assert idea_verdict(evidence, "weights").answer == "Too early to say."


def test_an_idea_is_judged_by_its_gain_and_what_chance_can_do(on_mutag):
    evidence = on_mutag.model_copy(update={"ideas": {"fusion": Gap(-0.006, 0.066, "cannot tell")}})
    assert (
        "−0.6 percentage points; chance can make ±6.6." in idea_verdict(evidence, "fusion").reason
    )


@pytest.mark.parametrize("level", [True, False])
def test_the_gap_to_gin_is_called_chance_only_where_it_was_tested_so(on_mutag, level):
    evidence = on_mutag.model_copy(update={"changes": [], "level": level})
    assert ("gap to GIN" in depth_verdict(evidence).reason) == level


def test_a_wide_gap_to_gin_is_not_called_chance():
    evidence = stored().datasets[stored_key(load_dataset("generated-hubs"))]
    assert evidence.score("gin", 1) - evidence.score("mdw-gcn", 1) > 0.2
    assert not evidence.level


def test_a_fall_gets_a_cause_only_from_its_controls(on_mutag):
    def said(cause):
        fall = Change("gcn", 4, 32, -0.123, cause)
        return depth_verdict(on_mutag.model_copy(update={"changes": [fall]})).reason

    falls = "GCN worsens by 12.3 percentage points from 4 to 32 layers"
    assert said("failed training") == f"{falls}, because training fails."
    assert said("cannot tell") == f"{falls}, for a cause not yet found."


@pytest.mark.parametrize("kind", [with_numbers, with_yes_no])
def test_a_quick_look_scores_what_a_run_of_three_folds_does(train, hubs, kind):
    data = kind(hubs).subset(np.arange(60))
    [point] = quick_points(sample_of(data), settings_for(data, 5, 1, True), Step(2, ("gcn",)))
    assert point.mean == pytest.approx(train(data, model="gcn", epochs=50).score)


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6))
def test_the_ticks_are_few_and_span_the_scores(low, span):
    ticks = score_ticks(METRICS["rmse"], low, low + span)
    slack = 1e-6 * (ticks[1] - ticks[0])
    assert 2 <= len(ticks) <= 5
    assert ticks[0] - slack <= low <= low + span <= ticks[-1] + slack
