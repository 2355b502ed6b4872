"""The sum over a node's neighbours, from the rows of one level to those of the next.

    out_v = (1 + ε) scale_vv · kept_v + Σ_{u ∈ N(v)} scale_vu · vectors[type_vu] ⊙ sent_u

`sent` and `kept` are the same array, except in GraphSAGE, which has a weight matrix for each.
"""

from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.jit import NEXT, ONE, Matrix, kernel
from mdw.engines.compiled.kernels.lanes import LANES, add_to, add_up, load, store, zeros


@kernel
def gather(
    batch: Batch,
    level: int,
    sent: Matrix,  # [rows below, H]
    kept: Matrix,  # [rows below, H]
    vectors: Matrix,  # [T, H]
    eps: float,
    out: Matrix,  # [R, H]
) -> None:
    starts, senders, scales, types = batch.messages
    below, first, typed = batch.row_of[level - 1], batch.first[level], len(vectors) > 0
    for j in range(0, out.shape[1], LANES):
        for r in range(batch.rows[level]):
            place = first[r]
            total = (ONE + eps) * scales[starts[place]] * load(kept, below[place], j)
            for e in range(starts[place] + NEXT, starts[place + NEXT]):
                message = load(sent, below[senders[e]], j)
                if typed and types[e] >= 0:
                    message *= load(vectors, types[e], j)
                total += scales[e] * message
            store(out, r, j, total)


@kernel
def gather_backward(
    batch: Batch,
    level: int,
    sent: Matrix,
    vectors: Matrix,
    eps: float,
    d_out: Matrix,
    d_sent: Matrix,
    d_kept: Matrix,
    d_vectors: Matrix,
) -> None:
    """Each row's gradient goes back along its messages."""
    starts, senders, scales, types = batch.messages
    below, first, typed = batch.row_of[level - 1], batch.first[level], len(vectors) > 0
    for j in range(0, d_out.shape[1], LANES):
        for r in range(batch.rows[level - 1]):
            store(d_sent, r, j, zeros())
            store(d_kept, r, j, zeros())
        for r in range(batch.rows[level]):
            place, d = first[r], load(d_out, r, j)
            add_to(d_kept, below[place], j, (ONE + eps) * scales[starts[place]] * d)
            for e in range(starts[place] + NEXT, starts[place + NEXT]):
                sender, d_message = below[senders[e]], scales[e] * d
                if typed and types[e] >= 0:
                    add_to(d_vectors, types[e], j, d_message * load(sent, sender, j))
                    d_message *= load(vectors, types[e], j)
                add_to(d_sent, sender, j, d_message)


@kernel
def eps_gradient(batch: Batch, level: int, kept: Matrix, d_out: Matrix) -> float:
    starts, _, scales, _ = batch.messages
    total = zeros()
    for j in range(0, d_out.shape[1], LANES):
        for r in range(batch.rows[level]):
            place = batch.first[level, r]
            own = scales[starts[place]] * load(kept, batch.row_of[level - 1, place], j)
            total += own * load(d_out, r, j)
    return add_up(total)
