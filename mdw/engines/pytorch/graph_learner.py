"""The graph task on torch: a Learner."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor

from mdw.engines.learner import HeldOut, Problem
from mdw.engines.pytorch.batches import DeviceGraphs, GraphBatch, Room
from mdw.engines.pytorch.trainer import Trainer, on_host
from mdw.engines.pytorch.trial import try_out
from mdw.models.network import Trace


class GraphLearner(Trainer):
    batches_at_once = 1  # in evaluation

    def __init__(self, problem: Problem, device: str) -> None:
        self.graphs = DeviceGraphs(problem.dataset, problem.encoding, device)
        try_out(problem, self.graphs)
        super().__init__(problem, device)
        self.random = np.random.RandomState(problem.seed)
        self.train = torch.tensor(problem.split.train, dtype=torch.long, device=device)
        # Cut once, and together: in evaluation a graph's batch mates don't affect it.
        _, validation, test = problem.split
        self.held = list(self.batches(np.concatenate([validation, test])))
        self.validation_nodes = int(problem.dataset.sizes[validation].sum())

    def batches(self, graphs: np.ndarray) -> Iterable[GraphBatch]:
        return self.graphs.batches(graphs, self.batches_at_once * self.problem.settings.batch_size)

    def train_epoch(self, rate: float, between_steps: Callable[[], None]) -> np.ndarray:
        self.network.train()
        self.set_rate(rate)
        order, outputs = self.random.permutation(len(self.train)), []
        for places, part in self.graphs.parts(order, self.problem.settings.batch_size):
            between_steps()
            needed = self.graphs.room_for(self.problem.split.train[part])
            outputs.append(self.train_batch(places, needed))
        return on_host(torch.cat(outputs))[order.argsort()]

    def train_batch(self, places: Tensor, needed: Room) -> Tensor:
        """One step, on the graphs at these places in the training part."""
        logits = self.graphs.cut(self.train[places], needed).through(self.network).logits
        self.step(logits, self.train_y[places])
        return logits.detach()

    @torch.no_grad()
    def look(self, batch: GraphBatch) -> Trace:
        return batch.through(self.network.eval())

    def held_out(self) -> HeldOut:
        outputs, fusion = [], []
        for trace in map(self.look, self.held):
            outputs.append(trace.logits)
            if trace.stack.fusion is not None:
                fusion.append(trace.stack.fusion)
        validation, test = np.split(
            on_host(torch.cat(outputs)), [len(self.problem.split.validation)]
        )
        if not fusion:
            return HeldOut(validation, test, None)
        coefficients = torch.cat(fusion, dim=1)[:, : self.validation_nodes]
        return HeldOut(validation, test, on_host(coefficients.mean(dim=1)))

    def on_training_part(self) -> np.ndarray:
        traces = map(self.look, self.batches(self.problem.split.train))
        return on_host(torch.cat([trace.logits for trace in traces]))
