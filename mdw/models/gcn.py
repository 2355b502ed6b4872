"""The graph convolution of Kipf & Welling 2017."""

import torch
from torch import Tensor, nn

from mdw.models.structure import Structure, project


class GCNLayer(nn.Module):
    """H' = ReLU(D̃^-½ (A + I) D̃^-½ H W + b), with D̃ = D + I (eq. 3).

    The equation has no bias b; we keep one, as PyG's GCNConv does. [N, F] to [N, H].
    """

    def __init__(self, in_channels: int, out_channels: int, last: bool = False) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(out_channels, in_channels)))
        self.bias = nn.Parameter(torch.zeros(out_channels))
        self.last = last  # a layer that gives logits has no ReLU
        self.equation = ("" if last else r"\mathrm{ReLU}") + r"(W m + b)"

    def gather(self, h: Tensor, graph: Structure) -> Tensor:
        scale = (graph.degree + 1).rsqrt()  # D̃^-½, [N, 1]
        return scale * graph.neighbour_sum(scale * h)

    def forward(self, h: Tensor, graph: Structure) -> Tensor:
        out = self.gather(project(h, self.weight), graph) + self.bias
        return out if self.last else out.relu()
