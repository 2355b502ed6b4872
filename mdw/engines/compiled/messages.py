"""GIN, GCN, GraphSAGE and GAT differ in how a node weighs its neighbours and itself.

With the edge's weight a, the degree weight w and the (weighted) degree d:

                neighbour u of v                    v itself
    GIN         w_u a                               w_v
    GCN         w_u a / √((1 + d_u)(1 + d_v))       w_v / (1 + d_v)
    GraphSAGE   w_u a / d_v                         w_v, through a matrix of its own
    GAT         w_u a, times the attention          w_v, as one more message

Only the attention is learned, so the rest is worked out once. A Linear commutes with it.
"""

import numpy as np
from scipy.sparse import csr_array

from mdw.config.models import GAT, GCN, SAGE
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
    nodes = dataset.node_count
    ends = dataset.edges.ravel(), dataset.edges[:, ::-1].ravel()
    by_receiver = csr_array((np.arange(len(ends[0])) // 2, ends), shape=(nodes, nodes))
    starts, sender, edge = by_receiver.indptr, by_receiver.indices, by_receiver.data
    receiver = np.repeat(np.arange(nodes), np.diff(starts))

    weights = np.ones(len(edge)) if features.weights is None else features.weights[edge]
    degree = degrees(dataset, features)
    own = degree_weights(degree, settings)
    scales = own[sender] * weights
    if settings.spec.layer == GCN:
        scales = scales / np.sqrt((1 + degree[sender]) * (1 + degree[receiver]))
        own = own / (1 + degree)
    elif settings.spec.layer == SAGE:
        scales = scales / degree[receiver]
    types = np.full(len(edge), -1) if features.types is None else features.types[edge]
    if settings.spec.layer == GAT:
        loops = (sender, np.arange(nodes)), (receiver, np.arange(nodes)), (scales, own), (types, -1)
        sender, receiver, scales, types = (np.insert(a, starts[1:], loop) for a, loop in loops)
        starts = starts + np.arange(nodes + 1)
    return Messages(
        starts.astype(np.uint32),
        (sender - receiver).astype(np.int32),
        scales.astype(np.float32),
        types.astype(np.int32),
        own.astype(np.float32),
    )
