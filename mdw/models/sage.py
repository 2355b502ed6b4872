"""GraphSAGE (Hamilton et al. 2017), with its four aggregators.

As in PyG, all neighbours are used, not a sample, and states are not scaled to unit length.
With `norm`, a BatchNorm takes the place of b.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.nn.utils.rnn import PackedSequence
from torch_geometric.nn import SAGEConv
from torch_geometric.typing import OptTensor
from torch_geometric.utils import scatter

from mdw.models.edges import EdgeScale, degrees, scaled
from mdw.models.norm import NodeNorm, written


class SAGELayer(SAGEConv):
    """h'_v = ReLU(W' h_v + W · mean({h_u : u ∈ N(v)}) + b). [N, F] to [N, H].

    PyG's SAGEConv, with edge types and weights. W is taken before the mean, so that messages have H
    channels for an edge's type to scale. The "gcn" aggregator has no W', and takes the mean over
    N(v) ∪ {v}.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        bias: bool = True,
        aggregator: str = "mean",
        norm: bool = False,
    ) -> None:
        own = aggregator == "mean"
        norm = norm and not last
        bias = bias and not norm
        super().__init__(in_channels, out_channels, aggr="sum", root_weight=own, bias=bias)
        self.edge_scale = EdgeScale(edge_types, out_channels)
        self.norm = NodeNorm(out_channels) if norm else nn.Identity()
        self.last = last
        inner = "W' OWN + W m" if own else "W m"  # pages put the node's own state for OWN
        self.equation = written(inner, "" if last else "ReLU", norm)

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        h = self.gather(linear(x, self.lin_l.weight), edge_index, edge_weight, edge_type)
        h = h if self.lin_l.bias is None else h + self.lin_l.bias
        h = h + self.lin_r(x) if self.root_weight else h
        return h if self.last else self.norm(h).relu()

    def gather(
        self,
        z: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        # propagate_type: (x: Tensor, scale: OptTensor)
        total = self.propagate(edge_index, x=z, scale=self.edge_scale(edge_weight, edge_type))
        degree = degrees(z, edge_index, edge_weight).unsqueeze(1)
        if self.root_weight:
            return total / degree.where(degree > 0, 1)
        return (total + z) / (degree + 1)

    def message(self, x_j: Tensor, scale: OptTensor) -> Tensor:
        return scaled(x_j, scale)


class SAGEPoolLayer(nn.Module):
    """h'_v = ReLU(W' h_v + W · AGGREGATE({V h_u + c : u ∈ N(v)}) + b). [N, F] to [N, H].

    AGGREGATE is the maximum after a ReLU ("pool"), or an LSTM ("lstm").
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        aggregator: str = "pool",
        norm: bool = False,
    ) -> None:
        super().__init__()
        norm = norm and not last
        self.edge_scale = EdgeScale(edge_types, out_channels)
        self.message = nn.Linear(in_channels, out_channels)
        self.own = nn.Linear(in_channels, out_channels, bias=False)
        self.lstm = nn.LSTM(out_channels, out_channels) if aggregator == "lstm" else None
        self.combine = nn.Linear(out_channels, out_channels, bias=not norm)
        self.norm = NodeNorm(out_channels) if norm else nn.Identity()
        self.last = last
        inner = rf"W' OWN + W\,\mathrm{{{aggregator}}}(\text{{neighbours}})"
        self.equation = written(inner, "" if last else "ReLU", norm)

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Tensor:
        sender, receiver = edge_index
        sent = self.message(x).index_select(0, sender)  # [E, H]
        sent = scaled(sent, self.edge_scale(edge_weight, edge_type))
        if self.lstm is None:
            gathered = scatter(sent.relu(), receiver, dim_size=len(x), reduce="max")
        else:
            gathered = read_in_turn(self.lstm, sent, receiver, len(x))
        h = self.own(x) + self.combine(gathered)
        return h if self.last else self.norm(h).relu()


def read_in_turn(lstm: nn.LSTM, sent: Tensor, receiver: Tensor, nodes: int) -> Tensor:
    """The LSTM's last state after reading a node's messages; 0 if it has none.

    It reads them in random order in training, as Hamilton et al. do. In evaluation their values
    set the order, so that a prediction doesn't depend on how nodes are numbered.
    """
    nothing = sent.new_zeros(nodes, sent.shape[1])
    if not len(sent):
        return nothing
    order = (torch.rand_like(sent[:, 0]) if lstm.training else sent.sum(dim=1)).argsort(stable=True)
    order = order[receiver[order].argsort(stable=True)]
    receiver = receiver[order]

    # Packed as PyTorch wants it: all first messages, then all second ones, busiest node first.
    degree = receiver.bincount(minlength=nodes)
    busiest = degree.argsort(descending=True, stable=True)
    turn = torch.arange(len(sent), device=sent.device) - (degree.cumsum(0) - degree)[receiver]
    packed = (turn * nodes + busiest.argsort()[receiver]).argsort()
    _, (last, _) = lstm(PackedSequence(sent[order[packed]], turn.bincount().cpu()))
    return nothing.index_copy(0, busiest[: last.shape[1]], last[0])
