"""The graph task on the compiled engine: a Learner."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mdw.engines.compiled.batches import spans
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.trainer import CompiledTrainer
from mdw.engines.learner import HeldOut, Problem

Batches = Iterable[tuple[np.ndarray, Batch]]  # each with the numbers of its graphs


class CompiledLearner(CompiledTrainer):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.train, self.validation, self.test = (part.astype(np.uint32) for part in problem.split)
        self.shuffler = np.random.RandomState(problem.seed)  # gives the torch engine's batches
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
        loss, d_out = self.loss(out, y)
        self.model.backward(graphs, batch, d_out)
        return out, loss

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
