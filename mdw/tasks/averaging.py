"""From the folds' scores to a run's. Every test item counts alike, so a large fold counts more."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdw.tasks.metrics import Metric


def is_uneven(sizes: ArrayLike) -> bool:
    """Folds of whole groups or scaffolds may differ tenfold; dealt ones by one item at most."""
    return bool(np.size(sizes)) and bool(np.ptp(np.asarray(sizes)) > 1)


class Average(NamedTuple):
    mean: float
    sd: float  # between the folds; NaN with fewer than two


def average(metric: Metric, scores: ArrayLike, sizes: ArrayLike) -> Average:
    """`sizes` are the folds' numbers of test items. A fold without a score is left out."""
    scores, sizes = np.asarray(scores, float), np.asarray(sizes)
    uneven, known = is_uneven(sizes), ~np.isnan(scores)
    if not known.any():
        return Average(np.nan, np.nan)
    scores, weights = scores[known], sizes[known] if uneven else None
    mean = np.average(scores, weights=weights)
    if uneven and metric.is_root:
        mean = np.sqrt(np.average(scores**2, weights=weights))
    sd = np.sqrt(np.cov(scores, aweights=weights)) if len(scores) > 1 else np.nan
    return Average(float(mean), float(sd))


def linear_terms(metric: Metric, scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A number for each fold, whose weighted mean is the `average`, for an interval to work on.

    That is the score itself, unless it is a root. Then it is the tangent of the root at the mean.
    """
    mean = average(metric, scores, sizes).mean
    if not (metric.is_root and is_uneven(sizes) and mean):
        return scores
    return (scores**2 + mean**2) / (2 * mean)


def best_epoch(metric: Metric, curves: list[list[float]], sizes: ArrayLike) -> int | None:
    """Where the folds' mean test curve peaks, counting from 0. It peeks, so it chooses nothing."""
    scored = np.array([not np.isnan(curve).all() for curve in curves], bool)
    kept = [curve for curve, has_score in zip(curves, scored) if has_score]
    if len(set(map(len, kept))) != 1:
        return None
    weights = np.asarray(sizes)[scored] if is_uneven(sizes) else None
    means = np.average(kept, axis=0, weights=weights)
    return int(np.nan_to_num(metric.sign * means, nan=-np.inf).argmax())
