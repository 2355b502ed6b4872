"""What is being looked at: a run, one of its graphs, a node, a layer and an epoch."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mdw.config.settings import Settings
from mdw.custom.sources import NotInPlace
from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection
from mdw.inspection.edits import Edited, apply_edits, look_at_edited
from mdw.inspection.traces import (
    Trained,
    degree_weights,
    fold_of,
    inspect_network,
    network_seen_by,
    trained,
    weighted_degrees,
)
from mdw.store.run import Run
from mdw.tasks.contrast import Contrast, explaining
from mdw.tasks.targets import Target, target_of


@dataclass
class Scene:
    dataset: Dataset
    index: int
    node: int | None
    run: Run | None = None
    layer: int = 1
    head: int = 0
    epoch: int | None = None  # None is the epoch that validation chose, and 0 the start
    column: int = 0  # among several targets
    edits: list[str] = field(default_factory=list)

    @property
    def item(self) -> tuple[str, int | None]:
        """What gets a prediction, and which one is selected."""
        return ("node", self.node) if self.dataset.is_network else ("graph", self.index)

    @property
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

    @cached_property
    def finished(self) -> bool:
        return bool(self.run and self.fold in self.run.finished())

    @cached_property
    def obstacle(self) -> str:
        """Why the run's model can't be run, even once its fold is trained."""
        if not self.run:
            return ""
        spec = self.run.settings.spec
        if not spec.layer:
            return f"{spec.label} is not a neural network, so it has no layers. {spec.summary}"
        try:
            if self.finished:
                trained(self.run, self.fold)
        except NotInPlace as error:
            return str(error)
        return ""

    @property
    def ready(self) -> bool:
        return self.finished and not self.obstacle

    @property
    def model(self) -> Trained:
        assert self.run
        return trained(self.run, self.fold, self.epoch)

    @cached_property
    def depth(self) -> int:
        """The layers that can be seen. A grid may give each fold another number."""
        if not self.ready or self.settings.spec.opaque:
            return 0
        return self.settings.layers

    @property
    def settings(self) -> Settings:
        assert self.run
        return trained(self.run, self.fold).settings

    @property
    def epochs(self) -> list[int | None]:
        """Those whose weights are stored, and then the chosen one."""
        assert self.run
        return [*self.run.fold_scores(self.fold).stored_epochs, None]

    @cached_property
    def seen(self) -> Inspection | None:
        """None without a neural model, or until its fold is trained."""
        if not (self.run and self.ready):
            return None
        if self.dataset.is_network:
            return inspect_network(self.run, self.fold, self.epoch)
        return look_at_edited(self.model, self.edited)

    def of_item(self, values: np.ndarray) -> np.ndarray | None:
        if self.task == "graph":
            return values
        return None if self.node is None or self.task == "link" else values[self.node]

    @property
    def outputs(self) -> np.ndarray | None:
        return self.of_item(self.seen.outputs) if self.seen else None

    @property
    def predictions(self) -> np.ndarray | None:
        return self.of_item(self.seen.predictions) if self.seen else None

    @property
    def contrast(self) -> Contrast:
        """From the chosen epoch, so that it stays the same while the epoch slider moves."""
        outputs = self.at(None).outputs
        assert outputs is not None
        return explaining(self.target, outputs, self.column)

    @property
    def weights(self) -> np.ndarray | None:
        """The run's degree weights; before there is a run, those MDW-GCN will use."""
        if self.seen:
            return self.seen.degree_weights
        settings = self.run.settings if self.run else None
        if settings and (self.obstacle or not settings.weighted):
            return None
        return degree_weights(weighted_degrees(self.graph, settings), settings)

    def at(self, epoch: int | None) -> "Scene":
        if epoch == self.epoch:
            return self
        then = replace(self, epoch=epoch)
        for name in ("place", "original", "edited", "finished", "obstacle"):  # no epoch alters them
            setattr(then, name, getattr(self, name))
        return then

    def through(self, run: Run) -> "Scene":
        """The same graph, node and edits as another run sees them, as near in layer and epoch."""
        other = replace(self, run=run)
        if other.ready:
            other.layer = max(1, min(self.layer, other.depth))
            other.epoch = self.epoch if self.epoch in other.epochs else None
        return other
