"""A batch's edges as sparse matrices, and the product that every layer is built on."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding, linear, pad


class Sparse(NamedTuple):
    """A matrix row by row (CSR): row r has its entries at columns[starts[r]:starts[r + 1]]."""

    starts: Tensor
    columns: Tensor
    values: Tensor | None = None  # all ones, if None

    @staticmethod
    def from_pairs(rows: Tensor, columns: Tensor, size: int) -> "Sparse":
        starts = pad(torch.bincount(rows, minlength=size).cumsum(0), (1, 0))
        return Sparse(starts, columns[rows.argsort(stable=True)])

    def rows(self) -> Tensor:
        """The row of each entry."""
        return torch.repeat_interleave(self.starts.diff(), output_size=len(self.columns))

    def times(self, x: Tensor) -> Tensor:
        # embedding_bag is this very product, and faster than torch.sparse on a CPU.
        return torch.embedding_bag(
            x, self.columns, self.starts, False, 0, False, self.values, include_last_offset=True
        )[0]


class Product(torch.autograd.Function):
    """matrix @ x. Its gradient is transpose @ grad, and the caller has the transpose ready."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Sparse, transpose: Sparse) -> Tensor:
        ctx.transpose = transpose
        return matrix.times(x.detach())

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transpose.times(grad.contiguous()), None, None


class Twins(NamedTuple):
    """For a batch in which one row stands for several nodes that have equal states."""

    share: Tensor  # [N] each row's share of the nodes
    nodes: int


class Structure(NamedTuple):
    """Who is joined to whom, and who belongs to which graph."""

    senders: Sparse  # A + I: row v lists v and its neighbours
    receivers: Sparse  # its transpose; on an undirected graph, the same matrix
    members: Sparse  # row b lists the nodes of graph b
    owners: Sparse  # its transpose: row v names the graph of node v
    degree: Tensor  # [N, 1] neighbours, without the node itself
    twins: Twins | None = None  # None if every row is one node

    @staticmethod
    def from_edges(x: Tensor, edge_index: Tensor, batch: Tensor | None = None) -> "Structure":
        """From PyG's arguments. Edges may be directed; messages go from row 0 to row 1."""
        nodes = torch.arange(len(x), device=x.device)
        batch = torch.zeros_like(nodes) if batch is None else batch
        edges = edge_index[:, edge_index[0] != edge_index[1]]  # I supplies the self loops
        source, target = torch.cat([edges, nodes.expand(2, -1)], dim=1)
        senders = Sparse.from_pairs(target, source, len(x))
        return Structure(
            senders,
            receivers=Sparse.from_pairs(source, target, len(x)),
            members=Sparse.from_pairs(batch, nodes, int(batch.max()) + 1),
            owners=Sparse.from_pairs(nodes, batch, len(x)),
            degree=(senders.starts.diff() - 1).to(x.dtype).unsqueeze(1),
        )

    @property
    def batch(self) -> Tensor:
        """The graph of each node, [N]."""
        return self.owners.columns

    def neighbour_sum(self, h: Tensor) -> Tensor:
        """(A + I) h: each node's state plus its neighbours'."""
        return Product.apply(h, self.senders, self.receivers)

    def graph_sum(self, h: Tensor) -> Tensor:
        """The sum over each graph's nodes: [N, H] to [B, H]."""
        return Product.apply(h, self.members, self.owners)


def project(x: Tensor, weight: Tensor) -> Tensor:
    """x Wᵀ. A very wide one-hot x comes as the positions of its ones, with -1 for none."""
    if x.is_floating_point():
        return linear(x, weight)
    return (embedding(x.clamp(min=0), weight.t()) * (x >= 0).unsqueeze(-1)).sum(dim=1)
