"""The graph attention layer of Veličković et al. 2018."""

from torch import Tensor, nn
from torch.nn.functional import elu
from torch_geometric.nn import GATConv
from torch_geometric.utils import add_self_loops

from mdw.models.edges import EdgeScale, with_own
from mdw.models.norm import NodeNorm, written


class GATLayer(GATConv):
    """h'_v = ELU(Σ_{u ∈ N(v) ∪ {v}} α_vu W h_u + b), for several heads side by side.

    α_vu = softmax_u LeakyReLU(a_dst · W h_v + a_src · W h_u)

    PyG's GATConv, with edge types and weights. [N, F] to [N, H], and the attention [E + N, heads].
    The heads share the width. With `norm`, a BatchNorm takes the place of b.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        bias: bool = True,
        heads: int = 4,
        attention_dropout: float = 0,
        norm: bool = False,
        one_head_if_last: bool = True,  # since a model's outputs can't be divided among heads
    ) -> None:
        heads = 1 if last and one_head_if_last else heads
        width = out_channels // heads
        norm = norm and not last
        bias = bias and not norm
        super().__init__(in_channels, width, heads, dropout=attention_dropout, bias=bias)
        self.edge_scale = EdgeScale(edge_types, out_channels)
        self.norm = NodeNorm(out_channels) if norm else nn.Identity()
        self.last = last
        one_head = written(r"W_{\text{head}} m", "" if last else "ELU", norm)
        self.equation = one_head.removesuffix(")") + r" \;\|\, \dots)"

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        z = self.lin(x).unflatten(1, (self.heads, -1))  # [N, heads, H / heads]
        entries, _ = add_self_loops(edge_index, num_nodes=len(z))
        scores = (z * self.att_src).sum(dim=2), (z * self.att_dst).sum(dim=2)
        attention = self.edge_updater(entries, alpha=scores, edge_attr=None, size=None)

        factor = attention.unsqueeze(2)  # [E + N, heads, 1]
        if (scale := with_own(self.edge_scale(edge_weight, edge_type), len(z))) is not None:
            factor = factor * scale.expand(-1, z[0].numel()).unflatten(1, z.shape[1:])
        h = self.propagate(entries, x=z, alpha=factor, size=None).flatten(1)
        h = h if self.bias is None else h + self.bias
        return h if self.last else elu(self.norm(h)), attention

    def message(self, x_j: Tensor, alpha: Tensor) -> Tensor:
        return alpha * x_j
