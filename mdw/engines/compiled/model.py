"""The layers and the read-out together: GraphNetwork and NodeNetwork, forward and backward."""

from collections.abc import Callable

import numpy as np

from mdw.engines.compiled.batches import Graphs
from mdw.engines.compiled.convolutions import Convolution
from mdw.engines.compiled.endings import Frame, Plain, ending_of
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.products import TOGETHER
from mdw.engines.compiled.kernels.residual import add_below, add_below_backward
from mdw.engines.compiled.readout import LastLayer, Readout
from mdw.engines.compiled.shapes import Shapes
from mdw.engines.compiled.storage import aligned_zeros, lay_out
from mdw.engines.learner import Problem

HEADROOM = 1.25  # batches vary, and the arrays shouldn't be made anew for each larger one
LONG = 10**8  # multiplications in a product, from which a step can be cancelled between layers


class CompiledNetwork:
    def __init__(self, problem: Problem, graphs: Graphs, random: np.random.Generator) -> None:
        shapes = Shapes(problem)
        self.depth, self.width = shapes.depth, shapes.padded
        levels, residual = range(1, self.depth + 1), problem.settings.residual
        self.has_shortcut = [residual and k > 1 and not shapes.is_last(k) for k in levels]
        # For each layer and each of its two BatchNorms, the mean and the variance.
        self.running = aligned_zeros(self.depth, 2, 2, self.width)
        self.convolutions = [Convolution(problem, graphs, k, random) for k in levels]
        self.endings = [ending_of(problem, shapes.is_last(k), self.running[k - 1]) for k in levels]
        self.readout = Readout(problem, graphs, random) if shapes.has_heads else LastLayer(problem)
        self.parts: list[Convolution | Frame | Plain | Readout | LastLayer]
        self.parts = [*self.convolutions, *self.endings, self.readout]
        self.values, self.gradient = lay_out([p for part in self.parts for p in part.parameters])
        self.capacity = 0
        self.check_in: Callable[[], None] = lambda: None  # may raise, to stop the training

    def reserve(self, rows: int) -> None:
        self.capacity = int(HEADROOM * rows) // TOGETHER * TOGETHER + TOGETHER
        self.states, self.d_states = aligned_zeros(2, self.depth, self.capacity, self.width)
        self.h, self.d_h = list(self.states), list(self.d_states)
        # A ReLU's backward pass needs its result, so a shortcut is added into another array.
        self.results = [
            aligned_zeros(*h.shape) if added else h for h, added in zip(self.h, self.has_shortcut)
        ]
        spare = aligned_zeros(5, self.capacity, self.width)
        for part in self.parts:
            part.reserve(spare)

    def between_layers(self, rows: int) -> None:
        if rows * self.width**2 > LONG:
            self.check_in()

    def forward(self, graphs: np.ndarray, batch: Batch, training: bool) -> np.ndarray:
        """The outputs [B, C]."""
        rows, nodes = batch.rows.tolist(), len(batch.nodes)
        if rows[-1] > self.capacity:  # the last level has the most
            self.reserve(rows[-1])
        for k, (convolution, ending) in enumerate(zip(self.convolutions, self.endings)):
            self.between_layers(rows[k + 1])
            convolution.forward(batch, rows, self.h[k - 1], training, out=ending.m)
            ending.forward(batch.counts[k + 1, : rows[k + 1]], nodes, training, self.results[k])
            if self.has_shortcut[k]:
                add_below(batch, k + 1, self.h[k - 1], self.results[k], self.h[k])
        return self.readout.forward(self.states, graphs, batch, training)

    def backward(self, graphs: np.ndarray, batch: Batch, d_out: np.ndarray) -> None:
        """After a forward pass in training, this adds to `gradient`."""
        rows = batch.rows.tolist()
        self.readout.backward(self.states, graphs, batch, d_out, self.d_states)
        for k in reversed(range(self.depth)):
            self.between_layers(rows[k + 1])
            if self.has_shortcut[k]:
                add_below_backward(batch, k + 1, self.d_h[k], self.d_h[k - 1])
            d_m = self.endings[k].backward(self.d_h[k])
            self.convolutions[k].backward(batch, rows, d_m, self.d_h[k - 1])
