"""Home's sentences, for somebody who has never seen a graph network. Each is computed."""

import math
from typing import NamedTuple

import numpy as np

from mdw.config.models import MODELS
from mdw.datasets.catalogue import KNOWN
from mdw.datasets.dataset import Dataset
from mdw.tasks.metrics import METRICS, Metric, plain_number
from mdw.tasks.targets import target_of
from mdw.teaching.playground.evidence import IDEAS, PLAIN, USUAL_DEPTH, Change, Evidence, stored
from mdw.words import counted

LONGEST_NAME = 24
QUESTIONS = {
    **dict.fromkeys(("MUTAG", "Mutagenicity"), "Does this molecule damage DNA?"),
    **dict.fromkeys(("PTC", "PTC_MR"), "Does this molecule cause cancer in rats?"),
    "AIDS": "Is this molecule active against HIV?",
    "PROTEINS": "Is this protein an enzyme?",
    "ENZYMES": "Which kind of enzyme is this?",
    "Cuneiform": "Which cuneiform sign is this?",
    "Letter-high": "Which letter is this?",
    "Fingerprint": "Which pattern does this fingerprint have?",
    "generated-hubs": "Does it hide a ring or a clique (4 nodes all joined)?",
    "generated-sums": "Do these nodes have 3 neighbours or 4?",
}
YES = {"mutagenic", "carcinogenic", "active", "enzyme"}  # classes that answer one of those with yes
ANSWERS = {
    "better": "Yes.",
    "worse": "No, it hurts.",
    "equivalent": "No.",
    "cannot tell": "Not measurably.",
}
OVER_THE_SUITE = {
    "better": "a gain",
    "worse": "a loss",
    "equivalent": "no real gain",
    "cannot tell": "no clear gain",
}
# The tour's "A deep textbook GCN fails" would otherwise seem to contradict the chart.
UNLIKE_THE_TOUR = "Learn's failing GCN differs: other data, no normalisation."
CAUSES = {
    "failed training": ", because training fails",
    "over-smoothing": ", because all nodes come to look alike",
    "over-fitting": ", because it learns its examples by heart",
}


class Nouns(NamedTuple):
    graph: str
    node: str
    edge: str


class Verdict(NamedTuple):
    """The answer to a question such as "Does fusion help?"."""

    answer: str
    reason: str


def nouns_of(dataset: Dataset) -> Nouns:
    return Nouns(
        *("molecule", "atom", "bond") if dataset.is_molecular else ("graph", "node", "edge")
    )


def quoted(name: str) -> str:
    """Short enough for a title."""
    return f"“{name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1].rstrip() + '…'}”"


def question(dataset: Dataset) -> str:
    """Only data that MDW has recognised has a credit. Other data may have borrowed the name."""
    target, graph = target_of(dataset), nouns_of(dataset).graph
    if dataset.origin.credit and dataset.name in QUESTIONS:
        return QUESTIONS[dataset.name]
    if dataset.origin.credit and (entry := KNOWN.get(dataset.name)) and entry.classed_by:
        return f"Which {entry.classed_by} does this {graph} belong to?"
    if target.exclusive and target.width == 2:
        return f"Is this {graph} {quoted(target.names[0])} or {quoted(target.names[1])}?"
    if target.exclusive:
        return f"Which of {target.width} classes is this {graph} in?"
    if target.width > 1:
        asked = "numbers" if target.numeric else "yes/no answers"
        return f"What are this {graph}'s {target.width} {asked}?"
    return f"What is this {graph}'s {quoted(target.names[0])}?"


def answer_names(dataset: Dataset) -> list[str]:
    """The outputs' names, as answers to the question."""
    names = target_of(dataset).names
    if question(dataset) not in QUESTIONS.values() or YES.isdisjoint(names):
        return names
    return [f"{'Yes' if name in YES else 'No'} ({name})" for name in names]


def what_it_sees(dataset: Dataset) -> str:
    _, node, edge = nouns_of(dataset)
    if dataset.usual_features in ("attributes", "both"):
        return f"The model, MDW-GCN, sees only its {node}s, their numbers and its {edge}s."
    return f"The model, MDW-GCN, sees only its {node}s and {edge}s."


def weights_motto(power: float, nouns: Nouns) -> str:
    if not power:
        return "are switched off"
    return f"favour {'well-' if power > 0 else 'poorly '}connected {nouns.node}s"


def weight_sentences(graph: Dataset, weights: np.ndarray, power: float) -> list[str]:
    """For each node, when it is the marked one."""
    _, node, edge = nouns_of(graph)
    sentences = []
    for degree, weight in zip(graph.degrees.tolist(), weights.tolist()):
        counts = f"so its messages count {weight:.3g} times"
        if not power:
            counts = "but every message counts once"
        elif not math.isclose(weight, (1 + degree) ** power):
            counts = f"and by their {edge}s' strength its messages count {weight:.3g} times"
        elif power == 1:
            counts = f"so its messages count 1 + {degree} = {1 + degree} times"
        sentences.append(
            f"Each {node} sends messages along its {edge}s. "
            f"The marked one has {counted(degree, 'neighbour')}, {counts}."
        )
    return sentences


def fusion_motto(fusion: bool) -> str:
    return "decides how much each layer counts" if fusion else "is switched off"


def fusion_sentence(fusion: bool, layers: int, nouns: Nouns) -> str:
    """playground.js adds which layer counts most, as that changes with every frame."""
    layer = "A layer is one round of messages."
    if not fusion:
        return f"{layer} Without fusion, every layer of every {nouns.node} counts fully."
    if layers == 1:
        return f"{layer} A single layer has no others to agree with. Add some to see them differ."
    adds = f"Fusion adds up each {nouns.node}'s layers"
    return f"{layer} {adds}, and one that agrees with the rest counts more."


def reach_sentence(graph: Dataset, node: int, layers: int) -> str:
    heard, noun = np.isfinite(graph.steps_from(node, layers)).sum() - 1, nouns_of(graph).node
    others = f"{heard} of {graph.node_count - 1:,} others"
    others = "all others" if heard == graph.node_count - 1 > 1 else others
    return f"With {counted(layers, 'layer')}, the marked {noun} hears from {others}."


def score_name(metric: Metric) -> str:
    if metric.name == "accuracy":
        return "accuracy"
    return f"{'score' if metric.higher_is_better else 'error'} ({metric.title})"


def number(metric: Metric, size: float) -> str:
    return metric.number(abs(size)) if metric.percent else plain_number(abs(size))


def gap_words(metric: Metric, size: float) -> str:
    return number(metric, size) + " percentage points" * metric.percent


def idea_verdict(evidence: Evidence, idea: str) -> Verdict:
    metric, suite = METRICS[evidence.metric], stored().suite[idea]
    elsewhere = f"Over {stored().suite_size} public datasets: {OVER_THE_SUITE[suite.verdict]}."
    without, added = (evidence.score(model, USUAL_DEPTH) for model in (PLAIN, IDEAS[idea]))
    if math.isnan(without + added):
        return Verdict("Not known yet here.", elsewhere)
    gap = evidence.ideas.get(idea)
    gain = gap.mean if gap else added - without
    sign = "−" if round(gain, 9) < 0 else "+"
    said = f"Added alone to plain GIN: {score_name(metric)} {sign}{gap_words(metric, gain)}"
    if not gap:
        return Verdict("Too early to say.", f"{said}. {elsewhere}")
    chance = f"chance can make ±{number(metric, gap.noise)}"
    return Verdict(ANSWERS[gap.verdict], f"{said}; {chance}. {elsewhere}")


def depth_verdict(evidence: Evidence) -> Verdict:
    if not evidence.points:
        return Verdict("Not known yet here.", "")
    if evidence.changes is None:
        rough = "A quick look" if evidence.source == "quick look" else "What is trained so far"
        return Verdict("Too early to say.", f"{rough} can't tell a real change from chance.")
    metric = METRICS[evidence.metric]
    rises = [change for change in evidence.changes if change.size > 0]
    falls = [change for change in evidence.changes if change.size < 0]
    if not evidence.changes:
        level = ", and MDW-GCN's gap to GIN" * evidence.level
        said = [f"Chance can explain each model's rise and fall{level}."]
    else:
        said = [change_sentence(metric, max(rises, key=lambda each: each.size))] if rises else []
        worst = min(falls, key=lambda each: each.size, default=None)
        said.append(change_sentence(metric, worst) if worst else "No model clearly falls.")
    if not falls:
        said.append(UNLIKE_THE_TOUR)
    answer = "At first." if rises else "No, it hurts." if falls else "Not measurably."
    return Verdict(answer, " ".join(said))


def change_sentence(metric: Metric, change: Change) -> str:
    """A cause is named only where control runs have shown it."""
    verb = "improves" if change.size > 0 else "worsens"
    cause = CAUSES.get(change.cause, ", for a cause not yet found" * (change.size < 0))
    return (
        f"{MODELS[change.model].label} {verb} by {gap_words(metric, change.size)} from "
        f"{change.shallow} to {change.deep} layers{cause}."
    )


def source_sentence(evidence: Evidence, nouns: Nouns) -> str:
    if evidence.source == "none":
        return "Too large for a quick look."
    lead = {
        "stored": "Measured in advance",
        "trained": "Measured here",
        "quick look": "A quick look",
    }
    said = lead[evidence.source]
    if evidence.source == "quick look":
        said += f" at {counted(evidence.graphs, nouns.graph)}"
    if not evidence.finished:
        return f"{said}, filling in…"
    if evidence.folds == 1:
        return f"{said}: one training a dot."
    return f"{said}. Bars: spread of {evidence.folds} tests."
