"""How alike neighbouring nodes' states are. Both measures fall to 0 under over-smoothing."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from mdw.models.structure import Structure


class Smoothness(NamedTuple):
    energy: float  # Σ_v Σ_{u ∈ N(v)} ‖h_v − h_u‖² over Σ_v ‖h_v‖²: Dirichlet's, free of scale
    distance: float  # the mean of 1 − cos(h_v, h_u) over the edges


def smoothness(states: list[Tensor], graphs: list[Structure]) -> Smoothness:
    """Of one layer, over one or more batches."""
    rough, size, apart, edges = sum(map(sums, states, graphs), torch.zeros(4)).tolist()
    return Smoothness(rough / size if size else 0.0, apart / edges if edges else 0.0)


def sums(h: Tensor, graph: Structure) -> Tensor:
    v = graph.senders.rows()
    u = graph.senders.columns
    nodes = torch.ones_like(h[:, 0]) if graph.owners.values is None else graph.owners.values
    pairs = nodes[v] if graph.senders.values is None else nodes[v] * graph.senders.values

    def gaps(x: Tensor) -> Tensor:
        return pairs @ (x.index_select(0, v) - x.index_select(0, u)).square().sum(dim=1)

    # For unit vectors, 1 − cos is half the squared distance.
    parts = (
        gaps(h),
        nodes @ h.square().sum(dim=1),
        gaps(normalize(h)) / 2,
        (nodes * graph.degree[:, 0]).sum(),
    )
    return torch.stack(parts).cpu()
