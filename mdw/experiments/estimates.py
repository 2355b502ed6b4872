"""How long training will take on idle workers. The scheduler adds the queue."""

from collections.abc import Iterable

from mdw.engines.cost import fold_seconds
from mdw.experiments.pool import Pool
from mdw.experiments.spec import RunSpec
from mdw.store import marks
from mdw.store.run import Run
from mdw.store.runs import folds_at_hand

OVERHEAD = 0.005  # seconds to send a fold out and to get its result back


def spread_over(folds: list[float], pool: Pool) -> float:
    """The wall time of folds that take these many seconds each."""
    return max([(sum(folds) + OVERHEAD * len(folds)) / max(pool.size, 1), *folds])


def fold_times(specs: Iterable[RunSpec]) -> list[float]:
    """The seconds on the reference machine of each fold that has to be trained."""
    folds = []
    for dataset, settings, *_ in specs:
        if missing := settings.folds - folds_at_hand(dataset, settings):
            folds += [fold_seconds(dataset, settings)] * missing
    return folds


def seconds_a_fold(run: Run, pool: Pool) -> float:
    """The mean of the finished folds, or an estimate until there is one."""
    summary = run.summary
    if summary.scores:
        return summary.seconds / len(summary.scores)
    return pool.pace * fold_seconds(run.dataset, run.settings)


def folds_left(run: Run) -> list[float]:
    """For each unfinished fold, the share of it that is still to train."""
    settings, summary = run.settings, run.summary
    if summary.done:
        return []
    epochs = settings.epochs * len(settings.candidates())
    done = {
        fold: min(1, (curves.candidate * settings.epochs + len(curves.train_loss)) / epochs)
        for fold, curves in marks.live(run.folder).items()
    }
    return [1 - done.get(fold, 0) for fold in range(settings.folds) if fold not in summary.scores]


def work_left(runs: list[Run], pool: Pool) -> tuple[float, list[float]]:
    """The share of the work that is done, and the seconds left of each unfinished fold."""
    total, left = 0.0, []
    for run in runs:
        seconds = seconds_a_fold(run, pool)
        total += seconds * run.settings.folds
        left += [seconds * share for share in folds_left(run)]
    return (max(0.0, 1 - sum(left) / total) if total else 1.0), left
