"""Running the layers one after another, and the record of what they computed."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from mdw.models.structure import Structure
from mdw.models.weighting import degree_weights, fusion_coefficients


class Stack(NamedTuple):
    """What a model doesn't compute is None, or empty."""

    states: list[Tensor]  # K of [N, H], each layer's output
    degree_weights: Tensor | None  # [N, 1]
    fusion: Tensor | None  # [K, N]
    attention: list[Tensor]  # K of [entries of A + I, heads]
    fused: list[Tensor]  # c^l h^l; without fusion, the states themselves


def run_layers(
    layers: nn.ModuleList,
    x: Tensor,
    graph: Structure,
    weight_form: str | None,
    fusion_form: str | None,
    input_dropout: float = 0,
) -> Stack:
    weights = degree_weights(graph.degree, weight_form) if weight_form else None
    h, states, attention = x, [], []
    for layer in layers:
        h = dropout(h, input_dropout)
        h = layer(h, graph) if weights is None else layer(h, graph, weights)
        if isinstance(h, tuple):
            h, heard = h
            attention.append(heard)
        states.append(h)
    if not fusion_form:
        return Stack(states, weights, None, attention, states)
    fusion = fusion_coefficients(states, fusion_form)
    fused = [c * h for c, h in zip(fusion.unsqueeze(2), states)]
    return Stack(states, weights, fusion, attention, fused)


def dropout(h: Tensor, rate: float) -> Tensor:
    """F.dropout, with a way of drawing the mask that is faster on a CPU."""
    if not rate or not h.is_floating_point():
        return h
    return h * torch.rand_like(h).ge_(rate).div_(1 - rate)
