"""Predictions as the user takes them away: rows for JSON, and the same as a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdw.datasets.graph_data import PLAIN_TARGETS
from mdw.prediction.calibration import calibrated
from mdw.prediction.neighbours import Neighbours
from mdw.prediction.uncertainty import Uncertainty
from mdw.tasks.targets import Target
from mdw.words import counted

Row = dict[str, Any]
Numbers = dict[str, np.ndarray]  # such as "probabilities" and "spread", each [items, outputs]
NO_ANSWER: Row = dict.fromkeys(
    ("label", "class", "probabilities", "value", "low", "high", "spread")
)


def numbers_of(
    target: Target, by_fold: np.ndarray, uncertainty: Uncertainty, widths: np.ndarray | None
) -> Numbers:
    """From [folds, items, outputs], and the intervals' half-widths [items, outputs] if any."""
    said = calibrated(target, uncertainty.calibration, by_fold)
    blank = np.full(said.shape, np.nan)
    spread = by_fold.std(axis=0, ddof=1).astype(float) if len(by_fold) > 1 else blank
    if not target.numeric:
        return {target.prediction_key: said, "spread": spread}
    widths = blank if widths is None else widths
    return {"value": said, "low": said - widths, "high": said + widths, "spread": spread}


def answer(target: Target, parts: dict[str, list]) -> Row:
    """One item's, from parts that each have a number for each output."""
    if target.exclusive:
        best, labels = int(np.argmax(parts["probabilities"])), target.dataset.classes
        chances = dict(zip(labels, parts["probabilities"]))
        said = {"label": labels[best], "class": target.names[best], "probabilities": chances}
        return said | {"spread": parts["spread"][best]}
    if target.numeric and target.width == 1:
        return {key: part[0] for key, part in parts.items()}
    return {key: dict(zip(target.names, part)) for key, part in parts.items()}


def interval_notes(widths: np.ndarray | None, coverage: float) -> list[str]:
    if widths is None or not np.isnan(widths).any():
        return []
    needed = math.ceil(round(coverage / (1 - coverage), 6))
    return [f"A {100 * coverage:g}% interval needs {needed} held-out values, and there are fewer."]


def predicted_column(target: Target) -> str:
    """Such as "predicted activity", for a class or a single number."""
    name = next(iter(target.dataset.names.targets), "class")
    if name.casefold() in PLAIN_TARGETS:
        name = "value" if target.numeric else "class"
    return f"predicted {name}"


def score_columns(target: Target) -> list[str]:
    """The table's name for each of the model's outputs."""
    if target.numeric and target.width == 1:
        return ["value"]
    return [f"{target.prediction_symbol}({name})" for name in target.names]


def columns_of(key: str, target: Target) -> list[str]:
    """The table's names for "low", "high" or "spread"."""
    if target.exclusive or score_columns(target) == ["value"]:
        return [key]
    return [f"{key}({name})" for name in target.names]


@dataclass
class Answers:
    """Held by column, since a dictionary for each row takes ten times the time and memory."""

    target: Target
    about: dict[str, list]  # which item each row is about: line, graph and name, or node and name
    numbers: Numbers  # NaN in a row that can't be read
    trust: dict[str, list]  # nearest, similarity, unfamiliar (None if it can't be read) and note
    input_columns: list[str] = field(default_factory=list)
    input_cells: list[list[str]] = field(default_factory=list)  # of each row; none for nodes
    notes: list[str] = field(default_factory=list)
    neighbours: Neighbours | None = None

    def __len__(self) -> int:
        return len(self.trust["note"])

    @cached_property
    def rows(self) -> list[Row]:
        return list(map(self.row, range(len(self))))

    def row(self, place: int) -> Row:
        about, trust = (
            {k: cells[place] for k, cells in c.items()} for c in (self.about, self.trust)
        )
        row = about | NO_ANSWER | trust
        if trust["unfamiliar"] is not None:
            parts = {key: part[place].tolist() for key, part in self.numbers.items()}
            known = {key: [v if v == v else None for v in part] for key, part in parts.items()}
            row |= answer(self.target, known)
        if self.input_cells:
            row["input"] = dict(zip(self.input_columns, self.input_cells[place]))
        return row

    def headline(self) -> str:
        flags = self.trust["unfamiliar"]
        strange, lost = flags.count(True), flags.count(None)
        unread = f", and {lost:,} can't be read" if lost else ""
        verb = "is" if strange == 1 else "are"
        rows = counted(len(flags), "row")
        return f"{strange:,} of {rows} {verb} unfamiliar to the model{unread}."

    def own_table(self) -> pd.DataFrame:
        """What the item is, its scores, and how far to trust them."""
        target, numbers = self.target, self.numbers
        about = {key: cells for key, cells in self.about.items() if key != "graph"}
        if target.exclusive:
            best = numbers["probabilities"].argmax(axis=1)
            numbers = numbers | {"spread": numbers["spread"][np.arange(len(best)), best]}
            best[np.isnan(numbers["probabilities"][:, 0])] = -1
            spellings = {predicted_column(target): target.names, "label": target.dataset.classes}
            about |= {
                key: np.array([*each, None])[best].tolist() for key, each in spellings.items()
            }
        titles = {key: columns_of(key, target) for key in numbers}
        titles[target.prediction_key] = score_columns(target)
        scores = (pd.DataFrame(part, columns=titles[key]) for key, part in numbers.items())
        table = pd.concat([pd.DataFrame(about), *scores, pd.DataFrame(self.trust)], axis=1)
        return table.drop(columns=["nearest", "similarity"] if target.dataset.is_network else [])

    def table(self) -> pd.DataFrame:
        """`own_table`, followed by the input's columns."""
        table, names = self.own_table(), self.about["name"]
        inputs: dict[str, Sequence[str]] = {}
        for title, cells in zip(self.input_columns, zip(*self.input_cells)):
            if title == "name" and all(name in (cell, None) for name, cell in zip(names, cells)):
                table["name"] = cells
                continue
            # A bare `class` beside a predicted one could be taken for it.
            while title in table or title in inputs or (title == "class" and self.target.exclusive):
                title += " (input)"
            inputs[title] = cells
        return pd.concat([table, pd.DataFrame(inputs)], axis=1)
