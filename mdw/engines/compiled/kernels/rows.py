"""Finding which nodes are alike, and giving each kind one row."""

import numpy as np

from mdw.engines.compiled.kernels.arrays import Batch, Messages
from mdw.engines.compiled.kernels.jit import (
    Integers,
    Places,
    PlaceTable,
    Words,
    inlined,
    kernel,
)

MIXER = -7046029254386353131  # 2⁶⁴ over the golden ratio: a product with it stirs all bits


@inlined
def same(heads: Words, starts: Places, words: Words, a: int, b: int) -> bool:
    length = np.int64(starts[a + 1]) - starts[a]
    equal = heads[a] == heads[b] and length == np.int64(starts[b + 1]) - starts[b]
    for i in range(length if equal else 0):
        equal &= words[starts[a] + i] == words[starts[b] + i]
    return equal


@kernel
def number_alike(heads: Words, starts: Places, words: Words, table: Integers, out: Places) -> int:
    """Number the signatures (heads[i], words[starts[i] : starts[i + 1]]), and count the kinds.

    The hash only says where to start looking. Two get one number only if every word agrees.
    The table comes full of -1, and its length is a power of two above the number of signatures.
    """
    kinds, last = 0, len(table) - 1
    for i in range(len(heads)):
        mixed = heads[i] * MIXER
        for e in range(starts[i], starts[i + 1]):
            mixed = (mixed ^ (mixed >> 32) ^ words[e]) * MIXER
        slot = (((mixed ^ (mixed >> 32)) * MIXER) >> 32) & last
        while table[slot] >= 0 and not same(heads, starts, words, i, table[slot]):
            slot = (slot + 1) & last
        if table[slot] < 0:
            table[slot], out[i] = i, kinds
            kinds += 1
        else:
            out[i] = out[table[slot]]
    return kinds


@inlined
def copy(source: np.ndarray, target: np.ndarray, added: np.number) -> None:
    for i in range(len(source)):
        target[i] = source[i] + added


@kernel
def place_nodes(graphs: Places, node_starts: Places, messages: Messages, batch: Batch) -> None:
    """Give the graphs' nodes their places, and copy their messages, which every layer reads."""
    own, place, count = batch.messages, 0, 0
    for b in range(len(graphs)):
        batch.starts[b] = place
        node, end = node_starts[graphs[b]], node_starts[graphs[b] + 1]
        start, stop = messages.starts[node], messages.starts[end]
        nodes, starts, theirs = batch.nodes[place:], own.starts[place:], messages.starts[node:end]
        for i in range(len(theirs)):
            nodes[i], starts[i] = node + i, theirs[i] - start + count
        copy(messages.senders[start:stop], own.senders[count:], np.uint32(place - node))
        copy(messages.scales[start:stop], own.scales[count:], np.float32(0))
        copy(messages.types[start:stop], own.types[count:], np.int32(0))
        place, count = place + len(theirs), count + len(messages.senders[start:stop])
    batch.starts[len(graphs)], own.starts[place] = place, count


@kernel
def number_rows(colours: PlaceTable, row_by_colour: Integers, batch: Batch) -> None:
    """Give each colour a row. The batch has counts of 0; `row_by_colour` is all -1, and is left so.

    Colours only split, so each level looks at the rows of the level above, and only the last at
    all nodes. Rows are in the order in which the batch's own nodes first show them.
    """
    places = row_above = np.arange(len(batch.nodes)).astype(np.uint32)
    counts_above, merged = np.ones(len(places), np.float32), np.empty(len(places), np.uint32)
    for level in range(len(batch.rows) - 1, -1, -1):
        colour_of = colours[min(level, len(colours) - 1)]
        row_of, first, counts = batch.row_of[level], batch.first[level], batch.counts[level]
        rows = 0
        for r in range(len(places)):
            # Written without a branch, since the CPU can't guess whether a colour is new.
            colour = colour_of[batch.nodes[places[r]]]
            new = row_by_colour[colour] < 0
            merged[r] = row_by_colour[colour] = row_by_colour[colour] + new * (rows + 1)
            rows += new
        for r in range(len(places) - 1, -1, -1):
            first[merged[r]] = places[r]
            counts[merged[r]] += counts_above[r]
            row_by_colour[colour_of[batch.nodes[places[r]]]] = -1
        for place in range(len(row_of)):
            row_of[place] = merged[row_above[place]]
        batch.rows[level] = rows
        places, row_above, counts_above = first[:rows], row_of, counts
