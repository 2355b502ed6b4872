"""The link task's decoder: a pair's logit is the product of its nodes' embeddings [N, C]."""

from mdw.engines.compiled.kernels.jit import ZERO, Matrix, PlaceTable, kernel


@kernel
def pair_products(z: Matrix, pairs: PlaceTable, out: Matrix) -> None:
    """[P, 2] to [P, 1]."""
    for p in range(len(pairs)):
        u, v, total = pairs[p, 0], pairs[p, 1], ZERO
        for c in range(z.shape[1]):
            total += z[u, c] * z[v, c]
        out[p, 0] = total


@kernel
def pair_products_backward(z: Matrix, pairs: PlaceTable, d_out: Matrix, d_z: Matrix) -> None:
    """Adds to d_z."""
    for p in range(len(pairs)):
        u, v, d = pairs[p, 0], pairs[p, 1], d_out[p, 0]
        for c in range(z.shape[1]):
            d_z[u, c] += d * z[v, c]
            d_z[v, c] += d * z[u, c]
