"""The graph convolution of Kipf & Welling 2017."""

from torch import Tensor, nn
from torch_geometric.nn import GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import add_self_loops

from mdw.models.edges import EdgeScale, scaled, with_own
from mdw.models.norm import NodeNorm, written


class GCNLayer(GCNConv):
    """H' = ReLU(D̃^-½ (A + I) D̃^-½ H W + b), with D̃ = D + I (eq. 3). [N, F] to [N, H].

    PyG's GCNConv, with edge types. The equation has no bias b; we keep one, as PyG does.
    With `norm`, H' = ReLU(BatchNorm(D̃^-½ (A + I) D̃^-½ H W)).
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        bias: bool = True,
        norm: bool = False,
    ) -> None:
        norm = norm and not last
        super().__init__(in_channels, out_channels, bias=bias and not norm)
        self.edge_scale = EdgeScale(edge_types, out_channels)
        self.norm = NodeNorm(out_channels) if norm else nn.Identity()
        self.last = last
        self.equation = written("W m", "" if last else "ReLU", norm)

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        h = self.gather(self.lin(x), edge_index, edge_weight, edge_type)
        h = h if self.bias is None else h + self.bias
        return h if self.last else self.norm(h).relu()

    def gather(
        self,
        z: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        with_loops = add_self_loops(edge_index, edge_weight, fill_value=1.0, num_nodes=len(z))
        entries, norm = gcn_norm(*with_loops, len(z), add_self_loops=False, dtype=z.dtype)
        by_type = with_own(self.edge_scale(None, edge_type), len(z))
        return self.propagate(entries, x=z, edge_weight=scaled(norm.unsqueeze(1), by_type))

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        return edge_weight * x_j
