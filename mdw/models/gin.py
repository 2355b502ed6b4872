"""The graph isomorphism layer of Xu et al. 2019, on which MDW-GCN is built."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing
from torch_geometric.typing import OptTensor

from mdw.models.edges import EdgeScale, scaled
from mdw.models.norm import Bias, NodeNorm


class GINLayer(MessagePassing):
    """h'_v = MLP((1 + ε) x_v + Σ_{u ∈ N(v)} x_u) (eq. 4). [N, F] to [N, H].

    Given x_u = w_u h_u, it is MDW-GCN's degree-weighted layer (eq. 6-7).

    The MLP is Linear, BatchNorm, ReLU, twice. Its first Linear commutes with the sum and is taken
    before it, so that messages have H channels for an edge's type to scale. The Linears have no
    bias, since BatchNorm would subtract it again. Without `norm`, a bias takes BatchNorm's place.
    """

    equation = r"\mathrm{MLP}(m)"  # as the pages show it

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        learn_eps: bool = False,
        norm: bool = True,
    ) -> None:
        super().__init__(aggr="sum")
        self.eps = nn.Parameter(torch.zeros(1)) if learn_eps else 0
        self.edge_scale = EdgeScale(edge_types, out_channels)
        self.linear1 = nn.Linear(in_channels, out_channels, bias=False)
        self.norm1 = NodeNorm(out_channels) if norm else Bias(out_channels)
        self.linear2 = nn.Linear(out_channels, out_channels, bias=False)
        self.norm2 = NodeNorm(out_channels) if norm else Bias(out_channels)
        self.last = last

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        m = self.gather(self.linear1(x), edge_index, edge_weight, edge_type)
        h = self.norm2(self.linear2(self.norm1(m).relu()))
        return h if self.last else h.relu()

    def gather(
        self,
        z: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        scale = self.edge_scale(edge_weight, edge_type)
        return (1 + self.eps) * z + self.propagate(edge_index, z=z, scale=scale)

    def message(self, z_j: Tensor, scale: OptTensor) -> Tensor:
        return scaled(z_j, scale)
