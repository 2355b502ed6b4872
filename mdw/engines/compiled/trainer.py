"""A model and its optimiser: what the three tasks have in common on the compiled engine."""

import math

import numpy as np

from mdw.engines.compiled.batches import Graphs
from mdw.engines.compiled.kernels.adam import adam, squared_length
from mdw.engines.compiled.kernels.lanes import LANES
from mdw.engines.compiled.kernels.losses import LOSSES
from mdw.engines.compiled.model import CompiledNetwork
from mdw.engines.compiled.storage import aligned_zeros
from mdw.engines.compiled.weights import entries_of, initialise
from mdw.engines.learner import Problem
from mdw.engines.results import Weights


class CompiledTrainer:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.settings = problem, problem.settings
        self.train_y = np.ascontiguousarray(problem.train_y, np.float32)
        self.random = np.random.default_rng(problem.seed)
        self.graphs = Graphs(problem)
        self.model = CompiledNetwork(problem, self.graphs, self.random)
        self.entries = entries_of(self.model, problem)
        initialise(self.entries, self.random)
        self.parameters = sum(entry.view.size for entry in self.entries if entry.learned)
        self.mean, self.square = aligned_zeros(2, len(self.model.values))  # Adam's averages
        self.steps = self.skipped_steps = 0

    def loss(self, out: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient."""
        d_out = np.empty_like(out)
        return LOSSES[self.problem.loss](out, y, self.problem.encoding.scaling.gain, d_out), d_out

    def step(self, rate: float) -> None:
        values, gradient = self.model.values, self.model.gradient
        if not math.isfinite(squared_length(gradient.reshape(-1, LANES))):
            gradient[:] = 0
            self.skipped_steps += 1
        self.steps += 1
        adam(values, gradient, self.mean, self.square, self.steps, rate, self.settings.weight_decay)

    def keep(self) -> None:
        self.kept = self.model.values.copy(), self.model.running.copy()

    def restore(self) -> None:
        self.model.values[:], self.model.running[:] = self.kept

    def weights(self) -> Weights:
        return {entry.name: entry.copy() for entry in self.entries}
