"""How much of a node's sum each neighbour gets: with degree weights, in GIN and in GCN."""

import numpy as np
import pandas as pd

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset


def sum_shares(
    graph: Dataset, node: int, weights: np.ndarray, settings: Settings | None = None
) -> pd.DataFrame:
    """A row for the node itself and then for each neighbour. Each column adds up to 1."""
    own = np.flatnonzero((graph.edges == node).any(axis=1))
    senders = np.r_[node, graph.edges[own].sum(axis=1) - node]
    plain = np.ones(len(senders))
    if graph.edge_weights is not None and (settings is None or settings.edge_weights):
        plain[1:] = graph.edge_weights[own]
    factors = {
        "Degree weights": plain * weights[senders],
        "GIN": plain,
        "GCN": plain / np.sqrt(1 + weighted_degrees(graph, settings)[senders]),
    }
    table = pd.DataFrame(factors, pd.Index(senders, name="sender"))
    return table / table.sum()


def most_uneven(graph: Dataset, nodes: np.ndarray) -> int:
    """Of these nodes, the one whose neighbours differ most in degree, which shows the idea best."""
    receivers, senders = np.r_[graph.edges, graph.edges[:, ::-1]].T
    ratio = pd.Series(graph.degrees[senders]).groupby(receivers).agg(["max", "min"])
    return int((ratio["max"] / ratio["min"]).reindex(nodes, fill_value=0).idxmax())


def weighted_degrees(graph: Dataset, settings: Settings | None = None) -> np.ndarray:
    """What a model takes for degrees: the sums of the edges' weights, where it uses those."""
    if graph.edge_weights is None or (settings and not settings.edge_weights):
        return graph.degrees
    return np.bincount(graph.edges.ravel(), graph.edge_weights.repeat(2), graph.node_count)
