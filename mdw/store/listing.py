"""What is said of a whole run, and its line in a list."""

from datetime import datetime

import pandas as pd

from mdw.errors import MDWError
from mdw.store.naming import describe, split_name
from mdw.store.run import Run
from mdw.store.scores import chance, score_so_far
from mdw.tasks.metrics import METRICS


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
    series = {fold: pd.Series(getattr(h, name), dtype=float) for fold, h in histories.items()}
    return pd.DataFrame(series).rename(index=lambda epoch: epoch + 1)


def run_line(run: Run) -> dict[str, str]:
    """A row of `run_table`. A run that can't be read has only an id, a status and a problem."""
    line = {"Run": run.id, "Status": run.status, "Problem": run.problem}
    try:
        score = score_so_far(run)
        tested = f"{run.metric.title} {score.in_full}" if score and run.summary.done else ""
        return line | {
            "Dataset": run.record.dataset,
            "Model": describe(run),
            "Folds": f"{score.finished if score else 0}/{run.settings.folds} {split_name(run)}",
            "Test score": tested,
            "To beat": chance(run),
            "Made": f"{datetime.fromtimestamp(run.record.created):%d %b %H:%M}",
        }
    except MDWError:
        return line


def run_table(runs: list[Run]) -> pd.DataFrame:
    """The list of runs as people read it."""
    titles = ["Run", "Dataset", "Model", "Status", "Folds", "Test score", "To beat", "Made"]
    lines = list(map(run_line, runs))
    return pd.DataFrame(lines, columns=[*titles, "Problem"], dtype=object).fillna("")
