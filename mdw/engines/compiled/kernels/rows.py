"""Finding which nodes are alike, and giving each kind one row."""

import numpy as np

from mdw.engines.compiled.kernels.arrays import Batch
from mdw.engines.compiled.kernels.jit import (
    ONE,
    Integers,
    Places,
    PlaceTable,
    Words,
    inlined,
    kernel,
)

DEGREES = 32  # that are told apart when nodes are put in order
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


@kernel
def place_nodes(
    graphs: Places, node_starts: Places, message_starts: Places, batch: Batch
) -> Places:
    """Give the graphs' nodes their places. Gives those places by the nodes' degrees, lowest first.

    Rows in that order have loops of one length side by side, whose ends the CPU can foresee.
    """
    degrees, ends = np.empty(len(batch.nodes), np.uint8), np.zeros(DEGREES + 1, np.uint32)
    place = 0
    for b in range(len(graphs)):
        batch.starts[b] = place
        for node in range(node_starts[graphs[b]], node_starts[graphs[b] + 1]):
            batch.nodes[place] = node
            degrees[place] = min(message_starts[node + 1] - message_starts[node], DEGREES - 1)
            ends[degrees[place] + 1] += 1
            place += 1
    batch.starts[len(graphs)] = place

    for degree in range(DEGREES):
        ends[degree + 1] += ends[degree]
    order = np.empty(len(degrees), np.uint32)
    for place in range(len(degrees)):
        order[ends[degrees[place]]] = place
        ends[degrees[place]] += 1
    return order


@kernel
def number_rows(order: Places, colours: PlaceTable, row_by_colour: Integers, batch: Batch) -> None:
    """Give each colour a row, as the batch's own nodes show them in this order of places.

    The batch comes with counts of 0. `row_by_colour` comes full of -1, and is left so.
    """
    for level in range(len(batch.rows)):
        colour_of = colours[min(level, len(colours) - 1)]
        row_of, first, counts = batch.row_of[level], batch.first[level], batch.counts[level]
        rows = 0
        for i in range(len(order)):
            # Written without a branch, since the CPU can't guess whether a colour is new.
            colour = colour_of[batch.nodes[order[i]]]
            new = row_by_colour[colour] < 0
            row = np.uint32(row_by_colour[colour] + new * (rows + 1))
            row_by_colour[colour] = row_of[order[i]] = row
            rows += new
        batch.rows[level] = rows
        for place in range(len(order)):
            first[row_of[place]] = place
            counts[row_of[place]] += ONE
            row_by_colour[colour_of[batch.nodes[place]]] = -1
