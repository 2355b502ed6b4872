"""How files are read: each table's dialect, and the role of every column."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any, Literal

from mdw.words import first_few

NOT_USED = "not used"
SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
TargetKind = Literal["class", "number", "yes/no"]  # the last two may have several columns


def listed(names: list[str]) -> str:
    """In a table's cell: a few on each line."""
    return "\n".join(wrap(first_few(names, 12), 50, break_long_words=False))


@dataclass(frozen=True)
class Dialect:
    """How the rows of a text file or of a sheet make a table."""

    separator: str  # "" in a sheet, whose cells are apart already
    start: int  # the line of the header, or else of the first row
    width: int  # of most rows
    header: bool
    row_names: bool = False  # the header lacks a cell above the first column, as R writes it
    bare: bool = False  # a list of numbers or of single words, where # always starts a comment

    def __str__(self) -> str:
        between = SEPARATOR_NAMES.get(self.separator, repr(self.separator))
        header = f"header on line {self.start}" if self.header else "no header"
        return f"separated by {between}, {header}" if self.separator else header


@dataclass(frozen=True)
class Column:
    place: int
    name: str
    role: str = NOT_USED
    why: str = ""  # it was left out, where there is more to say than that it has no role
    hint: str = ""  # how else it could be read
    flag: str = ""  # which does that in a command
    decimal: str = ""  # its decimal mark, if it holds numbers
    literal: bool = False  # NA and its like are names here, not blanks
    of: int | None = None  # of a relation or units: the place of their target
    part: int | None = None  # of a mask: 0 training, 1 validation, 2 test

    @property
    def title(self) -> str:
        return self.name or f"column {self.place + 1}"

    @property
    def advice(self) -> str:
        return self.hint and f"{self.hint} ({self.flag})"


@dataclass(frozen=True)
class TableRecipe:
    file: str
    kind: str  # what its rows are: molecules, edges, nodes, graphs; or NOT_USED
    columns: tuple[Column, ...]  # those of one role stand in the order in which they are read
    dialect: Dialect | None = None

    def all(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def one(self, role: str) -> Column | None:
        return next(iter(self.all(role)), None)

    @property
    def in_file_order(self) -> list[Column]:
        return sorted(self.columns, key=lambda column: column.place)

    @property
    def used_first(self) -> list[Column]:
        return sorted(self.in_file_order, key=lambda column: column.role == NOT_USED)

    def __str__(self) -> str:
        """Such as "edges.csv: edges, separated by commas, header on line 1"."""
        commas = "decimal commas" * any(column.decimal == "," for column in self.columns)
        return f"{self.file}: " + ", ".join(
            filter(None, [self.kind, str(self.dialect or ""), commas])
        )


@dataclass(frozen=True)
class Recipe:
    tables: tuple[TableRecipe, ...] = ()
    target_kind: TargetKind | None = None  # until it is known
    kind_from: Literal["flag", "name", "values"] = "name"  # "name" stands for a format's rule too
    threshold: float | None = None
    unit: str | None = None  # targets in any other are blank
    bipartite: bool = False  # an edge's two ends are numbered apart
    options: tuple[str, ...] = ()  # the fields of Columns that apply to these files

    def all(self, role: str) -> list[Column]:
        return [column for table in self.tables for column in table.all(role)]

    def names(self, role: str) -> list[str]:
        return list(dict.fromkeys(column.title for column in self.all(role)))

    def columns(self) -> list[dict[str, Any]]:
        """Every column of every file, for JSON."""
        return [
            {"file": table.file, "column": column.name, "role": column.role}
            for table in self.tables
            for column in table.in_file_order
        ]

    def rows(self) -> list[tuple[str, str, str, str]]:
        """A short table of file, columns, role and remark. Like columns share a row."""
        names: dict[tuple[str, str, str], list[str]] = {}
        for table in self.tables:
            for column in table.used_first:
                remark = "; ".join(filter(None, [self.remark(column), column.advice]))
                names.setdefault((table.file, column.role, remark), []).append(column.title)
        return [(file, listed(each), role, said) for (file, role, said), each in names.items()]

    def remark(self, column: Column) -> str:
        said = column.why
        if column.role == "target" and self.target_kind:
            said = {"class": "classes", "number": "a number"}.get(self.target_kind, "yes or no")
            said += "" if self.threshold is None else f", cut at {self.threshold:g}"
        if column.role == "units" and self.unit:
            said = f"only {self.unit}"
        if column.role in ("edge from", "edge to") and self.bipartite:
            said = "two sets of ids"
        return said

    def summary(self) -> list[str]:
        """What nobody should train without knowing, in sentences."""
        titles = {"target": "Target", "relation": "Bounds", "split": "Split", NOT_USED: "Not used"}
        found = {title: self.names(role) for role, title in titles.items()}
        said = [f"{title}: {first_few(names, 8)}." for title, names in found.items() if names]
        hints = {c.advice: c for table in self.tables for c in table.in_file_order if c.hint}
        return said + [f"{column.title}: {advice}." for advice, column in hints.items()]
