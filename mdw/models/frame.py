"""GIN's frame around another convolution, so that a comparison changes the convolution alone."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, nn

from mdw.models.norm import Bias, NodeNorm


class FramedLayer(nn.Module):
    """Convolution, BatchNorm, ReLU, Linear, BatchNorm, ReLU. [N, F] to [N, H].

    The convolution stands where GIN has its first Linear and its sum. Without `norm`, a bias takes
    BatchNorm's place.
    """

    equation = r"\mathrm{MLP}(\mathrm{conv})"

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int = 0,
        last: bool = False,
        *,
        conv: Callable[[int, int, int], nn.Module],
        norm: bool = True,
    ) -> None:
        super().__init__()
        self.conv = conv(in_channels, out_channels, edge_types)
        self.norm1 = NodeNorm(out_channels) if norm else Bias(out_channels)
        self.linear2 = nn.Linear(out_channels, out_channels, bias=False)
        self.norm2 = NodeNorm(out_channels) if norm else Bias(out_channels)
        self.last = last

    def forward(
        self,
        x: Tensor,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        edge_type: Tensor | None = None,
    ) -> Any:
        m = self.conv(x, edge_index, edge_weight, edge_type)
        m, attention = m if isinstance(m, tuple) else (m, None)
        h = self.norm2(self.linear2(self.norm1(m).relu()))
        h = h if self.last else h.relu()
        return h if attention is None else (h, attention)
