"""MDW-GCN's two ideas. Both are computed from the graph and the states; neither is learned."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.linalg import vecdot, vector_norm

TINY = 1e-8  # a shorter vector has no direction


def degree_weights(degree: Tensor, form: str = "linear") -> Tensor:
    """How loudly each node speaks: w_u = 1 + deg(u) (eq. 5), or the gentler log(2 + deg(u))."""
    return (2 + degree).log() if form == "log" else 1 + degree


def fusion_coefficients(states: list[Tensor], form: str = "cosine") -> Tensor:
    """How closely each layer agrees with the sum of all layers, node by node: [K, N]."""
    cosines = Cosines.apply(*states)
    return cosines.softmax(dim=0) if form == "softmax" else cosines


def cosines_with_total(states: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """c^l_v = cos(h^l_v, t_v), where t_v = Σ_l h^l_v; 0 for a zero vector (eq. 8-10).

    Gives c, and for the gradient's sake the inverse lengths and t.
    """
    total = sum(states[1:], states[0])  # [N, H]
    dots = torch.stack([vecdot(h, total) for h in states])  # [K, N]
    lengths = torch.stack([vector_norm(h, dim=1) for h in (*states, total)])  # [K + 1, N]
    inverse = torch.where(lengths > TINY, 1 / lengths.clamp(min=TINY), 0)
    return dots * inverse[:-1] * inverse[-1], inverse, total


class Cosines(torch.autograd.Function):
    """The cosines with their gradient written out: autograd's makes many more passes."""

    @staticmethod
    def forward(ctx: Any, *states: Tensor) -> Tensor:
        cosines, inverse, total = cosines_with_total(states)
        ctx.save_for_backward(cosines, inverse, total, *states)
        return cosines

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, ...]:
        """∂c/∂h = t / (|h| |t|) − c h / |h|², and likewise for t, of which every h is a part."""
        cosines, inverse, total, *states = ctx.saved_tensors
        if torch.is_grad_enabled():  # a second derivative must see where these came from
            cosines, inverse, total = cosines_with_total(states)
        across = (grad * inverse[:-1] * inverse[-1]).unsqueeze(2).unbind()
        pull = -grad * cosines
        along = (pull * inverse[:-1].square()).unsqueeze(2).unbind()
        grad_total = total * (pull.sum(dim=0) * inverse[-1].square()).unsqueeze(1)
        for h, a in zip(states, across):
            grad_total.addcmul_(h, a)
        return tuple(
            grad_total.addcmul(total, a).addcmul_(h, b) for h, a, b in zip(states, across, along)
        )
