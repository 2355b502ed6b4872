"""How alike two graphs are: the features that both have, as a share of those that either has.

That is Tanimoto's coefficient. A molecule's features are the bits of its Morgan fingerprint, and
any other graph's are its nodes' WL colours.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np
from scipy import sparse

from mdw.datasets.dataset import Dataset
from mdw.engines.classical.colour_counts import colour_counts
from mdw.processes import in_batches, in_threads
from mdw.tasks.encoding import Encoding

WL_ROUNDS = 2  # as far as a Morgan fingerprint looks
PAIRS_AT_ONCE = 500_000
COMMON = 0.01  # a feature is, if this share of the graphs has it
WORTH_A_WORKER = 12_000  # fingerprints


def morgan_bits(smiles: list[str]) -> sparse.csr_array:
    from mdw.prediction.morgan import WIDTH, bits_set  # RDKit is slow to import

    counts, bits = map(np.concatenate, zip(*in_batches(bits_set, smiles, WORTH_A_WORKER)))
    starts = np.append(0, counts.cumsum()).astype(np.int32)
    return sparse.csr_array((np.ones(len(bits), np.uint8), bits, starts), (len(smiles), WIDTH))


def wl_bits(graphs: Dataset, encoding: Encoding) -> sparse.csr_array:
    """A graph with three nodes of a colour has three bits for it, so that counts matter."""

    counts = sparse.hstack(list(islice(colour_counts(graphs, encoding), WL_ROUNDS + 1))).tocoo()
    times = counts.data.astype(int)
    copy = np.arange(times.sum()) - np.repeat(times.cumsum() - times, times)  # 0, 1, 2 for three
    colour = np.repeat(counts.col.astype(np.int64), times)
    bits = np.unique(colour * times.max() + copy, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(bits), np.uint8), (np.repeat(counts.row, times), bits)))


def most_similar(
    new: sparse.csr_array, old: sparse.csr_array, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `new`, the nearest rows of `old` and their similarities: [new, count].

    The nearest comes first, and of equals the earliest. A thread holds only a block of pairs.
    """
    count, step = min(count, old.shape[0]), max(1, PAIRS_AT_ONCE // old.shape[0])
    nearest, similarity = np.empty((new.shape[0], count), int), np.empty((new.shape[0], count))
    new_sizes, old_sizes = (np.diff(each.indptr).astype(np.float32) for each in (new, old))
    shared = overlap(new, old)

    def search(first: int) -> None:
        rows = slice(first, first + step)
        both, total = shared(rows), new_sizes[rows, None] + old_sizes
        # This ranks as both / either does, with one pass fewer.
        block, each = np.divide(both, total, out=total), np.arange(len(both))
        for rank in range(count):
            nearest[rows, rank] = best = block.argmax(axis=1)
            its = both[each, best].astype(float)
            similarity[rows, rank] = its / (new_sizes[rows] + old_sizes[best] - its)
            block[each, best] = -1

    in_threads(search, range(0, new.shape[0], step))
    return nearest, similarity


def overlap(new: sparse.csr_array, old: sparse.csr_array) -> Callable[[slice], np.ndarray]:
    """For some rows of `new`, the number of features that each shares with each row of `old`.

    Nearly all of the work is in a few common features. They are added up as dense rows of bytes,
    which is six times as fast as a sparse product.
    """
    kind = np.min_scalar_type(np.diff(new.indptr).max(initial=0))
    asked = np.flatnonzero(np.bincount(new.indices))
    new, holders = new[:, asked].astype(kind), old.T.tocsr()[asked].astype(kind)
    common = np.diff(holders.indptr) >= COMMON * old.shape[0]
    new_common, common_holders = new[:, common], holders[common].toarray()
    new_rare, rare_holders = new[:, ~common], holders[~common]
    return lambda rows: (
        new_common[rows] @ common_holders + (new_rare[rows] @ rare_holders).toarray()
    )
