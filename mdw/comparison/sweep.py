"""A sweep is only a list of runs that differ in one setting, usually the depth."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from mdw.comparison.comparison import compare_runs
from mdw.comparison.score_table import benchmark_id, entries_of
from mdw.comparison.statistics import Difference
from mdw.config.models import SMOOTHING
from mdw.config.settings import Settings
from mdw.errors import MDWError
from mdw.store.naming import code_origins
from mdw.store.run import Run
from mdw.store.scores import bootstrap_error, score_so_far

NORMS = {"auto": "", "none": " without normalisation", "batch": " with normalisation"}


def value_of(settings: Settings, over: str) -> float:
    """NaN for a model that the setting can't affect, which is trained only once."""
    if not settings.uses(over):
        return np.nan
    return settings.power if over == "degree_power" else getattr(settings, over)


def lines_of(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """The runs of each line on the chart, by its name."""
    lines = defaultdict(list)
    for run, origin in zip(runs, code_origins(runs)):
        lines[run.settings.spec.label + origin + NORMS[run.settings.norm]].append(run)
    return dict(lines)


def is_control(run: Run, runs: Sequence[Run]) -> bool:
    """Is it there only to explain another line?"""
    model, norm = run.settings.model, run.settings.norm
    usual = (other.settings.model for other in runs if other.settings.norm == "auto")
    return model == SMOOTHING or (norm != "auto" and model in usual)


def best_on_validation(runs: Sequence[Run]) -> Run:
    """The first, if they tie or validation has no score."""

    def merit(run: Run) -> float:
        scores = pd.Series([fold.validation_score for fold in run.all_folds()])
        return np.nan_to_num(run.metric.sign * scores.mean(), nan=-np.inf)

    return max(runs, key=merit)


def reference_of(line: Sequence[Run], over: str = "layers") -> Run | None:
    """What a finished line's other points are measured from. Of depths, it is not the deepest."""
    if len(line) < 2 or not all(run.summary.done for run in line):
        return None
    ordered = sorted(line, key=lambda run: value_of(run.settings, over))
    return best_on_validation(ordered[:-1] if over == "layers" else ordered)


def paired_gap(a: Run, b: Run) -> Difference | None:
    """a's test score minus b's on the same items, or None if too few were tested to say."""
    return cached_gap(a, b, a.summary.stamp, b.summary.stamp)


@lru_cache(maxsize=1024)  # a page asks again at every repaint
def cached_gap(a: Run, b: Run, *stamps: str) -> Difference | None:
    comparison, on = compare_runs([a, b]), benchmark_id(a)
    if a.settings.folds > 1:
        first, second = (entry.id for entry in entries_of([a, b], ()))
        return comparison.on(on, first, second, comparisons=1).difference
    # A single split has no folds to vary, so its test items are drawn again.
    error = bootstrap_error(a.metric, a.truth(0), *(run.fold_predictions(0) for run in (a, b)))
    margin, tested = comparison.datasets[on].margin, len(a.truth(0))
    if np.isnan(error) or tested < 2:
        return None
    return Difference(a.score - b.score, error, tested, margin, a.metric.sign)


def training_score(run: Run) -> float:
    return float(np.mean([fold.train_score for fold in run.finished().values()]))


def depth_table(runs: Sequence[Run], over: str = "layers") -> pd.DataFrame:
    """One row for each run that has a finished fold. The swept setting has its own name.

    `noise` is half the 95% interval of the gap between a point and its line's `reference`.
    """
    rows = []
    for name, line in lines_of(runs).items():
        reference = reference_of(line, over)
        for run in line:
            try:
                score = score_so_far(run)
            except MDWError:  # not started, or damaged
                continue
            if score:
                gap = paired_gap(run, reference) if reference and run != reference else None
                point = run.settings.model, value_of(run.settings, over), run.id
                scores = *score[:4], score.whole, training_score(run), score.unlearned
                noise = gap.half_width if gap else np.nan
                rows.append((*point, *scores, name, is_control(run, runs), run == reference, noise))
    columns = ["model", over, "run", "mean", "spread", "finished", "folds", "whole", "training"]
    columns += ["unlearned", "line", "control", "reference", "noise"]
    return pd.DataFrame(rows, columns=columns).sort_values(over, kind="stable")
