"""A table beside its recipe."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import Table
from mdw.datasets.readers.values import NO_VALUE, commonest_spellings, is_blank
from mdw.datasets.recipe import NOT_USED, Column, TableRecipe
from mdw.words import first_few


class Part(NamedTuple):
    table: Table
    recipe: TableRecipe

    def cells(self, column: Column) -> list[str]:
        return self.table.cells(column.place)

    def labels(self, column: Column) -> list[str]:
        """Ids, classes or groups, with "" for NA and its like."""
        cells = self.cells(column)
        if column.literal or NO_VALUE.isdisjoint(cells):
            return cells
        return ["" if cell in NO_VALUE else cell for cell in cells]

    def ids(self, role: str) -> list[str]:
        """The labels of the column with this role; all blank if there is none."""
        column = self.recipe.one(role)
        return self.labels(column) if column else [""] * self.table.count

    def without_repeats(self) -> "Part":
        """Rows that repeat a graph's target would make any whole number look like a class."""
        roles = ("graph id", "target", "relation", "units")
        places = (column.place for column in self.recipe.columns if column.role in roles)
        return self._replace(table=self.table.distinct(places))

    def note_unused(self, report: Report) -> None:
        if names := [c.name for c in self.recipe.all(NOT_USED) if c.name and not c.why]:
            listed = first_few(names, 8)
            report.note(f"The models ignore these columns of {self.table.name}: {listed}.")

    def note_odd_cells(self, column: Column, values: Sequence[float], report: Report) -> None:
        cells = dict.fromkeys(compress(self.cells(column), np.isnan(values).tolist()))
        if odd := next((cell for cell in cells if not is_blank(cell)), None):
            report.note(f"In {column.name}, cells such as {odd[:30]!r} count as blank.")


def one_spelling(labels: list[str], what: str, report: Report) -> list[str]:
    spelling = commonest_spellings(labels)
    report.note(*(f"The {what} {a} was read as {b}." for a, b in spelling.items() if a != b))
    return [spelling[label] for label in labels]
