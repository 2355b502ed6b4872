"""What a column holds, told from its cells."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdw.datasets.assembly import Targets, code_labels
from mdw.datasets.readers.building.folds import part_named
from mdw.datasets.readers.looking.names import is_id_name
from mdw.datasets.readers.rows import is_number
from mdw.datasets.readers.values import (
    COMMA_NUMBER,
    as_number,
    is_blank,
    number_text,
    relation,
    split_bounds,
    unit_key,
)

MIN_RUN = 10  # so many consecutive whole numbers are no measurement
MIN_ITEMS = 6  # among fewer, a column may match the target by chance
SAMPLE = 50  # the cells that RDKit is shown
# The letters of a SMILES, which spares most tables the slow import of RDKit.
SMILES_LIKE = re.compile(
    r"(?=[A-Za-z[*])(\[[^]\s]+]|Br|Cl|[BCNOPSFIbcnops*\d=#$:/\\.()%~-])+( \|.*)?"
)
AMOUNT = (
    r"[pnumck]?(m|g|l|mol|molar|s)|%|ppm|ppb|hr?|min|k?cal|k?j|k?da|ev|(pico|nano|micro|milli)molar"
)
UNIT = re.compile(rf"({AMOUNT})([./·]({AMOUNT})(-1)?)*")
WITH_UNIT = re.compile(r"[<>≤≥=~ ]*[\d.,]+ ?(\D.*)")


def filled(cells: Sequence[str]) -> set[str]:
    return {cell for cell in set(cells) if not is_blank(cell)}


def holds_numbers(cells: Sequence[str]) -> bool:
    """The odd word among numbers is a fault in its row. Among fractions, even several are."""
    total = numeric = 0
    fractions = False
    for cell, count in Counter(cells).items():
        if not is_blank(cell):
            value = as_number(text := number_text(cell))
            total += count
            numeric += count * (value == value or is_number(text))
            fractions |= value % 1 > 0
    return numeric > total / 2 and (fractions or numeric >= 0.8 * total)


def holds_measurements(cells: Sequence[str]) -> bool:
    """Numbers, some of which may be bounds. If all are, as in <50 and >50, they are classes."""
    signs, bare = split_bounds(cells)
    return holds_numbers(bare) and any(cell and not sign for sign, cell in zip(signs, cells))


def marked_numbers(cells: Sequence[str]) -> dict[str, list[str]]:
    """The distinct numbers that have a point in them, and those that have a comma."""
    texts = list(map(number_text, dict.fromkeys(cells)))
    return {
        ".": [text for text in texts if "." in text and is_number(text)],
        ",": [text for text in texts if "," in text and COMMA_NUMBER.fullmatch(text)],
    }


def holds_names(cells: Sequence[str]) -> bool:
    """Words, of which hardly any comes twice."""
    return len(set(cells)) > max(3, 0.9 * len(cells)) and not holds_measurements(cells)


def holds_smiles(cells: Sequence[str]) -> bool:
    """Nodes called B, C and N are not taken for atoms."""
    sample = [cell for cell in cells[: 10 * SAMPLE] if cell][:SAMPLE]
    likely = [cell for cell in sample if SMILES_LIKE.fullmatch(cell)]
    if len(likely) <= len(sample) / 2 or max(map(len, likely)) < 3:
        return False
    from mdw.datasets.molecule_graphs import molecule_or_none  # RDKit is slow to import

    read = [cell for cell in likely if molecule_or_none(cell)]
    return len(read) > len(sample) / 2 and max(map(len, read)) > 2


def holds_splits(cells: Sequence[str]) -> bool:
    """Train, and valid or test; and hardly anything else."""
    if len(labels := set(cells)) > 12:
        return False
    parts = [part_named(label) for label in labels if not is_blank(label)]
    return 0 in parts and bool({1, 2} & set(parts)) and parts.count(None) <= 1


def holds_relations(cells: Sequence[str]) -> bool:
    return bool(given := filled(cells)) and all(relation(cell) is not None for cell in given)


def holds_units(cells: Sequence[str]) -> bool:
    """M and L alone may be sexes or sizes."""
    units = set(map(unit_key, filled(cells)))
    return any(len(unit) > 2 or unit in ("nm", "um") for unit in units) and all(
        map(UNIT.fullmatch, units)
    )


def units_within(cells: Sequence[str]) -> set[str]:
    """The units, if most cells are such as "5 nM"."""
    found = [unit_key(m[1]) for m in map(WITH_UNIT.fullmatch, filled(cells)) if m]
    units = [unit for unit in found if len(unit) > 1 and UNIT.fullmatch(unit)]
    return set(units) if len(units) > len(filled(cells)) / 2 else set()


def is_id(title: str, values: np.ndarray, graphs: np.ndarray) -> bool:
    """Whole numbers that differ within each graph, and are named as an id or count the rows."""
    known = ~np.isnan(values)
    if (values[known] % 1).any():
        return False
    order = np.lexsort([values[known], graphs[known]])
    steps = np.diff(values[known][order])[np.diff(graphs[known][order]) == 0]
    if not len(steps) or not steps.all():
        return False
    return is_id_name(title) or (len(steps) + 1 >= MIN_RUN and bool((steps == 1).all()))


def is_target_again(values: np.ndarray, targets: Targets, items: np.ndarray) -> bool:
    """Is this the class under other names, or a numeric target in other units?

    Each row has a value and belongs to one of the `items` that the targets are of, or to -1.
    """
    rows = ~np.isnan(values) & np.append(targets.known, False)[items]
    values, items = values[rows], items[rows]
    count = len(np.unique(items))
    if count < MIN_ITEMS or np.ptp(values) == 0:
        return False
    if targets.kind != "class":
        return any(is_linear(values, column[items]) for column in targets.values.T)
    classes = code_labels(targets.values)[0][items]
    distinct, codes = np.unique(values, return_inverse=True)
    pairs = len(np.unique(codes * (int(classes.max()) + 1) + classes))
    return pairs == len(distinct) == len(np.unique(classes)) <= count / 2


def is_linear(a: np.ndarray, b: np.ndarray) -> bool:
    a, b = a[~np.isnan(b)], b[~np.isnan(b)]
    varied = len(a) >= MIN_ITEMS and np.ptp(a) > 0 and np.ptp(b) > 0
    return bool(varied and abs(np.corrcoef(a, b)[0, 1]) > 1 - 1e-9)
