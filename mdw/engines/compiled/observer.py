"""Reading a learner's forward pass between epochs. It changes nothing that training uses."""

from typing import NamedTuple

import numpy as np

from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.learner import CompiledLearner


class Snapshot(NamedTuple):
    nodes: np.ndarray  # [K, N] the example's fusion coefficients, or else its states' lengths
    outputs: np.ndarray  # [C] the example's
    vectors: np.ndarray  # [graphs, layers read × H] what the heads read of every graph


class Observer:
    def __init__(self, learner: CompiledLearner, example: int) -> None:
        self.learner = learner
        self.example = list(learner.batches(np.array([example], np.uint32)))
        self.all = list(learner.batches(np.arange(len(learner.problem.dataset), dtype=np.uint32)))

    def look(self) -> Snapshot:
        """In evaluation mode."""
        vectors = np.concatenate(
            [self.pooled(len(out)) for _, out in self.learner.evaluate(self.all)]
        )
        batch, outputs = next(self.learner.evaluate(self.example))
        return Snapshot(self.node_values(batch), outputs[0], vectors)

    def pooled(self, graphs: int) -> np.ndarray:
        padded = self.learner.model.readout.pooled[:graphs]
        return padded[:, :, : self.learner.settings.hidden].copy().reshape(graphs, -1)

    def node_values(self, batch: Batch) -> np.ndarray:
        model = self.learner.model
        if model.readout.fusion:
            return model.readout.c[:, batch.row_of[-1]]
        return np.linalg.norm([h[rows] for h, rows in zip(model.h, batch.row_of[1:])], axis=2)
