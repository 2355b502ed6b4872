"""What follows a layer's convolution: either GIN's frame or a single activation.

GIN and the framed models have the frame. An activation is a BatchNorm or a bias, then a ReLU.
"""

import numpy as np

from mdw.config.models import GAT
from mdw.engines.compiled.kernels.activations import (
    add_bias,
    add_bias_backward,
    batch_statistics,
    elu,
    elu_backward,
    normalise,
    normalise_backward,
)
from mdw.engines.compiled.kernels.products import product, product_backward
from mdw.engines.compiled.storage import Parameter, aligned_zeros
from mdw.engines.learner import Problem


class Normalised:
    def __init__(self, width: int, relu: bool, momentum: float, running: np.ndarray) -> None:
        self.relu, self.momentum = relu, momentum
        self.running = running  # [2, H] mean and variance
        self.of_batch = self.used = aligned_zeros(2, width)
        self.learned = Parameter(2, width)  # γ and β

    def forward(
        self, z: np.ndarray, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray
    ) -> None:
        self.z, self.counts, self.nodes = z, counts, nodes
        self.used = self.running
        if training and nodes > 1:
            batch_statistics(z, counts, nodes, self.momentum, self.of_batch, self.running)
            self.used = self.of_batch
        normalise(z, self.used, self.learned.value, self.relu, out, len(counts))

    def backward(self, d: np.ndarray) -> None:
        """`d` comes as d_out and leaves as d_z."""
        seen = self.z, self.counts, self.nodes, self.used, self.learned.value, self.relu
        normalise_backward(*seen, d, self.learned.gradient)


class Biased:
    def __init__(self, width: int, relu: bool) -> None:
        self.relu, self.learned = relu, Parameter(1, width)

    def forward(
        self, z: np.ndarray, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray
    ) -> None:
        self.rows, self.out = len(counts), out
        add_bias(z, self.learned.value, self.relu, out, self.rows)

    def backward(self, d: np.ndarray) -> None:
        add_bias_backward(self.out, self.relu, d, self.learned.gradient, self.rows)


Activation = Normalised | Biased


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
    """How GCN, GraphSAGE and GAT get from `m` to a layer's result: one activation."""

    def __init__(self, activation: Activation, has_elu: bool) -> None:
        self.activation, self.has_elu = activation, has_elu
        self.parameters = [activation.learned]

    def reserve(self, spare: np.ndarray) -> None:
        needed_later = isinstance(self.activation, Normalised)
        self.m = aligned_zeros(*spare.shape[1:]) if needed_later else spare[2]

    def forward(self, counts: np.ndarray, nodes: int, training: bool, out: np.ndarray) -> None:
        self.out, self.rows = out, len(counts)
        self.activation.forward(self.m, counts, nodes, training, out)
        if self.has_elu:
            elu(out, self.rows)

    def backward(self, d: np.ndarray) -> np.ndarray:
        if self.has_elu:
            elu_backward(self.out, d, self.rows)
        self.activation.backward(d)
        return d


def ending_of(problem: Problem, last: bool, running: np.ndarray) -> Frame | Plain:
    """`running` is [2, 2, H]: the statistics of up to two BatchNorms."""
    spec, width = problem.settings.spec, running.shape[-1]
    has_elu = spec.layer == GAT and not (spec.has_mlp or last)
    relu, normalised = not (last or has_elu), problem.settings.normalised and not last
    first, second = (
        Normalised(width, relu, problem.momentum, each) if normalised else Biased(width, relu)
        for each in running
    )
    return Frame(width, first, second) if spec.has_mlp else Plain(first, has_elu)
