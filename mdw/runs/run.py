"""One stored run: a folder, read afresh whenever it is asked about."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from mdw.config.settings import METHOD_VERSION, Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import FoldResult, FoldScores, History
from mdw.errors import MDWError
from mdw.runs import files, marks
from mdw.runs.checksums import BROKEN, Checksum, is_intact, read_checked, stamp
from mdw.runs.record import CODE, DATASET, RECORD, SPLITS, FoldFile, Record
from mdw.runs.status import Status, problem_of, status_of
from mdw.runs.summary import Summary, summary_of
from mdw.tasks.averaging import Average, average, best_epoch
from mdw.tasks.metrics import METRICS, Metric
from mdw.tasks.splits import Split
from mdw.tasks.targets import Target, target_of

if TYPE_CHECKING:
    import pandas as pd


@lru_cache(maxsize=16384)
def rescored(run: "Run", fold: int, metric: str, arrays: Checksum) -> float:
    return METRICS[metric].compute(run.truth(fold), run.result(fold).predictions)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.status}>"

    # For notebooks. These functions are found by name, since their modules import this one.

    def _repr_html_(self) -> str:
        return resolve_name("mdw.api.display:run_html")(self)

    def table(self) -> "pd.DataFrame":
        """One row for each finished fold."""
        return resolve_name("mdw.api.display:run_frame")(self)

    def predictions(self) -> "pd.DataFrame":
        """Each held-out item's prediction, beside the truth."""
        return resolve_name("mdw.evaluation.held_out:prediction_table")(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        """Turn any way a file can be broken into a sentence that names it."""
        try:
            yield self.folder / name
        except BROKEN:
            if not self.folder.exists():
                raise MDWError(f"Run {self.id} has been deleted.") from None
            old = "record" in vars(self) and self.is_earlier
            advice = "Train it anew." if old else "Training it again repairs it."
            raise MDWError(
                f"Run {self.id} is damaged: {name} is missing, cut off or altered. {advice}"
            ) from None

    def check(self, name: str, checksum: Checksum) -> None:
        with self.reading(name) as path:
            if not is_intact(stamp(path), checksum):
                raise ValueError

    # What was asked for.

    @cached_property
    def record(self) -> Record:
        with self.reading(RECORD) as path:
            return files.read_record(stamp(path))

    @property
    def settings(self) -> Settings:
        return self.record.settings

    @property
    def is_earlier(self) -> bool:
        """Was it made by another version of the method? Then it opens, but can't go on."""
        return self.record.method != METHOD_VERSION

    @property
    def dataset(self) -> Dataset:
        """The run's own copy, so it opens whatever has become of the original."""
        with self.reading(DATASET) as path:
            checksum = self.record.files[DATASET]
            only_in = None if checksum.sha256 else self.folder
            dataset = files.read_dataset(files.Content(path, checksum, only_in))
            if dataset.fingerprint != self.record.fingerprint:
                raise ValueError
            return dataset

    @property
    def code(self) -> dict[str, str]:
        """The source of the user's own code, by its hash. It is for reading, and is never run."""
        if CODE not in self.record.files:
            return {}
        with self.reading(CODE) as path:
            return json.loads(read_checked(path, self.record.files[CODE]))

    @property
    def owners(self) -> set[str]:
        """Everybody who has asked for this run."""
        return marks.owners(self.folder)

    @property
    def metric(self) -> Metric:
        return METRICS[self.settings.metric]

    @property
    def target(self) -> Target:
        return target_of(self.dataset, self.settings.task)

    @cached_property
    def roles(self) -> np.ndarray:
        """Each item's role in each fold: [folds, items] of TRAIN, VALIDATION, TEST or UNUSED."""
        with self.reading(SPLITS) as path:
            return safetensors.numpy.load(read_checked(path, self.record.files[SPLITS]))["roles"]

    def split(self, fold: int) -> Split:
        return Split.from_roles(self.roles[fold])

    def truth(self, fold: int) -> np.ndarray:
        """What a fold's stored predictions are scored against."""
        return self.target.truth(self.split(fold).test)

    # Its folds.

    def fold_file(self, fold: int) -> FoldFile:
        with self.reading(f"fold-{fold}.json") as path:
            return files.read_fold(stamp(path), self.record.format)

    def fold_scores(self, fold: int) -> FoldScores:
        stored = self.fold_file(fold)
        self.check(f"fold-{fold}.safetensors", stored.arrays)
        return stored.scores

    def fold_settings(self, fold: int) -> Settings:
        """With what validation chose from a grid."""
        return self.settings.chosen(self.fold_scores(fold).choice)

    def written(self) -> list[int]:
        """The folds that have been stored, whether or not they are still whole."""
        names = marks.names_in(self.folder)
        return [fold for fold in range(self.settings.folds) if f"fold-{fold}.json" in names]

    def finished(self) -> dict[int, FoldScores]:
        """The folds that are whole on disk."""
        folds = {}
        for fold in self.written():
            with suppress(MDWError):
                folds[fold] = self.fold_scores(fold)
        return folds

    def result(self, fold: int) -> FoldResult:
        if self.folder.exists() and not (self.folder / f"fold-{fold}.json").exists():
            raise MDWError(f"Fold {fold} of run {self.id} is not trained yet.")
        with self.reading(f"fold-{fold}.safetensors") as path:
            return files.read_result(path, self.fold_file(fold), self.record)

    def save(self, fold: int, result: FoldResult) -> None:
        files.write_result(self.folder / f"fold-{fold}.safetensors", result)

    # Its state.

    def live(self) -> dict[int, History]:
        """The curves so far of the folds now in training."""
        return dict(marks.live(self.folder))

    def cancel(self) -> None:
        """Stop training, whichever process is doing it. Finished folds stay."""
        marks.cancel(self.folder)

    @property
    def stopped(self) -> bool:
        return marks.stopped(self.folder)

    @property
    def summary(self) -> Summary:
        return summary_of(self)

    @property
    def problem(self) -> str:
        """Why the run is damaged, has failed or can't go on, or "" if none of these holds."""
        return problem_of(self)

    @property
    def status(self) -> Status:
        return status_of(self)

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

    def fold_score(self, fold: int, metric: str) -> float:
        """A finished fold's test score in any metric that applies, from its stored predictions."""
        if metric == self.settings.metric:
            return self.fold_scores(fold).score
        return rescored(self, fold, metric, self.fold_file(fold).arrays)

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
    def has_accuracy(self) -> bool:
        return self.settings.metric == "accuracy" or "accuracy" in self.target.metric_names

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
