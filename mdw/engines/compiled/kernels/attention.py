"""GAT's sum over a node's messages, among which is its own.

    out_v = Σ_u α_vu · scale_vu · vectors[type_vu] ⊙ z_u
    α_vu  = softmax_u LeakyReLU(w_u · as_sender_u + w_v · as_receiver_v)

The degree weight w_u is the scale of u's own message.

Every channel has a copy of its head's score, and so of its α. A block then needs no loop over the
heads, and each channel's gradient can be taken as if its α were its own.
"""

import numpy as np

from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.jit import NEXT, ONE, Matrix, Stack, Vector, inlined, kernel
from mdw.engines.compiled.kernels.lanes import (
    LANES,
    add_to,
    exp,
    larger,
    load,
    store,
    where_positive,
    zeros,
)

SLOPE = np.float32(0.2)  # of the LeakyReLU below zero
LOWEST = np.float32(-np.inf)
SENDER, RECEIVER = 0, 1  # the first axis of `scores`
TOP, INVERSE, OUT = 0, 1, 2  # of `found`: a row's highest score, 1 / its softmax's sum, its result


@inlined
def leaky(score: Vector) -> Vector:
    return larger(score, SLOPE * score)


@kernel
def attend(
    batch: Batch,
    level: int,
    z: Matrix,  # [rows below, H]
    scores: Stack,  # [2, rows below, H]
    vectors: Matrix,  # [T, H]
    kept: Matrix,  # [E, heads] dropout's factors for α; without dropout, it has no rows
    members: Matrix,  # [heads, H] 1 where a channel belongs to a head
    found: Stack,  # [3, R, H] for the backward pass
    out: Matrix,  # [R, H]
) -> None:
    starts, senders, scales, types = batch.messages
    below, first, typed = batch.row_of[level - 1], batch.first[level], len(vectors) > 0
    for j in range(0, out.shape[1], LANES):
        for r in range(batch.rows[level]):
            place = first[r]
            mine = scales[starts[place]] * load(scores, (RECEIVER, below[place]), j)
            top, total, weighted = zeros() + LOWEST, zeros(), zeros()
            for e in range(starts[place], starts[place + NEXT]):
                theirs = load(scores, (SENDER, below[senders[e]]), j)
                top = larger(top, leaky(scales[starts[senders[e]]] * theirs + mine))
            for e in range(starts[place], starts[place + NEXT]):
                sender = below[senders[e]]
                theirs = load(scores, (SENDER, sender), j)
                weight = exp(leaky(scales[starts[senders[e]]] * theirs + mine) - top)
                total += weight
                if len(kept):
                    factor = zeros()
                    for head in range(len(members)):
                        factor += kept[e, head] * load(members, head, j)
                    weight *= factor
                if typed and types[e] >= 0:
                    weight *= load(vectors, types[e], j)
                weighted += scales[e] * weight * load(z, sender, j)
            inverse = ONE / total
            store(found, (TOP, r), j, top)
            store(found, (INVERSE, r), j, inverse)
            store(found, (OUT, r), j, weighted * inverse)
            store(out, r, j, weighted * inverse)


@kernel
def attend_backward(
    batch: Batch,
    level: int,
    z: Matrix,
    scores: Stack,
    vectors: Matrix,
    kept: Matrix,
    members: Matrix,
    found: Stack,
    d_out: Matrix,
    d_z: Matrix,
    d_scores: Stack,
    d_vectors: Matrix,
) -> None:
    """A higher score moves the result towards that message: d_score = α d_out (message − out)."""
    starts, senders, scales, types = batch.messages
    below, first, typed = batch.row_of[level - 1], batch.first[level], len(vectors) > 0
    for j in range(0, d_out.shape[1], LANES):
        for r in range(batch.rows[level - 1]):
            store(d_z, r, j, zeros())
            store(d_scores, (SENDER, r), j, zeros())
            store(d_scores, (RECEIVER, r), j, zeros())
        for r in range(batch.rows[level]):
            place = first[r]
            mine = scales[starts[place]] * load(scores, (RECEIVER, below[place]), j)
            top, out = load(found, (TOP, r), j), load(found, (OUT, r), j)
            d, d_mine = load(d_out, r, j) * load(found, (INVERSE, r), j), zeros()
            for e in range(starts[place], starts[place + NEXT]):
                sender, w = below[senders[e]], scales[starts[senders[e]]]
                score = w * load(scores, (SENDER, sender), j) + mine
                d_message, sent = exp(leaky(score) - top) * d, load(z, sender, j)
                scale = zeros() + scales[e]
                if len(kept):
                    factor = zeros()
                    for head in range(len(members)):
                        factor += kept[e, head] * load(members, head, j)
                    scale *= factor
                if typed and types[e] >= 0:
                    add_to(d_vectors, types[e], j, d_message * scale * sent)
                    scale *= load(vectors, types[e], j)
                add_to(d_z, sender, j, d_message * scale)
                d_score = d_message * (scale * sent - out)
                d_score = SLOPE * d_score + where_positive(score, (ONE - SLOPE) * d_score)
                add_to(d_scores, (SENDER, sender), j, w * d_score)
                d_mine += d_score
            add_to(d_scores, (RECEIVER, below[place]), j, scales[starts[place]] * d_mine)
