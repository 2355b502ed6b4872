"""Is one model better than another? Intervals over folds and over datasets, and their power."""

from functools import cache
from math import ceil, sqrt
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import nctdtrinc, stdtrit  # the noncentral t's inverse; Student's quantiles

LEVEL, POWER = 0.05, 0.8

Word = Literal["better", "worse", "equivalent", "cannot tell"]


class Difference(NamedTuple):
    """One score minus another, and how sure that is."""

    mean: float
    error: float  # the standard error
    size: float  # how many folds or datasets of equal weight are behind it
    margin: float  # a smaller gap than this doesn't matter
    sign: int = 1  # -1 where a lower score is better
    comparisons: int = 1  # how many are made at once, for Bonferroni's correction
    overlap: float = 0.0  # tested / trained: the part of the variance that repeats can't shrink

    @property
    def half_width(self) -> float:
        """Half the interval's width."""
        return critical(self.size, self.comparisons) * self.error

    @property
    def low(self) -> float:
        return self.mean - self.half_width

    @property
    def high(self) -> float:
        return self.mean + self.half_width

    @property
    def largest_gain(self) -> float:
        """The first model gains no more than this."""
        return self.sign * self.mean + self.half_width

    @property
    def largest_loss(self) -> float:
        return -self.sign * self.mean + self.half_width

    @property
    def direction(self) -> Literal["better", "worse"] | None:
        """Which side of 0 the interval lies on, or None if it includes 0."""
        return "better" if self.largest_loss < 0 else "worse" if self.largest_gain < 0 else None

    @property
    def verdict(self) -> Word:
        if abs(self.mean) + self.half_width < self.margin:
            return "equivalent"
        return self.direction or "cannot tell"

    @property
    def detectable(self) -> float:
        """The smallest true gap that this experiment would find four times in five."""
        bar = critical(self.size, self.comparisons)
        return float(nctdtrinc(self.size - 1, 1 - POWER, bar)) * self.error

    @property
    def shortfall(self) -> float:
        """How many times narrower the interval must be for a verdict, if the mean stays put."""
        return self.half_width / max(abs(self.mean), self.margin - abs(self.mean))

    def with_count(self, count: int) -> "Difference":
        """The interval to expect from more folds or datasets that vary as these do."""
        shrink = sqrt((1 / count + self.overlap) / (1 / self.size + self.overlap))
        return self._replace(error=self.error * shrink, size=count)


@cache
def critical(count: float, comparisons: int) -> float:
    return float(stdtrit(count - 1, 1 - LEVEL / (2 * comparisons)))


def corrected_difference(
    gaps: np.ndarray,
    overlap: float,
    margin: float,
    sign: int = 1,
    comparisons: int = 1,
    step: float = 0.0,
) -> Difference:
    """The corrected resampled t-test (Nadeau & Bengio 2003), on paired differences.

    Folds share most of their training graphs, so they are not independent: the usual 1/J in the
    variance becomes 1/J + `overlap`, which is tested/trained. Datasets have no overlap.
    """
    # Scores move in steps of one graph, so folds can agree exactly by luck. The variance is
    # therefore at least that of rounding to one step.
    variance = max(float(gaps.var(ddof=1)), step**2 / 12)
    error = sqrt((1 / len(gaps) + overlap) * variance)
    return Difference(float(gaps.mean()), error, len(gaps), margin, sign, comparisons, overlap)


def grouped_difference(
    gaps: np.ndarray,
    weights: np.ndarray,
    sizes: np.ndarray,
    overlap: float,
    margin: float,
    sign: int = 1,
    comparisons: int = 1,
    step: float = 0.0,
) -> Difference:
    """The same test for folds that hold whole groups, and may differ tenfold in size.

    `gaps` and their `weights` are those of all repeats, and `sizes` those of one repeat's folds.
    Another seed only reshuffles the same groups, so the interval is that of one repeat. A large
    fold may be one scaffold that happens to suit a model, so it counts as a single draw.
    """
    shares = sizes / sizes.sum()
    squares, cubes = np.sum(shares**2), np.sum(shares**3)  # 1/J and 1/J² for equal folds
    mean = np.average(gaps, weights=weights)
    variance = np.average((gaps - mean) ** 2, weights=weights) / (1 - squares)
    error = sqrt((squares + overlap) * max(variance, step**2 / 12))
    freedom = (1 - squares) ** 2 / (squares - 2 * cubes + squares**2)  # Satterthwaite's
    return Difference(float(mean), error, float(freedom) + 1, margin, sign, comparisons, overlap)


def count_needed(found: Difference, step: int, most: int) -> int | None:
    """The fewest folds or datasets, added `step` at a time, that would give a verdict."""
    counts = range(round(found.size) + step, most + 1, step)
    return next((count for count in counts if found.with_count(count).shortfall < 1), None)


def items_needed(found: Difference, items: int) -> int:
    """About how many items would give a verdict, if a score's variance falls as 1/items."""
    needed = ceil(items * found.shortfall**2)
    unit = 10 ** max(len(str(needed)) - 2, 0)  # two digits, as it is only an estimate
    return unit * ceil(needed / unit)


def signed_rank_p(gaps: np.ndarray) -> float:
    """Wilcoxon's two-sided test, which doesn't assume that the gaps are normal."""
    from scipy.stats import wilcoxon  # slow to load, and needed only over many datasets

    return float(wilcoxon(gaps[gaps != 0]).pvalue) if gaps.any() else 1.0
