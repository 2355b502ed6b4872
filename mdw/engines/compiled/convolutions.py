"""A Linear on the rows of the level below, which are fewer, and then the sum over neighbours.

Each part keeps from its forward pass what its backward pass needs.
"""

import numpy as np

from mdw.config.models import GAT, SAGE
from mdw.engines.compiled.batches import Graphs
from mdw.engines.compiled.dropout import Dropout
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.attention import attend, attend_backward
from mdw.engines.compiled.kernels.neighbours import eps_gradient, gather, gather_backward
from mdw.engines.compiled.kernels.products import (
    product,
    product_backward,
    sparse_product,
    sparse_product_backward,
)
from mdw.engines.compiled.shapes import Shapes
from mdw.engines.compiled.storage import Parameter, aligned_zeros
from mdw.engines.learner import Problem

NO_DROPOUT = np.zeros((0, 0), np.float32)


class FixedSum:
    """GIN's, GCN's and GraphSAGE's, in which the graph alone weighs the messages."""

    def __init__(self, problem: Problem, level: int) -> None:
        self.level = level
        self.vectors = Parameter(len(problem.encoding.edge_types), Shapes(problem).padded)
        self.learns_eps = dict(problem.settings.spec.variant).get("learn_eps", False)
        self.eps = Parameter(1, 1)  # stays 0 unless it is learned
        self.parameters = [self.vectors, self.eps]
        self.needs_z = bool(self.learns_eps or problem.encoding.edge_types)  # in the backward pass

    def reserve(self, spare: np.ndarray) -> None:
        pass

    def forward(self, batch: Batch, z: list[np.ndarray], training: bool, out: np.ndarray) -> None:
        eps = self.eps.value.item()
        gather(batch, self.level, z[0], z[-1], self.vectors.value, eps, out)

    def backward(
        self, batch: Batch, z: list[np.ndarray], d: np.ndarray, d_z: list[np.ndarray]
    ) -> None:
        if self.learns_eps:
            self.eps.gradient += eps_gradient(batch, self.level, z[-1], d)
        inputs = batch, self.level, z[0], self.vectors.value, self.eps.value.item()
        gather_backward(*inputs, d, d_z[0], d_z[-1], self.vectors.gradient)


class AttentionSum:
    """GAT's. A head's score is a sum over its channels, so all scores are one more product."""

    needs_z = True

    def __init__(self, problem: Problem, level: int, random: np.random.Generator) -> None:
        shapes, settings = Shapes(problem), problem.settings
        self.level = level
        self.heads, width = 1 if shapes.is_last(level) else settings.heads, shapes.width(level)
        self.members = aligned_zeros(self.heads, shapes.padded)
        self.members[:, :width] = np.eye(self.heads).repeat(width // self.heads, axis=1)
        self.same_head = self.members.T @ self.members  # [H, H]
        self.vectors = Parameter(len(problem.encoding.edge_types), shapes.padded)
        self.scoring = Parameter(2, shapes.padded)  # a_src and a_dst, with the heads side by side
        self.parameters = [self.vectors, self.scoring]
        self.dropout = Dropout(settings.attention_dropout, random)

    def reserve(self, spare: np.ndarray) -> None:
        self.scores, self.found = np.split(aligned_zeros(5, *spare.shape[1:]), [2])
        self.d_scores = spare[3:]

    def forward(self, batch: Batch, z: list[np.ndarray], training: bool, out: np.ndarray) -> None:
        self.by_head = self.scoring.value[:, :, None] * self.same_head  # [2, H, H]
        for matrix, scores in zip(self.by_head, self.scores):
            product(z[0], matrix, scores, batch.rows[self.level - 1], False)
        kept = NO_DROPOUT
        if training and self.dropout.rate:
            kept = self.dropout.forward(np.ones((len(batch.messages.scales), self.heads), "f"))
        self.inputs = z[0], self.scores, self.vectors.value, kept, self.members, self.found
        attend(batch, self.level, *self.inputs, out)

    def backward(
        self, batch: Batch, z: list[np.ndarray], d: np.ndarray, d_z: list[np.ndarray]
    ) -> None:
        gradients = d, d_z[0], self.d_scores, self.vectors.gradient
        attend_backward(batch, self.level, *self.inputs, *gradients)
        d_by_head, rows = np.zeros_like(self.by_head), batch.rows[self.level - 1]
        for matrix, d_scores, d_matrix in zip(self.by_head, self.d_scores, d_by_head):
            product_backward(z[0], matrix, d_scores, d_z[0], d_matrix, rows, True)
        self.scoring.gradient += (d_by_head * self.same_head).sum(axis=2)


class Convolution:
    def __init__(
        self, problem: Problem, graphs: Graphs, level: int, random: np.random.Generator
    ) -> None:
        settings, width = problem.settings, Shapes(problem).padded
        self.x, self.level = graphs.x, level
        inputs = problem.encoding.width if level == 1 else width
        # The first is for what a node sends, and the last for what it keeps.
        count = 2 if settings.spec.layer == SAGE else 1
        self.linears = [Parameter(inputs, width) for _ in range(count)]
        self.sum = (
            AttentionSum(problem, level, random)
            if settings.spec.layer == GAT
            else FixedSum(problem, level)
        )
        self.parameters = [*self.linears, *self.sum.parameters]
        self.dropout = Dropout(0 if settings.task == "graph" else settings.dropout, random)

    def reserve(self, spare: np.ndarray) -> None:
        """`spare` is [5, rows, H], shared by all layers: reused memory is in the CPU's cache."""
        self.d_z = list(spare[: len(self.linears)])
        self.z = [aligned_zeros(*each.shape) for each in self.d_z] if self.sum.needs_z else self.d_z
        self.d_dropped = spare[3]
        self.sum.reserve(spare)

    def forward(
        self, batch: Batch, rows: list[int], below: np.ndarray, training: bool, out: np.ndarray
    ) -> None:
        """The first layer reads the features, and ignores `below`."""
        self.features, self.below = self.x, below
        if training and self.dropout.rate and self.level == 1:
            self.features = self.x._replace(values=self.dropout.forward(self.x.values.copy()))
        elif training and self.dropout.rate:
            self.below = self.dropout.forward(below.copy())
        for linear, z in zip(self.linears, self.z):
            if self.level == 1:
                sparse_product(self.features, batch, linear.value, z)
            else:
                product(self.below, linear.value, z, rows[self.level - 1], False)
        self.sum.forward(batch, self.z, training, out)

    def backward(self, batch: Batch, rows: list[int], d: np.ndarray, d_below: np.ndarray) -> None:
        """Adds to d_below, which already holds what the read-out sent."""
        self.sum.backward(batch, self.z, d, self.d_z)
        if self.level == 1:
            for linear, d_z in zip(self.linears, self.d_z):
                sparse_product_backward(self.features, batch, d_z, linear.gradient)
        elif self.dropout.rate:
            self.d_dropped[:] = 0
            self.linears_backward(rows[self.level - 1], self.d_dropped)
            d_below += self.dropout.backward(self.d_dropped)
        else:
            self.linears_backward(rows[self.level - 1], d_below)

    def linears_backward(self, rows: int, d_input: np.ndarray) -> None:
        for linear, d_z in zip(self.linears, self.d_z):
            product_backward(self.below, linear.value, d_z, d_input, linear.gradient, rows, True)
