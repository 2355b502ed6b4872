"""What is being looked at: a run, one of its graphs, a node, a layer and an epoch."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.inspection.edits import Edited, apply_edits
from mdw.store.run import Run
from mdw.tasks.links import visible
from mdw.tasks.splits import TEST
from mdw.tasks.targets import Target, target_of

USUALLY_SAVED = 6


@dataclass
class Selection:
    dataset: Dataset
    index: int
    node: int | None
    run: Run | None = None
    layer: int = 1
    head: int = 0
    epoch: int | None = None  # None is the epoch that validation chose, and 0 the start
    column: int = 0  # among several targets
    edits: list[str] = field(default_factory=list)
    off: tuple[str, ...] = ()  # the ideas that are switched off in the trained model

    @property
    def item(self) -> tuple[str, int | None]:
        """What gets a prediction, and which one is selected."""
        return ("node", self.node) if self.dataset.is_network else ("graph", self.index)

    @cached_property
    def task(self) -> str:
        return self.run.settings.task if self.run else self.dataset.usual_task

    @cached_property
    def target(self) -> Target:
        return target_of(self.dataset, self.task)

    @cached_property
    def place(self) -> tuple[int, bool]:
        """The fold that is shown, and whether it held this graph or node out."""
        _, item = self.item
        if not self.run or item is None or self.task == "link":
            return 0, False
        return fold_of(self.run, item)

    @property
    def fold(self) -> int:
        return self.place[0]

    @cached_property
    def original(self) -> Dataset:
        dataset = network_seen_by(self.run, self.fold) if self.run else self.dataset
        return dataset.graph(self.index)

    @cached_property
    def edited(self) -> Edited:
        return apply_edits(self.original, self.edits)

    @property
    def graph(self) -> Dataset:
        return self.edited.graph

    def of_item(self, values: np.ndarray) -> np.ndarray | None:
        if self.task == "graph":
            return values
        return None if self.node is None or self.task == "link" else values[self.node]


def fold_of(run: Run, item: int) -> tuple[int, bool]:
    """The fold that held an item out, and whether there is one: a single split tests few."""
    if not 0 <= item < run.roles.shape[1]:
        raise MDWError(
            f"{run.record.dataset} has graphs 0 to {run.roles.shape[1] - 1}, not {item}."
        )
    tested = np.flatnonzero(run.roles[:, item] == TEST)
    return (int(tested[0]), True) if len(tested) else (0, False)


def network_seen_by(run: Run, fold: int) -> Dataset:
    return visible(run.dataset, run.split(fold)) if run.settings.task == "link" else run.dataset


def usual_items(run: Run) -> list[int]:
    """Some held-out graphs, with different targets. Of a network, its best-connected node."""
    if run.dataset.is_network:
        return [int(run.dataset.degrees.argmax())]
    held_out = sorted({int(g) for fold in run.finished() for g in run.split(fold).test})
    count = min(USUALLY_SAVED, len(held_out))
    spread = sorted(held_out, key=run.target.strata.__getitem__)
    return sorted(spread[i * len(spread) // count] for i in range(count))
