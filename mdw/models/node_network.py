"""The same layers without a read-out: one output for each node, for the node and link tasks."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from mdw.models.gin import GINLayer
from mdw.models.network import Trace
from mdw.models.stack import drop, form_of, run_layers
from mdw.models.weighting import FUSION_FORMS, WEIGHT_FORMS, DegreeWeight, Similarity


class NodeNetwork(nn.Module):
    """Each node's logits, or its embedding z.

    With `all_layers`, that is Σ_l Linear^l(c^l_v h^l_v). Otherwise it is the last layer's output,
    which then has `out_channels` and no activation, as in Kipf & Welling 2017. That layer has no
    shortcut, so `residual` acts only from three layers on. Dropout acts on every layer's input, the
    features included.
    """

    def __init__(
        self,
        in_channels: int,
        hidden_channels: int,
        num_layers: int,
        out_channels: int,
        *,
        layer: Callable[..., nn.Module] = GINLayer,
        edge_types: int = 0,
        weight_form: str | DegreeWeight | None = None,
        fusion_form: str | Similarity | None = None,
        all_layers: bool = True,
        dropout: float = 0.5,
        residual: bool = False,
    ) -> None:
        super().__init__()
        if fusion_form and not all_layers:
            raise ValueError("fusion needs all layers to be read, so that they have one width")
        self.weigh = form_of(weight_form, WEIGHT_FORMS)
        self.fuse = form_of(fusion_form, FUSION_FORMS)
        self.dropout = dropout
        self.residual = residual
        *widths, final = [in_channels] + [hidden_channels] * (num_layers - 1)
        self.layers = nn.ModuleList(layer(width, hidden_channels, edge_types) for width in widths)
        if all_layers:
            self.layers.append(layer(final, hidden_channels, edge_types))
        else:
            self.layers.append(layer(final, out_channels, edge_types, last=True))
        self.heads = nn.Linear(num_layers * hidden_channels, out_channels) if all_layers else None

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        return self.trace(x, edge_index, edge_weight, edge_type).logits

    def trace(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Trace:
        rate = self.dropout if self.training else 0
        edges = edge_index, edge_weight, edge_type
        stack = run_layers(
            self.layers,
            x,
            *edges,
            weigh=self.weigh,
            fuse=self.fuse,
            input_dropout=rate,
            residual=self.residual,
        )
        if self.heads is None:
            return Trace(stack.states[-1], stack, stack.states[-1:])
        return Trace(self.heads(drop(torch.cat(stack.fused, dim=1), rate)), stack, stack.fused)

    def contributions(self, trace: Trace) -> Tensor:
        """Each layer's term of each node's output, [1 + K, N, C]. The input has none."""
        parts = trace.logits.new_zeros(1 + len(self.layers), *trace.logits.shape)
        if self.heads is None:
            parts[-1] = trace.logits
        else:
            heads = self.heads.weight.unflatten(1, (len(self.layers), -1))
            parts[1:] = torch.einsum("knh,ckh->knc", torch.stack(trace.terms), heads)
        return parts


def link_logits(z: Tensor, pairs: Tensor) -> Tensor:
    """The inner-product decoder: a link (u, v) has the logit z_u · z_v. Pairs are [P, 2]."""
    return (z.index_select(0, pairs[:, 0]) * z.index_select(0, pairs[:, 1])).sum(dim=1)
