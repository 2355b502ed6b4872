"""The paper's six claims as paired comparisons, fixed before any result was seen."""

from collections import Counter
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from mdw.comparison.score_table import POINTS
from mdw.comparison.statistics import Difference
from mdw.comparison.verdicts import MIN_DATASETS, Verdict
from mdw.config.models import MAIN_MODELS
from mdw.paper.experiments import ABLATION, RIVALS, SUITE, VARIANTS, at_depth
from mdw.paper.results import Results
from mdw.words import counted

Outcome = Literal["holds", "refuted", "small", "cannot tell", "not run"]
TALLY: dict[Outcome, str] = {
    "holds": "for",
    "refuted": "against",
    "small": "with no gain that matters",
    "cannot tell": "undecided",
    "not run": "not run",
}


class Check(NamedTuple):
    a: str
    b: str
    level: bool = False  # the claim is that a is level with b; otherwise, ahead of it


class Claim(NamedTuple):
    text: str
    datasets: tuple[str, ...]
    checks: list[Check]


def checks(a: tuple[str, ...], b: tuple[str, ...], level: bool = False) -> list[Check]:
    return [Check(*pair, level) for pair in product(a, b)]


MDW = ("mdw-gcn",)
CLAIMS = [
    Claim(
        "MDW-GCN is ahead of GCN, GraphSAGE, GIN and WL on IMDB-BINARY, PROTEINS and PTC.",
        ("IMDB-BINARY", "PROTEINS", "PTC"),
        checks(MDW, (*RIVALS, "gin", "wl")),
    ),
    Claim(
        "On MUTAG it is level with GIN and WL, and ahead of the other networks.",
        ("MUTAG",),
        checks(MDW, ("gin", "wl"), level=True) + checks(MDW, RIVALS),
    ),
    Claim(
        "Degree weighting alone and fusion alone each help on IMDB-BINARY and PROTEINS.",
        ("IMDB-BINARY", "PROTEINS"),
        checks(("d-gcn", "a-gcn"), ("gin",)),
    ),
    Claim(
        "On MUTAG, D-GCN is behind A-GCN and MDW-GCN.",
        ("MUTAG",),
        checks(("a-gcn", "mdw-gcn"), ("d-gcn",)),
    ),
    Claim(
        "On PTC, WL is clearly behind the networks.",
        ("PTC",),
        checks((*RIVALS, *ABLATION), ("wl",)),
    ),
    Claim(
        "On PROTEINS, GCN, GIN and MDW-GCN all lose accuracy as they get deeper.",
        ("PROTEINS",),
        [Check(at_depth(model, 2), at_depth(model, 16)) for model in MAIN_MODELS],
    ),
]


class PartOfClaim(NamedTuple):
    check: Check
    where: str
    verdict: Verdict | None  # with its own 95% interval
    outcome: Outcome


class Judgement(NamedTuple):
    outcome: Outcome
    parts: list[PartOfClaim]

    @property
    def words(self) -> str:
        if self.outcome != "small":
            return self.outcome
        found = [p.verdict.difference for p in self.parts if p.verdict and p.verdict.difference]
        largest = max(0.001, *(difference.largest_gain for difference in found))
        return f"any gain is under {POINTS.format(largest)}"

    @property
    def reason(self) -> str:
        """Such as "4 comparisons: 1 for, 3 undecided; the noise is up to ± 5.2 points"."""
        counts = Counter(part.outcome for part in self.parts)
        if self.outcome == "not run":
            return ""
        text = ", ".join(f"{counts[key]} {name}" for key, name in TALLY.items() if counts[key])
        text = f"{counted(len(self.parts), 'comparison')}: {text}"
        unsure = [p.verdict for p in self.parts if p.verdict and p.outcome == "cannot tell"]
        half_widths = [verdict.difference.half_width for verdict in unsure if verdict.difference]
        if self.outcome == "cannot tell" and half_widths:
            text += f"; the noise is up to ± {POINTS.format(max(half_widths))}"
        return text

    @property
    def bound(self) -> str:
        """The tightest limit on an unproven lead. It is picked from all, so it is corrected."""
        leads = [
            (part.verdict.difference._replace(comparisons=len(self.parts)).largest_gain, part)
            for part in self.parts
            if part.verdict and part.verdict.difference
            if not part.check.level and part.outcome != "holds"
        ]
        if self.outcome != "cannot tell" or not leads:
            return ""
        gain, (check, where, *_) = min(leads, key=lambda lead: lead[0])
        a, b = VARIANTS[check.a].name, VARIANTS[check.b].name
        return f"On {where}, any lead of {a} over {b} is at most {POINTS.format(gain)}."


def outcome_of(check: Check, alone: Difference, comparisons: int) -> Outcome:
    """Holding takes every part, so it needs no correction. Refuting takes any one, so it does."""
    corrected = alone._replace(comparisons=comparisons)
    if check.level:
        if abs(corrected.mean) - corrected.half_width > corrected.margin:
            return "refuted"
        return "holds" if alone.verdict == "equivalent" else "cannot tell"
    if corrected.direction == "worse":
        return "refuted"
    if alone.direction == "better":
        return "holds"
    return "small" if alone.largest_gain < alone.margin else "cannot tell"


def judged(found: list[tuple[Check, str, Verdict | None]]) -> Judgement:
    parts = []
    for check, where, verdict in found:
        outcome: Outcome = "cannot tell" if verdict else "not run"
        if verdict and verdict.difference:
            outcome = outcome_of(check, verdict.difference, len(found))
        parts.append(PartOfClaim(check, where, verdict, outcome))
    outcomes = {part.outcome for part in parts}
    if "refuted" in outcomes or len(outcomes) == 1:
        return Judgement("refuted" if "refuted" in outcomes else outcomes.pop(), parts)
    return Judgement("cannot tell", parts)


def on_its_datasets(claim: Claim, results: Results) -> Judgement:
    found: list[tuple[Check, str, Verdict | None]] = []
    for check in claim.checks:
        pair = results.comparison(check[:2], claim.datasets)
        found += [
            (check, on, pair.on(on, check.a, check.b, 1) if on in pair.datasets else None)
            for on in claim.datasets
        ]
    return judged(found)


def over_the_suite(claim: Claim, results: Results) -> Judgement:
    found: list[tuple[Check, str, Verdict | None]] = []
    for check in claim.checks:
        pair = results.comparison(check[:2], SUITE)
        if pair.has_overall(check.a, check.b):
            overall = pair.across(check.a, check.b, 1)
            found.append((check, counted(overall.count, "dataset"), overall))
        else:
            found.append((check, f"under {MIN_DATASETS} datasets", None))
    return judged(found)


@lru_cache(maxsize=2)
def judge(results: Results) -> list[tuple[Claim, Judgement, Judgement]]:
    """Each claim on the datasets that it names, and as a question about the whole suite."""
    return [(c, on_its_datasets(c, results), over_the_suite(c, results)) for c in CLAIMS]
