"""Columns that hold the data's own folds. They are never a feature or a target."""

from collections.abc import Callable

from mdw.datasets.options import ChoiceNeeded, flag
from mdw.datasets.readers.building.folds import MAX_FOLDS, part_named
from mdw.datasets.readers.looking.contents import filled, holds_splits
from mdw.datasets.readers.looking.draft import TableDraft
from mdw.datasets.readers.looking.names import words
from mdw.datasets.readers.values import categories, yes_or_no
from mdw.datasets.recipe import NOT_USED

SPLIT_WORDS = {"split", "splits", "set", "subset", "dataset", "partition", "fold", "group"}
FOLD_NAMES = ("fold", "folds", "kfold", "cvfold", "foldid", "testfold", "foldindex")


def name_words(table: TableDraft, place: int) -> list[str]:
    return [word for word in words(table.header[place]) if not word.isdigit()]


def mask_part(table: TableDraft, place: int) -> int | None:
    """Of a column of yes/no that is called train_mask, is_test or the like."""
    name = [word for word in name_words(table, place) if word not in ("mask", "is", "in", "set")]
    part = part_named("".join(name).removesuffix("mask"))
    return None if part is None or yes_or_no(table.cells(place)) is None else part


def holds_fold_numbers(table: TableDraft, place: int) -> bool:
    if "".join(name_words(table, place)) not in (*FOLD_NAMES, "split"):
        return False
    labels = filled(categories(table.cells(place)))
    few = 1 < len(labels) <= min(MAX_FOLDS, table.table.count / 2)
    return few and all(label.removeprefix("-").isdigit() for label in labels)


def take_split(table: TableDraft, fits: Callable[[int], bool] | None = lambda _: True) -> None:
    """`fits` says whether a column has one value for each item; None, that no column can."""
    draft = table.draft
    if not draft.reading.labelled:
        return
    free = [place for place in table.free() if place not in table.kept]
    masks = [place for place in free if mask_part(table, place) is not None]
    masks *= any(
        mask_part(table, place) == 0 or "mask" in table.header[place].lower() for place in masks
    )
    worded = [place for place in free if holds_splits(table.cells(place))]
    numbered = [place for place in free if holds_fold_numbers(table, place)]
    offers = [each for each in [masks, *([place] for place in worded + numbered)] if each]
    usable = [each for each in offers if fits and all(map(fits, each))]
    chosen = table.chosen("split_column") if fits else []
    if fits:
        draft.applies("split_column")
    # A group that the user chose is how they want to split.
    settled = draft.columns.named().get("group") or draft.recipe().all("split")
    if table.is_open("split_column") and not settled:
        chosen = by_default(table, [each for each in usable if is_default(table, each)])
    parts = [mask_part(table, place) for place in chosen]
    for place, part in zip(chosen, parts):
        table.take("split_column", place, part=None if None in parts else part)
    for places in offers:
        titles = [table.header[place] for place in places]
        offer = {"hint": "you can choose it as the split", "flag": flag("split_column", titles)}
        for place in set(places) - set(chosen):
            table.give(place, NOT_USED, why="a split", **(offer if places in usable else {}))


def is_default(table: TableDraft, places: list[int]) -> bool:
    """Named as a split, and with something to train on and something to test on."""
    name, cells = name_words(table, places[0]), table.cells(places[0])
    if mask_part(table, places[0]) is not None:
        parts = {mask_part(table, i) for i in places if 1 in yes_or_no(table.cells(i))}  # type: ignore[operator]
        return "mask" in "".join(name) and {0, 2} <= parts
    if holds_splits(cells):
        return bool(SPLIT_WORDS & set(name)) and 2 in map(part_named, set(cells))
    return "".join(name) in FOLD_NAMES


def by_default(table: TableDraft, splits: list[list[int]]) -> list[int]:
    """split_0 and split_1 are two folds, but random_split and scaffold_split are rivals."""
    if len({tuple(name_words(table, places[0])) for places in splits}) > 1:
        titles = [[table.header[place] for place in places] for places in splits[:4]]
        answers = [(f"Use {', '.join(each)}", "split_column", each) for each in titles]
        raise ChoiceNeeded(
            f"{table.table.name} has several splits. Choose one{{}}.", "split_column", answers
        )
    return [place for places in splits for place in places]
