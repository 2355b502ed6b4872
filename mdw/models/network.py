"""Layers, fusion, read-out and heads, put together into a model of whole graphs."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.nn import global_add_pool

from mdw.models.gin import GINLayer
from mdw.models.readout import READOUTS
from mdw.models.stack import Stack, form_of, run_layers
from mdw.models.weighting import FUSION_FORMS, WEIGHT_FORMS, DegreeWeight, Similarity


class Trace(NamedTuple):
    """A forward pass with its intermediates."""

    logits: Tensor  # [B, C]; for a numeric target, standardised values
    stack: Stack
    terms: list[Tensor]  # [N, H] for each layer that is read: what its read-out adds up
    from_input: Tensor | None = None  # [N, C] each node's term in the input head


class GraphNetwork(nn.Module):
    """A model made of three choices: the layer, degree weights, and which layers are read.

    logits = Linear⁰(Σ_v x_v) + Σ_l Linear^l(Σ_v c^l_v h^l_v) (eq. 11-12)

    `weight_form` and `fusion_form` switch MDW-GCN's two ideas on. Each is a function or a name in
    weighting.py; with both None this is GIN. With `all_layers` off only the last layer is read.
    With `residual`, each layer after the first adds its result to the state before it.
    """

    def __init__(
        self,
        in_channels: int,
        hidden_channels: int,
        num_layers: int,
        out_channels: int,
        *,
        layer: Callable[[int, int, int], nn.Module] = GINLayer,
        edge_types: int = 0,
        weight_form: str | DegreeWeight | None = None,
        fusion_form: str | Similarity | None = None,
        all_layers: bool = True,
        input_head: bool = True,
        readout: str = "sum",
        dropout: float = 0.5,
        residual: bool = False,
    ) -> None:
        super().__init__()
        if readout not in READOUTS:
            raise ValueError(f"readout can't be {readout!r}: choose from {', '.join(READOUTS)}")
        self.readout = readout
        self.residual = residual
        self.weigh = form_of(weight_form, WEIGHT_FORMS)
        self.fuse = form_of(fusion_form, FUSION_FORMS)
        self.layers_read = num_layers if all_layers else 1

        widths = [in_channels] + [hidden_channels] * (num_layers - 1)
        self.layers = nn.ModuleList(layer(width, hidden_channels, edge_types) for width in widths)
        self.dropout = nn.Dropout(dropout)
        # One Linear over the read-outs side by side is the sum of one Linear for each.
        self.heads = nn.Linear(self.layers_read * hidden_channels, out_channels)
        self.input_head = nn.Linear(in_channels, out_channels, bias=False) if input_head else None

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        batch: Tensor | None = None,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        """Logits [B, C] from PyG's usual arguments. Self loops are dropped, as layers add them."""
        kept = edge_index[0] != edge_index[1]
        edge_weight, edge_type = (a if a is None else a[kept] for a in (edge_weight, edge_type))
        x = x.to(self.heads.weight.dtype)
        return self.trace(x, edge_index[:, kept], batch, edge_weight, edge_type).logits

    def trace(
        self,
        x: Tensor,
        edge_index: Tensor,
        batch: Tensor | None = None,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
        graphs: int | None = None,
    ) -> Trace:
        """The forward pass. Training and inspection both call this."""
        batch = edge_index.new_zeros(len(x)) if batch is None else batch
        graphs = graphs or int(batch.max()) + 1
        node_terms = READOUTS[self.readout]

        edges = edge_index, edge_weight, edge_type
        stack = run_layers(
            self.layers, x, *edges, weigh=self.weigh, fuse=self.fuse, residual=self.residual
        )
        terms = [node_terms(h, batch, graphs) for h in stack.fused[-self.layers_read :]]
        pooled = torch.cat([global_add_pool(h, batch, graphs) for h in terms], dim=1)  # [B, K·H]
        logits = self.heads(self.dropout(pooled))
        if self.input_head is None:
            return Trace(logits, stack, terms)
        from_input = self.input_head(node_terms(x, batch, graphs))
        return Trace(logits + global_add_pool(from_input, batch, graphs), stack, terms, from_input)

    def contributions(self, trace: Trace) -> Tensor:
        """Each layer's and node's term of the logits, input first: [1 + K, N, C].

        In evaluation, a graph's terms and the heads' bias add up to its logits exactly.
        """
        heads = self.heads.weight.unflatten(1, (self.layers_read, -1))
        parts = heads.new_zeros(1 + len(self.layers), len(trace.terms[0]), len(heads))
        parts[-self.layers_read :] = torch.einsum("knh,ckh->knc", torch.stack(trace.terms), heads)
        if trace.from_input is not None:
            parts[0] = trace.from_input
        return parts


class MDWGCN(GraphNetwork):
    """MDW-GCN (Yang et al.): GIN with degree-weighted sums and cosine-weighted layer fusion.

    Call it as `model(x, edge_index, batch)`. With both switches off it is GIN. With
    `edge_types=T` it also takes `edge_type` after `edge_weight`, which follows `batch`.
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
        edge_types: int = 0,
        input_head: bool = True,
        dropout: float = 0.5,
    ) -> None:
        super().__init__(
            in_channels,
            hidden_channels,
            num_layers,
            out_channels,
            edge_types=edge_types,
            weight_form="linear" if degree_weights else None,
            fusion_form="cosine" if fusion else None,
            input_head=input_head,
            dropout=dropout,
        )
