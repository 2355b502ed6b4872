"""Batch normalisation over nodes, where one row may stand for several identical nodes."""

from typing import Any

import torch
from torch import Tensor, nn

from mdw.models.structure import Twins

MOMENTUM, EPSILON = 0.1, 1e-5  # PyTorch's


class BatchNorm(nn.Module):
    """nn.BatchNorm1d, except that it takes rows with unequal shares and survives a lone node."""

    running_mean: Tensor
    running_var: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(channels))
        self.bias = nn.Parameter(torch.zeros(channels))
        self.register_buffer("running_mean", torch.zeros(channels))
        self.register_buffer("running_var", torch.ones(channels))

    def forward(self, h: Tensor, twins: Twins | None = None) -> Tensor:
        nodes = twins.nodes if twins else len(h)
        learning = self.training and nodes > 1  # one node has no variance to divide by
        running = self.running_mean, self.running_var
        if learning and twins:
            return WeightedNorm.apply(h, self.weight, self.bias, twins, running)
        return torch.batch_norm(
            h, self.weight, self.bias, *running, learning, MOMENTUM, EPSILON, True
        )


class WeightedNorm(torch.autograd.Function):
    """Normalise by a weighted mean and variance. The gradient is written out, for speed."""

    @staticmethod
    def forward(
        ctx: Any,
        h: Tensor,
        weight: Tensor,
        bias: Tensor,
        twins: Twins,
        running: tuple[Tensor, Tensor],
    ) -> Tensor:
        share, nodes = twins
        mean = share @ h
        centred = h - mean
        variance = share @ (centred * centred)
        running[0].lerp_(mean, MOMENTUM)
        running[1].lerp_(variance * (nodes / (nodes - 1)), MOMENTUM)
        inverse = variance.add_(EPSILON).rsqrt_()
        standard = centred.mul_(inverse)
        gain = weight * inverse
        ctx.kept = standard, gain, share
        return torch.addcmul(bias, standard, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        standard, gain, share = ctx.kept
        grad_bias = grad.sum(dim=0)
        grad_weight = (grad * standard).sum(dim=0)
        through_statistics = torch.addcmul(grad_bias, standard, grad_weight)
        grad_h = torch.addcmul(grad, share.unsqueeze(1), through_statistics, value=-1).mul_(gain)
        return grad_h, grad_weight, grad_bias, None, None
