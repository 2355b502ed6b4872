"""A selection, and what the run's model computes on it."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mdw.config.settings import Settings
from mdw.custom.sources import NotInPlace
from mdw.engines.inspection import Inspection
from mdw.errors import MDWError
from mdw.inspection.edits import look_at_edited
from mdw.inspection.results import Importance, Timeline
from mdw.inspection.selection import Selection
from mdw.inspection.shares import weighted_degrees
from mdw.inspection.traces import degree_weights, inspect_network, run_importance
from mdw.store.models import fold_model
from mdw.store.run import Run
from mdw.tasks.targets import Contrast

if TYPE_CHECKING:
    from mdw.engines.pytorch.fitted import FittedNetwork


class Scene(Selection):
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
                fold_model(self.run, self.fold)
        except NotInPlace as error:
            return str(error)
        return ""

    @property
    def ready(self) -> bool:
        return self.finished and not self.obstacle

    @property
    def model(self) -> "FittedNetwork":
        """The torch module."""
        from mdw.inspection.ideas import switched_off  # torch takes seconds to load

        assert self.run
        return switched_off(self.run, self.fold, self.off, self.epoch)

    @cached_property
    def depth(self) -> int:
        """The layers that can be seen. A grid may give each fold another number."""
        if not self.ready or self.settings.spec.opaque:
            return 0
        return self.settings.layers

    @property
    def settings(self) -> Settings:
        assert self.run
        return self.run.fold_settings(self.fold)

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
        if self.dataset.is_network and not self.off:
            return inspect_network(self.run, self.fold, self.epoch)
        model = self.model if self.off else fold_model(self.run, self.fold, self.epoch)
        return look_at_edited(model, self.edited)

    @property
    def outputs(self) -> np.ndarray | None:
        return self.of_item(self.seen.outputs) if self.seen else None

    @property
    def predictions(self) -> np.ndarray | None:
        return self.of_item(self.seen.predictions) if self.seen else None

    @property
    def contrast(self) -> Contrast:
        """From the chosen epoch, so that it stays the same while the epoch slider moves."""
        outputs = self.at(None).outputs if self.seen else self.importance.outputs
        assert outputs is not None
        return self.target.explaining(outputs, self.column)

    @property
    def importance(self) -> Importance:
        """Over all finished folds. A node that an edit removed has NaN."""
        assert self.run
        node = self.node if self.dataset.is_network else None
        return run_importance(self.run, self.index, node, self.edits, self.epoch)

    @cached_property
    def explanation(self) -> Importance | None:
        """What the pages draw: the importance at the chosen epochs, or None if there is none."""
        try:
            return self.at(None).importance if self.finished else None
        except MDWError:
            return None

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

    def timeline(self, explained: bool = False) -> Timeline:
        """All that the figures draw, or an error that says why there is nothing.

        If it is to be `explained`, it has the importance too, where that can be found.
        """
        from mdw.inspection.ranges import ranges  # torch takes seconds to load

        assert self.run
        (kind, item), count = self.item, len(self.dataset.targets)
        if item is not None and not 0 <= item < count:
            raise MDWError(f"{self.dataset.name} has {kind}s 0 to {count - 1}, not {item}.")
        if self.obstacle:
            raise MDWError(self.obstacle)
        if not self.finished:
            raise MDWError(f"Fold {self.fold}, which holds {kind} {item} out, is not trained yet.")
        if not self.depth:
            raise MDWError("This is a whole model from your own code, so MDW can't see its layers.")
        found = self.explanation if explained else None
        return Timeline(
            self,
            self.run,
            {epoch: seen for epoch in self.epochs if (seen := self.at(epoch).seen)},
            ranges(self.run, self.column),
            self.contrast if found or self.task == "graph" else None,
            self.settings.uses("input_head") and self.settings.input_head,
            found,
        )


def scenes_of(run: Run, items: list[int], column: int = 0) -> list[Scene]:
    """The items are graphs, or in a network the nodes whose neighbourhoods are drawn."""
    data = run.dataset
    places = [(0, item) if data.is_network else (item, None) for item in items]
    return [Scene(data, index, node, run, column=column) for index, node in places]
