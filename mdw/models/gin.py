"""The graph isomorphism layer of Xu et al. 2019, with room for MDW-GCN's degree weights."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from mdw.models.normalisation import BatchNorm
from mdw.models.structure import Structure, project


class GINLayer(nn.Module):
    """h'_v = MLP(Σ_{u ∈ N(v) ∪ {v}} w_u h_u) (eq. 6-7); without weights w, GIN (eq. 4).

    The MLP is Linear, BatchNorm, ReLU, twice. Its Linears have no bias, since BatchNorm
    would subtract it again. [N, F] to [N, H].
    """

    equation = r"\mathrm{MLP}(m)"  # as the pages show it

    def __init__(self, in_channels: int, out_channels: int, learn_eps: bool = False) -> None:
        super().__init__()
        self.eps = nn.Parameter(torch.zeros(1)) if learn_eps else None
        self.linear1 = nn.Linear(in_channels, out_channels, bias=False)
        self.norm1 = BatchNorm(out_channels)
        self.linear2 = nn.Linear(out_channels, out_channels, bias=False)
        self.norm2 = BatchNorm(out_channels)

    def gather(self, h: Tensor, graph: Structure, weights: Tensor | None = None) -> Tensor:
        messages = h if weights is None else weights * h
        total = graph.neighbour_sum(messages)
        return total if self.eps is None else total + self.eps * messages  # its own, 1 + ε times

    def forward(self, h: Tensor, graph: Structure, weights: Tensor | None = None) -> Tensor:
        # A Linear commutes with the sum. Taken first, it keeps wide inputs cheap.
        h = self.gather(project(h, self.linear1.weight), graph, weights)
        h = self.norm1(h, graph.twins).relu_()
        return self.norm2(linear(h, self.linear2.weight), graph.twins).relu_()
