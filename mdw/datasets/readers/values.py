"""From a table's text to numbers and labels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdw.datasets.readers.rows import MISSING, is_number, spellings

COMMA_NUMBER = re.compile(r"[-+]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?")
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234: a thousand, or about one
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")  # as accountants write it
ERRORS = {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # of a spreadsheet
NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}
# Blank even among words. Letter case counts, since Na is sodium and Nan a name.
NO_VALUE = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null"}
NO_VALUE |= {"n.a.", "N.A.", "n.d.", "N.D.", "n.d"}
RELATIONS = {"=": "", "==": "", "~": "", "≈": "", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">="}
RELATIONS |= {"<<": "<", ">>": ">", "=<": "<=", "=>": ">="} | {s: s for s in ("<", "<=", ">", ">=")}
BOUND = re.compile(r"(<<|>>|[<>]=?|=[<>]|[≤≥⩽⩾]) ?([-+−]?\.?[0-9][0-9.,eE+ -]*)")  # an assay's >100
YES = ("1", "yes", "y", "true", "t", "active", "positive")
NO = ("0", "no", "n", "false", "f", "inactive", "negative")


def is_blank(cell: str) -> bool:
    """Among numbers."""
    return cell.casefold() in MISSING or cell.casefold() in ERRORS


def number_text(cell: str) -> str:
    """With a leading minus, ordinary digits, and no thousands marks that can only be those."""
    if cell.isascii() and is_number(cell):
        return cell
    text = cell.translate(NARROW)
    if found := NEGATIVE.fullmatch(text):
        text = "-" + (found[1] or found[2])
    if (found := THOUSANDS.fullmatch(text)) and not GROUPED.fullmatch(text):
        text = text.replace(found[1], "")
    return text


def as_number(text: str) -> float:
    text = text.replace(",", ".") if COMMA_NUMBER.fullmatch(text) else text
    return float(text) if is_number(text) and abs(float(text)) < 1e38 else np.nan


def numbers(cells: Sequence[str], decimal: str) -> np.ndarray:
    """NaN where a cell is no finite number."""
    thousands = "." if decimal == "," else ","
    texts = ((cell, number_text(cell)) for cell in set(cells))
    values = {
        cell: as_number(text.replace(thousands, "") if GROUPED.fullmatch(text) else text)
        for cell, text in texts
    }
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def relation(cell: str) -> str | None:
    """One of <, <=, > and >=; "" for an exact value; None if it is no relation."""
    return "" if is_blank(cell) else RELATIONS.get(cell.translate(NARROW).strip("'\" "))


def split_bounds(cells: Sequence[str]) -> tuple[list[str], list[str]]:
    """Each cell's relation, if it starts with one, and the rest of it."""
    bounds = {cell: m for cell in set(cells) if (m := BOUND.fullmatch(cell.translate(NARROW)))}
    signs = [RELATIONS[bounds[cell][1]] if cell in bounds else "" for cell in cells]
    return signs, [bounds[cell][2] if cell in bounds else cell for cell in cells]


def unit_key(cell: str) -> str:
    plain = cell.translate(NARROW).casefold().replace("μ", "u").replace(" ", "").rstrip(".")
    return "" if is_blank(cell) else plain


def categories(cells: Sequence[str]) -> list[str]:
    """Labels. In a column of nothing but numbers, a whole number has one spelling."""
    bare = {cell: re.sub(r"^(-?[0-9]+),0{1,2}$", r"\1", cell) for cell in set(cells)}
    spelled = spellings(bare.values())
    return [spelled[bare[cell]] for cell in cells]


def yes_or_no(cells: Sequence[str]) -> np.ndarray | None:
    """1, 0, and NaN where blank; or None if the column holds anything else, or nothing."""
    answers = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)
    distinct = list(set(cells))
    labels = dict(zip(distinct, map(str.casefold, categories(distinct))))
    given = {label for label in labels.values() if not is_blank(label)}
    if not given or not given <= answers.keys():
        return None
    values = {cell: answers.get(label, np.nan) for cell, label in labels.items()}
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def commonest_spellings(labels: Sequence[str]) -> dict[str, str]:
    """Words that differ only in case, width or a last full stop take the commonest spelling."""
    counts = Counter(labels)
    commonest: dict[str, str] = {}
    spelling = {}
    for label in sorted(
        counts, key=lambda each: (-counts[each], not each.isascii(), len(each), each.swapcase())
    ):
        word = re.sub(r"(?<=[a-z])\.$", "", label.translate(NARROW).casefold())
        spelling[label] = commonest.setdefault(word, label)
    return spelling
