"""From text to rows of cells, and from those to a table, in a given dialect."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from mdw.datasets.graph_data import Rejected
from mdw.datasets.readers.files import lines_of
from mdw.datasets.readers.table import Row, Table
from mdw.datasets.recipe import Dialect

MARKS = ("#", "%")  # of a comment


def trimmed(cells: Iterable[str]) -> list[str]:
    texts = list(map(str.strip, cells))
    while texts and not texts[-1]:
        texts.pop()
    return texts


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """By the csv module, since pandas doesn't tell a row's line. A space stands for any blanks."""
    lines = (line + "\n" for line in lines_of(text))
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    line = 1
    for cells in reader:
        if cells := trimmed(cells):
            yield line, cells
        line = reader.line_num + 1


def is_comment(cells: list[str], bare: bool) -> bool:
    """A name may start with #, but not in a `bare` list of numbers or of words between spaces."""
    return cells[0].startswith(MARKS) and (bare or cells[0].partition(" ")[0] in MARKS)


def build_table(name: str, rows: Iterator[Row], dialect: Dialect) -> Table:
    notes: dict[str, None] = {}
    heading = ""
    while (first := next(rows))[0] < dialect.start:
        heading = heading or " ".join(first[1])
        notes[f"Skipped what stands above line {dialect.start} of {name}."] = None
    if dialect.header:
        header = [""] * dialect.row_names + first[1]
    else:
        header = [f"column {i + 1}" for i in range(dialect.width)]
        notes[f"{name} has no header, so its columns are numbered."] = None
    # A header comes again where files were pasted together; but 0,1 may be an edge as well.
    skipped = [["```"], *([header] if not header[-1].isdigit() else [])]
    rejected: list[Rejected] = []
    overlong: list[Row] = []

    def data_rows() -> Iterator[Row]:
        for line, cells in chain([] if dialect.header else [first], rows):
            if cells in skipped:
                continue
            if is_comment(cells, dialect.bare) and (dialect.bare or len(cells) != len(header)):
                notes[f"Skipped the lines of {name} that start with {cells[0][0]}."] = None
            elif is_comment(cells, dialect.bare):  # or a row whose id starts so, hence listed
                rejected.append(Rejected(name, line, "a comment"))
            elif len(cells) > len(header):
                reason = f"{len(cells)} values for {len(header)} columns"
                rejected.append(Rejected(name, line, reason))
                overlong.append((line, cells))
            else:
                yield line, cells

    table = Table.of(name, header, data_rows(), dialect=dialect, heading=heading)
    if not table.count:
        notes[f"{name} has no rows below its header."] = None
    return replace(table, notes=list(notes), rejected=rejected, overlong=overlong)
