"""GraphSAGE (Hamilton et al. 2017), with its four aggregators."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from mdw.models.structure import Structure, project


class SAGELayer(nn.Module):
    """h'_v = ReLU(W_own h_v + W · AGGREGATE({h_u : u ∈ N(v)}) + b). [N, F] to [N, H].

    The "gcn" aggregator has no W_own: it takes the mean over N(v) ∪ {v}. As in PyG's SAGEConv,
    all neighbours are used, not a sample, and states are not scaled to unit length.
    """

    def __init__(
        self, in_channels: int, out_channels: int, aggregator: str = "mean", last: bool = False
    ) -> None:
        super().__init__()
        self.aggregator, self.last = aggregator, last
        self.message = nn.Linear(in_channels, out_channels)
        if aggregator != "gcn":
            self.own = nn.Linear(in_channels, out_channels, bias=False)
        if aggregator == "pool":
            self.combine = nn.Linear(out_channels, out_channels)
        if aggregator == "lstm":
            self.lstm = nn.LSTM(out_channels, out_channels)
            self.combine = nn.Linear(out_channels, out_channels)

    @property
    def equation(self) -> str:
        inner = {"gcn": "W m", "mean": "W' OWN + W m"}.get(self.aggregator)
        inner = inner or rf"W' OWN + W\,\mathrm{{{self.aggregator}}}(\text{{neighbours}})"
        return ("" if self.last else r"\mathrm{ReLU}") + f"({inner} + b)"

    def gather(self, h: Tensor, graph: Structure) -> Tensor | None:
        """The two aggregators that are means; the others are not linear."""
        if self.aggregator == "gcn":
            return graph.neighbour_sum(h) / (graph.degree + 1)
        if self.aggregator == "mean":
            return (graph.neighbour_sum(h) - h) / graph.degree.clamp(min=1)
        return None

    def forward(self, h: Tensor, graph: Structure) -> Tensor:
        messages = project(h, self.message.weight)
        bias = self.message.bias
        if (mean := self.gather(messages, graph)) is not None:
            out = mean + bias
        elif self.aggregator == "pool":
            out = self.combine(neighbour_max((messages + bias).relu(), graph))
        else:
            out = self.combine(neighbour_lstm(self.lstm, messages + bias, graph))
        if self.aggregator != "gcn":
            out = out + project(h, self.own.weight)
        return out if self.last else out.relu()


def neighbour_max(messages: Tensor, graph: Structure) -> Tensor:
    """Of non-negative messages; 0 for a node without neighbours."""
    receiver = graph.senders.rows()
    sender = graph.senders.columns
    sent = messages.index_select(0, sender) * (sender != receiver).unsqueeze(1)
    places = receiver.unsqueeze(1).expand_as(sent)
    return torch.zeros_like(messages).scatter_reduce(0, places, sent, "amax")


def neighbour_lstm(lstm: nn.LSTM, messages: Tensor, graph: Structure) -> Tensor:
    """The LSTM's last state after reading a node's neighbours; 0 if it has none.

    It reads them in random order in training, as the paper does. In evaluation it reads them in
    an order set by their states, so that a prediction doesn't depend on how nodes are numbered.
    """
    receiver = graph.senders.rows()
    sender = graph.senders.columns
    receiver, sender = receiver[sender != receiver], sender[sender != receiver]
    if not len(sender):  # keep the LSTM in the graph, so that it gets its zero gradient
        return 0 * lstm(messages.unsqueeze(0))[0][0]
    key = torch.rand_like(messages[:, 0]) if lstm.training else messages.detach().sum(dim=1)
    order = key[sender].argsort(stable=True)
    order = order[receiver[order].argsort(stable=True)]

    # Packed as PyTorch wants it: all first neighbours, then all second ones, busiest node first.
    degree = graph.degree[:, 0].long()
    busiest = degree.argsort(descending=True, stable=True)
    turn = torch.arange(len(sender), device=sender.device) - (degree.cumsum(0) - degree)[receiver]
    packed = (turn * len(degree) + busiest.argsort()[receiver]).argsort()
    _, (last, _) = lstm(PackedSequence(messages[sender[order][packed]], turn.bincount().cpu()))
    return torch.zeros_like(messages).index_copy(0, busiest[: last.shape[1]], last[0])
