"""Predictions as the user takes them away: rows for JSON, and the same as a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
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
NO_ANSWER: Row = dict.fromkeys(
    ("label", "class", "probabilities", "value", "low", "high", "spread", "nearest", "similarity")
)


def answer_rows(
    target: Target, by_fold: np.ndarray, uncertainty: Uncertainty, widths: np.ndarray | None
) -> list[Row]:
    """From [folds, items, outputs], and the intervals' half-widths [items, outputs] if any."""
    said = calibrated(target, uncertainty.calibration, by_fold)
    blank = np.full(said.shape, np.nan)
    spread = by_fold.std(axis=0, ddof=1) if len(by_fold) > 1 else blank
    parts = {target.prediction_key: said, "spread": spread}
    if target.numeric:
        widths = blank if widths is None else widths
        parts |= {"low": said - widths, "high": said + widths}
    cells = [np.where(np.isnan(part), np.array(None), part).tolist() for part in parts.values()]
    return [NO_ANSWER | answer(target, dict(zip(parts, item))) for item in zip(*cells)]


def answer(target: Target, parts: dict[str, list[float]]) -> Row:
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


def numbers(cells: Sequence[Any], titles: list[str]) -> pd.DataFrame:
    """From cells that are each a number, a dict of numbers, or None."""
    rows = [list(c.values()) if isinstance(c, dict) else [c] * len(titles) for c in cells]
    return pd.DataFrame(rows, columns=titles, dtype=float)


@dataclass
class Answers:
    target: Target
    rows: list[Row]
    first: tuple[str, ...]  # the keys that say which item a row is about
    input_columns: list[str] = field(default_factory=list)
    input_cells: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    neighbours: Neighbours | None = None

    def headline(self) -> str:
        flags = [row["unfamiliar"] for row in self.rows]
        strange, lost = flags.count(True), flags.count(None)
        unread = f", and {lost:,} can't be read" if lost else ""
        verb = "is" if strange == 1 else "are"
        rows = counted(len(flags), "row")
        return f"{strange:,} of {rows} {verb} unfamiliar to the model{unread}."

    def own_table(self) -> pd.DataFrame:
        """What the item is, its scores, and how far to trust them."""
        rows, key = self.rows, self.target.prediction_key
        said = ["class", "label"] if self.target.exclusive else []
        titles = {"class": predicted_column(self.target)}
        beside = ["low", "high", "spread"] if self.target.numeric else ["spread"]
        near = [] if self.target.dataset.is_network else ["nearest", "similarity"]
        parts = [
            pd.DataFrame(rows, columns=[*self.first, *said]).rename(columns=titles),
            numbers([row[key] for row in rows], score_columns(self.target)),
            *(numbers([row[k] for row in rows], columns_of(k, self.target)) for k in beside),
            pd.DataFrame(rows, columns=[*near, "unfamiliar", "note"]),
        ]
        return pd.concat(parts, axis=1)

    def table(self) -> pd.DataFrame:
        """`own_table`, followed by the input's columns."""
        table, rows = self.own_table(), self.rows
        inputs: dict[str, Sequence[str]] = {}
        for title, cells in zip(self.input_columns, zip(*self.input_cells)):
            if title == "name" and all(r["name"] in (c, None) for r, c in zip(rows, cells)):
                table["name"] = cells
                continue
            # A bare `class` beside a predicted one could be taken for it.
            while title in table or title in inputs or (title == "class" and self.target.exclusive):
                title += " (input)"
            inputs[title] = cells
        return pd.concat([table, pd.DataFrame(inputs)], axis=1)
