"""Layers, fusion, read-out and heads, put together into a graph classifier."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mdw.models.gin import GINLayer
from mdw.models.readout import node_terms
from mdw.models.stack import Stack, dropout, run_layers
from mdw.models.structure import Structure, project


class Trace(NamedTuple):
    """A forward pass with its intermediates."""

    logits: Tensor  # [B, C]
    stack: Stack
    terms: list[Tensor]  # [N, H] for each layer that is read: what its read-out adds up


class GraphNetwork(nn.Module):
    """A graph classifier made of three choices: convolution, degree weights, layer fusion.

    logits = Linear⁰(Σ_v x_v) + Σ_l Linear^l(Σ_v c^l_v h^l_v) (eq. 11-12)

    `weight_form` and `fusion_form` switch those two ideas on; with both None this is GIN.
    With `all_layers` off, only the last layer is read, as in GCN.
    """

    def __init__(
        self,
        in_channels: int,
        hidden_channels: int,
        num_layers: int,
        out_channels: int,
        *,
        layer: Callable[[int, int], nn.Module] = GINLayer,
        weight_form: str | None = None,
        fusion_form: str | None = None,
        all_layers: bool = True,
        input_head: bool = True,
        readout: str = "sum",
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.weight_form, self.fusion_form, self.readout = weight_form, fusion_form, readout
        self.layers_read = num_layers if all_layers else 1
        widths = [in_channels] + [hidden_channels] * (num_layers - 1)
        self.layers = nn.ModuleList(layer(width, hidden_channels) for width in widths)
        self.dropout = dropout
        # One Linear over the read-outs side by side is the sum of one Linear for each.
        self.heads = nn.Linear(self.layers_read * hidden_channels, out_channels)
        self.input_head = nn.Linear(in_channels, out_channels, bias=False) if input_head else None

    def forward(self, x: Tensor, edge_index: Tensor, batch: Tensor | None = None) -> Tensor:
        """Logits [B, C] from PyG's usual arguments."""
        x = x.to(self.heads.weight.dtype)
        return self.trace(x, Structure.from_edges(x, edge_index, batch)).logits

    def trace(self, x: Tensor, graph: Structure) -> Trace:
        """The forward pass. Training and inspection both call this."""
        stack = run_layers(self.layers, x, graph, self.weight_form, self.fusion_form)
        terms = [node_terms(h, graph, self.readout) for h in stack.fused[-self.layers_read :]]
        pooled = torch.cat([graph.graph_sum(h) for h in terms], dim=1)  # [B, K·H]
        logits = self.heads(dropout(pooled, self.dropout if self.training else 0))
        if self.input_head is not None:
            logits = logits + graph.graph_sum(self.input_terms(x, graph, self.input_head.weight))
        return Trace(logits, stack, terms)

    def input_terms(self, x: Tensor, graph: Structure, weight: Tensor) -> Tensor:
        """Each node's term in the input head's logits, [N, C]."""
        if x.is_floating_point():
            return project(node_terms(x, graph, self.readout), weight)
        return node_terms(project(x, weight), graph, self.readout)

    def contributions(self, x: Tensor, graph: Structure, trace: Trace) -> Tensor:
        """Each layer's and node's term of the logits, input first: [1 + K, N, C].

        In evaluation, a graph's terms and the heads' bias add up to its logits exactly.
        """
        heads = self.heads.weight.unflatten(1, (self.layers_read, -1))
        parts = heads.new_zeros(1 + len(self.layers), len(x), len(heads))
        parts[-self.layers_read :] = torch.einsum("knh,ckh->knc", torch.stack(trace.terms), heads)
        if self.input_head is not None:
            parts[0] = self.input_terms(x, graph, self.input_head.weight)
        return parts


class MDWGCN(GraphNetwork):
    """MDW-GCN (Yang et al.): GIN with degree-weighted sums and cosine-weighted layer fusion.

    Call it as `model(x, edge_index, batch)`. With both switches off it is GIN.
    """

    def __init__(
        self,
        in_channels: int,
        hidden_channels: int,
        num_layers: int,
        out_channels: int,
        *,
        degree_weights: bool = True,
        fusion: bool = True,
        input_head: bool = True,
        dropout: float = 0.5,
    ) -> None:
        super().__init__(
            in_channels,
            hidden_channels,
            num_layers,
            out_channels,
            weight_form="linear" if degree_weights else None,
            fusion_form="cosine" if fusion else None,
            input_head=input_head,
            dropout=dropout,
        )
