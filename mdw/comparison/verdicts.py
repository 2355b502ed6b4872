"""The verdict on two models, on one dataset or over many, as numbers and as a sentence."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mdw.comparison.score_table import Benchmark, Entry, Unit
from mdw.comparison.statistics import (
    Difference,
    Word,
    corrected_difference,
    count_needed,
    grouped_difference,
    items_needed,
    signed_rank_p,
)
from mdw.config.limits import MAX_REPEATS
from mdw.tasks.averaging import is_uneven
from mdw.words import counted, in_a_row

MIN_FOLDS = 5  # with fewer, a gap has to be vast to show
MIN_DATASETS = 5
MOST_DATASETS = 500  # beyond this, advice is no use
NUMBERS = ("mean", "low", "high", "detectable", "margin", "largest_gain", "largest_loss")


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """How `a` compares with `b`. A gap is a's score minus b's."""

    a: Entry
    b: Entry
    unit: Unit
    gaps: np.ndarray = field(default_factory=lambda: np.empty(0))  # none if they can't be paired
    weights: np.ndarray | None = None  # of the gaps, unless they count alike
    difference: Difference | None = None
    reason: str = ""  # why there is no interval worth showing
    advice: str = ""  # what would turn "cannot tell" into an answer

    @property
    def verdict(self) -> Word:
        return self.difference.verdict if self.difference else "cannot tell"

    @property
    def gap(self) -> float:
        """a's score minus b's. There must be `gaps`."""
        return float(np.average(self.gaps, weights=self.weights))

    @property
    def shown(self) -> Difference | None:
        """The difference, if its interval is worth showing."""
        return None if self.reason else self.difference

    @property
    def title(self) -> str:
        return f"{self.a.name} minus {self.b.name}"

    @property
    def axis(self) -> str:
        lower = self.difference is not None and self.difference.sign < 0
        return f"Difference in {self.unit.name}" + " (lower is better)" * lower

    def __repr__(self) -> str:
        return f"<Verdict: {self.a.name} against {self.b.name}: {self.verdict}>"

    def __str__(self) -> str:
        return " ".join(filter(None, [self.finding(), self.ruled_out(), self.advice]))

    def interval(self) -> str:
        """Such as "+0.3 (-1.0 to +1.6)"."""
        if not (found := self.shown):
            return self.unit.number(self.gap, True) if len(self.gaps) else "n/a"
        mean, low, high = (self.unit.number(x, True) for x in (found.mean, found.low, found.high))
        return f"{mean} ({low} to {high})"

    def finding(self) -> str:
        a, b, unit = self.a.name, self.b.name, self.unit
        if not (found := self.shown):
            gap = f" ({unit.format(self.gap, True)})" if len(self.gaps) else ""
            return f"No verdict on {a} against {b}{gap}, and nothing is ruled out: {self.reason}"
        low, high = unit.number(found.low, True), unit.number(found.high, True)
        numbers = f"({unit.format(found.mean, True)}, interval {low} to {high})"
        within = f"within a margin of {unit.format(found.margin)}"
        if found.verdict == "equivalent" and found.direction:
            return f"{a} is {found.direction} than {b}, but equivalent {within} {numbers}."
        if found.verdict == "equivalent":
            return f"{a} is equivalent to {b} {within} {numbers}."
        if found.direction:
            return f"{a} is {found.direction} than {b} {numbers}."
        return f"Cannot tell {a} from {b} {numbers}."

    def ruled_out(self) -> str:
        """Empty without an interval, where the finding already says that nothing is."""
        if not (found := self.shown):
            return ""
        if found.largest_gain <= 0:
            return "Any gain is ruled out."
        return f"A gain of more than {self.unit.format(found.largest_gain)} is ruled out."

    def row(self) -> dict[str, Any]:
        found = self.difference
        numbers = {name: getattr(found, name, None) for name in NUMBERS}
        return {
            "a": self.a.id,
            "b": self.b.id,
            **numbers,
            "mean": self.gap if len(self.gaps) else None,
            "verdict": self.verdict,
            "direction": found and found.direction,
            "comparisons": found and found.comparisons,
            "reason": self.reason or None,
            "advice": self.advice or None,
        }


def on_dataset(
    benchmark: Benchmark,
    a: Entry,
    b: Entry,
    first: pd.DataFrame,
    second: pd.DataFrame,
    comparisons: int,
) -> Verdict:
    """From each entry's scores by test part, in which repeats on one part are already averaged."""
    verdict = Verdict(a, b, benchmark.unit)
    if reason := unpaired(first, second):
        return replace(verdict, reason=reason)
    # Whether a fold has a score depends on its true answers alone, so leaving it out is fair.
    scored = first.score.notna() & second.score.notna()
    if not scored.all() and scored.sum() < 2:
        problem = f"the test folds have too little variety for {benchmark.metric.title}"
        return replace(verdict, reason=f"{problem}. Use fewer folds or another metric.")
    repeats = len(first) / first.per_seed.iloc[0]
    first, second = first[scored], second[scored]
    gaps = first.score.to_numpy() - second.score.to_numpy()
    weights = (first.folds * (first.tested if is_uneven(first.tested) else 1)).to_numpy()
    verdict = replace(verdict, gaps=gaps, weights=None if benchmark.redrawn else weights)
    # The folds that are evidence: all of them, or where groups stay together one repeat's.
    evidence = first if benchmark.redrawn else first[first.seed == first.seed.min()]
    sizes = evidence.tested.to_numpy()
    if len(sizes) < 2:
        reason = "a single split can't show how much the score varies"
        again = ", and repeats on it test the same data again" if first.folds.sum() > 1 else ""
        return replace(verdict, reason=f"{reason}{again}. Use {MIN_FOLDS} folds or more.")
    tested, trained = first.tested.mean(), first.trained.mean()
    step = benchmark.metric.percent / tested
    terms = tested / trained, benchmark.margin, benchmark.metric.sign, comparisons, step
    if benchmark.redrawn:
        found = corrected_difference(gaps, *terms)
    else:
        found = grouped_difference(gaps, weights, sizes, *terms)
    if found.verdict != "cannot tell":
        return replace(verdict, difference=found)
    absurd = benchmark.metric.percent and found.half_width > 0.5  # wider than the whole scale
    if absurd or len(sizes) < MIN_FOLDS:
        reason = f"too few folds ({len(sizes)}) to tell. Use {max(10, 2 * len(sizes))} or more."
        if found.size < MIN_FOLDS <= len(sizes):
            reason = "a few large groups hold most of the data. It takes more varied data to tell."
        return replace(verdict, difference=None if absurd else found, reason=reason)
    return replace(verdict, difference=found, advice=advice(benchmark, found, first, repeats))


def unpaired(first: pd.DataFrame, second: pd.DataFrame) -> str:
    if not first.index.equals(second.index):
        return "they were not tested on the same folds. Train both with the same seeds."
    folds = first.folds.sum() + second.folds.sum()
    if missing := folds - first.finished.sum() - second.finished.sum():
        return f"{missing} of {folds} folds are unfinished. Finish the runs."
    return ""


def advice(benchmark: Benchmark, found: Difference, parts: pd.DataFrame, repeats: float) -> str:
    """More repeats if they could do it, else more data. Both assume that the gap stays as it is."""
    power = (
        f"This experiment finds a true gap of {benchmark.unit.format(found.detectable)} four times "
        "in five."
    )
    each = max(1, round(found.size / repeats))  # the folds with a score that one repeat adds
    redrawn = benchmark.redrawn and parts.folds.max() == 1
    if redrawn and (folds := count_needed(found, each, each * MAX_REPEATS)):
        return f"{power} About {counted(round(folds / each), 'repeat')} would settle it."
    items = items_needed(found, round(parts.tested.mean() + parts.trained.mean()))
    return (
        f"{power} More repeats won't settle it; about {counted(items, benchmark.item)} would, or a "
        f"verdict over {MIN_DATASETS} datasets or more."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Overall(Verdict):
    """Each dataset is one observation (Demšar 2006), and `gaps` has one for each."""

    # With intervals that stand alone, for the plot.
    each: tuple[tuple[Benchmark, Verdict], ...] = ()
    wins: int = 0
    losses: int = 0
    ties: int = 0
    wilcoxon: float | None = None  # its p, corrected as the interval is

    @property
    def count(self) -> int:
        return len({benchmark.family for benchmark, _ in self.each})

    def __str__(self) -> str:
        parts = [self.finding(), self.ruled_out(), self.tally(), self.advice]
        return f"Over {counted(self.count, 'dataset')}: " + " ".join(filter(None, parts))

    def rows(self) -> list[tuple[str, float, float]]:
        """For a forest plot: each dataset's name, gap and half-width, in the axis's units."""
        rows = []
        for benchmark, verdict in self.each:
            half_width = verdict.shown.half_width if verdict.shown else 0
            gap, half = (self.unit.factor * x / benchmark.scale for x in (verdict.gap, half_width))
            rows.append((benchmark.name, gap, half))
        return rows

    def tally(self) -> str:
        if not self.wins + self.losses + self.ties:
            return ""
        text = f"It is ahead on {self.wins} and behind on {self.losses}"
        text += f", with {counted(self.ties, 'tie')}" if self.ties else ""
        if self.wilcoxon is not None:
            p = "< 0.001" if self.wilcoxon < 0.001 else f"= {self.wilcoxon:.2g}"
            text += f" (Wilcoxon p {p})"
        titles = dict.fromkeys(benchmark.metric.title for benchmark, _ in self.each)
        mixed = f" Each dataset is scored in its own metric: {in_a_row(titles)}."
        return f"{text}.{mixed if len(titles) > 1 else ''}"

    def row(self) -> dict[str, Any]:
        tally = {name: getattr(self, name) for name in ("wins", "losses", "ties", "wilcoxon")}
        return super().row() | {"datasets": self.count, "unit": self.unit.name} | tally


def over_datasets(each: list[tuple[Benchmark, Verdict]], comparisons: int) -> Overall:
    benchmark, first = each[0]
    overall = Overall(first.a, first.b, benchmark.common_unit, each=tuple(each))
    if overall.count < MIN_DATASETS:
        return replace(overall, reason=f"that takes {MIN_DATASETS} unrelated datasets or more.")
    for on, verdict in each:
        if not len(verdict.gaps):
            return replace(overall, reason=f"on {on.name}, {verdict.reason}")
    means = pd.Series([on.metric.sign * verdict.gap / on.scale for on, verdict in each])
    gains = means.groupby([on.family for on, _ in each], sort=False).mean().round(12).to_numpy()
    wins, losses, ties = (int(np.sum(np.sign(gains) == side)) for side in (1, -1, 0))
    overall = replace(overall, wins=wins, losses=losses, ties=ties)
    if len({on.common_unit for on, _ in each}) > 1:
        reason = "gaps in different units have no mean. Compare each kind of score on its own."
        return replace(overall, reason=reason)
    sign = benchmark.metric.sign
    margin = min(on.margin / on.scale for on, _ in each)
    found = corrected_difference(sign * gains, 0, margin, sign, comparisons)
    more = ""
    if found.verdict == "cannot tell":
        needed = count_needed(found, 1, MOST_DATASETS)
        more = f"It would take {f'about {needed}' if needed else 'hundreds of'} datasets to tell."
    wilcoxon = min(1.0, comparisons * signed_rank_p(gains))
    return replace(overall, gaps=sign * gains, difference=found, advice=more, wilcoxon=wilcoxon)
