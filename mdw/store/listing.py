"""What is said of a whole run, and its line in a list."""

from datetime import datetime
from itertools import zip_longest

import pandas as pd

from mdw.errors import MDWError
from mdw.store.naming import describe, split_name
from mdw.store.run import Listed, Run
from mdw.store.scores import chance, score_so_far
from mdw.tasks.metrics import METRICS

TITLES = ("Run", "Dataset", "Model", "Status", "Folds", "Test score", "To beat")


def all_metrics(run: Run) -> str:
    """A finished run's mean in every metric that applies."""
    means = ((METRICS[name], mean) for name, mean in run.metrics.items())
    return ", ".join(f"{metric.title} {metric.format(mean)}" for metric, mean in means) + "."


def optimistic_sentence(run: Run) -> str:
    """A finished run's best-epoch score, or "" if it has no epochs to choose from."""
    if not run.settings.spec.layer or run.settings.epochs == 1:
        return ""
    best = run.metric.format(run.best_epoch_score)
    return f"Optimistic, with the epoch chosen on the test folds as in the GIN paper: {best}."


def curve(run: Run, name: str) -> pd.DataFrame:
    """One of History's series: a row for each epoch, from 1, and a column for each fold."""
    live = run.live() if run.active else {}
    histories = live | {fold: scores.history for fold, scores in run.finished().items()}
    rows = list(zip_longest(*(getattr(history, name) for history in histories.values())))
    return pd.DataFrame(rows, range(1, len(rows) + 1), list(histories), dtype=float)


def listed_cells(run: Run) -> list[str]:
    """Under TITLES, and then its problem. A run that can't be read has only an id and a status."""
    try:
        score = score_so_far(run)
        tested = f"{run.metric.title} {score.in_full}" if score and run.summary.done else ""
        folds = f"{score.finished if score else 0}/{run.settings.folds} {split_name(run)}"
        what = run.record.dataset, describe(run)
        return [run.id, *what, run.status, folds, tested, chance(run), run.problem]
    except MDWError:
        return [run.id, "", "", run.status, "", "", "", run.problem]


def run_table(runs: list[Run]) -> pd.DataFrame:
    """The list of runs as people read it."""
    lines = [listed_cells(Listed(run.folder)) for run in runs]
    table = pd.DataFrame(lines, columns=[*TITLES, "Problem"], dtype=object)
    made = [f"{datetime.fromtimestamp(r.created):%d %b %H:%M}" if r.created else "" for r in runs]
    table.insert(len(TITLES), "Made", made)
    return table
