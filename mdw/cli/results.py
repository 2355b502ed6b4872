"""Runs as the commands give them in JSON."""

from typing import Any

import numpy as np

from mdw.api.runs import Run, describe, target_table
from mdw.errors import MDWError
from mdw.tasks.averaging import average
from mdw.tasks.metrics import METRICS, mean_of


def result_json(runs: list[Run]) -> dict[str, Any]:
    """Of one finished run, or over the folds of several that are repeats of each other."""
    run, settings = runs[0], runs[0].settings
    names = run.target.metric_names
    tested = [size for each in runs for size in each.summary.tested]
    folds = {name: np.concatenate([each.scores_in(name) for each in runs]) for name in names}
    means = {name: average(METRICS[name], scores, tested) for name, scores in folds.items()}
    optimistic = mean_of(each.best_epoch_score for each in runs)

    def scored(key: str, metric: str) -> dict[str, float | None]:
        mean, sd = means.get(metric, (None, None))
        return {key: mean, f"{key}_sd": sd}

    return {
        "task": settings.task,
        "dataset": run.record.dataset,
        "model": settings.model,
        "layers": settings.layers if settings.uses("layers") else 0,
        "run": run.id,
        "split": settings.split,
        "metric": settings.metric,
        **scored("score", settings.metric),
        **scored("accuracy", "accuracy"),
        "trivial_score": run.record.trivial_score,
        "metrics": {name: found.mean for name, found in means.items()},
        "unlearned_folds": sum(len(each.summary.unlearned) for each in runs),
        "best_epoch_score": optimistic,
    }


def fold_json(run: Run, fold: int) -> dict[str, Any]:
    scores = run.fold_scores(fold)
    return {
        "score": scores.score,
        "accuracy": run.fold_score(fold, "accuracy") if run.has_accuracy else None,
        "learned": fold not in run.summary.unlearned,
        "epoch": scores.epoch,
        "chosen": scores.choice,
        "skipped_steps": scores.skipped_steps,
        "test": run.split(fold).test,
    }


def train_json(run: Run) -> dict[str, Any]:
    return result_json([run]) | {
        "targets": target_table(run).to_dict("records") if len(run.target.questions) > 1 else None,
        "folds": [fold_json(run, fold) for fold in range(run.settings.folds)],
    }


def listed_json(run: Run) -> dict[str, Any]:
    """One entry of the list of runs. A run that can't be read is flagged, and spoils no other."""
    row = {"run": run.id, "status": run.status, "problem": run.problem}
    scores = ("score", "score_sd", "accuracy", "accuracy_sd")  # only a whole run has these
    try:
        return row | {
            "dataset": run.record.dataset,
            "model": run.settings.model,
            "task": run.settings.task,
            "layers": run.settings.layers,
            "description": describe(run),
            "finished": len(run.summary.scores),
            "folds": run.settings.folds,
            "unlearned_folds": len(run.summary.unlearned),
            "split": run.settings.split,
            "metric": run.settings.metric,
            **{key: getattr(run, key) if run.summary.done else None for key in scores},
            "trivial_score": run.record.trivial_score,
            "majority_rate": run.record.majority_rate,
            "created": run.record.created,
        }
    except MDWError:
        return row
