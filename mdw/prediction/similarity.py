"""How alike two graphs are: the features that both have, as a share of those that either has.

That is Tanimoto's coefficient. A molecule's features are the bits of its Morgan fingerprint, and
any other graph's are its nodes' WL colours.
"""

from itertools import islice

import numpy as np
from scipy import sparse

from mdw.datasets.dataset import Dataset
from mdw.tasks.encoding import Encoding

WL_ROUNDS = 2  # as far as a Morgan fingerprint looks
PAIRS_AT_ONCE = 500_000


def morgan_bits(smiles: list[str]) -> sparse.csr_array:
    from mdw.engines.classical.forest import morgan_counts  # RDKit and scikit-learn load slowly

    return morgan_counts(tuple(smiles)).sign()


def wl_bits(graphs: Dataset, encoding: Encoding) -> sparse.csr_array:
    """A graph with three nodes of a colour has three bits for it, so that counts matter."""
    from mdw.engines.classical.wl import colour_counts  # scikit-learn takes a second to load

    counts = sparse.hstack(list(islice(colour_counts(graphs, encoding), WL_ROUNDS + 1))).tocoo()
    times = counts.data.astype(int)
    copy = np.arange(times.sum()) - np.repeat(times.cumsum() - times, times)  # 0, 1, 2 for three
    colour = np.repeat(counts.col.astype(np.int64), times)
    bits = np.unique(colour * times.max() + copy, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(bits), np.float32), (np.repeat(counts.row, times), bits)))


def most_similar(
    new: sparse.csr_array, old: sparse.csr_array, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `new`, the nearest rows of `old` and their similarities: [new, count].

    The nearest comes first, and of equals the earliest. Only a block of pairs is held at a time.
    """
    count, step = min(count, old.shape[0]), max(1, PAIRS_AT_ONCE // old.shape[0])
    nearest, similarity = np.empty((new.shape[0], count), int), np.empty((new.shape[0], count))
    holders, new_sizes, old_sizes = old.T.tocsr(), new.sum(axis=1), old.sum(axis=1)
    for first in range(0, new.shape[0], step):
        rows = slice(first, first + step)
        both = (new[rows] @ holders).toarray()
        either = new_sizes[rows, None] + old_sizes - both
        block, each = both / either, np.arange(len(both))
        for rank in range(count):
            nearest[rows, rank] = best = block.argmax(axis=1)
            similarity[rows, rank] = both[each, best].astype(float) / either[each, best]
            block[each, best] = -1
    return nearest, similarity
