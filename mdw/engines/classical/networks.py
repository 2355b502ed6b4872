"""Baselines for one network: label propagation for its nodes, and Adamic-Adar for its links."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import edge_keys
from mdw.engines.classical.fitting import Candidate, ClassicalProblem, Fitted
from mdw.tasks.features import encode_edges
from mdw.tasks.links import visible

ALPHAS = (0.5, 0.8, 0.95)  # the share of a node's value that comes from its neighbours
FADED = 1e-5  # propagation stops when a further step counts for less than this
NEIGHBOURS_AT_ONCE = 2_000_000


def adjacency(dataset: Dataset, weights: np.ndarray | None = None) -> sparse.csr_array:
    values = np.ones(len(dataset.edges)) if weights is None else weights.astype(float)
    upper = sparse.csr_array((values, tuple(dataset.edges.T)), shape=(dataset.node_count,) * 2)
    return upper + upper.T


def label_propagation(problem: ClassicalProblem) -> Iterator[Candidate]:
    """Zhou et al. 2004, from the training nodes. It uses no node features."""
    a = adjacency(problem.dataset, encode_edges(problem.dataset, problem.encoding).weights)
    degrees = a.sum(axis=1)
    scale = sparse.diags_array(np.where(degrees > 0, degrees, 1) ** -0.5)
    for alpha in ALPHAS:
        yield Candidate({"alpha": alpha}, partial(propagate, problem, scale @ a @ scale, alpha))


def propagate(problem: ClassicalProblem, step: sparse.csr_array, alpha: float) -> Fitted:
    """Each node gets the mean of the known values, weighted by how much of each reaches it."""
    target, train = problem.target, problem.split.train
    truth = target.truth(train)
    values = np.nan_to_num(target.as_columns(train))
    known = ~np.isnan(truth).reshape(len(train), -1)
    sources = np.zeros((problem.dataset.node_count, target.width + known.shape[1]))
    sources[train] = np.hstack([values, known])
    spread = sources
    for _ in range(math.ceil(math.log(FADED, alpha))):
        spread = sources + alpha * (step @ spread)
    totals, reached = np.hsplit(spread, [target.width])
    predictions = np.tile(target.trivial(train), (len(spread), 1))  # for nodes that nothing reaches
    np.divide(totals, reached, out=predictions, where=reached > 0)
    return Fitted(lambda nodes: predictions[nodes], 0)


def adamic_adar(problem: ClassicalProblem) -> Iterator[Candidate]:
    """Adamic & Adar 2003, on the training edges."""
    network = visible(problem.dataset, problem.split)

    def predict(pairs: np.ndarray) -> np.ndarray:
        index = adamic_adar_index(network, pairs)[:, None]
        return (index + 0.01) / (index + 1)  # the same order, within (0, 1); not a probability

    yield Candidate({}, lambda: Fitted(predict, 0))


def adamic_adar_index(network: Dataset, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the sum of 1 / log(degree) over the neighbours that the two share."""
    a, nodes, degrees = adjacency(network), network.node_count, network.degrees
    edges = np.append(edge_keys(network.edges, nodes), nodes**2)  # sorted; no search passes the end
    rarity = 1 / np.log(degrees.clip(2))
    # Only the end with fewer neighbours is listed, so that a hub costs no more than a leaf.
    small, large = np.take_along_axis(pairs, degrees[pairs].argsort(axis=1), axis=1).T
    batch = degrees[small].cumsum() // NEIGHBOURS_AT_ONCE
    sums = []
    for part in np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(batch)) + 1):
        pair, neighbour = a[small[part]].nonzero()
        keys = edge_keys(np.stack([large[part][pair], neighbour], axis=1), nodes)
        shared = edges[edges.searchsorted(keys)] == keys
        sums.append(np.bincount(pair[shared], rarity[neighbour[shared]], len(part)))
    return np.concatenate(sums)
