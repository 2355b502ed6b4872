"""Cross-conformal intervals (Vovk 2015): a new error is taken to be like the held-out ones."""

import math
from statistics import fmean

import numpy as np

from mdw.errors import MDWError

COVERAGE = 0.9
MAX_KEPT = 999  # errors of one target, which tell coverages apart to a thousandth
BAND, MAX_BANDS = 50, 10  # a band of similarity has at least this many held-out graphs
LEAST_SCALE = 0.25


def check_coverage(coverage: float) -> None:
    if not 0 < coverage <= (most := MAX_KEPT / (MAX_KEPT + 1)):
        raise MDWError(
            f"The coverage can't be {coverage:g}: give a share above 0 and up to {most}, such as "
            f"{COVERAGE}."
        )


def error_quantiles(errors: np.ndarray) -> list[float]:
    """One target's absolute errors in order, or evenly spaced ones among them, without blanks.

    They are rounded up to three digits, since they leave in a model file, where an exact error
    would prove that a graph was in the data.
    """
    errors = np.sort(errors[np.isfinite(errors)])
    if len(errors) > MAX_KEPT:
        ranks = np.ceil(np.arange(1, MAX_KEPT + 1) * (len(errors) + 1) / (MAX_KEPT + 1))
        errors = errors[ranks.astype(int) - 1]
    unit = 10 ** (np.floor(np.log10(errors.clip(1e-300))) - 2)
    return (np.ceil(errors / unit) * unit).tolist()


def half_width(quantiles: list[float], coverage: float) -> float:
    """NaN if there are too few errors to promise this coverage."""
    rank = math.ceil(coverage * (len(quantiles) + 1) * (1 - 1e-12))  # 0.28 × 25 is over 7
    return quantiles[rank - 1] if rank <= len(quantiles) else math.nan


def never_rising(values: list[float]) -> np.ndarray:
    """Isotonic regression by its min-max formula. scipy.optimize takes 0.2 s to import."""
    count = len(values)
    return np.array(
        [
            min(max(fmean(values[i : j + 1]) for j in range(k, count)) for i in range(k + 1))
            for k in range(count)
        ]
    )


def error_scale(errors: np.ndarray, similarity: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """The usual error at each `asked` similarity, as a multiple of the usual error overall.

    It runs through the mean errors of bands of similarity, made never to rise with similarity.
    """
    count = min(len(errors) // BAND, MAX_BANDS)
    if count < 2 or not errors.any():
        return np.ones(len(asked))
    bands = np.array_split(similarity.argsort(kind="stable"), count)
    usual = never_rising([errors[band].mean() for band in bands])
    centres = [similarity[band].mean() for band in bands]
    return np.interp(asked, centres, usual / errors.mean()).clip(LEAST_SCALE)


def widened(
    errors: np.ndarray, similarity: np.ndarray, asked: np.ndarray, coverage: float
) -> np.ndarray:
    """One target's half-width at each `asked` similarity, from held-out errors and theirs."""
    known = np.isfinite(errors)
    errors, similarity = errors[known], similarity[known]
    quantiles = error_quantiles(errors / error_scale(errors, similarity, similarity))
    return half_width(quantiles, coverage) * error_scale(errors, similarity, asked)
