"""A rerun beside the stored scores, fold by fold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mdw.comparison.score_table import MARGIN, POINTS
from mdw.comparison.statistics import corrected_difference
from mdw.comparison.verdicts import MIN_FOLDS
from mdw.paper.experiments import VARIANTS, Trial
from mdw.paper.results import Results
from mdw.store.run import Run

KEYS = ["dataset", "variant", "seed", "fold"]
SAME = 1e-5  # stored scores are rounded


def agreement(folds: pd.DataFrame) -> str:
    """On the folds that both have. Another processor rounds differently, which moves a network."""
    both = folds.dropna(subset=["score", "rerun"])
    if both.empty:
        return "waiting" if folds.score.notna().any() else "nothing stored"
    gaps = (both.rerun - both.score).to_numpy()
    so_far = " so far" * bool(folds.rerun.isna().any())
    if (abs(gaps) < SAME).all():
        return f"identical{so_far}"
    gap = POINTS.format(gaps.mean(), signed=True)
    if len(gaps) < MIN_FOLDS:
        return f"{gap}{so_far}"
    tested = both.tested.mean()
    found = corrected_difference(gaps, tested / both.trained.mean(), MARGIN, step=1 / tested)
    return f"{'differs' if found.direction else 'within the noise'}{so_far} ({gap})"


def side_by_side(stored: Results, runs: dict[Trial, Run]) -> Iterator[list[str]]:
    """A header, and a row for each dataset and variant, over the seeds that are rerun."""
    yield ["Dataset", "Model", "Stored", "Rerun", "Do they agree?"]
    rerun = pd.DataFrame(
        [
            (*trial, fold, run.summary.scores.get(fold, np.nan))
            for trial, run in runs.items()
            for fold in range(run.settings.folds)
        ],
        columns=[*KEYS, "rerun"],
    )
    known = dict(zip(stored.datasets.dataset, stored.datasets.fingerprint))
    here = {trial.dataset: run.record.fingerprint for trial, run in runs.items()}
    merged = rerun.merge(stored.scores, on=KEYS, how="left")
    for (dataset, variant), folds in merged.groupby(KEYS[:2], sort=False):
        done = folds.rerun.count()
        mine = f"{folds.rerun.mean():.1%}" if done else "…"
        edition = known.get(dataset, here[str(dataset)]) != here[str(dataset)]
        yield [
            str(dataset),
            VARIANTS[str(variant)].name,
            f"{folds.score.mean():.1%}" if folds.score.count() else "not run",
            mine + f" ({done} of {len(folds)} folds)" * int(done < len(folds)),
            agreement(folds) + "; the data differs" * edition,
        ]
