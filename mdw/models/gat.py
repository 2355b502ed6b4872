"""The graph attention layer of Veličković et al. 2018."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, elu, leaky_relu

from mdw.models.structure import Structure, project


class GATLayer(nn.Module):
    """h'_v = ELU(Σ_{u ∈ N(v) ∪ {v}} α_vu W h_u + b), for several heads side by side.

    α_vu = softmax_u LeakyReLU(a_receiver · W h_v + a_sender · W h_u)

    [N, F] to [N, H], and the attention [entries of A + I, heads]. A last layer has one head.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        heads: int = 4,
        attention_dropout: float = 0,
        last: bool = False,
    ) -> None:
        super().__init__()
        self.heads = 1 if last else heads
        self.attention_dropout = attention_dropout
        self.last = last

        self.equation = ("" if last else r"\mathrm{ELU}") + r"(W_{\text{head}} m + b \;\|\, \dots)"

        def glorot(*shape: int) -> nn.Parameter:
            return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape)))

        self.weight = glorot(out_channels, in_channels)
        self.a_receiver = glorot(self.heads, out_channels // self.heads)
        self.a_sender = glorot(self.heads, out_channels // self.heads)
        self.bias = nn.Parameter(torch.zeros(out_channels))

    def forward(self, h: Tensor, graph: Structure) -> tuple[Tensor, Tensor]:
        receiver = graph.senders.rows()
        sender = graph.senders.columns
        z = project(h, self.weight).unflatten(1, (self.heads, -1))  # [N, heads, H / heads]
        scores = (z * self.a_receiver).sum(2).index_select(0, receiver)
        scores = scores + (z * self.a_sender).sum(2).index_select(0, sender)
        attention = softmax_by_receiver(leaky_relu(scores, 0.2), receiver, len(z))
        heard = dropout(attention, self.attention_dropout, self.training).unsqueeze(2)
        out = torch.zeros_like(z).index_add(0, receiver, heard * z.index_select(0, sender))
        out = out.flatten(1) + self.bias
        return out if self.last else elu(out), attention


def softmax_by_receiver(scores: Tensor, receiver: Tensor, nodes: int) -> Tensor:
    empty = scores.new_zeros(nodes, scores.shape[1])
    places = receiver[:, None].expand_as(scores)
    highest = empty.scatter_reduce(0, places, scores.detach(), "amax", include_self=False)
    raised = (scores - highest.index_select(0, receiver)).exp()
    return raised / empty.index_add(0, receiver, raised).index_select(0, receiver)
