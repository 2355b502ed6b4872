"""A text table's separator, and the line at which its header or its first row stands."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from mdw.datasets.options import ChoiceNeeded, Columns
from mdw.datasets.readers.building.cells import MARKS, is_comment, trimmed
from mdw.datasets.readers.looking.contents import SMILES_LIKE, holds_smiles
from mdw.datasets.readers.looking.names import NAMES, USUAL_NAMES, is_numbered
from mdw.datasets.readers.rows import is_number
from mdw.datasets.readers.table import Row, key
from mdw.datasets.recipe import Dialect

SEPARATORS = (",", ";", "\t", "|", " ")
TOP = 20  # the header is among this many rows that aren't empty or comments
SAMPLE = 5000  # the rows that show a table's shape


class Sheet(NamedTuple):
    """A text table or a workbook's sheet, as rows of cells."""

    name: str
    kind: str  # as for a File
    top: list[Row]  # the first rows, which are looked at
    rest: Iterator[Row]
    separator: str
    text: str  # its beginning


class Start(NamedTuple):
    row: int
    header: bool
    sure: bool = True
    question: str = ""  # where a wrong guess would pass unnoticed


def find_separator(text: str) -> str:
    """The right one sets a known name apart, and cuts most rows into equally many cells."""
    lines = text[:100_000].split("\n")[:500]
    winners = ";\t" if " |" in text[:100_000] else ";\t|"  # a CXSMILES has bars in it

    def score(separator: str) -> tuple[bool, bool, int]:
        split = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [*filter(None, map(trimmed, split))]
        data = [cells for cells in rows if not cells[0].startswith(MARKS)] or rows
        widths = Counter(len(cells) for cells in data if len(cells) > 1)
        named = any(len(cells) > 1 and known_names(cells) for cells in rows[:TOP])
        most = max(widths.values(), default=0)
        # A space or a comma may also be part of a value, so they lose a tie.
        splits = bool(widths) and separator != " "
        return (
            splits and named,
            splits and (named or 2 * most >= len(data)),
            2 * most + (separator in winners),
        )

    best = max(SEPARATORS, key=score)
    data = [
        line.strip() for line in lines[:-1] or lines if line.strip() and not line.startswith(MARKS)
    ]
    if best == "\t" and len({len(line.split()) for line in data}) == 1:
        tabs = {line.count("\t") + 1 for line in data}
        ragged = len(tabs) > 1 and max(tabs) == len(data[0].split())
        return " " if ragged else best  # tabs and spaces in one list
    alone = data and (
        key(data[0]) in NAMES["smiles_column"] or ("|" in "".join(data) and holds_smiles(data))
    )
    return "," if best in " |" and alone else best  # a CXSMILES has spaces and bars in it


def known_names(cells: list[str], chosen: frozenset[str] = frozenset()) -> list[str]:
    return [cell for cell in cells if key(cell) in USUAL_NAMES or key(cell) in chosen]


def comes_again(cell: str, rows: list[Row]) -> bool:
    """A value of the first row that is found below it is data, not a column's name."""
    return bool(cell) and any(cell in cells and cells != rows[0][1] for _, cells in rows[1:])


def names_columns(cells: list[str], chosen: frozenset[str]) -> bool:
    """Beside numbers, which may name assays or features, one odd word is not enough."""
    known = [key(cell) for cell in known_names(cells, chosen) if not is_number(cell)]
    telling = {*chosen, *NAMES["smiles_column"], *NAMES["node_id"], *NAMES["graph_id"]}
    return bool(known) and (len(known) > 1 or known[0] in telling or not any(map(is_number, cells)))


def find_start(rows: list[Row], width: int, chosen: frozenset[str]) -> Start:
    def is_preamble(cells: list[str]) -> bool:  # a header may start with # too, as SNAP's do
        return cells[0].startswith(MARKS) and not (len(cells) == width and known_names(cells))

    candidates = [i for i, (_, cells) in enumerate(rows) if not is_preamble(cells)][:TOP]
    wide = [i for i in candidates if len(rows[i][1]) >= width] or [0]
    for i in wide:
        cells = rows[i][1]
        again = all(comes_again(name, rows[i:]) for name in known_names(cells, chosen))
        if names_columns(cells, chosen) and not again and not has_molecule(rows[i:]):
            return Start(i, True)
        if any(comes_again(cell, rows[i:]) for cell in cells if not is_number(cell)):
            break  # the data has begun, and a node called "start" further down is no header
    return unnamed_start(rows[wide[0] :], chosen)._replace(row=wide[0])


def unnamed_start(rows: list[Row], chosen: frozenset[str]) -> Start:
    """Is the first row a header, though it holds no name that MDW knows?"""
    first, below = rows[0][1], [cells for _, cells in rows[1:] if not cells[0].startswith(MARKS)]
    columns = [[cells[i] for cells in below if i < len(cells)] for i in range(len(first))]
    if not first[0] and all(columns[0]):  # the corner above an index
        return Start(0, True)
    if len(first) > 1 and is_numbered(first) and first[0] == "0" and below:  # pandas' own names
        if chosen & set(first) or any(not any(map(is_number, cells)) for cells in columns):
            return Start(0, True)
        if not {"0", "1"} & {cell for cells in below for cell in cells[:2]}:
            return Start(0, False, False, "could be the numbers of the columns")
    if is_counts(first, below):
        return Start(0, False, False, "could be the numbers of nodes and of edges")
    if any(is_number(cell) or comes_again(cell, rows) for cell in first):
        return Start(0, False)
    return Start(0, False) if has_molecule(rows) else Start(0, True, False)


def has_molecule(rows: list[Row]) -> bool:
    """Has the first row a SMILES, at the top of a column of them?"""
    columns = zip_longest(*(cells for _, cells in rows[:TOP]), fillvalue="")
    return any(SMILES_LIKE.fullmatch(cells[0]) and holds_smiles(cells) for cells in columns)


def is_counts(first: list[str], below: list[list[str]]) -> bool:
    """Of a long list only the top is at hand, which both counts must then exceed."""
    if len(first) != 2 or not all(re.fullmatch("[0-9]{1,11}", cell) for cell in first):
        return False
    nodes, edges = map(int, first)
    ids = {cell for cells in below for cell in cells}
    listed = edges == len(below) if len(below) < SAMPLE - TOP else edges >= len(below)
    fits = all(is_number(cell) and float(cell) <= nodes for cell in ids)
    return listed and fits and len(ids) <= nodes and len(below) > 1


def has_row_names(rows: list[Row], width: int, text: str) -> bool:
    """R's write.table leaves the header a cell short. It quotes, or its rows count up."""
    if len(rows) < 2 or len(rows[0][1]) != width - 1 or any(map(is_number, rows[0][1])):
        return False
    names = [cells[0] for _, cells in rows[1:]]
    quoted = re.match(r'\s*"[^\n]*\n"', text) and len(set(names)) == len(names)
    counted = names == [str(i + 1) for i in range(len(names))] and not re.search("[,.]", text[:200])
    titled = known_names(rows[0][1]) or is_numbered(rows[0][1]) or rows[0][1] == names
    is_title = names_columns(rows[1][1], frozenset())
    return bool((quoted or (counted and titled)) and (titled or width > 2) and not is_title)


def find_dialects(sheets: list[Sheet], columns: Columns) -> Iterator[Dialect]:
    """Among several tables, --header and --no-header go to those whose first row is in doubt."""
    given = (v if isinstance(v, list) else [v, *v.split(",")] for v in columns.named().values())
    chosen = frozenset(key(name) for names in given for name in names)
    widths = [usual_width(sheet.top) for sheet in sheets]
    starts = [find_start(sheet.top, width, chosen) for sheet, width in zip(sheets, widths)]
    none_in_doubt = all(start.sure for start in starts)
    for (name, _, rows, _, separator, text), width, start in zip(sheets, widths, starts):
        if columns.header is not False and has_row_names(rows, width, text):
            yield Dialect(separator, rows[0][0], width, True, row_names=True)
            continue
        if columns.header is not None and (none_in_doubt or not start.sure):
            start = Start(start.row, columns.header)
        if start.question:
            line, cells = rows[start.row]
            raise ChoiceNeeded(
                f"Line {line} of {name} ({', '.join(cells[:6])}) {start.question}. Is it a header, "
                "or data{}?",
                "header",
                [("It is a header", "header", True), ("It is data", "header", False)],
            )
        yield dialect_from(rows, start, width, separator)


def usual_width(rows: list[Row]) -> int:
    data = [cells for _, cells in rows if not cells[0].startswith(MARKS)]
    return Counter(map(len, data or [cells for _, cells in rows])).most_common(1)[0][0]


def dialect_from(rows: list[Row], start: Start, width: int, separator: str) -> Dialect:
    data = [cells for _, cells in rows if not cells[0].startswith(MARKS)]
    below = data[start.header :]
    numeric = bool(below) and all(is_number(cell) for cells in below for cell in cells)
    bare = numeric or (separator == " " and bool(data))
    row = start.row
    while not start.header and row and len(above := rows[row - 1][1]) == width:
        if is_comment(above, bare):
            break
        row -= 1  # a first node called #topic
    return Dialect(separator, rows[row][0], width, start.header, bare=bare)
