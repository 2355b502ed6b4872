"""A run's scores and progress, as numbers and as the words that the pages and commands share."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdw.store.folder import RunFolder
from mdw.store.naming import choice_words, split_name, unlearned_words
from mdw.store.summary import summary_of
from mdw.tasks.averaging import average, is_uneven
from mdw.tasks.metrics import Metric
from mdw.tasks.splits import TEST

RESAMPLES = 200
MAX_RESAMPLED = 5000  # items in one resample


class Score(NamedTuple):
    """The mean over the folds finished so far."""

    mean: float
    spread: float  # between folds; for one fold, the standard error of its test items
    finished: int
    folds: int
    metric: Metric
    split: str  # such as "stratified" or "scaffold"
    unscored: int = 0  # finished folds without a score, as for ROC-AUC on a single class
    unlearned: int = 0  # finished folds whose training score is the trivial one
    weighted: bool = False  # the folds differ in size, and count by it

    @property
    def whole(self) -> bool:
        return self.finished == self.folds

    def __str__(self) -> str:
        return self.metric.format(self.mean, self.spread)

    @property
    def in_full(self) -> str:
        """For a table, which has no room for the `basis`."""
        return f"{self} ({unlearned_words(self.unlearned)})" if self.unlearned else str(self)

    @property
    def basis(self) -> str:
        """What the ± means, how the data was split, and whether training failed."""
        failed = f"{unlearned_words(self.unlearned)}; " if self.unlearned else ""
        return failed + self.meaning

    @property
    def meaning(self) -> str:
        counts = self.finished - self.unscored
        if self.folds == 1:
            return f"one {self.split} split, ± its standard error"
        if counts == 1:
            return f"one of {self.folds} {self.split} folds, ± its standard error"
        part = "" if counts == self.folds else f"only {counts} of "
        return f"mean ± SD of {part}{self.folds} {self.split} folds" + ", by size" * self.weighted


def bootstrap_error(
    metric: Metric, truth: np.ndarray, predictions: np.ndarray, rival: np.ndarray | None = None
) -> float:
    """How much a score, or its lead over a rival's, varies when the test items are drawn again."""
    size = min(len(truth), MAX_RESAMPLED)
    draws = np.random.RandomState(0).randint(len(truth), size=(RESAMPLES, size))
    scores = np.array([metric.compute(truth[drawn], predictions[drawn]) for drawn in draws])
    if rival is not None:
        scores -= [metric.compute(truth[drawn], rival[drawn]) for drawn in draws]
    # An error shrinks with the root of the items, so smaller resamples can stand in.
    return float(pd.Series(scores).std()) * math.sqrt(size / len(truth))


@lru_cache(maxsize=1024)
def standard_error(run: RunFolder, fold: int, stamp: str) -> float:
    """Of one fold's test score. `stamp` only renews the cache when the run's files change."""
    if run.settings.metric == "accuracy" and run.target.exclusive:
        return run.metric.rough_error(run.fold_scores(fold).score, len(run.split(fold).test))
    return bootstrap_error(run.metric, run.truth(fold), run.fold_predictions(fold))


def score_so_far(run: RunFolder) -> Score | None:
    summary = summary_of(run)
    if not (folds := summary.scores):
        return None
    mean, spread = average(run.metric, list(folds.values()), summary.tested)
    scored = [fold for fold, score in folds.items() if not math.isnan(score)]
    if len(scored) == 1:
        spread = standard_error(run, scored[0], summary.stamp)
    return Score(
        *(mean, spread, len(folds), run.settings.folds, run.metric, split_name(run)),
        unscored=len(folds) - len(scored),
        unlearned=len(summary.unlearned),
        weighted=is_uneven(summary.tested),
    )


def chance(run: RunFolder) -> str:
    return f"{run.record.trivial_name} {run.metric.format(run.record.trivial_score)}"


def score_sentence(run: RunFolder) -> str:
    if not (score := score_so_far(run)):
        return ""
    tested = f"{run.metric.heading} on the test part {score} ({score.basis})"
    return f"{tested}. To beat: {chance(run)}."


def same_folds(runs: Sequence[RunFolder]) -> bool:
    """Was each fold of all these runs tested on the same items?"""
    first = runs[0]
    return all(
        run.record.fingerprint == first.record.fingerprint
        and np.array_equal(run.roles == TEST, first.roles == TEST)
        for run in runs
    )


def target_table(run: RunFolder) -> pd.DataFrame:
    """For each of several targets: its mean test score, the spread, and the trivial score."""
    target, metric = run.target, run.metric
    folds = [(run.truth(fold), run.fold_predictions(fold)) for fold in run.finished()]
    known = np.flatnonzero(target.known)
    everything = target.truth(known)
    trivial = np.tile(target.trivial(known), (len(known), 1))
    rows = []
    for column, name in enumerate(target.names):
        parts = [(truth[:, [column]], made[:, [column]]) for truth, made in folds]
        scores = [metric.compute(*part) for part in parts]
        mean, spread = average(metric, scores, [len(truth) for truth, _ in parts])
        if len(parts) == 1:
            spread = bootstrap_error(metric, *parts[0])
        to_beat = metric.compute(everything[:, [column]], trivial[:, [column]])
        values = np.count_nonzero(~np.isnan(everything[:, column]))
        rows.append((name, mean, spread, to_beat, values))
    return pd.DataFrame(rows, columns=["target", "score", "score_sd", "trivial_score", "values"])


def target_lines(run: RunFolder) -> pd.DataFrame:
    """`target_table`, formatted for reading."""
    metric, table = run.metric, target_table(run)
    scores = [metric.format(*pair) for pair in zip(table.score, table.score_sd)]
    trivial = table.trivial_score.map(metric.format)
    return pd.DataFrame(
        {"Target": table.target, metric.heading: scores}
        | {run.record.trivial_name.capitalize(): trivial, "Values": table["values"]}
    )


def fold_table(run: RunFolder) -> pd.DataFrame:
    """Each finished fold as people read it, with what validation chose there."""
    rows, unlearned = [], summary_of(run).unlearned
    for fold, scores in run.finished().items():
        chosen = ({"epoch": scores.epoch} if run.settings.spec.layer else {}) | scores.choice
        parts = [run.metric.format(s) for s in (scores.score, scores.validation_score)]
        parts.append(
            run.metric.format(scores.train_score) + " (did not learn)" * (fold in unlearned)
        )
        rows.append((fold, *parts, choice_words(chosen), scores.device, scores.skipped_steps))
    titles = ["Fold", "Test", "Validation", "Training", "Chosen", "Device", "Skipped steps"]
    table = pd.DataFrame(rows, columns=titles)
    return table if table["Skipped steps"].any() else table.drop(columns="Skipped steps")
