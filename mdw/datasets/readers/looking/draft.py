"""A recipe while it is being written. Each column gets one role; the user's choice comes first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from mdw.datasets.options import ROLES, ChoiceNeeded, Reading, flag
from mdw.datasets.readers.building.parts import Part
from mdw.datasets.readers.looking.contents import holds_numbers, marked_numbers
from mdw.datasets.readers.looking.names import NAMES
from mdw.datasets.readers.table import Table, key, split_names
from mdw.datasets.readers.values import GROUPED, NO_VALUE, number_text
from mdw.datasets.recipe import NOT_USED, Column, Recipe, TableRecipe
from mdw.errors import MDWError
from mdw.words import first_few


class Draft:
    def __init__(self, tables: Sequence[Table], reading: Reading) -> None:
        self.reading, self.columns = reading, reading.columns
        self.tables = [TableDraft(table, self) for table in tables]
        self.decided: dict[str, Any] = {}  # fields of the Recipe
        self.options: dict[str, None] = {}

    def applies(self, *options: str) -> None:
        self.options |= dict.fromkeys(options)

    def recipe(self) -> Recipe:
        tables = tuple(table.recipe() for table in self.tables)
        return Recipe(tables, options=tuple(self.options), **self.decided)

    def check_names(self) -> None:
        """Every column that the user named must be there."""
        titles = [title for each in self.tables for title in each.table.header if title]
        for given in self.columns.named().values():
            for name in split_names(given, titles):
                if not any(each.table.among([name]) for each in self.tables):
                    files = " and ".join(each.table.name for each in self.tables[:3])
                    has = "have" if len(self.tables) > 1 else "has"
                    listed = first_few(list(dict.fromkeys(titles)), 40)
                    raise MDWError(f"{files} {has} no column {name!r}, only: {listed}.")

    def check_choices(self) -> None:
        """Every column that the user named must have got that role."""
        recipe = self.recipe()
        for option, given in self.columns.named().items():
            if option in ROLES and option in self.options:
                taken = recipe.names(ROLES[option])
                for name in split_names(given, taken):
                    if not any(key(title).startswith(key(name)) for title in taken):
                        raise ChoiceNeeded(
                            f"{name} can't be the {ROLES[option]}: it has another role, or is in "
                            "the wrong table. Choose another column{}.",
                            option,
                        )


class TableDraft:
    def __init__(self, table: Table, draft: Draft) -> None:
        self.table, self.draft, self.kind = table, draft, table.kind
        self.header, self.cells = table.header, table.cells
        self.given: dict[int, Column] = {}
        self.named = {option: table.among(names) for option, names in draft.columns.named().items()}
        self.kept = self.named.pop("keep", [])
        self.spoken_for = {place for places in self.named.values() for place in places}
        for place, role in enumerate(table.roles):
            self.give(place, role, literal=True)

    def recipe(self) -> TableRecipe:
        ignored = self.named.get("ignore", ())
        rest = (
            Column(place, title, why="you left it out" * (place in ignored))
            for place, title in enumerate(self.header)
            if place not in self.given
        )
        columns = (*self.given.values(), *rest)
        return TableRecipe(self.table.name, self.kind or NOT_USED, columns, self.table.dialect)

    def part(self) -> Part:
        return Part(self.table, self.recipe())

    def place(self, role: str) -> int | None:
        return next((place for place, column in self.given.items() if column.role == role), None)

    def free(self) -> list[int]:
        """The columns that have no role yet, and that the user named for none."""
        return [
            i for i in range(len(self.header)) if i not in self.given and i not in self.spoken_for
        ]

    def chosen(self, option: str) -> list[int]:
        return [place for place in self.named.get(option, []) if place not in self.given]

    def guess(self, names: Iterable[str]) -> list[int]:
        """The free columns with these names, in that order. Kept numbers stay attributes."""
        free: dict[str, list[int]] = {}
        for place in self.free():
            if not (place in self.kept and holds_numbers(self.cells(place))):
                free.setdefault(key(self.header[place]), []).append(place)
        found = [(name, free[key(name)]) for name in names if key(name) in free]
        if found and len(found[0][1]) > 1:
            raise self.table.twice(found[0][0])
        return list(dict.fromkeys(places[0] for _, places in found))

    def find(self, option: str, usual: Sequence[str] | None = None) -> int | None:
        """The column that the user chose for this option, else the first with a usual name."""
        if getattr(self.draft.columns, option, None):
            return next(iter(self.chosen(option)), None)
        names = NAMES[option] if usual is None else usual
        if option in (before := self.draft.reading.trained_with):
            # Graphs to predict take their features from the same column as in training, or none.
            names = [*filter(None, [before[option]]), *([] if option == "node_type" else names)]
        return next(iter(self.guess(names)), None)

    def is_open(self, option: str) -> bool:
        """May it be guessed?"""
        return getattr(self.draft.columns, option) is None

    def give(self, place: int, role: str, **about: Any) -> None:
        column = self.given.get(place) or Column(place, self.header[place])
        self.given[place] = replace(column, role=role, **about)

    def take(self, option: str, place: int | None, **about: Any) -> None:
        """Give a column the option's role, if there is such a column."""
        self.draft.applies(option)
        if place is not None:
            self.give(place, ROLES[option], **about)

    def blanks(self, place: int) -> dict[str, Any]:
        """How NA and its like are read among ids or classes."""
        if not (found := NO_VALUE.intersection(self.cells(place))) or place in self.kept:
            return {"literal": bool(found)}
        return {
            "hint": f"{min(found)} is a blank, unless you keep it",
            "flag": flag("keep", self.header[place]),
        }

    def decimal(self, place: int, cells: Sequence[str] | None = None) -> str:
        """A column's decimal mark. Where it could be a thousands mark, other columns may tell."""
        table, said = self.table, self.draft.columns.decimal
        cells = cells or self.cells(place)
        marked = marked_numbers(cells)
        sure = sure_marks(marked)
        if said and (table.separator or marked[","]):
            if not (wrong := sure.keys() - {said}):
                return said
            number = sure[wrong.pop()]
            raise MDWError(
                f"{self.where(cells, number)}: {number} has another decimal mark than {said!r}. "
                f"Save {self.header[place]} with one kind."
            )
        used = [mark for mark, texts in marked.items() if texts] or ["."]
        usual = "," if table.separator == ";" else "."
        if len(used) == 1 and (sure or used[0] == usual or not marked[used[0]]):
            return used[0]
        if len(used) == 1 and used[0] == ".":
            others = (sure_marks(marked_numbers(each[:1000])) for each in table.columns)
            if {mark for marks in others for mark in marks} == {"."}:
                return "."
        number = marked[used[-1]][0]
        raise ChoiceNeeded(
            f"{self.where(cells, number)}: {number} could be a decimal or thousands. Say what the "
            f"decimal mark of {self.header[place]} is{{}}.",
            "decimal",
            [("A point", "decimal", "."), ("A comma", "decimal", ",")],
        )

    def where(self, cells: Sequence[str], number: str) -> str:
        return self.table.where(
            next(i for i, cell in enumerate(cells) if number_text(cell) == number)
        )


def sure_marks(marked: dict[str, list[str]]) -> dict[str, str]:
    """The marks that can only be decimal, each with a number that shows it."""
    firsts = {
        m: next((t for t in texts if not GROUPED.fullmatch(t)), "") for m, texts in marked.items()
    }
    return {mark: text for mark, text in firsts.items() if text}
