"""GIN, GCN, GraphSAGE and GAT differ in how a node weighs its neighbours and itself.

With the edge's weight a, the degree weight w and the (weighted) degree d:

                neighbour u of v                    v itself
    GIN         w_u a                               w_v
    GCN         w_u a / √((1 + d_u)(1 + d_v))       w_v / (1 + d_v)
    GraphSAGE   w_u a / d_v                         w_v, through a matrix of its own
    GAT         w_u a, times the attention          w_v, times the attention

Only the attention is learned, so the rest is worked out once. A Linear commutes with it.
"""

import numpy as np
from scipy.sparse import csr_array

from mdw.config.models import GCN, SAGE
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.compiled.kernels.arrays import Messages
from mdw.tasks.features import EdgeFeatures


def degrees(dataset: Dataset, features: EdgeFeatures) -> np.ndarray:
    if features.weights is None:
        return dataset.degrees.astype(float)
    return np.bincount(dataset.edges.ravel(), features.weights.repeat(2), dataset.node_count)


def degree_weights(degree: np.ndarray, settings: Settings) -> np.ndarray:
    base = np.log(2 + degree) if settings.weight_form == "log" else 1 + degree
    return base**settings.power


def messages_of(dataset: Dataset, features: EdgeFeatures, settings: Settings) -> Messages:
    nodes = np.arange(dataset.node_count)
    receiver = np.concatenate([nodes, dataset.edges.ravel()])  # the self loops, then the edges
    sender = np.concatenate([nodes, dataset.edges[:, ::-1].ravel()])
    edges = slice(len(nodes), None)

    degree = degrees(dataset, features)
    scales, types = degree_weights(degree, settings)[sender], np.full(len(sender), -1, np.int32)
    if features.weights is not None:
        scales[edges] *= features.weights.repeat(2)
    if features.types is not None:
        types[edges] = features.types.repeat(2)
    if settings.spec.layer == GCN:
        scales /= np.sqrt((1 + degree[sender]) * (1 + degree[receiver]))
    elif settings.spec.layer == SAGE:
        scales[edges] /= degree[receiver[edges]]

    # scipy groups them by receiver, and keeps their order within each group.
    by_receiver = csr_array((np.ones(len(sender), bool), (receiver, np.arange(len(sender)))))
    starts, order = by_receiver.indptr.astype(np.uint32), by_receiver.indices
    senders = sender.astype(np.uint32)[order]
    return Messages(starts, senders, scales.astype(np.float32)[order], types[order])
