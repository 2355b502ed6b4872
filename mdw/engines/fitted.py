"""What every trained model can do, be it a fold's network, a forest or a run's folds together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection


class FittedModel(Protocol):
    """Graphs come with the training data's codes and target. Of a network, rows are nodes."""

    def outputs(self, graphs: Dataset) -> np.ndarray:
        """[graphs, C] logits or numbers. A model that has no logits gives its probabilities."""

    def predict(self, graphs: Dataset) -> np.ndarray:
        """[graphs, C] probabilities or numbers."""

    def trace(self, graph: Dataset) -> Inspection | None:
        """What it computes on one graph, layer by layer. None unless it is a neural network."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Several models as one, which gives their mean."""

    members: Sequence[FittedModel]

    def by_member(self, graphs: Dataset) -> np.ndarray:
        """Predictions [members, graphs, C]."""
        return np.stack([member.predict(graphs) for member in self.members])

    def outputs(self, graphs: Dataset) -> np.ndarray:
        return np.mean([member.outputs(graphs) for member in self.members], axis=0)

    def predict(self, graphs: Dataset) -> np.ndarray:
        return self.by_member(graphs).mean(axis=0)

    def trace(self, graph: Dataset) -> Inspection | None:
        """The first member's states, with all members' mean contributions and outputs."""
        if not (seen := [each for member in self.members if (each := member.trace(graph))]):
            return None
        # A grid may give each fold another depth, so the layers are summed.
        seen = [each._replace(contributions=each.contributions.sum(0)[None]) for each in seen]
        fields = ("outputs", "predictions", "contributions", "bias")
        means = {name: np.mean([getattr(each, name) for each in seen], axis=0) for name in fields}
        return seen[0]._replace(**means)
