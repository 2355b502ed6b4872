"""One node's update in one layer, with its real numbers."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection
from mdw.engines.pytorch.batches import GraphBatch, whole_graph
from mdw.engines.pytorch.fitted import FittedNetwork
from mdw.models.stack import has_shortcut


class Update(NamedTuple):
    senders: np.ndarray  # the node itself, then its neighbours
    weights: np.ndarray | None  # what each one's vector is multiplied by; None if it is not a sum
    # Their states. With edge types, those after the first Linear and scaled by the type's vector.
    vectors: np.ndarray
    edge_types: list[str]  # of the edge from each sender, if the model uses types; "" for itself
    edge_weights: np.ndarray | None
    output: np.ndarray
    shortcut: bool  # the output includes the node's state before, by a residual connection

    @property
    def lengths(self) -> np.ndarray:
        return np.linalg.norm(self.vectors, axis=1)

    @property
    def gathered(self) -> np.ndarray | None:
        return None if self.weights is None else self.weights @ self.vectors

    @property
    def shares(self) -> np.ndarray | None:
        """Each message's length, as a share of all the messages' lengths."""
        if self.weights is None:
            return None
        sizes = np.abs(self.weights) * self.lengths
        return sizes / (sizes.sum() or 1)


def convolution(layer: nn.Module) -> Any:
    """The layer, or the convolution that stands in its frame."""
    return getattr(layer, "conv", layer)


def sum_weights(
    layer: nn.Module, batch: GraphBatch, node: int, degree_weights: Tensor | None = None
) -> np.ndarray | None:
    """Each node's weight in `node`'s sum. The sum is linear, so its gradient is exactly that."""
    if not (gather := getattr(convolution(layer), "gather", None)):
        return None
    probe = torch.ones(len(batch.x), requires_grad=True)
    with torch.enable_grad():
        sent = probe if degree_weights is None else degree_weights * probe
        gathered = gather(sent.unsqueeze(1), batch.edge_index, batch.edge_weight)
        return torch.autograd.grad(gathered[node, 0], probe)[0].numpy()


def typed_vectors(conv: Any, states: np.ndarray, types: Tensor) -> np.ndarray:
    """s_type ⊙ W h for each sender."""
    first = next(getattr(conv, name) for name in ("linear1", "lin_l", "lin") if hasattr(conv, name))
    return conv.edge_scale(None, types).numpy() * (states @ first.weight.numpy().T)


def node_update(
    model: FittedNetwork, graph: Dataset, seen: Inspection, node: int, layer: int, head: int = 0
) -> Update:
    batch = whole_graph(graph, model.encoding)
    part = model.network.layers[layer - 1]
    mine = np.roll(np.flatnonzero(seen.entries[:, 0] == node), 1)  # its self loop is the last entry
    senders, edges = seen.entries[mine, 1], torch.tensor(mine[1:])
    if layer > 1:
        vectors = seen.states[layer - 2, senders, : model.settings.hidden]
    else:
        vectors = batch.x.index_select(0, torch.tensor(senders)).to_dense().numpy()
    edge_weights = None if batch.edge_weight is None else np.r_[1, batch.edge_weight[edges]]

    weights: np.ndarray | None
    if seen.attention:
        weights = seen.attention_of(layer, head)[mine]
        weights = weights * (1 if edge_weights is None else edge_weights)
        weights = weights * (1 if seen.degree_weights is None else seen.degree_weights[senders])
    else:
        given = None if seen.degree_weights is None else torch.tensor(seen.degree_weights)
        weights = sum_weights(part, batch, node, given)
        weights = None if weights is None else weights[senders]

    names = []
    if batch.edge_type is not None:
        types = torch.cat([torch.tensor([-1]), batch.edge_type[edges]])  # -1 scales nothing
        known = [*(graph.names.edge_types.get(t, t) for t in model.encoding.edge_types), ""]
        names = [known[code] for code in types]
        if weights is not None:
            vectors = typed_vectors(convolution(part), vectors, types)
        if heads := seen.heads_in(layer):
            vectors = np.split(vectors, heads, axis=1)[min(head, heads - 1)]
    output = seen.states[layer - 1, node]
    is_last = layer == len(seen.states) and model.network.heads is None
    output = output[: len(seen.bias)] if is_last else output[: model.settings.hidden]
    shortcut = model.settings.residual and has_shortcut(model.network.layers, layer - 1)
    return Update(senders, weights, vectors, names, edge_weights, output, shortcut)
