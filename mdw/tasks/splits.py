"""The folds. They depend on the data and the seed only, so all models share them.

A fold gives each item a *role*: training, validation, test or unused. An item's *stratum* is its
class, or what its Target has in place of one; each part should get its share of every stratum.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.duplicates import has_repeats, joined_groups, lookalikes, repeats_cross
from mdw.errors import MDWError
from mdw.tasks.targets import target_of
from mdw.words import counted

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


def deal(strata: np.ndarray, piles: int, random: RandomState) -> np.ndarray:
    """Shuffle, sort by stratum, and deal like cards: each item's pile.

    This stratifies as far as the classes allow, where scikit-learn refuses very small ones.
    """
    shuffled = random.permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    return np.argsort(order) % piles


def stratified_roles(strata: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each graph's role in each fold, [folds, graphs]. A single split is the first fold of ten."""
    piles = folds if folds > 1 else min(10, len(strata))
    if len(strata) < max(piles, 4 if piles == 2 else 3):
        raise MDWError(
            f"{counted(len(strata), 'graph')} can't be split into {counted(folds, 'fold')}, each "
            "with training, validation and test graphs. Use fewer folds or more graphs."
        )
    random = RandomState(seed)
    pile = deal(strata, piles, random)
    roles = np.where(pile == np.arange(folds)[:, None], TEST, TRAIN).astype(np.int8)
    for fold in roles:
        hold_out_validation(fold, strata, random)
    return roles


def hold_out_validation(roles: np.ndarray, strata: np.ndarray, random: RandomState) -> None:
    """Turn a tenth of a fold's training part into validation."""
    rest = np.flatnonzero(roles == TRAIN)
    tenths = deal(strata[rest], 10, random)
    # The last pile, because the first would take the only graph of a small first class.
    roles[rest[tenths == tenths.max()]] = VALIDATION


def deal_groups(
    strata: np.ndarray, groups: np.ndarray, piles: int, random: RandomState
) -> np.ndarray:
    """Each item's pile, a group at a time: largest first, to where its classes are scarcest."""
    groups = np.unique(groups, return_inverse=True)[1]
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    shuffled = random.permutation(len(counts))
    held = np.zeros((piles, counts.shape[1]))
    pile = np.empty(len(counts), dtype=int)
    for group in shuffled[np.argsort(-counts[shuffled].sum(axis=1), kind="stable")]:
        pile[group] = np.lexsort([held.sum(axis=1), held @ counts[group]])[0]
        held[pile[group]] += counts[group]
    return pile[groups]


def grouped_roles(strata: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """As stratified_roles, but no group is ever on two sides, validation included."""
    random = RandomState(seed)
    count = len(np.unique(groups))
    piles = folds if folds > 1 else min(10, count)
    if count < max(piles, 4):
        raise MDWError(
            f"{counted(count, 'group')} can't fill {counted(folds, 'fold')}. Use fewer, or "
            "another split."
        )
    pile = deal_groups(strata, groups, piles, random)
    # From the last pile, as the first holds the largest group.
    roles = np.where(pile == piles - 1 - np.arange(folds)[:, None], TEST, TRAIN).astype(np.int8)
    for fold in roles:
        rest = np.flatnonzero(fold == TRAIN)
        tenths = deal_groups(strata[rest], groups[rest], 10, random)
        fold[rest[tenths == tenths.max()]] = VALIDATION
    if not all(len(part) for fold in roles for part in Split.from_roles(fold)):
        raise MDWError(
            "There are too few groups to fill every part of every fold. Use fewer folds."
        )
    return roles


def split_material(dataset: Dataset, split: str) -> np.ndarray | None:
    """What the folds depend on, besides the settings and the dataset's content."""
    if split == "group":
        return joined_groups(dataset)
    return {"given": dataset.roles, "scaffold": dataset.scaffolds}.get(split)


def split_kind(dataset: Dataset, wanted: str) -> str:
    """Resolve "auto", and refuse a split that the dataset can't give."""
    if wanted == "auto":
        if dataset.roles is not None:
            return "given"
        if dataset.groups is not None:
            return "group"
        return "duplicates" if has_repeats(dataset) else "stratified"
    needs = {
        "given": "folds of its own",
        "group": "a group column",
        "scaffold": "molecules read from SMILES or SDF",
    }
    if wanted == "duplicates" and dataset.is_network:
        raise MDWError(f"The split “{wanted}” needs a set of graphs, which {dataset.name} lacks.")
    if wanted in needs and split_material(dataset, wanted) is None:
        raise MDWError(f"The split “{wanted}” needs {needs[wanted]}, which {dataset.name} lacks.")
    return wanted


def split_source(dataset: Dataset, settings: Settings) -> bytes:
    """What a run's id must include about its folds, since the fingerprint leaves it out."""
    if settings.split == "duplicates":  # what counts as a copy depends on these
        return dataset.usual_features.encode()
    material = split_material(dataset, settings.split)
    return b"" if material is None else material.tobytes()


def make_roles(dataset: Dataset, settings: Settings) -> np.ndarray:
    """The folds of the graph or node task: [folds, items]. Those of links are in links.py."""
    material = split_material(dataset, settings.split)
    if material is not None and settings.split == "given":
        return material
    groups = lookalikes(dataset) if settings.split == "duplicates" else material
    target = target_of(dataset, settings.task)
    known = target.known  # an item without any value is in no fold
    strata = target.strata[known]
    roles = np.full((settings.folds, len(known)), UNUSED, dtype=np.int8)
    if groups is None:
        roles[:, known] = stratified_roles(strata, settings.folds, settings.seed)
    else:
        roles[:, known] = grouped_roles(strata, groups[known], settings.folds, settings.seed)
    return roles


def split_notes(dataset: Dataset, folds: int) -> list[str]:
    small = int((dataset.class_counts < (folds if folds > 1 else 10)).sum())
    if not small:
        return []
    return [f"Too few members in {counted(small, 'class')} to appear in every test fold."]


def repeat_notes(dataset: Dataset, split: str) -> list[str]:
    groups = joined_groups(dataset) if split == "group" else None
    if groups is None or not repeats_cross(dataset, groups):
        return []
    return [
        "The groups share too many molecules to keep repeats together, so a test molecule may "
        "have been trained on in another group. The split “duplicates” tests on unseen molecules."
    ]
