"""Stratified folds. They depend on the classes and the seed only, so all models share them."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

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
    roles = np.full((folds, len(targets)), TEST, dtype=np.int8)
    for fold in range(folds):
        rest = np.flatnonzero(pile != fold)
        tenths = deal(targets[rest], 10, random)
        # The last pile, because the first would take the only graph of a small first class.
        roles[fold, rest] = np.where(tenths == tenths.max(), VALIDATION, TRAIN)
    return roles


def split_notes(dataset: Dataset, folds: int) -> list[str]:
    small = int((dataset.class_counts < (folds if folds > 1 else 10)).sum())
    if not small:
        return []
    return [f"Too few graphs in {counted(small, 'class')} to appear in every test fold."]
