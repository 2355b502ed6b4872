"""Nodes that no layer can tell apart have one colour, and one row serves them all.

At level 0, two nodes have one colour if their features are equal. They have one colour at level l
if they had one at level l − 1, scale their own state alike, and get the same messages: as many of
each scale, edge type and sender's colour. That is Weisfeiler-Leman refinement.

Why one row is exact. A layer computes a node's state from just those things, and from weights and
batch statistics that all nodes share. So by induction, nodes of one colour have equal states at
that level, whatever the weights and in whichever graphs they lie. BatchNorm's sums over nodes
become sums over rows times their counts, and a row's gradient is the sum of its nodes' gradients.
Dropout would break this, but in the graph task it acts only after the read-out.

The scales hold the degree weights, edge weights and normalisation, so the colours respect them.
"""

from collections import deque

import numpy as np
from scipy.sparse import csr_array

from mdw.engines.compiled.kernels.arrays import Messages, Sparse
from mdw.engines.compiled.kernels.rows import number_alike

# The folds of a run mostly refine the same inputs, so the latest are kept with their colours.
RECENT: deque[tuple[list[np.ndarray], np.ndarray]] = deque(maxlen=2)


def paired(numbers: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A 32-bit integer and the bits of a float32, as one word."""
    return numbers.astype(np.int64) << 32 | values.view(np.uint32)


def numbered(heads: np.ndarray, starts: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each signature, and how many different ones there are."""
    table = np.full(2 << len(heads).bit_length(), -1, np.int32)
    numbers = np.empty(len(heads), np.uint32)
    return numbers, number_alike(heads, starts, words, table, numbers)


def refine(colours: np.ndarray, messages: Messages, depth: int) -> np.ndarray:
    """The colours at each level, [levels, N]. They end early if a level splits no colour."""
    nodes, senders, own = len(colours), messages.senders, messages.scales[messages.starts[:-1]]
    no_words = np.zeros(len(senders) + 1, np.uint32), np.zeros(0, np.int64)
    kind, kinds = numbered(paired(messages.types, messages.scales), *no_words)
    kind, kinds = numbered(paired(kind, own[senders]), *no_words)  # GAT's scores depend on that
    levels, count = [colours], int(colours.max()) + 1
    for _ in range(depth):
        words = colours[senders].astype(np.int64) * kinds + kind
        # Sorting each node's words makes their order irrelevant. scipy sorts a matrix's rows.
        shape = nodes, count * kinds + 1
        heard = csr_array((np.zeros(len(words), bool), words, messages.starts), shape=shape)
        words = heard.sorted_indices().indices.astype(np.int64)
        colours, finer = numbered(paired(colours, own), messages.starts, words)
        if finer == count:
            break
        levels.append(colours)
        count = finer
    return np.stack(levels)


def colours_of(x: Sparse, messages: Messages, depth: int) -> np.ndarray:
    # Each fold has its own encoding, but the same nodes usually have equal features in all.
    first, _ = numbered(np.zeros(len(x.starts) - 1, np.int64), x.starts, paired(*x[1:]))
    question = [np.array(depth), first, *messages]
    for asked, answer in list(RECENT):
        if all(map(np.array_equal, asked, question)):
            return answer
    colours = refine(first, messages, depth)
    RECENT.append((question, colours))
    return colours
