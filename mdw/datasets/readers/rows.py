"""Text files with one row of numbers or labels a line, as the TU format has them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mdw.datasets.readers.files import File, lines_of, pieces
from mdw.errors import MDWError

PADDING = " \t,;\"'\u00a0"  # a line of only these is an empty row of a spreadsheet
MAX_HEADING_LINES = 5
MARGIN = " \t,;\u00a0"
# An exponent needs a point or a sign, as programs write it: 1E1 may be a well of a plate.
PLAIN_DECIMAL = re.compile(r"[-+]?(\d+(e[-+]\d+)?|(\d+\.\d*|\.\d+)(e[-+]?\d+)?)", re.IGNORECASE)
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "<na>", "n.a.", "n.d.", "nd"}


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return "_" not in text  # which Python allows in a number


def unquoted(text: str) -> str:
    """Without a pair of quotes around it, or the apostrophe that keeps a number text in Excel."""
    text = text.strip(MARGIN)
    if quoted := re.fullmatch(r"\"([^\"]*)\"|'([^']*)'|'(-?[\d.]+)", text):
        return quoted[quoted.lastindex or 0].strip(MARGIN)
    return text


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """What each distinct label of a column is read as. Only among numbers alone is 1.0 also 1."""
    bare = {label: unquoted(label) for label in dict.fromkeys(labels)}
    if all(PLAIN_DECIMAL.fullmatch(t) or t.casefold() in MISSING for t in bare.values()):
        return {label: plain_label(text) or label for label, text in bare.items()}
    return {label: label for label in bare}


def plain_label(label: str) -> str:
    """One spelling for a whole number: 1.0 and +1 are both 1. An id like 007 stays as it is."""
    if label.isdecimal():  # in any script: a Chinese keyboard types full-width digits
        return "".join(str(int(digit)) for digit in label)
    if PLAIN_DECIMAL.fullmatch(label) and float(label).is_integer():
        return str(int(float(label)))
    return label


class Rows:
    """A file's non-empty lines, which remember their line numbers for the sake of messages."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        self.text = file.text()
        self.heading = 0  # non-empty lines above the data

    def numbered(self) -> Iterator[tuple[int, str]]:
        lines = enumerate(lines_of(self.text), 1)
        filled = ((number, line.strip(MARGIN)) for number, line in lines if line.strip(PADDING))
        return islice(filled, self.heading, None)

    def error(self, row: int, problem: str) -> MDWError:
        number, _ = next(islice(self.numbered(), row, None))
        return MDWError(f"{self.name}, line {number}: {problem}.")

    def count_heading(self) -> int:
        """How many lines of words stand above the first line with a number for a value."""
        first = [line for _, line in islice(self.numbered(), MAX_HEADING_LINES + 1)]
        numeric = [
            any(map(is_number, [*line.split()[:1], *re.split("[,;\t\"']", line)])) for line in first
        ]
        return numeric.index(True) if True in numeric else 0

    def numbers(self, columns: int | None = None) -> np.ndarray:
        """All rows as finite numbers, separated by commas, semicolons, tabs or spaces."""
        self.heading = self.count_heading()
        start, first = next(self.numbered(), (0, ""))
        if not first:
            return np.empty((0, columns or 0))
        # Beside semicolons, or tabs without a comma before them, a comma is a decimal comma.
        comma = "." if re.search(r"\d\"?[;\t]", first) else " "
        spaces = str.maketrans(dict.fromkeys(PADDING, " ") | {",": comma})
        source = (line for p in pieces(self.text) for line in p.translate(spaces).split("\n"))
        try:
            table = np.loadtxt(source, ndmin=2, comments=None, skiprows=start - 1)
        except ValueError:
            raise self.first_fault(spaces, columns) from None
        if not np.isfinite(table).all() or table.shape[1] != (columns or table.shape[1]):
            raise self.first_fault(spaces, columns)
        return table

    def first_fault(self, spaces: dict[int, str], columns: int | None) -> MDWError:
        for row, (_, line) in enumerate(self.numbered()):
            cells = line.translate(spaces).split()
            columns = columns or len(cells)
            for cell in cells:
                if not (cell.isascii() and is_number(cell)) or not np.isfinite(float(cell)):
                    return self.error(row, f"{cell[:40]!r} is not a number")
            if len(cells) != columns:
                return self.error(row, f"expected {columns} values, found {len(cells)}")
        return MDWError(f"{self.name} is not a table of numbers.")

    def ids(self, kind: str, columns: int, highest: int) -> np.ndarray:
        """Ids that count from 1 in the file, returned counting from 0."""
        table = self.numbers(columns)
        for is_wrong, rule in [
            (lambda: table != table.round(), "ids are whole numbers"),
            (lambda: table < 1, "ids start at 1"),
            (lambda: table > highest, f"the highest possible is {highest:,}"),
        ]:
            if (wrong := is_wrong()).any():
                row, column = divmod(int(wrong.argmax()), columns)
                raise self.error(row, f"{kind} id {table[row, column]:.15g}, but {rule}")
        table -= 1
        return table.astype(np.int32)

    def labels(self, expected: int) -> tuple[np.ndarray, list[str]]:
        """Each line's position among the distinct lines, and the list of those lines.

        Words can be labels, so a heading is skipped only if it is surplus.
        """
        heading = self.count_heading()
        if heading and sum(1 for _ in self.numbered()) - heading == expected:
            self.heading = heading
        place: dict[str, int] = {}
        codes = (place.setdefault(line, len(place)) for _, line in self.numbered())
        return np.fromiter(codes, np.int32), list(place)
