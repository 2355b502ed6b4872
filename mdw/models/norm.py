"""Batch normalisation over nodes, and what stands in its place in a layer without it."""

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm


class NodeNorm(nn.BatchNorm1d):
    """nn.BatchNorm1d, except that a lone node, which has no variance, gets the running one."""

    def forward(self, h: Tensor) -> Tensor:
        if len(h) > 1:
            return super().forward(h)
        return batch_norm(h, self.running_mean, self.running_var, self.weight, self.bias)


class Bias(nn.Module):
    """h + b. A Linear before a BatchNorm has no bias, so without the BatchNorm it needs this."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(channels))

    def forward(self, h: Tensor) -> Tensor:
        return h + self.bias


def written(total: str, activation: str, norm: bool) -> str:
    """How a layer ends, as LaTeX for the pages. BatchNorm brings its own bias."""
    inner = rf"\mathrm{{BN}}({total})" if norm else f"{total} + b"
    return rf"\mathrm{{{activation}}}({inner})" if activation else f"({inner})"
