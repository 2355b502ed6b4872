"""What follows a sum or a product: BatchNorm or a bias, and then ReLU or ELU. All on [R, H]."""

import numpy as np

from mdw.engines.compiled.kernels.jit import ONE, Matrix, Vector, inlined, kernel
from mdw.engines.compiled.kernels.lanes import (
    LANES,
    add_to,
    exp,
    larger,
    load,
    sqrt,
    store,
    where_positive,
    zeros,
)

EPSILON = np.float32(1e-5)  # torch's
GAMMA, BETA = 0, 1  # the rows of a BatchNorm's `affine`
MEAN, VARIANCE = 0, 1  # the rows of its statistics


@kernel
def batch_statistics(
    z: Matrix, counts: Vector, nodes: int, momentum: float, found: Matrix, running: Matrix
) -> None:
    """The mean and variance over the nodes, so a row weighs as much as its count."""
    for j in range(0, z.shape[1], LANES):
        # Measured from the first row, so that equal rows have a variance of exactly 0.
        origin, total, squares = load(z, 0, j), zeros(), zeros()
        for r in range(len(counts)):
            total += counts[r] * (load(z, r, j) - origin)
        mean = origin + total / nodes
        for r in range(len(counts)):
            gap = load(z, r, j) - mean
            squares += counts[r] * gap * gap
        store(found, MEAN, j, mean)
        store(found, VARIANCE, j, squares / nodes)
        add_to(running, MEAN, j, momentum * (mean - load(running, MEAN, j)))
        add_to(
            running, VARIANCE, j, momentum * (squares / (nodes - 1) - load(running, VARIANCE, j))
        )


@inlined
def inverse_sd(statistics: Matrix, j: int) -> Vector:
    return ONE / sqrt(load(statistics, VARIANCE, j) + EPSILON)


@kernel
def normalise(
    z: Matrix, statistics: Matrix, affine: Matrix, relu: bool, out: Matrix, rows: int
) -> None:
    """out = γ (z − mean) / sd + β, or its ReLU."""
    for j in range(0, z.shape[1], LANES):
        mean, beta = load(statistics, MEAN, j), load(affine, BETA, j)
        scale = load(affine, GAMMA, j) * inverse_sd(statistics, j)
        for r in range(rows):
            h = (load(z, r, j) - mean) * scale + beta
            store(out, r, j, where_positive(h, h) if relu else h)


@kernel
def normalise_backward(
    z: Matrix,
    counts: Vector,
    nodes: int,
    statistics: Matrix,
    affine: Matrix,
    relu: bool,
    d: Matrix,  # comes as d_out and leaves as d_z
    d_affine: Matrix,
) -> None:
    """Working out again where the ReLU was on takes less time than reading its result."""
    for j in range(0, z.shape[1], LANES):
        mean, inverse = load(statistics, MEAN, j), inverse_sd(statistics, j)
        scale, beta = load(affine, GAMMA, j) * inverse, load(affine, BETA, j)
        d_beta = d_gamma = zeros()
        for r in range(len(counts)):
            gap, d_h = load(z, r, j) - mean, load(d, r, j)
            d_h = where_positive(gap * scale + beta, d_h) if relu else d_h
            d_beta += d_h
            d_gamma += d_h * gap
        d_gamma *= inverse
        add_to(d_affine, GAMMA, j, d_gamma)
        add_to(d_affine, BETA, j, d_beta)

        # Every node also moved the mean and the variance, and a row answers for all of its nodes.
        # A lone node was given the running statistics, which it didn't move.
        by_mean = by_variance = zeros()
        if nodes > 1:
            by_mean, by_variance = d_beta / nodes, d_gamma * inverse / nodes
        for r in range(len(counts)):
            gap, d_h = load(z, r, j) - mean, load(d, r, j)
            d_h = where_positive(gap * scale + beta, d_h) if relu else d_h
            store(d, r, j, scale * (d_h - counts[r] * (by_mean + by_variance * gap)))


@kernel
def add_bias(z: Matrix, bias: Matrix, relu: bool, out: Matrix, rows: int) -> None:
    """out = z + bias, or its ReLU. The bias is [1, H]."""
    for j in range(0, z.shape[1], LANES):
        for r in range(rows):
            h = load(z, r, j) + load(bias, 0, j)
            store(out, r, j, where_positive(h, h) if relu else h)


@kernel
def add_bias_backward(out: Matrix, relu: bool, d: Matrix, d_bias: Matrix, rows: int) -> None:
    """`d` comes as d_out and leaves as d_z."""
    for j in range(0, out.shape[1], LANES):
        total = zeros()
        for r in range(rows):
            d_z = where_positive(load(out, r, j), load(d, r, j)) if relu else load(d, r, j)
            store(d, r, j, d_z)
            total += d_z
        add_to(d_bias, 0, j, total)


@kernel
def elu(h: Matrix, rows: int) -> None:
    """In place: h where it is positive, and eʰ − 1 elsewhere."""
    for j in range(0, h.shape[1], LANES):
        for r in range(rows):
            above = where_positive(load(h, r, j), load(h, r, j))
            store(h, r, j, above + (exp(load(h, r, j) - above) - ONE))


@kernel
def elu_backward(out: Matrix, d: Matrix, rows: int) -> None:
    """In place. The slope is 1 where the result is positive, and 1 more than it elsewhere."""
    for j in range(0, out.shape[1], LANES):
        for r in range(rows):
            below = larger(zeros() - load(out, r, j), zeros())
            store(d, r, j, load(d, r, j) * (ONE - below))
