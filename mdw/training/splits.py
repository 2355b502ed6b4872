"""Stratified folds. They depend on the classes and the seed only, so all models share them."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from mdw.config import Settings
from mdw.datasets.dataset import Dataset, counted
from mdw.errors import MDWError

UNUSED, TRAIN, VALIDATION, TEST = -1, 0, 1, 2


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @staticmethod
    def from_roles(roles: np.ndarray) -> "Split":
        return Split(*(np.flatnonzero(roles == role) for role in (TRAIN, VALIDATION, TEST)))


def fold_seed(seed: int, fold: int) -> int:
    return int(np.random.SeedSequence([seed, fold]).generate_state(1)[0])


def deal(targets: np.ndarray, piles: int, random: RandomState) -> np.ndarray:
    """Shuffle, sort by class, and deal like cards: each item's pile.

    This stratifies as far as the classes allow, where scikit-learn refuses very small ones.
    """
    shuffled = random.permutation(len(targets))
    order = shuffled[np.argsort(targets[shuffled], kind="stable")]
    return np.argsort(order) % piles


def stratified_roles(targets: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each graph's role in each fold, [folds, graphs]. A single split is the first fold of ten."""
    piles = folds if folds > 1 else min(10, len(targets))
    if len(targets) < max(piles, 4 if piles == 2 else 3):
        raise MDWError(
            f"{counted(len(targets), 'graph')} can't be split into {counted(folds, 'fold')}, each "
            "with training, validation and test graphs. Use fewer folds or more graphs."
        )
    random = RandomState(seed)
    pile = deal(targets, piles, random)
    roles = np.where(pile == np.arange(folds)[:, None], TEST, TRAIN).astype(np.int8)
    for fold in roles:
        hold_out_validation(fold, targets, random)
    return roles


def hold_out_validation(roles: np.ndarray, targets: np.ndarray, random: RandomState) -> None:
    """Turn a tenth of a fold's training part into validation."""
    rest = np.flatnonzero(roles == TRAIN)
    tenths = deal(targets[rest], 10, random)
    # The last pile, because the first would take the only graph of a small first class.
    roles[rest[tenths == tenths.max()]] = VALIDATION


def split_kind(dataset: Dataset, wanted: str) -> str:
    if wanted == "given" and dataset.roles is None:
        raise MDWError(f"{dataset.name} comes without folds. Supply them as a file.")
    return wanted if wanted != "auto" else "stratified" if dataset.roles is None else "given"


def split_source(dataset: Dataset, settings: Settings) -> bytes:
    """What the folds depend on, besides the settings and the dataset's content."""
    return (
        dataset.roles.tobytes() if settings.split == "given" and dataset.roles is not None else b""
    )


def make_roles(dataset: Dataset, settings: Settings) -> np.ndarray:
    if settings.split == "given" and dataset.roles is not None:
        return dataset.roles
    known = dataset.targets >= 0  # in a network, some nodes may have no class
    roles = np.full((settings.folds, len(known)), UNUSED, dtype=np.int8)
    roles[:, known] = stratified_roles(dataset.targets[known], settings.folds, settings.seed)
    return roles


def split_notes(dataset: Dataset, folds: int) -> list[str]:
    small = int((dataset.class_counts < (folds if folds > 1 else 10)).sum())
    if not small:
        return []
    return [f"Too few members in {counted(small, 'class')} to appear in every test fold."]
