"""Look at tables, then build what their recipe says."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdw.datasets.assembly import Targets
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import ROLES, Reading
from mdw.datasets.readers.building.edge_lists import build_edge_list
from mdw.datasets.readers.building.parts import Part
from mdw.datasets.readers.building.targets import read_targets
from mdw.datasets.readers.files import within_memory
from mdw.datasets.readers.looking.tables import look, look_at_targets
from mdw.datasets.readers.looking.targets import WholeNumbersAre
from mdw.datasets.readers.report import Report, finish
from mdw.datasets.readers.table import Table
from mdw.datasets.recipe import NOT_USED, Recipe
from mdw.errors import MDWError


class Proposal(NamedTuple):
    """What looking gave. `build` raises the question, if one is left."""

    tables: list[Table]
    recipe: Recipe
    build: Callable[[], Dataset]


def propose(name: str, tables: list[Table], reading: Reading) -> Proposal:
    recipe, question = look(tables, reading)

    @within_memory(name)
    def build() -> Dataset:
        if question:
            raise question
        report = Report(recipe, columns_by_option(recipe))
        for table in tables:
            report.note(*table.notes)
            report.rejected += table.rejected
        parts = {
            how.kind: Part(t, how) for t, how in zip(tables, recipe.tables) if how.kind != NOT_USED
        }
        if "molecules" in parts:
            from mdw.datasets.readers.building import molecules  # RDKit is slow to import

            dataset = molecules.build_molecules(name, parts["molecules"], recipe, report)
        else:
            dataset = build_edge_list(name, parts, recipe, reading.labelled, report)
        return finish(dataset, reading, report)

    return Proposal(tables, recipe, build)


def columns_by_option(recipe: Recipe) -> dict[str, str | None]:
    """As Dataset.columns has them, which graphs to predict are read by."""
    options = (
        o for o in recipe.options if o in ROLES and o not in ("split_column", "relation_column")
    )
    tables = sorted(recipe.tables, key=lambda table: table.kind != "edges")
    named = {o: next(filter(None, (table.all(ROLES[o]) for table in tables)), []) for o in options}
    return {
        o: ",".join(c.name for c in columns) if columns else None for o, columns in named.items()
    }


def listed_targets(
    table: Table,
    reading: Reading,
    report: Report,
    meant: WholeNumbersAre = "class",
    blanks: bool = False,
) -> Targets:
    """For formats that list the targets and nothing else. Without `blanks`, one is refused."""
    if not reading.labelled:
        return Targets.of_classes(["?"] * table.count)
    recipe = look_at_targets(table, reading, meant)
    options = (*report.recipe.options, *recipe.options)
    report.recipe = replace(recipe, tables=report.recipe.tables + recipe.tables, options=options)
    if reading.columns.target is not None:
        report.columns["target"] = ",".join(recipe.names("target"))
    targets = read_targets(Part(table, recipe.tables[0]), recipe, report)
    for row in [] if blanks else np.flatnonzero(~targets.known).tolist():
        cell = table.cells(recipe.all("target")[0].place)[row]
        raise MDWError(f"{table.where(row)}: {cell[:40]!r} is no target.")
    return targets
