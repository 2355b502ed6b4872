"""From the layers' states to the outputs: fusion, pooling, dropout and the heads."""

import numpy as np

from mdw.engines.compiled.batches import Graphs
from mdw.engines.compiled.dropout import Dropout
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.fusion import (
    SIMILARITIES,
    TT,
    dot_products,
    dot_products_backward,
)
from mdw.engines.compiled.kernels.heads import (
    heads,
    heads_backward,
    input_head,
    input_head_backward,
)
from mdw.engines.compiled.kernels.pooling import pool, pool_backward
from mdw.engines.compiled.shapes import Shapes
from mdw.engines.compiled.storage import Parameter, aligned_zeros
from mdw.engines.learner import Problem

NO_FUSION = np.zeros((0, 0), np.float32)
LARGE = 1e36  # for t · t; single precision ends at 3e38


class Fusion:
    def __init__(self, similarity: str, softmax: bool) -> None:
        self.similarity, self.softmax = SIMILARITIES[similarity], softmax

    def forward(self, states: np.ndarray, batch: Batch, t: np.ndarray) -> np.ndarray:
        """The coefficients [K, R]. `t` gets the layers' sum, which the backward pass needs."""
        shape = len(states), batch.rows[-1]
        dots, self.slopes = np.empty((2, 3, *shape), np.float32)
        self.t, self.c = t, np.empty(shape, np.float32)
        dot_products(states, batch, t, dots)
        self.similarity(dots, self.c, self.slopes)
        if dots[TT, 0].max() > LARGE:
            self.redo_large(states, batch, np.flatnonzero(dots[TT, 0] > LARGE))
        if self.softmax:
            raised = np.exp(self.c - self.c.max(axis=0))
            self.c = raised / raised.sum(axis=0)
        return self.c

    def redo_large(self, states: np.ndarray, batch: Batch, rows: np.ndarray) -> None:
        """An unseen hub's states may be too large to square, so take those in double precision."""
        below = batch.row_of[1:, batch.first[-1, rows]]
        h = np.stack([layer[each] for layer, each in zip(states, below)]).astype(float)
        with np.errstate(invalid="ignore"):  # if the states themselves overflow
            t = h.sum(axis=0)
            dots = np.stack(np.broadcast_arrays(np.vecdot(h, t), np.vecdot(h, h), np.vecdot(t, t)))
            c, slopes = np.empty_like(dots[0]), np.empty_like(dots)
            self.similarity.py_func(dots, c, slopes)  # type: ignore[attr-defined]
        self.c[:, rows], self.slopes[:, :, rows] = c, slopes

    def backward(
        self, states: np.ndarray, batch: Batch, d_c: np.ndarray, d_states: np.ndarray
    ) -> None:
        if self.softmax:
            d_c = self.c * (d_c - (self.c * d_c).sum(axis=0))
        dot_products_backward(states, batch, self.t, self.slopes, d_c, d_states)


class Readout:
    def __init__(self, problem: Problem, graphs: Graphs, random: np.random.Generator) -> None:
        settings, shapes = problem.settings, Shapes(problem)
        self.graphs, self.dropout = graphs, Dropout(settings.dropout, random)
        softmax = settings.fusion_form == "softmax"
        self.fusion = Fusion(settings.fusion, softmax) if settings.fusion else None
        self.layers_read = settings.layers if settings.reads_all else 1
        width, outputs = shapes.padded, shapes.outputs

        self.weight, self.bias = Parameter(outputs, self.layers_read * width), Parameter(1, outputs)
        self.reads_input = settings.input_head and settings.uses("input_head")
        self.from_input = Parameter(problem.encoding.width if self.reads_input else 0, outputs)
        self.parameters = [self.weight, self.bias, self.from_input]
        most = len(graphs.sizes)
        if settings.task == "graph":
            most = min(most, settings.batch_size)
        self.pooled, self.d_pooled = aligned_zeros(2, most, self.layers_read, width)

    def reserve(self, spare: np.ndarray) -> None:
        self.spare = spare[0]

    def forward(
        self, states: np.ndarray, graphs: np.ndarray, batch: Batch, training: bool
    ) -> np.ndarray:
        """[K, rows, H] to [B, C]."""
        count = len(graphs)
        self.c = self.fusion.forward(states, batch, self.spare) if self.fusion else NO_FUSION
        self.shares, pooled = self.graphs.shares[graphs], self.pooled[:count]
        pool(states, batch, self.c, self.shares, pooled)
        if training and self.dropout.rate:
            self.dropout.forward(pooled)
        out = np.empty((count, self.bias.shape[1]), np.float32)
        heads(pooled.reshape(count, -1), self.weight.value, self.bias.value, out)
        if self.reads_input:
            input_head(self.graphs.pooled_x, graphs, self.from_input.value, out)
        return out

    def backward(
        self,
        states: np.ndarray,
        graphs: np.ndarray,
        batch: Batch,
        d_out: np.ndarray,
        d_states: np.ndarray,
    ) -> None:
        count, weight = len(graphs), self.weight
        if self.reads_input:
            input_head_backward(self.graphs.pooled_x, graphs, d_out, self.from_input.gradient)
        d_pooled = self.d_pooled[:count]
        pooled, d_flat = self.pooled[:count].reshape(count, -1), d_pooled.reshape(count, -1)
        heads_backward(pooled, weight.value, d_out, d_flat, weight.gradient, self.bias.gradient)
        if self.dropout.rate:
            self.dropout.backward(d_pooled)
        d_c = np.zeros(self.c.shape, np.float32)
        pool_backward(states, batch, self.c, self.shares, d_pooled, d_states, d_c)
        if self.fusion:
            self.fusion.backward(states, batch, d_c, d_states)


class LastLayer:
    """What stands for the read-out where the last layer's states are the nodes' outputs."""

    fusion, c = None, NO_FUSION

    def __init__(self, problem: Problem) -> None:
        self.outputs = Shapes(problem).outputs
        self.parameters: list[Parameter] = []

    def reserve(self, spare: np.ndarray) -> None:
        pass

    def forward(
        self, states: np.ndarray, graphs: np.ndarray, batch: Batch, training: bool
    ) -> np.ndarray:
        return np.ascontiguousarray(states[-1].take(batch.row_of[-1], axis=0)[:, : self.outputs])

    def backward(
        self,
        states: np.ndarray,
        graphs: np.ndarray,
        batch: Batch,
        d_out: np.ndarray,
        d_states: np.ndarray,
    ) -> None:
        d_states[:] = 0
        d_states[-1, batch.row_of[-1], : self.outputs] = d_out
