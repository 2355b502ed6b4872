"""The graph task on the compiled engine: a Learner."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mdw.engines.compiled.batches import Graphs, spans
from mdw.engines.compiled.kernels.adam import adam, squared_length
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.lanes import LANES
from mdw.engines.compiled.kernels.losses import LOSSES
from mdw.engines.compiled.model import CompiledNetwork
from mdw.engines.compiled.storage import aligned_zeros
from mdw.engines.compiled.weights import entries_of, initialise
from mdw.engines.learner import HeldOut, Problem
from mdw.engines.results import Weights

Batches = Iterable[tuple[np.ndarray, Batch]]  # each with the numbers of its graphs


class CompiledLearner:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.settings = problem, problem.settings
        self.train, self.validation, self.test = (part.astype(np.uint32) for part in problem.split)
        self.train_y = np.ascontiguousarray(problem.train_y, np.float32)
        self.shuffler = np.random.RandomState(problem.seed)  # gives the torch engine's batches
        random = np.random.default_rng(problem.seed)

        self.graphs = Graphs(problem)
        self.model = CompiledNetwork(problem, self.graphs, random)
        self.entries = entries_of(self.model, problem)
        initialise(self.entries, random)
        self.parameters = sum(entry.view.size for entry in self.entries if entry.learned)
        self.mean, self.square = aligned_zeros(2, len(self.model.values))  # Adam's averages
        self.steps = self.skipped_steps = 0

        # Cut once, and together: in evaluation a graph's batch mates don't affect it.
        self.held = list(self.batches(np.concatenate([self.validation, self.test])))
        self.validation_nodes = int(problem.dataset.sizes[self.validation].sum())

    def batches(self, graphs: np.ndarray) -> Batches:
        for span in spans(len(graphs), self.settings.batch_size):
            yield graphs[span], self.graphs.cut(graphs[span])

    def train_epoch(self, rate: float, between_steps: Callable[[], None]) -> np.ndarray:
        self.model.check_in = between_steps
        order = self.shuffler.permutation(len(self.train))
        graphs, y = self.train[order], self.train_y[order]
        outputs = np.empty((len(order), self.problem.outputs), np.float32)
        for span in spans(len(order), self.settings.batch_size):
            between_steps()
            outputs[order[span]], _ = self.find_gradient(graphs[span], y[span])
            self.step(rate)
        return outputs

    def find_gradient(self, graphs: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """Leaves the gradient in the model, and gives the batch's outputs and loss."""
        batch = self.graphs.cut(graphs)
        out = self.model.forward(graphs, batch, training=True)
        d_out = np.empty_like(out)
        loss = LOSSES[self.problem.loss](out, y, self.problem.encoding.scaling.gain, d_out)
        self.model.backward(graphs, batch, d_out)
        return out, loss

    def step(self, rate: float) -> None:
        values, gradient = self.model.values, self.model.gradient
        if not math.isfinite(squared_length(gradient.reshape(-1, LANES))):
            gradient[:] = 0
            self.skipped_steps += 1
        self.steps += 1
        adam(values, gradient, self.mean, self.square, self.steps, rate, self.settings.weight_decay)

    def evaluate(self, batches: Batches) -> Iterator[tuple[Batch, np.ndarray]]:
        """Each batch with its outputs. Until the next one, the model holds its states."""
        for i, (graphs, batch) in enumerate(batches):
            if i:
                self.model.check_in()
            yield batch, self.model.forward(graphs, batch, training=False)

    def held_out(self) -> HeldOut:
        readout = self.model.readout
        outputs, fusion, left = [], np.zeros(self.model.depth), self.validation_nodes
        for batch, out in self.evaluate(self.held):
            outputs.append(out)
            if readout.fusion and left > 0:  # the validation nodes come first
                fusion += readout.c.take(batch.row_of[-1, :left], axis=1).sum(axis=1)
                left -= len(batch.nodes)
        joined, cut = np.concatenate(outputs), len(self.validation)
        mean = fusion / self.validation_nodes if readout.fusion else None
        return HeldOut(joined[:cut], joined[cut:], mean)

    def on_training_part(self) -> np.ndarray:
        return np.concatenate([out for _, out in self.evaluate(self.batches(self.train))])

    def keep(self) -> None:
        self.kept = self.model.values.copy(), self.model.running.copy()

    def restore(self) -> None:
        self.model.values[:], self.model.running[:] = self.kept

    def weights(self) -> Weights:
        return {entry.name: entry.copy() for entry in self.entries}
