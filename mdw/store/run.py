"""A stored run as users meet it: its state, its scores over all folds, and its tables."""

from copy import deepcopy
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from mdw.engines.results import FoldScores
from mdw.errors import MDWError
from mdw.store import marks
from mdw.store.folder import RunFolder
from mdw.store.held_out import prediction_table
from mdw.store.locks import is_held
from mdw.store.models import fold_network
from mdw.store.naming import describe, notes_of
from mdw.store.scores import fold_table, score_sentence
from mdw.store.summary import Summary, summary_of
from mdw.tasks.averaging import Average, average, best_epoch
from mdw.tasks.metrics import METRICS

if TYPE_CHECKING:
    from torch import nn

Status = Literal["done", "training", "queued", "cancelled", "failed", "interrupted", "damaged"]


class Run(RunFolder):
    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.status}>"

    def _repr_html_(self) -> str:
        try:
            title = f"{describe(self)} on {self.record.dataset}"
            words = [f"Run {self.id}, {self.status}.", score_sentence(self), *notes_of(self)]
        except MDWError as error:
            return f"<p>{escape(str(error))}</p>"
        table = fold_table(self).to_html(index=False)
        return f"<p><b>{escape(title)}</b>. {escape(' '.join(words))}</p>{table}"

    def table(self) -> pd.DataFrame:
        """One row for each finished fold, with scores in the run's metric."""
        unlearned = self.summary.unlearned
        return pd.DataFrame(
            {"fold": fold, "test": f.score, "validation": f.validation_score}
            | {"training": f.train_score, "epoch": f.epoch, **f.choice}
            | {"seconds": f.seconds, "learned": fold not in unlearned}
            for fold, f in self.finished().items()
        )

    def predictions(self) -> pd.DataFrame:
        """Each held-out item's prediction, beside the truth."""
        return prediction_table(self)

    def model(self, fold: int = 0) -> "nn.Module":
        """A copy of a fold's torch module, on the CPU and in evaluation mode."""
        if fold not in self.finished():
            raise MDWError(f"Run {self.id} has no trained fold {fold}.")
        return deepcopy(fold_network(self, fold).network).requires_grad_(True)

    # Its state.

    @property
    def summary(self) -> Summary:
        return summary_of(self)

    @property
    def problem(self) -> str:
        """Why the run is damaged, has failed or can't go on, or "" if none of these holds."""
        summary = self.summary
        if summary.done:
            return ""
        if not summary.damage and self.is_earlier:
            return (
                f"Run {self.id} was begun by MDW {self.record.versions['mdw']}, whose method "
                "differs, so it can't be resumed. Its finished folds open; train anew for the rest."
            )
        return marks.failure(self.folder) or summary.damage

    @property
    def status(self) -> Status:
        if self.summary.done:
            return "done"
        if is_held(self.folder) and not self.stopped and not marks.failure(self.folder):
            return "training" if marks.any_live(self.folder) else "queued"
        summary = summary_of(self)  # again, since the lock is released after the last fold
        if summary.done or summary.damage:
            return "done" if summary.done else "damaged"
        if self.stopped:
            return "cancelled"
        return "failed" if marks.failure(self.folder) else "interrupted"

    @property
    def active(self) -> bool:
        return self.status in ("training", "queued")

    # Its scores. A partial result is never passed off as whole.

    def whole_summary(self) -> Summary:
        if not (summary := self.summary).done:
            count = f"{len(summary.scores)} of {self.settings.folds} folds"
            raise MDWError(summary.damage or f"Run {self.id} has finished only {count}.")
        return summary

    def all_folds(self) -> list[FoldScores]:
        return [self.fold_file(fold).scores for fold in self.whole_summary().scores]

    @property
    def scores(self) -> np.ndarray:
        """Each fold's test score; NaN where it has none, as for ROC-AUC on a single class."""
        return np.array(list(self.whole_summary().scores.values()))

    @property
    def score(self) -> float:
        """The mean test score, in the run's metric, over the folds that have one."""
        return self.average().mean

    @property
    def score_sd(self) -> float | None:
        """The sample standard deviation between folds; None for a single split."""
        return None if np.isnan(spread := self.average().sd) else spread

    def scores_in(self, metric: str) -> np.ndarray:
        if metric == self.settings.metric:
            return self.scores
        if metric == "accuracy":
            return np.array(self.whole_summary().accuracies)
        return np.array([self.fold_score(fold, metric) for fold in self.whole_summary().scores])

    def average(self, metric: str | None = None) -> Average:
        """The mean and SD over the folds, in which every test item counts alike."""
        name = metric or self.settings.metric
        return average(METRICS[name], self.scores_in(name), self.summary.tested)

    @property
    def metrics(self) -> dict[str, float]:
        """The mean test score in each metric that applies."""
        return {name: self.average(name).mean for name in self.target.metric_names}

    @property
    def accuracy(self) -> float | None:
        """The mean test accuracy, whichever metric picked the epoch. None for numbers and links."""
        return self.average("accuracy").mean if self.whole_summary().accuracies else None

    @property
    def accuracy_sd(self) -> float | None:
        return self.average("accuracy").sd if len(self.whole_summary().accuracies) > 1 else None

    @property
    def best_epoch_score(self) -> float:
        """The GIN paper's figure. Optimistic, because its epoch is chosen on the test folds."""
        curves = [fold.history.test_score for fold in self.all_folds()]
        metric, tested = self.metric, self.summary.tested
        if (epoch := best_epoch(metric, curves, tested)) is None:
            return np.nan
        return average(metric, [curve[epoch] for curve in curves], tested).mean


class Listed(Run):
    """A run as it was when first looked at, so that a line in a list scans its folder once."""

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self)
