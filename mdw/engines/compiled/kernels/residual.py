"""A residual connection. Colours only split, so the nodes of a row share one a level below."""

from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.jit import Matrix, kernel
from mdw.engines.compiled.kernels.lanes import LANES, add_to, load, store


@kernel
def add_below(batch: Batch, level: int, below: Matrix, result: Matrix, out: Matrix) -> None:
    """out = below + result."""
    first, row_below = batch.first[level], batch.row_of[level - 1]
    for j in range(0, out.shape[1], LANES):
        for r in range(batch.rows[level]):
            store(out, r, j, load(below, row_below[first[r]], j) + load(result, r, j))


@kernel
def add_below_backward(batch: Batch, level: int, d: Matrix, d_below: Matrix) -> None:
    """Adds to d_below. The result's gradient is `d` itself."""
    first, row_below = batch.first[level], batch.row_of[level - 1]
    for j in range(0, d.shape[1], LANES):
        for r in range(batch.rows[level]):
            add_to(d_below, row_below[first[r]], j, load(d, r, j))
