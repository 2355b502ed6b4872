"""Each row's target: a class, numbers, or answers of yes or no."""

import re
from collections import Counter

import numpy as np

from mdw.datasets.assembly import Targets
from mdw.datasets.readers.building.parts import Part, one_spelling
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.values import (
    categories,
    is_blank,
    numbers,
    relation,
    split_bounds,
    unit_key,
    yes_or_no,
)
from mdw.datasets.recipe import Column, Recipe


def beside(part: Part, target: Column, role: str) -> list[str]:
    """The cells of a target's relation or units; none if it has no such column."""
    return next((part.cells(c) for c in part.recipe.all(role) if c.of == target.place), [])


def measurements(part: Part, target: Column, unit: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Each row's number, and its relation if that number is only a bound."""
    if not target.decimal:
        return np.asarray(yes_or_no(part.cells(target))), np.full(part.table.count, "")
    signs, cells = split_bounds(part.cells(target))
    if relations := beside(part, target, "relation"):
        meaning = {cell: relation(cell) or "" for cell in set(relations)}
        signs = [own or meaning[cell] for own, cell in zip(signs, relations)]
    values = numbers(cells, target.decimal)
    if unit and (units := beside(part, target, "units")):
        values[np.array(list(map(unit_key, units))) != unit_key(unit)] = np.nan
    return values, np.where(np.isnan(values), "", signs)


def as_written(part: Part, row: int) -> str:
    """A row's first target with its relation and unit, such as ">100 nM"."""
    target = part.recipe.all("target")[0]
    relations, units = (beside(part, target, role) for role in ("relation", "units"))
    if not (cell := part.cells(target)[row]):
        return ""
    sign = relations and relation(relations[row])
    return f"{sign or ''}{cell} {units[row] if units else ''}".strip()[:30]


def read_targets(part: Part, recipe: Recipe, report: Report) -> Targets:
    columns = part.recipe.all("target")
    if not columns or not recipe.target_kind:
        return Targets.of_classes([""] * part.table.count)
    if recipe.target_kind == "class":
        return Targets.of_classes(classes(part, columns[0], recipe, report), columns[0].name)
    values = np.stack([values_of(part, column, recipe, report) for column in columns], axis=1)
    if len(columns) > 1 and recipe.threshold is None:
        for column, read in zip(columns, values.T):
            part.note_odd_cells(column, read, report)
    if recipe.target_kind == "yes/no":
        values = values.clip(0)  # -1 is no
    return Targets(recipe.target_kind, [column.name for column in columns], values)


def values_of(part: Part, column: Column, recipe: Recipe, report: Report) -> np.ndarray:
    """Without the bounds. With a threshold, 1 above it and else 0, where that is certain."""
    values, signs = measurements(part, column, recipe.unit)
    if (cut := recipe.threshold) is None:
        return np.where(signs == "", values, np.nan)
    report.note(f"The classes are {column.name} cut at {cut:g}.")
    above = np.where(signs == ">", values >= cut, values > cut) & ~np.isin(signs, ("<", "<="))
    at_most = (values <= cut) & ~np.isin(signs, (">", ">="))
    return np.select([above, at_most], [1.0, 0.0], np.nan)


def classes(part: Part, column: Column, recipe: Recipe, report: Report) -> list[str]:
    if (cut := recipe.threshold) is not None:
        names = {1.0: f"above {cut:g}", 0.0: f"at most {cut:g}"}
        return [names.get(side, "") for side in values_of(part, column, recipe, report).tolist()]
    if column.decimal:
        labels = numeric_classes(part, column, recipe)
        if recipe.kind_from == "values" and (count := len(set(labels) - {""})) > 2:
            report.note(
                f"{column.name} is read as {count} classes, unless you say that it is a number."
            )
        return labels
    labels = one_spelling(categories(part.labels(column)), "class", report)
    for label in sorted(filter(is_blank, set(labels) - {""})):  # "none" may well be a class
        report.note(f"{label} is read as a class. Empty those cells if it means unknown.")
    return labels


def numeric_classes(part: Part, column: Column, recipe: Recipe) -> list[str]:
    """Among numbers, a repeated word is a class too; a lone one is a typo."""
    labels = categories(part.cells(column))
    counts, distinct = Counter(labels), list(set(labels))
    values = dict(zip(labels, numbers(part.cells(column), column.decimal).tolist()))
    spelled = {}
    for label, bound in zip(distinct, split_bounds(distinct)[0]):
        if (value := values[label]) != value:
            is_typo = recipe.kind_from != "flag" and counts[label] == 1 and not bound
            spelled[label] = "" if is_typo or is_blank(label) else label
        elif value % 1 or label.isdigit() or re.fullmatch(r"\d+[eE]\d+", label):
            spelled[label] = label
        else:
            spelled[label] = str(int(value))
    return [spelled[label] for label in labels]
