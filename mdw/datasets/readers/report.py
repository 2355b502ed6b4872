"""What a reader has to tell, and the checks that its result is one that can be meant."""

from dataclasses import dataclass, field
from textwrap import shorten

import numpy as np

from mdw.datasets.assembly import noting_constants
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import InputRow, Rejected, varies
from mdw.datasets.options import NONE, ChoiceNeeded, Columns, Reading
from mdw.datasets.recipe import Recipe
from mdw.errors import MDWError
from mdw.words import counted, first_few


@dataclass
class Report:
    """Readers only write to it: nothing in it steers them."""

    recipe: Recipe = field(default_factory=Recipe)
    columns: dict[str, str | None] = field(default_factory=dict)  # see Dataset.columns
    notes: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)

    def note(self, *texts: str) -> None:
        self.notes += [text for text in dict.fromkeys(texts) if text not in self.notes]


def finish(dataset: Dataset, reading: Reading, report: Report | None = None) -> Dataset:
    """Add the report, and refuse what can't be what the user meant."""
    report = report or Report()
    check_choices(dataset.name, reading.columns, report.recipe)
    if report.recipe.all("target"):
        check_targets(dataset, report)
    if report != Report():
        rejected = sorted(report.rejected)
        notes = [*report.notes, *dataset.notes]
        if rejected:
            line, reason = rejected[0].line, shorten(rejected[0].reason, 90, placeholder=" …")
            lost = counted(len(rejected), "row")
            notes.insert(0, f"Left out {lost} that can't be used, such as line {line} ({reason}).")
        rejected += dataset.rejected
        dataset = dataset.with_origin(
            columns=report.columns, recipe=report.recipe, rejected=rejected, notes=notes
        )
    if reading.labelled:
        return noting_constants(dataset)
    if dataset.origin.inputs:
        return dataset
    lines = dataset.origin.lines or range(1, len(dataset) + 1)
    rows = [InputRow(line, i, []) for i, line in enumerate(lines)]
    rows += [InputRow(row.line, None, [], row.reason) for row in dataset.rejected if row.whole]
    return dataset.with_origin(inputs=sorted(rows, key=lambda row: row.line))


def check_choices(name: str, columns: Columns, recipe: Recipe) -> None:
    """Refuse a choice that nothing used."""
    for option, value in columns.model_dump(exclude_none=True).items():
        if option not in ("encoding", *recipe.options) and value not in (NONE, []):
            raise MDWError(f"{option.replace('_', '-')} was given, but doesn't apply to {name}.")


def check_targets(dataset: Dataset, report: Report) -> None:
    """Refuse a target that is the same for everything."""
    values = dataset.targets.reshape(len(dataset.targets), -1).astype(float)
    if dataset.classes:
        values[values < 0] = np.nan
    names = report.recipe.names("target")
    same = [name for name, differs in zip(names, varies(values)) if not differs]
    if not dataset.has_targets or not same or (~np.isnan(values)).sum() < 2:
        return
    if len(same) < len(names):
        report.note(f"There is nothing to learn of {first_few(same, 8)}: all values are equal.")
        return
    what = f"one class, {dataset.classes[0]}" if dataset.classes else "one value"
    choice = "target" if report.recipe.threshold is None else "threshold"
    raise ChoiceNeeded(
        f"{first_few(same, 8)} has only {what}, so there is nothing to learn. Choose another "
        f"{choice}{{}}.",
        choice,
    )
