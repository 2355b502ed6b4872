"""The runs behind Home's three verdicts, and what they show."""

from collections.abc import Iterator, Sequence

from mdw.comparison.diagnosis import Fall, diagnose, falls_in, is_worse
from mdw.comparison.sweep import paired_gap
from mdw.config.models import MAIN_MODELS, SMOOTHING
from mdw.config.settings import DEPTHS
from mdw.datasets.dataset import Dataset
from mdw.experiments.plan import Plan, plan_sweep
from mdw.experiments.spec import resolve
from mdw.store.run import Run
from mdw.store.runs import readable
from mdw.store.scores import score_so_far
from mdw.teaching.playground.evidence import (
    IDEAS,
    PLAIN,
    STEPS,
    USUAL_DEPTH,
    Change,
    Evidence,
    Gap,
    Point,
)


def plan_evidence(dataset: Dataset) -> Plan:
    """The three lines of Depth's usual sweep, and at the usual depth GIN with each idea too."""
    return Plan([resolve(dataset, m, layers=step.layers) for step in STEPS for m in step.models])


def evidence_of(runs: Sequence[Run]) -> Evidence:
    """From the folds that are finished. The verdicts wait for all of them."""
    by_point = {(run.settings.model, run.settings.layers): run for run in runs}
    scores = {point: score_so_far(run) for point, run in by_point.items()}
    finished, first = all(run.summary.done for run in runs), runs[0]
    lines = [by_point[model, depth] for model in MAIN_MODELS for depth in DEPTHS]
    falls = list(falls_in(lines).values()) if finished else []
    return Evidence(
        source="trained",
        metric=first.metric.name,
        graphs=len(first.dataset),
        folds=first.settings.folds,
        trivial=first.record.trivial_score,
        points=[Point(*point, *score[:2]) for point, score in scores.items() if score],
        finished=finished,
        ideas=dict(idea_gaps(by_point)) if finished else {},
        level=finished and all(are_level(by_point, step.layers) for step in STEPS),
        changes=depth_changes(lines, falls) if finished else None,
    )


def idea_gaps(by_point: dict[tuple[str, int], Run]) -> Iterator[tuple[str, Gap]]:
    for idea, model in IDEAS.items():
        if gap := paired_gap(by_point[model, USUAL_DEPTH], by_point[PLAIN, USUAL_DEPTH]):
            yield idea, Gap(gap.mean, gap.half_width, gap.verdict)


def are_level(by_point: dict[tuple[str, int], Run], layers: int) -> bool:
    gap = paired_gap(by_point["mdw-gcn", layers], by_point[PLAIN, layers])
    return gap is not None and abs(gap.mean) <= gap.half_width


def depth_changes(lines: list[Run], falls: list[Fall]) -> list[Change] | None:
    """From one layer to validation's choice, and from there to the deepest, where not noise.

    A cause needs the controls that Depth trains. None if too little was tested to say anything.
    """
    if not all(fall.gap for fall in falls):
        return None
    smoothing = readable(plan_sweep(lines[0].dataset, [SMOOTHING]).runs)
    causes = {each.model: each.cause for each in diagnose([*lines, *smoothing])}
    changes = []
    for fall in falls:
        model, best = fall.deep.settings.model, fall.shallow.settings.layers
        first = next(run for run in lines if run.settings.model == model)
        if first != fall.shallow and is_worse(first, fall.shallow):
            changes.append(Change(model, DEPTHS[0], best, fall.loss_of(first)))
        if fall.is_real:
            changes.append(Change(model, best, DEPTHS[-1], -fall.loss, causes[model]))
    return changes
