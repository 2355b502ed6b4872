"""A layer is a convolution, and then either GIN's frame or a single activation.

GIN and the framed GCN and GraphSAGE have the frame. An activation is a ReLU after a BatchNorm, or
after a bias. Each part keeps from its forward pass what its backward pass needs.
"""

import numpy as np

from mdw.config.models import SAGE
from mdw.engines.compiled.batches import Graphs
from mdw.engines.compiled.kernels.activations import (
    batch_statistics,
    bias_relu,
    bias_relu_backward,
    norm_relu,
    norm_relu_backward,
)
from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.neighbours import eps_gradient, gather, gather_backward
from mdw.engines.compiled.kernels.products import (
    product,
    product_backward,
    sparse_product,
    sparse_product_backward,
)
from mdw.engines.compiled.storage import Parameter, aligned_zeros, padded
from mdw.engines.learner import Problem


class Convolution:
    """A Linear on the rows of the level below, which are fewer, then the sum over neighbours."""

    def __init__(self, problem: Problem, graphs: Graphs, level: int) -> None:
        spec, width = problem.settings.spec, padded(problem.settings.hidden)
        self.x, self.messages, self.level = graphs.x, graphs.messages, level
        inputs = problem.encoding.width if level == 1 else width
        # The first is for what a node sends, and the last for what it keeps.
        self.linears = [Parameter(inputs, width) for _ in range(2 if spec.layer == SAGE else 1)]
        self.vectors = Parameter(len(problem.encoding.edge_types), width)
        self.learns_eps = dict(spec.variant).get("learn_eps", False)
        self.eps = Parameter(1, 1)  # stays 0 unless it is learned
        self.parameters = [*self.linears, self.vectors, self.eps]

    def reserve(self, spare: np.ndarray) -> None:
        """`spare` is [3, rows, H], shared by all layers: reused memory is in the CPU's cache."""
        self.d_z = list(spare[: len(self.linears)])
        needed_later = self.learns_eps or self.vectors.shape[0]
        self.z = [aligned_zeros(*each.shape) for each in self.d_z] if needed_later else self.d_z

    def forward(self, batch: Batch, rows: list[int], below: np.ndarray, out: np.ndarray) -> None:
        level, z = self.level, self.z
        for linear, result in zip(self.linears, z):
            if level == 1:
                sparse_product(self.x, batch, linear.value, result)
            else:
                product(below, linear.value, result, rows[level - 1], False)
        eps = self.eps.value.item()
        gather(self.messages, batch, level, z[0], z[-1], self.vectors.value, eps, out)

    def backward(
        self, batch: Batch, rows: list[int], below: np.ndarray, d: np.ndarray, d_below: np.ndarray
    ) -> None:
        """Adds to d_below, which already holds what the read-out sent."""
        level, z, d_z, vectors = self.level, self.z, self.d_z, self.vectors
        if self.learns_eps:
            self.eps.gradient += eps_gradient(self.messages, batch, level, z[-1], d)
        inputs = self.messages, batch, level, z[0], vectors.value, self.eps.value.item()
        gather_backward(*inputs, d, d_z[0], d_z[-1], vectors.gradient)
        for linear, d_result in zip(self.linears, d_z):
            if level == 1:
                sparse_product_backward(self.x, batch, d_result, linear.gradient)
            else:
                weight, d_weight = linear.value, linear.gradient
                product_backward(below, weight, d_result, d_below, d_weight, rows[level - 1], True)


class NormReLU:
    def __init__(self, width: int, momentum: float, running: np.ndarray) -> None:
        self.momentum, self.running = momentum, running  # [2, H] mean and variance
        self.of_batch = self.used = aligned_zeros(2, width)
        self.learned = Parameter(2, width)  # γ and β

    def forward(
        self, z: np.ndarray, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray
    ) -> None:
        self.z, self.counts, self.nodes, self.out = z, counts, nodes, out
        self.used = self.running
        if training and nodes > 1:
            batch_statistics(z, counts, nodes, self.momentum, self.of_batch, self.running)
            self.used = self.of_batch
        norm_relu(z, self.used, self.learned.value, out, len(counts))

    def backward(self, d: np.ndarray) -> None:
        """`d` comes as d_out and leaves as d_z."""
        seen = self.z, self.out, self.counts, self.nodes, self.used
        norm_relu_backward(*seen, self.learned.value, d, self.learned.gradient)


class BiasReLU:
    """What stands for NormReLU in a model without normalisation."""

    def __init__(self, width: int) -> None:
        self.learned = Parameter(1, width)

    def forward(
        self, z: np.ndarray, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray
    ) -> None:
        self.rows, self.out = len(counts), out
        bias_relu(z, self.learned.value, out, self.rows)

    def backward(self, d: np.ndarray) -> None:
        bias_relu_backward(self.out, d, self.learned.gradient, self.rows)


Activation = NormReLU | BiasReLU


class Frame:
    """An activation, a Linear and another activation, from `m` to a layer's result."""

    def __init__(self, width: int, first: Activation, second: Activation) -> None:
        self.first, self.linear, self.second = first, Parameter(width, width), second
        self.parameters = [first.learned, self.linear, second.learned]

    def reserve(self, spare: np.ndarray) -> None:
        self.m, self.a, self.z = aligned_zeros(3, *spare.shape[1:])
        self.d_m = spare[2]

    def forward(self, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray) -> None:
        self.rows = len(counts)
        self.first.forward(self.m, counts, nodes, training, self.a)
        product(self.a, self.linear.value, self.z, self.rows, False)
        self.second.forward(self.z, counts, nodes, training, out)

    def backward(self, d: np.ndarray) -> np.ndarray:
        """Gives d_m."""
        linear = self.linear
        self.second.backward(d)
        product_backward(self.a, linear.value, d, self.d_m, linear.gradient, self.rows, False)
        self.first.backward(self.d_m)
        return self.d_m


class Plain:
    """How GCN and GraphSAGE get from `m` to a layer's result: one activation."""

    def __init__(self, activation: Activation) -> None:
        self.activation = activation
        self.parameters = [activation.learned]

    def reserve(self, spare: np.ndarray) -> None:
        needed_later = isinstance(self.activation, NormReLU)
        self.m = aligned_zeros(*spare.shape[1:]) if needed_later else spare[2]

    def forward(self, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray) -> None:
        self.activation.forward(self.m, counts, nodes, training, out)

    def backward(self, d: np.ndarray) -> np.ndarray:
        self.activation.backward(d)
        return d


def ending_of(problem: Problem, running: np.ndarray) -> Frame | Plain:
    """`running` is [2, 2, H]: the statistics of up to two BatchNorms."""
    settings, width = problem.settings, running.shape[-1]
    first, second = (
        NormReLU(width, problem.momentum, each) if settings.normalised else BiasReLU(width)
        for each in running
    )
    return Frame(width, first, second) if settings.spec.has_mlp else Plain(first)
