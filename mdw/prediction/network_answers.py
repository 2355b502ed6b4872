"""What a run predicts within its own network: the unlabelled nodes, or the missing links."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from mdw.datasets.dataset import Dataset
from mdw.engines.classical.networks import adjacency
from mdw.errors import MDWError
from mdw.prediction.answers import Answers, interval_notes, numbers_of
from mdw.prediction.intervals import COVERAGE
from mdw.prediction.uncertainty import uncertainty_of
from mdw.store.models import all_fold_models
from mdw.store.run import Run
from mdw.tasks.splits import TRAIN

TOP_LINKS = 1000
MAX_LINKS = 1_000_000
MAX_RANKED_NODES = 100_000  # every pair is scored, so the time grows with their square
PAIRS_AT_ONCE = 4_000_000
CUT_OFF = "no path joins it to a node that was trained on"

ScoreRows = Callable[[int, int], np.ndarray]  # (first, end) → nodes first:end × nodes first:


def node_name(network: Dataset, node: int) -> str:
    return network.names.nodes[node] if network.names.nodes else str(node)


def unlabelled(run: Run) -> np.ndarray:
    """The nodes that lack their class, or any of their values."""
    values = run.target.values.reshape(run.dataset.node_count, -1)
    return np.flatnonzero(~run.target.known | np.isnan(values).any(axis=1))


def node_answers(run: Run, coverage: float = COVERAGE) -> Answers:
    from scipy.sparse.csgraph import connected_components  # it loads all of scipy.linalg

    network, target, nodes = run.dataset, run.target, unlabelled(run)
    uncertainty = uncertainty_of(run)  # an unfinished run says so
    widths = uncertainty.half_widths(coverage, len(nodes))
    by_fold = all_fold_models(run).by_member(network)[:, nodes]
    numbers = numbers_of(target, by_fold, uncertainty, widths)
    pieces = connected_components(adjacency(network))[1]
    cut_off = ~np.isin(pieces[nodes], pieces[(run.roles == TRAIN).any(axis=0)])
    about = {"node": nodes.tolist(), "name": [node_name(network, node) for node in nodes.tolist()]}
    trust: dict[str, list] = dict.fromkeys(("nearest", "similarity"), [None] * len(nodes))
    trust |= {"unfamiliar": cut_off.tolist(), "note": np.where(cut_off, CUT_OFF, "").tolist()}
    notes = [] if len(nodes) else ["Every node is labelled, so there is nothing to predict."]
    return Answers(target, about, numbers, trust, notes=notes + interval_notes(widths, coverage))


def why_no_ranking(network: Dataset) -> str:
    if network.node_count <= MAX_RANKED_NODES:
        return ""
    return (
        f"Missing links are ranked for up to {MAX_RANKED_NODES:,} nodes, and {network.name} has "
        f"{network.node_count:,}."
    )


def best_pairs(network: Dataset, score: ScoreRows, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The unjoined pairs that score highest, and their scores. Only a block is held at a time."""
    nodes, joined = network.node_count, adjacency(network)
    pairs, scores = np.empty((0, 2), int), np.empty(0)
    step = max(1, PAIRS_AT_ONCE // nodes)
    for first in range(0, nodes, step):
        end = min(first + step, nodes)
        block = score(first, end)
        block[np.tril_indices(end - first)] = -np.inf  # each pair once, and no node with itself
        block[joined[first:end, first:].nonzero()] = -np.inf
        found = np.argwhere(block > (scores[-1] if len(scores) == top else -np.inf))
        pairs = np.concatenate([pairs, found + first])
        scores = np.concatenate([scores, block[tuple(found.T)]])
        best = np.argsort(-scores, kind="stable")[:top]
        pairs, scores = pairs[best], scores[best]
    return pairs, scores


def embedded_links(run: Run, top: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Ranked by the folds' mean logit.

    Its sigmoid is no probability, since training sees as many joined as unjoined pairs. Corrected
    for the network's density, it is still several times too high for the best pairs.
    """
    run.whole_summary()
    z = [model.outputs(run.dataset) for model in all_fold_models(run).members]  # with every edge
    wide = np.hstack(z).astype(np.float32)
    pairs, sums = best_pairs(run.dataset, lambda first, end: wide[first:end] @ wide[first:].T, top)
    logits = np.stack([(each[pairs[:, 0]] * each[pairs[:, 1]]).sum(axis=1) for each in z])
    spread = logits.std(axis=0, ddof=1) if len(z) > 1 else np.full(len(pairs), np.nan)
    return pairs, {"score": sums / len(z), "spread": spread}


def shared_neighbour_links(network: Dataset, top: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """By the Adamic-Adar index, which has nothing that differs by fold."""
    a = adjacency(network)
    rare = a @ sparse.diags_array(1 / np.log(network.degrees.clip(2)))
    pairs, index = best_pairs(network, lambda i, end: (rare[i:end] @ a)[:, i:].toarray(), top)
    blank = np.full(np.count_nonzero(index), np.nan)
    return pairs[index > 0], {"score": index[index > 0], "spread": blank}


def missing_links(run: Run, top: int = TOP_LINKS) -> pd.DataFrame:
    """The likeliest links among the pairs that the network doesn't join, best first."""
    network = run.dataset
    if not 1 <= top <= MAX_LINKS:
        raise MDWError(f"top can be from 1 to {MAX_LINKS:,}, not {top}.")
    if reason := why_no_ranking(network):
        raise MDWError(reason)
    neural = run.settings.spec.layer
    pairs, scores = embedded_links(run, top) if neural else shared_neighbour_links(network, top)
    ends = {"from": pairs[:, 0], "to": pairs[:, 1]}
    names = {end: [node_name(network, node) for node in nodes] for end, nodes in ends.items()}
    numbers = {f"{end}_node": nodes for end, nodes in ends.items()}
    return pd.DataFrame({"rank": np.arange(len(pairs)) + 1, **names, **scores, **numbers})
