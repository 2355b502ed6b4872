"""A run's scores and progress, as numbers and as the words that the pages and commands share."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdw.config import Settings, make_settings
from mdw.datasets.dataset import counted
from mdw.errors import MDWError
from mdw.runs.run import Run
from mdw.training.results import History


class Score(NamedTuple):
    """The mean over the folds finished so far."""

    mean: float
    spread: float  # between folds; for one fold, the standard error of its test graphs
    finished: int
    folds: int

    @property
    def whole(self) -> bool:
        return self.finished == self.folds

    def __str__(self) -> str:
        return f"{100 * self.mean:.1f} ± {100 * self.spread:.1f}%"

    @property
    def basis(self) -> str:
        """What the ± means."""
        if self.finished == 1:
            which = "one split" if self.whole else f"first of {self.folds} folds"
            return f"{which}, ± its standard error"
        part = "" if self.whole else f"only {self.finished} of "
        return f"mean ± SD of {part}{self.folds} folds"


def score_so_far(run: Run) -> Score | None:
    if not (folds := run.finished()):
        return None
    scores = np.array([fold.score for fold in folds.values()])
    if len(scores) > 1:
        spread = scores.std(ddof=1)
    else:  # Agresti and Coull's, which stays above zero for a perfect score
        tested = len(run.split(next(iter(folds))).test)
        rate = (scores[0] * tested + 2) / (tested + 4)
        spread = math.sqrt(rate * (1 - rate) / (tested + 4))
    return Score(float(scores.mean()), float(spread), len(scores), run.settings.folds)


def chance_name(run: Run) -> str:
    return "chance" if run.settings.task == "link" else "majority class"


def chance(run: Run) -> str:
    return f"{chance_name(run)} {run.record.majority_rate:.1%}"


def score_sentence(run: Run) -> str:
    score, name = score_so_far(run), run.settings.score_name
    return f"{name} on the test part {score} ({score.basis}); {chance(run)}." if score else ""


def changed_settings(settings: Settings) -> dict[str, Any]:
    """The settings that differ from their defaults, besides the model and the features."""
    usual = make_settings(model=settings.model, task=settings.task).model_dump()
    changed = {k: v for k, v in settings.model_dump().items() if v != usual[k] and k != "features"}
    if settings.split == "stratified":
        changed.pop("split")
    return changed


def describe(run: Run, without: tuple[str, ...] = ()) -> str:
    """Such as "GIN, 3 layers, seed 2": the model, its depth, and whatever else is unusual."""
    settings, changed = run.settings, changed_settings(run.settings)
    if settings.features not in ("auto", run.record.usual_features):
        changed["features"] = settings.features
    if settings.split == "given":
        changed.pop("folds", None)
    words = [settings.spec.label] + ["links"] * (settings.task == "link")
    if settings.spec.uses("layers") and "layers" not in without:
        words.append(counted(settings.layers, "layer" if settings.spec.layer else "round"))
    for name, value in changed.items():
        if name not in ("layers", *without):
            title = str(Settings.model_fields[name].title).lower()
            words.append(
                {"True": title, "False": f"no {title}"}.get(str(value), f"{title} {value}")
            )
    return ", ".join(words)


def short_names(runs: list[Run], seeds: bool = True, depths: bool = True) -> list[str]:
    """Just the model's name, unless it has to be told from a run that differs in another way."""
    without = ("seed",) * (not seeds) + ("layers",) * (not depths)
    full = [describe(run, without) for run in runs]
    variants = Counter(
        label for label, _ in {(r.settings.spec.label, f) for r, f in zip(runs, full)}
    )
    names = [
        f if variants[r.settings.spec.label] > 1 else r.settings.spec.label
        for r, f in zip(runs, full)
    ]
    if seeds and depths and len(set(names)) < len(names):
        return [f"{name} ({run.id[:6]})" for name, run in zip(names, runs)]
    return names


def histories(run: Run) -> dict[int, History]:
    """The curves of the finished folds and of those now in training."""
    live = run.live() if run.active else {}
    return live | {fold: scores.history for fold, scores in run.finished().items()}


def fraction_done(run: Run) -> float:
    finished = run.finished()
    live = sum(len(h.train_loss) for fold, h in run.live().items() if fold not in finished)
    return min(1.0, (len(finished) + live / run.settings.epochs) / run.settings.folds)


def curve(run: Run, name: str) -> pd.DataFrame:
    """One of History's series: a row for each epoch, from 1, and a column for each fold."""
    series = {fold: pd.Series(getattr(h, name), dtype=float) for fold, h in histories(run).items()}
    return pd.DataFrame(series).rename(index=lambda epoch: epoch + 1)


def predictions(run: Run) -> pd.DataFrame:
    """The held-out prediction for each item of the finished folds, classes as positions."""
    tables = [pd.DataFrame(columns=["item", "fold", "truth", "predicted"], dtype=int)]
    for fold in run.finished():
        test, predicted = run.split(fold).test, run.result(fold).probabilities.argmax(axis=1)
        truth = run.dataset.targets[test]
        tables.append(
            pd.DataFrame({"item": test, "fold": fold, "truth": truth, "predicted": predicted})
        )
    return pd.concat(tables, ignore_index=True)


def confusion(run: Run) -> np.ndarray:
    """Counts of held-out items: [true class, predicted class]."""
    table, classes = predictions(run), len(run.dataset.classes)
    cells = np.bincount(table.truth * classes + table.predicted, minlength=classes**2)
    return cells.reshape(classes, classes)


def right_and_wrong(right: Run, wrong: Run) -> list[int]:
    """The held-out items that the first run gets right and the second wrong."""
    a, b = predictions(right), predictions(wrong)
    return sorted(set(a.item[a.truth == a.predicted]) & set(b.item[b.truth != b.predicted]))


def fold_table(run: Run) -> pd.DataFrame:
    rows = []
    for fold, scores in run.finished().items():
        chosen = ({"epoch": scores.epoch} if run.settings.spec.layer else {}) | scores.choice
        words = ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in chosen.items())
        rows.append(
            (fold, scores.score, scores.validation_score, scores.train_score, words, scores.device)
        )
    return pd.DataFrame(
        rows, columns=["Fold", "Test", "Validation", "Training", "Chosen", "Device"]
    )


def run_row(run: Run) -> dict[str, Any]:
    """One line of the list of runs. A run that can't be read is flagged, and spoils no other."""
    row = {"run": run.id, "status": run.status, "problem": run.problem}
    try:
        score, whole = score_so_far(run), row["status"] == "done"
        return row | {
            "dataset": run.record.dataset,
            "model": run.settings.model,
            "task": run.settings.task,
            "layers": run.settings.layers,
            "description": describe(run),
            "finished": score.finished if score else 0,
            "folds": run.settings.folds,
            "accuracy": run.accuracy if whole else None,
            "accuracy_sd": run.accuracy_sd if whole else None,
            "score": f"{score}{' AUC' * (run.settings.task == 'link')}" if whole else "",
            "majority_rate": run.record.majority_rate,
            "created": run.record.created,
        }
    except MDWError:
        return row
