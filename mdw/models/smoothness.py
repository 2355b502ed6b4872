"""How alike neighbouring nodes' states are."""

from torch import Tensor
from torch.nn.functional import normalize


def neighbour_distance(h: Tensor, edge_index: Tensor) -> float:
    """The mean of 1 − cos(h_v, h_u) over the edges. It falls to 0 as states are smoothed."""
    unit = normalize(h)  # for unit vectors, 1 − cos is half the squared distance
    squares = (unit[edge_index[0]] - unit[edge_index[1]]).square().sum()
    return float(squares) / (2 * edge_index.shape[1] or 1)
