"""A rough depth chart for data that has no stored one. Like a recording, it is never a run."""

from contextlib import suppress

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.fold import train_fold
from mdw.errors import MDWError
from mdw.tasks.averaging import average
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import Split, make_roles
from mdw.tasks.targets import target_of
from mdw.teaching.playground.evidence import Evidence, Point, Step
from mdw.teaching.playground.sample import EPOCHS, Sample

QUICK_FOLDS = 3


def quick_points(sample: Sample, usual: Settings, step: Step) -> list[Point]:
    """Three short folds of the playground's sample. What can't be trained on it has no point."""
    points = []
    for model in step.models:
        with suppress(MDWError):
            settings = usual.but(model=model, layers=step.layers, folds=QUICK_FOLDS, epochs=EPOCHS)
            splits = quick_splits(sample.dataset, settings)
            folds = [train_fold(sample.dataset, settings, s, i) for i, s in enumerate(splits)]
            scores, sizes = [f.scores.score for f in folds], [len(s.test) for s in splits]
            points.append(Point(model, step.layers, *average(METRICS[usual.metric], scores, sizes)))
    return [point for point in points if np.isfinite(point.mean)]


def quick_splits(dataset: Dataset, settings: Settings) -> list[Split]:
    """Of folds that came with the data, a sample may leave a part empty."""
    splits = map(Split.from_roles, make_roles(dataset, settings))
    return [split for split in splits if all(map(len, split))][:QUICK_FOLDS]


def no_evidence(dataset: Dataset, usual: Settings) -> Evidence:
    trivial = target_of(dataset).trivial_score(METRICS[usual.metric])
    return Evidence(source="none", metric=usual.metric, graphs=len(dataset), trivial=trivial)


def quick_evidence(sample: Sample, usual: Settings, points: list[Point], done: bool) -> Evidence:
    folds = len(quick_splits(sample.dataset, usual)) if usual.split == "given" else QUICK_FOLDS
    found = {"source": "quick look", "folds": folds, "points": points, "finished": done}
    return no_evidence(sample.dataset, usual).model_copy(update=found)
