"""Batches of one shape. Made-up nodes and edges fill the room that the real ones leave.

They lie in made-up graphs, which no loss reads, so only BatchNorm has to be told to ignore them.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import batch_norm
from torch.overrides import TorchFunctionMode

from mdw.engines.pytorch.batches import DeviceGraphs, GraphBatch, Room

HEADROOM = 1.2  # batches vary, and a larger one than the room holds means recording the step anew
SPARE = 16  # nodes that are never real, so that made-up edges have ends


def room_around(needed: Room) -> Room:
    nodes, edges, entries = (int(HEADROOM * each) for each in needed)
    return Room(nodes + SPARE, edges, entries)


def fits(needed: Room, room: Room) -> bool:
    return all(a <= b for a, b in zip(needed._replace(nodes=needed.nodes + SPARE), room))


def padded_batch(graphs: DeviceGraphs, ids: Tensor, room: Room) -> tuple[GraphBatch, Tensor]:
    """These graphs and then as many made-up ones; and which nodes are real, [N]."""
    x, edge_index, batch, weight, kind, count = graphs.cut(ids, room)
    nodes, edges = (torch.arange(length, device=ids.device) for length in room[:2])
    real_nodes = graphs.nodes.total(ids)
    real = nodes < real_nodes
    # From one half of the made-up nodes to the other: with no cycle, their states stay small.
    half = (room.nodes - real_nodes) // 2
    senders = real_nodes + edges % half
    made_up = torch.stack([senders, senders + half])
    edge_index = edge_index.where(edges < graphs.edges.total(ids), made_up)
    batch = batch.where(real, count + nodes % count)
    x = dense(x, graphs.entries.total(ids)) if graphs.sparse else x * real.unsqueeze(1)
    return GraphBatch(x, edge_index, batch, weight, kind, 2 * count), real


def dense(x: Tensor, entries: Tensor) -> Tensor:
    """The first entries of a sparse matrix. Its own operations would wait for the host."""
    real = torch.arange(len(x.values()), device=entries.device) < entries
    rows, columns = x.indices()
    places = rows.where(real, len(x) - 1), columns
    return x.values().new_zeros(x.shape).index_put_(places, x.values() * real)


class NormOfReal(torch.autograd.Function):
    """BatchNorm over the real nodes. Autograd's backward pass would launch more operations."""

    @staticmethod
    def forward(
        saved: Any, h: Tensor, gamma: Tensor, beta: Tensor, real: Tensor, shares: Tensor, eps: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        mean = shares @ h
        gap = h - mean
        variance = shares @ (gap * gap)
        inverse = (variance + eps).rsqrt()
        saved.found = gap * inverse, gamma * inverse, real, shares
        saved.mark_non_differentiable(mean, variance)
        saved.set_materialize_grads(False)
        return beta.addcmul(saved.found[0], gamma), mean, variance

    @staticmethod
    def backward(saved: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (standard, scale, real, shares), d = saved.found, gradients[0]
        d_beta, d_gamma = real @ d, real @ (d * standard)
        d_h = d.addcmul(shares.unsqueeze(1), d_beta.addcmul(standard, d_gamma), value=-1)
        return scale * d_h, d_gamma, d_beta, None, None, None


class OverRealNodes(TorchFunctionMode):
    """Within this, BatchNorm in training takes its statistics from the real nodes alone."""

    def __init__(self, real: Tensor) -> None:
        super().__init__()
        count = real.sum()
        self.real, self.shares, self.unbiased = real.float(), real / count, count / (count - 1)

    def __torch_function__(
        self, function: Callable, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (self.normalise if function is batch_norm else function)(*args, **kwargs or {})

    def normalise(
        self, h: Tensor, running_mean: Tensor, running_var: Tensor, **given: Any
    ) -> Tensor:
        affine = given["weight"], given["bias"]
        out, mean, variance = NormOfReal.apply(h, *affine, self.real, self.shares, given["eps"])
        running_mean.lerp_(mean, given["momentum"])
        running_var.lerp_(variance * self.unbiased, given["momentum"])
        return out
