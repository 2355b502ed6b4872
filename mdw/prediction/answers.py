"""Predictions as the user takes them away: rows for JSON, and the same as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mdw.datasets.graph_data import PLAIN_TARGETS
from mdw.tasks.targets import Target

Row = dict[str, Any]
NO_ANSWER: Row = dict.fromkeys(("label", "class", "probabilities", "value", "spread"))


def answer(target: Target, by_fold: np.ndarray) -> Row:
    """One item's answer, from [folds, outputs]. The spread is the SD between the folds."""
    mean = by_fold.mean(axis=0).tolist()
    spread = by_fold.std(axis=0, ddof=1).tolist() if len(by_fold) > 1 else [None] * len(mean)
    if target.exclusive:
        best, labels = int(np.argmax(mean)), target.dataset.classes
        chances = dict(zip(labels, mean))
        said = {"label": labels[best], "class": target.names[best], "probabilities": chances}
        return NO_ANSWER | said | {"spread": spread[best]}
    if target.numeric and target.width == 1:
        return NO_ANSWER | {"value": mean[0], "spread": spread[0]}
    return NO_ANSWER | {
        target.prediction_key: dict(zip(target.names, mean)),
        "spread": dict(zip(target.names, spread)),
    }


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


def spread_columns(target: Target) -> list[str]:
    if target.exclusive or score_columns(target) == ["value"]:
        return ["spread"]
    return [f"spread({name})" for name in target.names]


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

    def own_table(self) -> pd.DataFrame:
        """What the item is, its scores, their spread, and the flag."""
        rows, key = self.rows, self.target.prediction_key
        said = ["class", "label"] if self.target.exclusive else []
        titles = {"class": predicted_column(self.target)}
        parts = [
            pd.DataFrame(rows, columns=[*self.first, *said]).rename(columns=titles),
            numbers([row[key] for row in rows], score_columns(self.target)),
            numbers([row["spread"] for row in rows], spread_columns(self.target)),
            pd.DataFrame(rows, columns=["unfamiliar", "note"]),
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
