"""What could make a dataset's scores misleading."""

from contextlib import suppress
from typing import Any

import numpy as np

from mdw.analysis.metrics import imbalance_warning
from mdw.config import make_settings
from mdw.datasets.dataset import Dataset, counted
from mdw.datasets.duplicates import copies
from mdw.errors import MDWError
from mdw.training.splits import Split, stratified_roles

FOLDS = 10


def size_alone(dataset: Dataset) -> float:
    """The accuracy that `mdw train --model size` reports."""
    from mdw.training.classical import fit_classical

    settings, roles = make_settings(model="size"), stratified_roles(dataset.targets, FOLDS, 0)
    return float(
        np.mean(
            [
                fit_classical(
                    dataset, settings, Split.from_roles(fold), lambda _: None
                ).scores.score
                for fold in roles
            ]
        )
    )


def audit(dataset: Dataset) -> dict[str, Any]:
    found: dict[str, Any] = {
        "small_classes": [c for c, n in zip(dataset.classes, dataset.class_counts) if n < FOLDS],
        "isolated_nodes": int((dataset.degrees == 0).sum()),
    }
    if dataset.is_network:
        return found
    first = copies(dataset)
    kinds = np.unique(np.stack([first, dataset.targets], axis=1), axis=0)[:, 0]
    found["duplicates"] = int((np.bincount(first)[first] > 1).sum())
    found["conflicting"] = int((np.bincount(kinds)[first] > 1).sum())
    with suppress(MDWError):  # too few graphs for ten folds
        found["size_accuracy"] = size_alone(dataset)
    return found


def findings(dataset: Dataset, found: dict[str, Any]) -> list[tuple[bool, str]]:
    """The audit in sentences, each with whether it calls for care."""
    lines = []
    if dataset.classes:
        uneven, small = imbalance_warning(dataset), found["small_classes"]
        lines.append(
            (
                bool(uneven),
                uneven
                or f"The classes are fairly even: the commonest has {dataset.majority_rate:.0%}.",
            )
        )
        lines.append(
            (
                bool(small),
                "Too small to be in each of ten folds: "
                f"{', '.join(small[:12])}{', …' * (len(small) > 12)}."
                if small
                else "Every class is large enough for ten folds.",
            )
        )
    lonely = found["isolated_nodes"]
    lines.append(
        (
            bool(lonely),
            f"{counted(lonely, 'node')} without a neighbour." if lonely else "No node is isolated.",
        )
    )
    if twins := found.get("duplicates"):
        conflict = (
            f" For {found['conflicting']:,}, the copies disagree on the class."
            if found["conflicting"]
            else ""
        )
        lines.append(
            (
                True,
                f"{twins:,} graphs ({twins / len(dataset):.0%}) have an identical twin.{conflict} "
                "The split “duplicates” keeps copies on one side.",
            )
        )
    elif twins == 0:
        lines.append((False, "No graph is a copy of another."))
    if (size := found.get("size_accuracy")) is not None:
        lines.append(
            (
                size > dataset.majority_rate + 0.05,
                f"The number of nodes alone gets {size:.0%}, against {dataset.majority_rate:.0%} "
                "for the majority class.",
            )
        )
    if dataset.scaffolds is not None:
        lines.append(
            (
                False,
                f"The molecules have {counted(len(set(dataset.scaffolds)), 'scaffold')}. The "
                "split “scaffold” tests on unseen ones.",
            )
        )
    return lines
