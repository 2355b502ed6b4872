"""A dataset in numbers, and those in words."""

from typing import Any

import numpy as np

from mdw.config.settings import Settings, make_settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.own_folds import fold_sizes
from mdw.tasks.defaults import for_data, optional_inputs
from mdw.tasks.encoding import fit_encoding
from mdw.tasks.metrics import METRICS, plain_number
from mdw.tasks.targets import Target, target_of
from mdw.words import first_few, in_a_row

TITLES_OF_SPLITS = {
    "auto": "random",
    "stratified": "random and stratified",
    "duplicates": "random, with repeats kept together",
    "group": "random, with groups kept together",
    "scaffold": "split by scaffold",
    "given": "the given split",
}
INPUT_NAMES = {
    "labels": "node labels",
    "attributes": "node attributes",
    "degree": "degrees",
    "identity": "node identities",
    "descriptors": "atom descriptors",
    "edge_types": "edge types",
    "edge_weights": "edge weights",
}


def facts(dataset: Dataset) -> dict[str, Any]:
    settings = for_data(dataset, make_settings(task=dataset.usual_task))
    target, weights = target_of(dataset), dataset.edge_weights
    features = ["labels", "attributes"] if settings.features == "both" else [settings.features]
    return {
        "name": dataset.name,
        "graphs": len(dataset),
        "nodes": dataset.node_count,
        "edges": len(dataset.edges),
        "features": fit_encoding(dataset, settings, np.flatnonzero(target.known)).width,
        "feature_kind": dataset.usual_features,
        "inputs": features + [name for name in optional_inputs(dataset) if getattr(settings, name)],
        "edge_types": edge_type_counts(dataset),
        "edge_weights": None if weights is None or not len(weights) else spread(weights),
        "classes": dict(zip(dataset.classes, dataset.class_counts.tolist())),
        "target_kind": dataset.target_kind if dataset.has_targets else None,
        "targets": column_facts(target),
        "task": dataset.usual_task,
        "metric": settings.metric,
        "trivial_score": target.trivial_score(METRICS[settings.metric]),
        "majority_rate": dataset.majority_rate if dataset.classes else None,
        "fingerprint": dataset.fingerprint,
        "columns": dataset.origin.recipe.columns(),
        "folds": fold_sizes(dataset),
        "notes": dataset.notes,
        "rejected": [dict(zip(("file", "line", "reason"), row)) for row in dataset.rejected],
    }


def reading_notes(dataset: Dataset, settings: Settings) -> list[str]:
    """The target, the split and what was left out, for a run on the user's own data."""
    if dataset.origin.credit or not dataset.origin.recipe.tables:
        return []
    split = TITLES_OF_SPLITS.get(settings.split, settings.split)
    return [" ".join([*dataset.origin.recipe.summary(), f"The folds are {split}."])]


def edge_type_counts(dataset: Dataset) -> dict[str, int]:
    """By the names that people know, the commonest first."""
    if dataset.edge_labels is None:
        return {}
    counts = np.bincount(dataset.edge_labels, minlength=len(dataset.edge_types))
    names = [dataset.names.edge_types.get(label, label) for label in dataset.edge_types]
    return {names[i]: int(counts[i]) for i in np.argsort(-counts, kind="stable") if counts[i]}


def spread(values: np.ndarray) -> dict[str, float]:
    measures: dict[str, Any] = {"mean": np.mean, "sd": np.std, "min": np.min, "max": np.max}
    return {name: float(of(values)) if len(values) else np.nan for name, of in measures.items()}


def column_facts(target: Target) -> list[dict[str, Any]]:
    """One entry for each column of numbers or of yes/no."""
    if not target.dataset.has_targets:
        return []
    found = []
    for name, column in zip(target.questions, target.values.T):
        known = column[~np.isnan(column)]
        answers = {"yes": int((known == 1).sum()), "no": int((known == 0).sum())}
        about = spread(known) if target.numeric else answers
        found.append({"name": name, "blank": len(column) - len(known), **about})
    return found


def inputs_sentence(found: dict[str, Any]) -> str:
    return f"By default a model gets {in_a_row(INPUT_NAMES[name] for name in found['inputs'])}."


def edges_sentence(found: dict[str, Any]) -> str:
    sentences = []
    if types := [f"{name} ({count:,})" for name, count in found["edge_types"].items()]:
        sentences.append(f"Edge types: {first_few(types, 8)}.")
    if weights := found["edge_weights"]:
        sentences.append(f"Edge weights: from {weights['min']:.4g} to {weights['max']:.4g}.")
    return " ".join(sentences)


def target_table(dataset: Dataset) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each class or target."""
    target = target_of(dataset)
    if target.exclusive:
        total = dataset.class_counts.sum()
        rows = zip(dataset.classes, dataset.shown_classes, dataset.class_counts)
        return ["Label", "Class", "Count", "Share"], [[*r, f"{r[2] / total:.1%}"] for r in rows]
    if target.numeric:
        return ["Target", "Mean", "SD", "Lowest", "Highest", "Blank"], [
            [c["name"], *(plain_number(c[key]) for key in ("mean", "sd", "min", "max")), c["blank"]]
            for c in column_facts(target)
        ]
    return ["Target", "Yes", "No", "Blank", "Share of yes"], [
        [c["name"], c["yes"], c["no"], c["blank"], f"{c['yes'] / max(c['yes'] + c['no'], 1):.1%}"]
        for c in column_facts(target)
    ]
