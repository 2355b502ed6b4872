"""Reading a learner's forward pass between epochs. It changes nothing that training uses."""

from typing import NamedTuple

import numpy as np

from mdw.engines.compiled.learner import CompiledLearner


class Snapshot(NamedTuple):
    fusion: np.ndarray  # [K, N] the example's coefficients, which are all 1 without fusion
    outputs: np.ndarray  # [C] the example's


class Observer:
    def __init__(self, learner: CompiledLearner, example: int) -> None:
        self.learner = learner
        self.example = list(learner.batches(np.array([example], np.uint32)))

    def look(self) -> Snapshot:
        """In evaluation mode."""
        batch, outputs = next(self.learner.evaluate(self.example))
        readout, rows = self.learner.model.readout, batch.row_of[-1]
        ones = np.ones((self.learner.settings.layers, len(rows)), np.float32)
        return Snapshot(readout.c[:, rows] if readout.fusion else ones, outputs[0])
