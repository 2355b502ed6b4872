"""A run's folder, read afresh whenever it is asked about."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from mdw.config.settings import METHOD_VERSION, Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import FoldResult, FoldScores, History
from mdw.errors import MDWError
from mdw.store import files, marks
from mdw.store.checksums import BROKEN, Checksum, is_intact, read_checked, stamp
from mdw.store.record import CODE, DATASET, RECORD, SPLITS, FoldFile, Record
from mdw.tasks.metrics import METRICS, Metric
from mdw.tasks.splits import Split
from mdw.tasks.targets import Target, target_of


class RunFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RunFolder) and other.folder == self.folder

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
    def created(self) -> float:
        """0 if the run can't be opened."""
        try:
            return self.record.created
        except MDWError:
            return 0.0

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

    def reading_arrays(self, fold: int) -> AbstractContextManager[Path]:
        if not (self.folder / f"fold-{fold}.json").exists() and self.folder.exists():
            raise MDWError(f"Fold {fold} of run {self.id} is not trained yet.")
        return self.reading(f"fold-{fold}.safetensors")

    def result(self, fold: int) -> FoldResult:
        with self.reading_arrays(fold) as path:
            return files.read_result(path, self.fold_file(fold), self.record)

    def fold_predictions(self, fold: int) -> np.ndarray:
        """Those of `result`, without the cost of unpacking every stored epoch's weights."""
        with self.reading_arrays(fold) as path:
            stored = stamp(path), self.fold_file(fold).arrays
            return files.read_predictions(*stored, self.record.format).copy()

    def fold_score(self, fold: int, metric: str) -> float:
        """A finished fold's test score in any metric that applies, from its stored predictions."""
        if metric == self.settings.metric:
            return self.fold_scores(fold).score
        return rescored(self, fold, metric, self.fold_file(fold).arrays)

    @property
    def has_accuracy(self) -> bool:
        return self.settings.metric == "accuracy" or "accuracy" in self.target.metric_names

    def save(self, fold: int, result: FoldResult) -> None:
        files.write_result(self.folder / f"fold-{fold}.safetensors", result)

    # Its marks.

    def live(self) -> dict[int, History]:
        """The curves so far of the folds now in training."""
        return dict(marks.live(self.folder))

    def cancel(self) -> None:
        """Stop training, whichever process is doing it. Finished folds stay."""
        marks.cancel(self.folder)

    @property
    def stopped(self) -> bool:
        return marks.stopped(self.folder)


@lru_cache(maxsize=16384)
def rescored(run: RunFolder, fold: int, metric: str, arrays: Checksum) -> float:
    return METRICS[metric].compute(run.truth(fold), run.fold_predictions(fold))
