"""A table with a column of molecules."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mdw.config.limits import MAX_MOLECULES
from mdw.datasets.assembly import Targets, code_groups, code_labels
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import InputRow, Rejected
from mdw.datasets.molecule_graphs import as_dataset, from_block, from_smiles, parse_all
from mdw.datasets.readers.building.folds import column_folds
from mdw.datasets.readers.building.parts import Part
from mdw.datasets.readers.building.targets import as_written, read_targets
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import Table
from mdw.datasets.readers.values import categories
from mdw.datasets.recipe import Column, Recipe
from mdw.errors import MDWError


def build_molecules(name: str, part: Part, recipe: Recipe, report: Report) -> Dataset:
    table, labelled = part.table, bool(part.recipe.all("target"))
    (structure,) = part.recipe.all("smiles") or part.recipe.all("molecule")
    targets = Targets.of_classes(["?"] * table.count)
    if labelled:
        targets = read_targets(part, recipe, report)

    def lacking(row: int) -> str:
        return f"{cell!r} gives no target" if (cell := as_written(part, row)) else "no target"

    dataset, problems = parse_molecules(name, table, structure, targets, lacking, labelled, report)
    kept = [row for row in range(table.count) if row not in problems]

    def cells_of(column: Column) -> list[str]:
        cells = part.cells(column)
        return [cells[row] for row in kept]

    if title := part.recipe.one("name"):
        names = [own or text for own, text in zip(cells_of(title), dataset.names.graphs)]
        dataset = dataset.with_names(graphs=names)
    if group := part.recipe.one("group"):
        groups = code_groups(categories(part.labels(group)), range(table.count))
        dataset = replace(dataset, groups=groups[kept])
    if not labelled:
        return dataset.with_origin(**input_fields(table, problems, structure))
    splits = part.recipe.all("split")
    roles = column_folds(splits, cells_of, targets.at(kept), report, dataset.smiles)
    return replace(dataset, roles=roles)


def parse_molecules(
    name: str,
    table: Table,
    structure: Column,
    targets: Targets,
    lacking: Callable[[int], str],
    labelled: bool,
    report: Report,
) -> tuple[Dataset, dict[int, str]]:
    """The dataset, and each lost row's problem. `lacking` says why a row has no target."""
    if table.count > MAX_MOLECULES:
        raise MDWError(f"{name} has {table.count:,} molecules; the limit is {MAX_MOLECULES:,}.")
    texts, is_smiles = table.cells(structure.place), structure.role == "smiles"
    known = targets.known.tolist()
    usable = [text for text, has_target in zip(texts, known) if has_target]
    # Scaffolds are for splitting, so molecules to predict need none.
    parsed = parse_all(usable, from_smiles if is_smiles else from_block, with_scaffolds=labelled)
    told, problems = iter(parsed.problems), {}
    for row, has_target in enumerate(known):
        if problem := next(told) if has_target else lacking(row):
            problems[row] = problem + (f" ({texts[row][:80]})" if is_smiles and texts[row] else "")
    lost = [Rejected(table.name, table.lines[r], why, whole=True) for r, why in problems.items()]
    report.rejected += lost
    if not (kept := [row for row in range(table.count) if row not in problems]):
        first = f" Line {lost[0].line}: {lost[0].reason}." if lost else ""
        raise MDWError(f"There is no usable molecule in {table.name}.{first}")
    report.note("The models don't see stereochemistry or isotopes.")
    scaffolds = code_labels(parsed.scaffolds)[0] if labelled else None
    dataset = as_dataset(name, parsed.arrays, targets.at(kept))
    dataset = replace(dataset, smiles=parsed.smiles, scaffolds=scaffolds)
    dataset = dataset.with_names(graphs=[texts[r] for r in kept] if is_smiles else parsed.smiles)
    return dataset.with_origin(lines=[table.lines[row] for row in kept]), problems


def input_fields(table: Table, problems: dict[int, str], structure: Column) -> dict[str, Any]:
    """Every row as it was given, so that predictions can be set beside it."""
    shown = slice(int(structure.role == "molecule"), len(table.header))
    graphs = iter(range(table.count))
    rows = [
        InputRow(
            line, None if row in problems else next(graphs), cells[shown], problems.get(row, "")
        )
        for row, (line, cells) in enumerate(table.rows())
    ]
    for line, cells in table.overlong:
        problem = f"{len(cells)} values for {len(table.header)} columns"
        rows.append(InputRow(line, None, cells[shown], problem))
    return {"input_columns": table.header[shown], "inputs": sorted(rows, key=lambda r: r.line)}
