"""One graph as PyG's `Data`."""

import numpy as np
import torch
from torch_geometric.data import Data

from mdw.datasets.graph_data import GraphData


def one_hot(codes: np.ndarray, width: int) -> torch.Tensor:
    return torch.nn.functional.one_hot(torch.tensor(codes).long(), width).float()


def as_pyg(graph: GraphData, degrees: np.ndarray) -> Data:
    """`degrees` are the distinct ones of the whole dataset, so that all x are equally wide."""
    both_ways = np.concatenate([graph.edges, graph.edges[:, ::-1]])
    order = np.lexsort(both_ways.T[::-1])
    y = torch.tensor(graph.targets)
    data = Data(edge_index=torch.tensor(both_ways[order].T).long().contiguous())
    data.y = y.long() if graph.target_kind == "class" else y.float()
    if graph.node_labels is not None:
        data.x = one_hot(graph.node_labels, len(graph.node_types)).sum(1)
        if graph.attributes is not None:
            data.attributes = torch.tensor(graph.attributes)
    elif graph.attributes is not None:
        data.x = torch.tensor(graph.attributes)
    else:
        data.x = one_hot(degrees.searchsorted(graph.degrees), len(degrees))
    if graph.descriptors is not None:
        data.descriptors = one_hot(graph.descriptors, len(graph.descriptor_types)).sum(1)
    if graph.edge_labels is not None:
        types = np.tile(graph.edge_labels, 2)[order]
        data.edge_type = torch.tensor(types).long()
        data.edge_attr = one_hot(types, len(graph.edge_types))
    if graph.edge_weights is not None:
        data.edge_weight = torch.tensor(np.tile(graph.edge_weights, 2)[order])
    if graph.roles is not None:
        for role, name in enumerate(("train_mask", "val_mask", "test_mask")):
            data[name] = torch.tensor(role == graph.roles.T).squeeze(1)  # a column for each fold
    if graph.smiles:
        data.smiles = graph.smiles[0]
    return data
