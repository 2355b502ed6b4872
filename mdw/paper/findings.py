"""What the scores say to each question. Whatever was not run is None, or left out."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from mdw.comparison.verdicts import MIN_DATASETS, Overall, Verdict
from mdw.config.settings import METHOD_VERSION
from mdw.paper.causes import CAUSES
from mdw.paper.claims import Judgement, Outcome, judge
from mdw.paper.experiments import (
    ABLATION,
    CONFIRMATION,
    DEPTH_LINES,
    DEPTHS,
    DEVELOPMENT,
    READINGS,
    SUITE,
    at_depth,
)
from mdw.paper.results import Results
from mdw.words import counted, in_a_row

GROUPS = {"All sets": SUITE, "Development": DEVELOPMENT, "Confirmation": CONFIRMATION}
EFFECTS = {"d-gcn": "Degree weights", "a-gcn": "Fusion", "mdw-gcn": "Both"}
FINDINGS = {
    "better": "is better than",
    "worse": "is worse than",
    "equivalent": "is equivalent to",
    "cannot tell": "can't be told from",
}


@lru_cache(maxsize=128)
def overall(
    results: Results, a: str, b: str, datasets: tuple[str, ...] = SUITE, comparisons: int = 1
) -> Overall | None:
    pair = results.comparison([a, b], datasets)
    return pair.across(a, b, comparisons) if pair.has_overall(a, b) else None


def headline(results: Results) -> Overall | None:
    """The one question that was asked first, so it needs no correction."""
    return overall(results, "mdw-gcn", "gin")


def effect(results: Results, variant: str, datasets: tuple[str, ...] = SUITE) -> Overall | None:
    return overall(results, variant, "gin", datasets, len(EFFECTS))


def reading(results: Results, variant: str, against: str) -> Overall | None:
    return overall(results, variant, against, SUITE, len(READINGS))


def cause_verdicts(results: Results, knob: str) -> dict[tuple[int, str], Verdict]:
    """Each idea against GIN at each turn of a knob, corrected for all of those."""
    values = {name: value for name, (key, value) in CAUSES.items() if key == knob}
    found = results.comparison(ABLATION, values)
    family = len(values) * len(EFFECTS)
    return {
        (values[on], variant): found.on(on, variant, "gin", family)
        for on in found.datasets
        for variant in EFFECTS
    }


def depth_scores(results: Results, dataset: str) -> pd.DataFrame:
    """The mean and SD over folds for each line and depth."""
    points = pd.DataFrame(
        [(at_depth(line, depth), line, depth) for line in DEPTH_LINES for depth in DEPTHS],
        columns=["variant", "line", "layers"],
    )
    rows = points.merge(results.scores[results.scores.dataset == dataset])
    return rows.groupby(["line", "layers"], sort=False).score.agg(["mean", "std"]).reset_index()


def leads_over_gcn(results: Results) -> tuple[Overall, Overall, Overall] | None:
    """MDW-GCN's over the textbook GCN and over GCN, and GIN's over GCN, where all four have met."""
    shared = tuple(results.comparison(["mdw-gcn", "gin", "gcn", "textbook"]).datasets)
    pairs = ("mdw-gcn", "textbook"), ("mdw-gcn", "gcn"), ("gin", "gcn")
    textbook, fair, of_gin = (overall(results, a, b, shared) for a, b in pairs)
    return (textbook, fair, of_gin) if textbook and fair and of_gin else None


def lead_over_gcn(results: Results) -> str:
    """How much of MDW-GCN's lead is BatchNorm's."""
    if not (leads := leads_over_gcn(results)):
        return ""
    textbook, fair, of_gin = leads
    return (
        f"Over {counted(fair.count, 'dataset')}, MDW-GCN's lead over GCN without normalisation is "
        f"{textbook.interval()} points. Once GCN has BatchNorm too, MDW-GCN "
        f"{FINDINGS[fair.verdict]} it: {fair.interval()}. For GIN, which has neither of the "
        f"paper's ideas, that gap is {of_gin.interval()}."
    )


@lru_cache(maxsize=4)  # a page asks again at every repaint
def answer(results: Results) -> list[str]:
    """A few sentences, the first of which is the finding."""
    if not (main := headline(results)):
        met = len({on.family for on in results.comparison(["mdw-gcn", "gin"]).datasets.values()})
        return [
            f"The suite is not run: MDW-GCN has met GIN on {counted(met, 'unrelated dataset')}, "
            f"and an overall verdict takes {MIN_DATASETS}.",
            claims_sentence(results),
        ]
    sentences = [
        f"Over {counted(main.count, 'dataset')}: {main.finding()}",
        f"{main.ruled_out()} {main.tally()} {main.advice}".strip(),
    ]
    if fresh := overall(results, "mdw-gcn", "gin", CONFIRMATION):
        sentences.append(
            f"On the {fresh.count} confirmation sets, which played no part in choosing the "
            f"defaults, the gap is {fresh.interval()}."
        )
    ideas = {"degree weights": effect(results, "d-gcn"), "fusion": effect(results, "a-gcn")}
    sentences += [
        f"With {idea} alone the model {FINDINGS[found.verdict]} GIN: {found.interval()}."
        for idea, found in ideas.items()
        if found
    ]
    return [*sentences, *filter(None, [lead_over_gcn(results)]), claims_sentence(results)]


def claims_sentence(results: Results) -> str:
    claims, own, suite = zip(*judge(results))
    return (
        f"Of the paper's {len(claims)} claims, on its own datasets, {outcomes(own)}. "
        f"Asked of the whole suite, {outcomes(suite)}."
    )


def outcomes(judgements: Iterable[Judgement]) -> str:
    counts = Counter(judgement.outcome for judgement in judgements)
    forms: dict[Outcome, tuple[str, str]] = {
        "holds": ("holds", "hold"),
        "refuted": ("is refuted", "are refuted"),
        "small": ("has no gain that matters", "have no gain that matters"),
        "cannot tell": ("can't be decided", "can't be decided"),
        "not run": ("is not run", "are not run"),
    }
    return in_a_row(
        [f"{counts[key]} {forms[key][counts[key] > 1]}" for key in forms if counts[key]]
    )


def method_note(results: Results) -> str:
    method = results.about.get("method", str(METHOD_VERSION))
    if method == str(METHOD_VERSION):
        return ""
    return (
        f"These scores are from version {method} of the method, and this is version "
        f"{METHOD_VERSION}, so a rerun will differ."
    )
