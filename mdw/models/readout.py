"""From nodes to graphs. Every read-out is a sum of one term per node, which explains it exactly."""

from torch import Tensor

from mdw.models.structure import Structure


def node_terms(h: Tensor, graph: Structure, readout: str) -> Tensor:
    """Terms [N, H] whose sum over a graph is the sum, mean or maximum of its h."""
    if readout == "mean":
        return h / graph.members.starts.diff()[graph.batch, None]
    if readout == "max":
        owner = graph.batch[:, None].expand_as(h)
        highest = h.new_zeros(len(graph.members.starts) - 1, h.shape[1])
        highest.scatter_reduce_(0, owner, h.detach(), "amax", include_self=False)
        wins = (h == highest[graph.batch]).to(h.dtype)
        return h * wins / graph.graph_sum(wins)[graph.batch].clamp(min=1)  # ties share equally
    return h
