"""What a line in the list of runs needs, remembered so that listing reads no fold."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from mdw.disk import write_whole
from mdw.engines.results import FoldScores, Score
from mdw.errors import MDWError
from mdw.runs.checksums import BROKEN, check_seal, sealed, sha256
from mdw.runs.record import CODE, DATASET, RECORD, SPLITS
from mdw.tasks.splits import TEST

if TYPE_CHECKING:
    from mdw.runs.run import Run

SUMMARY = "summary.json"
VERSION = 2  # of what a summary holds; one of another version is made anew
CONTENT = (RECORD, DATASET, SPLITS, CODE, "fold-")


class Summary(BaseModel):
    stamp: str = ""  # of the files that it was made from
    damage: str = ""  # a sentence that names the first broken file
    done: bool = False
    scores: dict[int, Score] = {}  # of the finished folds, in the run's metric
    tested: list[int] = []  # how many items each of those folds was tested on
    unlearned: list[int] = []  # those whose training score is no better than the trivial one
    accuracies: list[float] = []  # of a done run that has them
    device: str = ""  # the kind that trained the finished folds
    seconds: float = 0.0  # that they took together
    skipped_steps: int = 0


def folder_stamp(folder: Path) -> str:
    """Changes when any of the run's files is written, made or removed."""
    files = [str(VERSION)]
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(CONTENT):
                stat = entry.stat()
                files.append(f"{entry.name} {stat.st_size} {stat.st_mtime_ns}")
    return sha256(os.fsencode(" ".join(sorted(files))))[:24]


KNOWN: dict[Path, Summary] = {}


def summary_of(run: "Run") -> Summary:
    """From memory or from the folder if no file has changed since; otherwise all are checked."""
    stamp = folder_stamp(run.folder)
    summary = KNOWN.get(run.folder)
    if not summary or summary.stamp != stamp:
        summary = stored(run, stamp) or summarise(run, stamp)
        if not summary.damage:  # damage isn't remembered: it may pass, as when a disk is back
            KNOWN[run.folder] = summary
    return summary


def stored(run: "Run", stamp: str) -> Summary | None:
    with suppress(*BROKEN):
        summary = Summary.model_validate_json(check_seal((run.folder / SUMMARY).read_bytes()))
        return summary if summary.stamp == stamp else None
    return None


def summarise(run: "Run", stamp: str) -> Summary:
    run = type(run)(run.folder)  # without what the caller has read already
    summary = Summary(stamp=stamp, damage=damage_to(run))
    try:
        add_folds(summary, run)
    except MDWError as error:
        summary.damage = summary.damage or str(error)
    if summary.done:
        with suppress(OSError):  # it only saves time, and the folder may be read-only
            write_whole(run.folder / SUMMARY, sealed(summary), durable=False)
    return summary


def damage_to(run: "Run") -> str:
    try:
        for name, checksum in run.record.files.items():
            run.check(name, checksum)
        for fold in run.written():
            run.fold_scores(fold)
    except MDWError as error:
        return str(error)
    return ""


def add_folds(summary: Summary, run: "Run") -> None:
    if not (folds := run.finished()):
        return
    summary.tested = (run.roles[list(folds)] == TEST).sum(axis=1).tolist()
    summary.scores = {fold: scores.score for fold, scores in folds.items()}
    summary.unlearned = [f for f, scores in folds.items() if has_not_learned(run, f, scores)]
    summary.device = folds[min(folds)].device.partition(":")[0]
    summary.seconds = sum(scores.seconds for scores in folds.values())
    summary.skipped_steps = sum(scores.skipped_steps for scores in folds.values())
    whole = len(folds) == run.settings.folds and not summary.damage
    if whole and run.has_accuracy:
        summary.accuracies = [run.fold_score(fold, "accuracy") for fold in folds]
    summary.done = whole


def has_not_learned(run: "Run", fold: int, scores: FoldScores) -> bool:
    """Is a network's training score within one standard error of the trivial one, or worse?"""
    if not run.settings.spec.layer or math.isnan(scores.train_score):
        return False
    train, metric = run.split(fold).train, run.metric
    trivial = run.target.trivial_score(metric, train)
    return metric.sign * (scores.train_score - trivial) <= metric.rough_error(trivial, len(train))
