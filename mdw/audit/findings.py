"""What could make a dataset's scores misleading."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mdw.config.settings import make_settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.duplicates import find_copies
from mdw.errors import MDWError
from mdw.tasks.defaults import data_defaults, for_data
from mdw.tasks.metrics import METRICS, Metric, mean_of
from mdw.tasks.splits import Split, make_roles
from mdw.tasks.targets import UNEVEN, Target, target_of
from mdw.words import counted, first_few

FOLDS = 10
MAX_SIZE_CHECK = 400_000  # graphs × outputs; ten fits of more would hold up the page
CARE, FINE = True, False
Finding = tuple[bool, str]


def usual_metric(dataset: Dataset) -> Metric:
    return METRICS[data_defaults(dataset, dataset.usual_task)["metric"]]


def size_alone(target: Target) -> dict[str, float]:
    """The scores that `mdw train --model size --split stratified` reports."""
    from mdw.engines.classical.fit import fit_classical

    dataset = target.dataset
    settings = for_data(dataset, make_settings(model="size", split="stratified", folds=FOLDS))
    folds = [
        (target.truth(split.test), fit_classical(dataset, settings, split, 0, lambda _: None))
        for split in map(Split.from_roles, make_roles(dataset, settings))
    ]

    def score(metric: str) -> float:
        return mean_of(METRICS[metric].compute(truth, fold.predictions) for truth, fold in folds)

    scores = {"size_score": score(settings.metric)}
    if target.exclusive:
        scores["size_accuracy"] = score("accuracy")
    return {name: value for name, value in scores.items() if not np.isnan(value)}


def disagreeing(values: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Whether each graph's copies differ in any target. A blank differs from nothing."""
    values = values.reshape(len(first), -1).astype(float)
    low, high = np.full((2, *values.shape), np.nan)
    np.fmin.at(low, first, values)
    np.fmax.at(high, first, values)
    return (low < high).any(axis=1)[first]


def audit(dataset: Dataset) -> dict[str, Any]:
    found: dict[str, Any] = {
        "small_classes": [c for c, n in zip(dataset.classes, dataset.class_counts) if n < FOLDS],
        "isolated_nodes": int((dataset.degrees == 0).sum()),
    }
    if dataset.is_network:
        return found
    target = target_of(dataset)
    first, found["undecided"] = find_copies(dataset)
    found["duplicates"] = int((np.bincount(first)[first] > 1).sum())
    found["conflicting"] = int(disagreeing(target.values, first).sum())
    if len(dataset) * target.width <= MAX_SIZE_CHECK:
        with suppress(MDWError):  # too few graphs for ten folds
            found |= size_alone(target)
    return found


def findings(dataset: Dataset, found: dict[str, Any]) -> Iterator[Finding]:
    """The audit in sentences, each with whether it calls for care."""
    if dataset.classes:
        yield from class_findings(dataset, found["small_classes"])
    elif dataset.has_targets:
        yield from column_findings(target_of(dataset))
    if lonely := found["isolated_nodes"]:
        yield CARE, f"{counted(lonely, 'node')} without a neighbour."
    else:
        yield FINE, "No node is isolated."
    if "duplicates" in found:
        yield from copy_findings(dataset, found)
    if "size_score" in found:
        yield size_finding(dataset, found["size_score"])
    if dataset.scaffolds is not None:
        scaffolds = counted(len(set(dataset.scaffolds)), "scaffold")
        yield FINE, f"The molecules have {scaffolds}. The split “scaffold” tests on unseen ones."


def quoted(names: list[str]) -> str:
    return first_few([f"“{name}”" for name in names], 12)  # a bare 0 would read as a count


def class_findings(dataset: Dataset, small: list[str]) -> Iterator[Finding]:
    counts, share = dataset.class_counts, f"the commonest has {dataset.majority_rate:.0%}"
    if len(counts) == 1:
        yield CARE, "There is only one class, so there is nothing to learn."
    elif counts.max() >= UNEVEN * counts.min():
        metric = usual_metric(dataset).title
        yield CARE, f"The classes are uneven: {share}. The usual metric here is {metric}."
    else:
        yield FINE, f"The classes are fairly even: {share}."
    if small:
        shown = dict(zip(dataset.classes, dataset.shown_classes))
        names = quoted([shown[label] for label in small])
        yield CARE, f"Classes too small to be in each of ten folds: {names}."
    else:
        yield FINE, "Every class is large enough for ten folds."


def column_findings(target: Target) -> Iterator[Finding]:
    values, names = target.values, np.array(target.names)
    if blanks := int(np.isnan(values).sum()):
        share = f"{blanks:,} of the {values.size:,} target values ({blanks / values.size:.0%})"
        yield FINE, f"{share} are blank. They count in neither the loss nor the score."
    else:
        yield FINE, "No target value is blank."
    if target.numeric:
        spans = np.fmax.reduce(values) - np.fmin.reduce(values)
        if len(flat := names[~(spans > 0)]):
            yield CARE, f"There is nothing to learn from one value: {quoted(list(flat))}."
        elif spans.max() > 10 * spans.min():
            yield CARE, "The targets differ in scale, so the widest dominates RMSE. Look at R² too."
    elif len(rare := names[np.minimum((values == 1).sum(0), (values == 0).sum(0)) < FOLDS]):
        yield CARE, f"Too few of one answer to be in each of ten folds: {quoted(list(rare))}."
    else:
        yield FINE, "Every target has enough of both answers for ten folds."


def copy_findings(dataset: Dataset, found: dict[str, Any]) -> Iterator[Finding]:
    if copied := found["duplicates"]:
        text = f"{copied:,} graphs ({copied / len(dataset):.0%}) have an identical copy"
        text += " or a stereoisomer." if dataset.smiles else "."
        if found["conflicting"]:
            text += f" For {found['conflicting']:,}, the copies disagree on the target."
        yield CARE, f"{text} The split “duplicates” keeps copies on one side."
    elif not found["undecided"]:
        yield FINE, "No graph is a copy of another."
    if found["undecided"]:
        graphs = counted(found["undecided"], "graph")
        yield CARE, f"Too symmetric to check, and perhaps copies of others: {graphs}."


def size_finding(dataset: Dataset, score: float) -> Finding:
    target, metric = target_of(dataset), usual_metric(dataset)
    trivial = target.trivial_score(metric)
    notable = 0.05 if metric.percent else 0.05 * trivial
    return metric.sign * (score - trivial) > notable, (
        f"{metric.title} from the number of nodes alone is {metric.format(score)}. "
        f"To beat: {target.trivial_name} {metric.format(trivial)}."
    )
