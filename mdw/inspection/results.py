"""What looking inside a model gives, as plain data. Figures draw these, and run no model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection
from mdw.inspection.selection import Selection
from mdw.store.run import Run
from mdw.tasks.metrics import plain_number
from mdw.tasks.targets import Contrast

Ranges = dict[str, tuple[float, float]]  # the low and high of each quantity


class Importance(NamedTuple):
    """The values and the baseline add up to the outputs. All are means over the models."""

    by_model: np.ndarray  # [models, N, C]
    baseline: np.ndarray  # [C] the outputs with every node absent
    outputs: np.ndarray  # [C]
    baseline_words: str  # such as "a molecule of average atoms"
    patches: int = 0  # if not 0, the nodes moved in so many patches, and share their patch's value

    @property
    def values(self) -> np.ndarray:
        return self.by_model.mean(axis=0)

    @property
    def sd(self) -> np.ndarray:
        return spread_of(self.by_model)

    def towards(self, contrast: Contrast) -> tuple[np.ndarray, np.ndarray]:
        """Each node's importance for the one number that explains a prediction, and its SD."""
        each = self.by_model @ contrast.weights
        return each.mean(axis=0), spread_of(each)


def spread_of(by_model: np.ndarray) -> np.ndarray:
    return by_model.std(axis=0, ddof=min(1, len(by_model) - 1))


class Timeline(NamedTuple):
    """One graph through one fold's network, at every stored epoch."""

    selection: Selection
    run: Run | None  # None for a single pass, of any model
    seen: dict[int | None, Inspection]  # by epoch. None is the one that validation chose
    ranges: Ranges
    contrast: Contrast | None  # of the graph task
    reads_input: bool  # does the input have a contribution of its own?
    importance: Importance | None = None  # if given, it takes the read-out's place

    @property
    def depth(self) -> int:
        return len(self.seen[None].states)


class Substructure(NamedTuple):
    name: str
    effect: float  # its nodes' importance beyond that of as many typical ones; a mean over graphs
    low: float  # a 95% interval of that mean; NaN if one graph has it
    high: float
    places: list[tuple[int, np.ndarray]]  # its graphs and its nodes in each, strongest first
    example: Dataset | None = None  # one occurrence, with its rings closed
    core: Sequence[int] = ()  # the example's nodes that belong to it


class Substructures(NamedTuple):
    rows: list[Substructure]
    searched: int  # held-out graphs
    contrast: Contrast  # a positive effect is towards its high end

    def table(self) -> pd.DataFrame:
        """`found_in` has the graphs' numbers, from the strongest on."""
        towards = self.contrast.high
        rows = [
            (r.name, len(r.places), r.effect, r.low, r.high, towards, [g for g, _ in r.places])
            for r in self.rows
        ]
        columns = ["name", "graphs", "effect", "low", "high", "towards", "found_in"]
        return pd.DataFrame(rows, columns=columns)


class Highlights(NamedTuple):
    """What an export shows of the inside of one run."""

    timeline: Timeline
    substructures: Substructures | None

    @property
    def run(self) -> Run:
        assert self.timeline.run
        return self.timeline.run


def shared(each: list[Ranges]) -> list[Ranges]:
    """Runs side by side get one scale for their coefficients. Their states differ too widely."""
    ends = [end for own in each for end in own.get("fusion", ())]
    return [own | {"fusion": (min(ends), max(ends))} for own in each] if ends else each


def around_zero(values: np.ndarray) -> tuple[float, float]:
    limit = float(np.nanmax(np.abs(values))) or 1
    return -limit, limit


def adding_up(found: Importance, contrast: Contrast) -> str:
    """The baseline in words, and where the nodes take it."""
    start, end = (plain_number(v @ contrast.weights, True) for v in (found.baseline, found.outputs))
    models = len(found.by_model)
    mean = f", as a mean over {models} fold models" if models > 1 else ""
    patches = f" Nodes move in {found.patches} patches, and share a patch's value."
    return (
        f"For {found.baseline_words}: {start}. All nodes' importance takes that to {end}{mean}. "
        f"Positive is towards {contrast.high}.{patches if found.patches else ''}"
    )
