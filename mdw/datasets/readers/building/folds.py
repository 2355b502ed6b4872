"""The data's own folds, from a column of splits or from masks."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from mdw.datasets.assembly import Targets, code_labels
from mdw.datasets.options import NONE, ChoiceNeeded
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.values import NARROW, categories, is_blank, yes_or_no
from mdw.datasets.recipe import Column
from mdw.errors import MDWError
from mdw.words import counted

MAX_FOLDS = 100
MASKS = ("train_mask", "val_mask", "test_mask")  # in the order of their roles
PARTS = dict.fromkeys(("train", "training"), 0) | dict.fromkeys(("test", "testing", "holdout"), 2)
PARTS |= dict.fromkeys(("val", "valid", "validation", "validate", "dev"), 1)


def part_named(word: str) -> int | None:
    """0 for training, 1 for validation and 2 for test."""
    return PARTS.get(re.sub(r"[\W_]|set$", "", word.translate(NARROW).casefold()))


def column_folds(
    columns: list[Column],
    cells_of: Callable[[Column], list[str]],
    targets: Targets,
    report: Report,
    molecules: Sequence[str] = (),
) -> np.ndarray | None:
    """[folds, items]. `cells_of` gives a column's cell for each item."""
    if not columns:
        return None
    if columns[0].part is None:
        marked = np.concatenate([marks(c.name, cells_of(c)) for c in columns], axis=1)
    else:
        blank = [np.zeros(len(targets.values), bool)]
        answers = ([yes_or_no(cells_of(c)) for c in columns if c.part == part] for part in range(3))
        marked = side_by_side(
            [np.array([a == 1 for a in each if a is not None] or blank) for each in answers]
        )
    marked &= targets.known
    check_fold_count(columns[0].name, marked.shape[1])
    if not can_be_used(marked):
        problem = "leaves nothing to train or to test on. Mend it, or go on without it"
        raise unusable_split(columns[0].name, problem)
    if unused := int((~marked.any(axis=(0, 1)) & targets.known).sum()):
        report.note(f"The split puts {counted(unused, 'item')} in no part, so not used or scored.")
    if not marked[1].any(axis=1).all():
        report.note("The split has no validation part, so a tenth of its training part is that.")
    roles = fold_roles(marked, targets, molecules)
    if molecules and any(len(set(zip(molecules, fold))) > len(set(molecules)) for fold in roles):
        report.note("The split puts repeats of a molecule in different parts.")
    return roles


def check_fold_count(title: str, folds: int) -> None:
    if folds > MAX_FOLDS:
        raise MDWError(f"{title} gives {folds:,} folds; the limit is {MAX_FOLDS}.")


def unusable_split(title: str, problem: str) -> ChoiceNeeded:
    answers = [("Go on without it", "split_column", NONE)]
    return ChoiceNeeded(f"The split in {title} {problem}{{}}.", "split_column", answers)


def marks(title: str, cells: list[str]) -> np.ndarray:
    """[parts, folds, items]. Train, valid and test give one fold; any other labels, one each."""
    labels = ["" if is_blank(label) else label for label in categories(cells)]
    parts = {label: part_named(label) for label in sorted(set(labels) - {""})}
    if 0 not in parts.values():
        given = np.array(labels)
        names = code_labels([label for label in parts if label != "-1"])[1]  # -1 always trains
        check_fold_count(title, len(names))
        test = given == np.array(names, str)[:, None]
        return np.stack([~test & (given != ""), np.zeros_like(test), test])
    if strange := [label for label, part in parts.items() if part is None]:
        problem = f"holds {strange[0][:30]!r}, which is none of train, valid and test"
        raise unusable_split(title, f"{problem}. Rename or empty it, or go on without the split")
    return (np.array([parts.get(label, -1) for label in labels]) == np.c_[:3])[:, None]


def side_by_side(masks: list[np.ndarray]) -> np.ndarray:
    """[parts, folds, items], from each part's [folds, items]."""
    try:
        marked = np.stack(np.broadcast_arrays(*masks))
    except ValueError:
        raise MDWError("The masks must have equally many columns, or one.") from None
    if (marked.sum(axis=0) > 1).any():
        raise MDWError(
            "The masks overlap, so an item would be trained on and scored. Separate them."
        )
    return marked


def can_be_used(marked: np.ndarray) -> bool:
    return bool(marked.size and marked[[0, 2]].any(axis=2).all())


def fold_roles(marked: np.ndarray, targets: Targets, molecules: Sequence[str] = ()) -> np.ndarray:
    """[folds, items]. A fold without validation gets every tenth of its training items for it."""
    roles = np.select(list(marked), [0, 1, 2], -1).astype(np.int8)
    same = code_labels(molecules)[0] if molecules else np.arange(roles.shape[1])
    for fold in np.flatnonzero(~marked[1].any(axis=1)):
        train = np.random.RandomState(0).permutation(np.flatnonzero(roles[fold] == 0))
        if targets.kind == "class":
            train = train[np.argsort(targets.values[train], kind="stable")]
        roles[fold, train[np.isin(same[train], same[train[::-10]])]] = 1  # with their repeats
        if not (roles[fold] == 0).any():
            raise MDWError(
                "The split has no validation part, and too little training data for one."
            )
    return roles
