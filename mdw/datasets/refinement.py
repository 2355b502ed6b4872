"""Colour refinement, the Weisfeiler-Leman (WL) test. No message passing sees more than it does."""

from collections.abc import Iterator

import numpy as np


def neighbour_lists(edges: np.ndarray, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """The entries of A + I as (rows, columns), sorted by row."""
    a, b = edges.astype(np.int64).T
    keys = np.concatenate([a * nodes + b, b * nodes + a, np.arange(nodes) * (nodes + 1)])
    return np.divmod(np.sort(keys), nodes)


def renumber(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def refine(colours: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
    """The nodes' colours after 0, 1, 2, … rounds.

    Two nodes keep a common colour while they had one and their neighbours' colours match too.
    """
    random = np.random.RandomState(0)
    starts = np.searchsorted(rows, np.arange(len(colours)))
    colours = renumber(colours)
    while True:
        yield colours
        # A sum of random 64-bit numbers names a multiset; two collide about once in 2⁶⁴.
        own, sent = random.randint(2**64, size=(2, colours.max() + 1), dtype=np.uint64)[:, colours]
        colours = renumber(own + np.add.reduceat(sent[columns], starts))
