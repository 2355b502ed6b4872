"""Which stored run to predict with. Scores are compared only on the same folds, in one metric."""

import math
from contextlib import suppress

from mdw.config.models import BASELINES
from mdw.errors import MDWError
from mdw.store.run import Run
from mdw.store.scores import same_folds


def rivals(run: Run, runs: list[Run]) -> dict[Run, float]:
    """The finished runs on its data and folds, best first, with their scores in its metric.

    The trivial model is left out, since it gives every graph the same answer.
    """
    scores, trivial = {}, run.target.trivial_model
    for other in dict.fromkeys([run, *runs]):
        with suppress(MDWError):  # it is unfinished or damaged
            alike = other.record.identity == run.record.identity
            alike &= other.settings.task == run.settings.task and other.settings.model != trivial
            if alike and same_folds([run, other]):
                scores[other] = other.average(run.settings.metric).mean
    scored = (pair for pair in scores.items() if not math.isnan(pair[1]))
    return dict(sorted(scored, key=lambda pair: -run.metric.sign * pair[1]))


def best_run(run: Run, runs: list[Run]) -> Run:
    """An unfinished run has no score to be beaten, so it stays."""
    ranked = rivals(run, runs)
    return next(iter(ranked)) if run.status == "done" and ranked else run


def best_baseline(run: Run, runs: list[Run]) -> Run | None:
    baselines = [other for other in runs if other.settings.model in BASELINES]
    return next((other for other in rivals(run, baselines) if other != run), None)


def beats(other: Run, run: Run) -> bool:
    return run.metric.sign * (other.average(run.settings.metric).mean - run.score) > 0


def baseline_sentence(run: Run, baseline: Run) -> str:
    scores = (each.average(run.settings.metric) for each in (baseline, run))
    theirs, own = (run.metric.format(score.mean, score.sd) for score in scores)
    outcome = "beats" if beats(baseline, run) else "does not beat"
    return (
        f"The best stored baseline on these folds, {baseline.settings.spec.label} (run "
        f"{baseline.id}), {outcome} this run: {theirs} against {own}."
    )
