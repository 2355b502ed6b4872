"""A graph for a user's own module: as the `Data` that it is given, and as what MDW can draw."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from torch_geometric.data import Data
from torch_geometric.utils import from_networkx, from_smiles

from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import simple_edges
from mdw.datasets.options import Reading
from mdw.datasets.readers.formats import read_smiles
from mdw.datasets.readers.pyg_fields import is_one_hot
from mdw.errors import MDWError


def as_data(graph: Any) -> Data:
    """A SMILES and a networkx graph get the features that PyG's own converters give them."""
    if isinstance(graph, str):
        read_smiles([graph], Reading(labelled=False), named=False)  # which says what is wrong
        return from_smiles(graph)
    if isinstance(graph, nx.Graph):
        return from_networkx(graph)
    if not isinstance(graph, Data) or graph.edge_index is None:
        raise MDWError(
            "A module has no dataset, so give it a graph: a homogeneous PyG Data with an "
            "edge_index, a networkx graph or a SMILES."
        )
    if graph.batch is not None and graph.batch.any():
        raise MDWError("Give one graph, not a batch of them.")
    return copy(graph).apply(lambda tensor: tensor.detach().cpu().to_dense())  # on a copy


def drawable(data: Data) -> Dataset:
    """With the same numbers for its nodes, and no target."""
    count, ends = data.num_nodes or 0, data.edge_index.numpy().T
    if not count or not ((ends >= 0) & (ends < count)).all():
        raise MDWError(f"This graph has {count} nodes, which its edge_index doesn't fit.")
    graph = Dataset("your graph", np.array([0, count]), simple_edges(ends, count), np.zeros(1), [])
    x = None if data.x is None else data.x.float().numpy().reshape(count, -1)
    # Whole numbers are codes, which have no mean for an absent node to take.
    has_mean = x is not None and data.x.is_floating_point()
    kind = "attributes" if has_mean else "identity"
    graph = replace(graph, attributes=x if has_mean else None, benchmark={"features": kind})
    with suppress(MDWError):
        molecule = read_smiles([getattr(data, "smiles", "")], Reading(labelled=False), named=False)
        if molecule.node_count == count and np.array_equal(molecule.edges, graph.edges):
            return replace(molecule, attributes=graph.attributes, benchmark=graph.benchmark)
    if x is None or not is_one_hot(x):
        return graph
    types = list(map(str, range(x.shape[1])))
    return replace(graph, node_labels=x.argmax(axis=1)[:, None], node_types=types)
