"""Sums by index that repeat exactly on a card, with less work than torch's own repeatable ones.

torch sorts the index for each sum. A step has dozens of sums, and only three or four indices.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
SUMS = aten.scatter_add_.default, aten.index_add_.default, aten.index_add.default
FEW = 256  # groups. So few are large, and a matrix product adds them up faster


def summing_by(index: Tensor, groups: int) -> Callable[[Tensor], Tensor]:
    """A function from rows [E, H] to each group's sum [groups, H]."""
    numbers = torch.arange(groups + 1, device=index.device)
    if groups <= FEW:
        return (numbers[:-1, None] == index).float().mm
    ordered, order = index.int().sort(stable=True)
    offsets = torch.searchsorted(ordered, numbers)
    add_up = partial(torch.segment_reduce, reduce="sum", offsets=offsets, unsafe=True)
    return lambda rows: add_up(rows.index_select(0, order))


class SortedOnce(TorchDispatchMode):
    """Within this, forward and backward, each index is sorted only once. None may change."""

    def __init__(self) -> None:
        super().__init__()
        # Each with its index, so that no other tensor can get that address.
        self.known: dict[tuple[int, int, int], tuple[Tensor, Callable[[Tensor], Tensor]]] = {}

    def __torch_dispatch__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function not in SUMS or kwargs or not adds_whole_rows(*args):
            return function(*args, **kwargs or {})
        total, _, index, rows = args
        key = index.data_ptr(), len(index), len(total)
        if key not in self.known:
            self.known[key] = (
                index,
                summing_by(index.flatten(1)[:, 0] if index.dim() > 1 else index, len(total)),
            )
        sums = self.known[key][1](rows.reshape(len(rows), -1)).view_as(total)
        return total + sums if function == aten.index_add.default else total.add_(sums)


def adds_whole_rows(total: Tensor, axis: int, index: Tensor, rows: Tensor) -> bool:
    repeated = all(size == 1 or not step for size, step in zip(index.shape[1:], index.stride()[1:]))
    return axis % total.dim() == 0 and repeated and len(rows) > 0 and rows.dtype == torch.float
