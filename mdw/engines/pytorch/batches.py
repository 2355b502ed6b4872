"""A dataset held on the device as flat tensors, from which batches are cut by index."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mdw.datasets.dataset import Dataset
from mdw.models.network import Trace
from mdw.models.node_network import NodeNetwork
from mdw.tasks.encoding import Encoding
from mdw.tasks.features import encode, encode_edges

# Features this wide and this empty stay sparse.
WIDE, EMPTY = 256, 0.8


class GraphBatch(NamedTuple):
    """PyG's usual arguments, in the order that GraphNetwork.trace takes them."""

    x: Tensor
    edge_index: Tensor  # each edge twice in a row: from its lower node, then back
    batch: Tensor
    edge_weight: Tensor | None
    edge_type: Tensor | None
    graphs: int

    @property
    def edges(self) -> tuple[Tensor, Tensor | None, Tensor | None]:
        """The arguments of a layer, after x."""
        return self.edge_index, self.edge_weight, self.edge_type

    def through(self, network: Any) -> Trace:
        if isinstance(network, NodeNetwork):
            return network.trace(self.x, *self.edges)
        return network.trace(*self)


class Room(NamedTuple):
    """The lengths of a batch's tensors. The host knows them, so it never waits for the device."""

    nodes: int
    edges: int
    entries: int  # of sparse features


class Spans:
    """Where each graph's rows lie in a flat tensor of nodes, edges or non-zero features."""

    def __init__(self, starts: np.ndarray, device: str) -> None:
        self.host_sizes, self.last = np.diff(starts), int(starts[-1]) - 1
        self.starts = torch.tensor(starts, dtype=torch.long, device=device)
        self.sizes = self.starts.diff()

    def total(self, ids: Tensor) -> Tensor:
        return self.sizes[ids].sum()

    def cut(self, ids: Tensor, length: int) -> tuple[Tensor, Tensor, Tensor]:
        """These graphs' rows; which of the graphs each is in; and how far each graph has moved.

        If they have fewer rows than `length`, the rest are arbitrary.
        """
        sizes, places = self.sizes[ids], torch.arange(length, device=ids.device)
        ends = sizes.cumsum(0)
        owner = torch.searchsorted(ends[:-1], places, right=True)
        moved = ends - sizes - self.starts[ids]
        return (places - moved[owner]).clamp(max=self.last), owner, moved


class DeviceGraphs:
    def __init__(self, dataset: Dataset, encoding: Encoding, device: str = "cpu") -> None:
        def put(array: np.ndarray, kind: torch.dtype) -> Tensor:
            return torch.tensor(array, dtype=kind, device=device)

        self.device, self.width = device, encoding.width
        self.nodes = Spans(dataset.node_starts, device)
        self.edges = Spans(2 * dataset.edge_starts, device)
        both_ways = np.hstack([dataset.edges, dataset.edges[:, ::-1]]).reshape(-1, 2)
        self.edge_index = put(both_ways.T, torch.long).contiguous()
        types, weights = encode_edges(dataset, encoding)
        self.edge_type = None if types is None else put(types.repeat(2), torch.long)
        self.edge_weight = None if weights is None else put(weights.repeat(2), torch.float)

        x = encode(dataset, encoding)
        self.sparse = self.width > WIDE and x.nnz < (1 - EMPTY) * dataset.node_count * self.width
        self.entries = Spans(x.indptr[dataset.node_starts], device)
        if self.sparse:
            entries = x.sorted_indices().tocoo()
            self.places = put(np.stack(entries.coords), torch.long)
            self.x = put(entries.data, torch.float)
        else:
            self.x = put(x.toarray(), torch.float)

    def batches(self, graphs: np.ndarray, size: int) -> Iterator[GraphBatch]:
        return (self.cut(ids, self.room_for(part)) for ids, part in self.parts(graphs, size))

    def parts(self, numbers: np.ndarray, size: int) -> Iterator[tuple[Tensor, np.ndarray]]:
        """Nearly equal ones, on the device and on the host. A tiny batch would upset BatchNorm."""
        count = -(-len(numbers) // size)
        on_device = torch.tensor(numbers, dtype=torch.long, device=self.device).tensor_split(count)
        return zip(on_device, np.array_split(numbers, count))

    def room_for(self, graphs: np.ndarray) -> Room:
        spans = self.nodes, self.edges, self.entries
        return Room(*(int(each.host_sizes[graphs].sum()) for each in spans))

    def cut(self, ids: Tensor, room: Room) -> GraphBatch:
        nodes, batch, moved = self.nodes.cut(ids, room.nodes)
        edges, owner, _ = self.edges.cut(ids, room.edges)
        edge_index = self.edge_index.index_select(1, edges) + moved[owner]
        weight, kind = (a if a is None else a[edges] for a in (self.edge_weight, self.edge_type))
        if self.sparse:
            entries, owner, _ = self.entries.cut(ids, room.entries)
            rows, columns = self.places.index_select(1, entries)
            places, shape = torch.stack([rows + moved[owner], columns]), (len(nodes), self.width)
            x = torch.sparse_coo_tensor(
                places, self.x[entries], shape, is_coalesced=True, check_invariants=False
            )
        else:
            x = self.x.index_select(0, nodes)
        return GraphBatch(x, edge_index, batch, weight, kind, len(ids))


def whole_graph(graph: Dataset, encoding: Encoding, device: str = "cpu") -> GraphBatch:
    """A dataset that is one graph."""
    return next(DeviceGraphs(graph, encoding, device).batches(np.array([0]), 1))
