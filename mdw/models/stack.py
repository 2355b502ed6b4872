"""Running the layers one after another, with degree weights before each and fusion after all."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from mdw.models.edges import degrees
from mdw.models.weighting import DegreeWeight, Similarity

LARGE = 1e15  # single precision ends at 3e38


class Stack(NamedTuple):
    """What the layers computed. What a model doesn't compute is None, or empty."""

    states: list[Tensor]  # K of [N, H], each layer's output
    degree_weights: Tensor | None  # [N]
    fusion: Tensor | None  # [K, N]
    attention: list[Tensor]  # K of [E + N, heads]
    fused: list[Tensor]  # c^l h^l; without fusion, the states themselves


def run_layers(
    layers: nn.ModuleList,
    x: Tensor,
    edge_index: Tensor,
    edge_weight: Tensor | None = None,
    edge_type: Tensor | None = None,
    *,
    weigh: DegreeWeight | None = None,
    fuse: Similarity | None = None,
    input_dropout: float = 0,
    residual: bool = False,
) -> Stack:
    weights = weigh(degrees(x, edge_index, edge_weight)) if weigh else None
    states: list[Tensor] = []
    h, attention = x, []
    for layer in layers:
        h = drop(h, input_dropout)
        if weights is not None:
            h = h * weights.unsqueeze(1)  # w_u h_u (eq. 6)
        h = layer(h, edge_index, edge_weight, edge_type)
        if isinstance(h, tuple):  # a layer with attention
            h, alpha = h
            attention.append(alpha)
        if residual and has_shortcut(layers, len(states)):
            h = states[-1] + h  # neither dropout nor degree weights act on the shortcut
        states.append(h)
    if not fuse:
        return Stack(states, weights, None, attention, states)
    fusion = fuse(torch.stack(states)) if layers.training else fuse_safely(fuse, states)
    fused = [c.unsqueeze(1) * h for c, h in zip(fusion, states)]  # c^l_v h^l_v (eq. 11)
    return Stack(states, weights, fusion, attention, fused)


def has_shortcut(layers: nn.ModuleList, k: int) -> bool:
    """A residual connection joins two hidden states: features and outputs have other widths."""
    return k > 0 and not getattr(layers[k], "last", False)


def fuse_safely(fuse: Similarity, states: list[Tensor]) -> Tensor:
    """In training BatchNorm keeps the states small. An unseen hub's may be too large to square."""
    layers = torch.stack(states)
    if (layers.abs() > LARGE).any():
        return fuse(layers.cpu().double()).to(layers)
    return fuse(layers)


def drop(h: Tensor, rate: float) -> Tensor:
    """Dropout, also of a sparse input, whose zeros have nothing to drop."""
    if not h.is_sparse or not rate:
        return dropout(h, rate)
    kept = dropout(h.values(), rate)
    return torch.sparse_coo_tensor(
        h.indices(), kept, h.shape, is_coalesced=True, check_invariants=False
    )


def form_of(given: str | Callable | None, known: Mapping[str, Callable]) -> Callable | None:
    """A function as it is, or the one with this name."""
    if given is None or callable(given):
        return given
    if given not in known:
        raise ValueError(f"{given!r} is not a function, nor one of {', '.join(known)}")
    return known[given]
