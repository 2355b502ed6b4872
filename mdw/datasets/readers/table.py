"""A table of text. Files of every tabular or graph format become these."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from mdw.config.limits import MAX_CELLS
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import NONE, Names
from mdw.datasets.recipe import Dialect
from mdw.errors import MDWError

Row = tuple[int, list[str]]  # its line, and its cells


@lru_cache(maxsize=100_000)
def key(name: str) -> str:
    return re.sub(r"[\s_.#-]+", "", name).casefold()


def split_names(given: Names | None, header: Sequence[str]) -> list[str]:
    """Names joined by commas, taken apart. A name in the header may itself hold a comma."""
    if not isinstance(given, str):
        return list(given or [])
    known, parts, names = set(map(key, header)), given.split(","), []
    most = 1 + max((name.count(",") for name in header), default=0)
    while parts:
        count = next((n for n in range(most, 1, -1) if key(",".join(parts[:n])) in known), 1)
        names.append(",".join(parts[:count]).strip())
        del parts[:count]
    return [name for name in names if name and name != NONE]


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise MDWError(f"{name} has more cells than the limit of {MAX_CELLS:,}.")


@dataclass(frozen=True, eq=False)
class Table:
    """Held by column, with one string for all equal cells: a cell then costs eight bytes."""

    name: str
    header: list[str]
    lines: Sequence[int]  # of each row in its file
    columns: list[list[str]]
    dialect: Dialect | None = None
    # What its format, or the flag that it was given with, says of it:
    kind: str = ""  # molecules, edges, nodes or graphs
    roles: tuple[str, ...] = ()  # of its first columns
    is_drawing: bool = False  # saved by a program that draws graphs
    # What stands in the file besides its rows:
    heading: str = ""  # the first of the lines above them
    notes: Sequence[str] = ()
    rejected: Sequence[Rejected] = ()
    overlong: Sequence[Row] = ()  # rows left out for their surplus cells

    @staticmethod
    def of(name: str, header: list[str], rows: Iterable[Row], **more: Any) -> "Table":
        """Short rows are filled up with empty cells."""
        width, lines = len(header), array("i")
        flat: list[str] = []
        shared: dict[str, str] = {}
        for line, cells in rows:
            lines.append(line)
            flat += map(shared.setdefault, cells, cells)
            flat += [""] * (width - len(cells))
            check_cells(name, len(flat))
        shared.clear()
        return Table(name, header, lines, [flat[i::width] for i in range(width)], **more)

    @property
    def count(self) -> int:
        return len(self.lines)

    @property
    def separator(self) -> str:
        return self.dialect.separator if self.dialect else ""

    def rows(self) -> Iterator[Row]:
        return zip(self.lines, map(list, zip(*self.columns)))

    def cells(self, column: int) -> list[str]:
        return self.columns[column]

    def where(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def distinct(self, columns: Iterable[int]) -> "Table":
        """Without the rows that repeat an earlier one in these columns."""
        first: dict[tuple[str, ...], int] = {}
        for row, cells in enumerate(zip(*map(self.cells, columns))):
            first.setdefault(cells, row)
        rows = list(first.values())
        kept = [[cells[row] for row in rows] for cells in self.columns]
        return replace(self, lines=[self.lines[row] for row in rows], columns=kept)

    def called(self, name: str) -> int | None:
        found = [i for i, title in enumerate(self.header) if key(title) == key(name)]
        found = [i for i in found if self.header[i] == name] or found
        found = found or [
            i for i, title in enumerate(self.header) if not title and name == f"column {i + 1}"
        ]
        if len(found) > 1:
            raise self.twice(name)
        return next(iter(found), None)

    def twice(self, name: str) -> MDWError:
        return MDWError(f"{self.name} has two columns called {name}. Rename or remove one.")

    def among(self, given: Names | None) -> list[int]:
        """The columns that some names stand for. Each part of a vector goes by its name."""
        found = []
        for name in split_names(given, self.header):
            if (column := self.called(name)) is not None:
                found.append(column)
            else:
                part = re.compile(re.escape(name) + r" \d+")
                found += [i for i, h in enumerate(self.header) if part.fullmatch(h)]
        return list(dict.fromkeys(found))
