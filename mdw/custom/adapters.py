"""The user's code in the shapes that mdw.models expects. Each call's result is checked."""

import inspect
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from mdw.custom.loading import UserCode
from mdw.models.network import Trace
from mdw.models.stack import Stack
from mdw.models.weighting import DegreeWeight, Similarity


def checked(user_code: UserCode, result: Any, axes: dict[str, int]) -> Tensor:
    if isinstance(result, Tensor) and result.shape == tuple(axes.values()):
        return result
    got = f"the shape {list(result.shape)}" if isinstance(result, Tensor) else type(result).__name__
    raise user_code.fault(f"gave {got}, not [{', '.join(axes)}] = {list(axes.values())}.")


class OwnConv(nn.Module):
    """A MessagePassing layer, given the edge features that its signatures ask for."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        edge_types: int,
        user_code: UserCode,
        weighted: bool,
    ) -> None:
        super().__init__()
        self.user_code, self.out_channels, self.edge_types = user_code, out_channels, edge_types
        self.takes = set(inspect.signature(user_code.value.forward).parameters)
        edge_dim = edge_types + weighted
        sized = edge_dim and "edge_dim" in inspect.signature(user_code.value).parameters
        with user_code.blamed("can't be made as Class(in_channels, out_channels)"):
            options = {"edge_dim": edge_dim} if sized else {}
            self.layer = user_code.value(in_channels, out_channels, **options)

    def edge_attr(self, edge_weight: Tensor | None, edge_type: Tensor | None) -> Tensor | None:
        """[E, T] one-hot types, then the weight as one more column."""
        columns = [] if edge_type is None else [one_hot(edge_type + 1, self.edge_types + 1)[:, 1:]]
        columns += [] if edge_weight is None else [edge_weight.unsqueeze(1)]
        return torch.cat(columns, dim=1).float() if columns else None

    def forward(
        self, x: Tensor, edge_index: Tensor, edge_weight: Tensor | None, edge_type: Tensor | None
    ) -> Tensor:
        offered = {"edge_weight": edge_weight, "edge_type": edge_type}
        if "edge_attr" in self.takes:
            offered["edge_attr"] = self.edge_attr(edge_weight, edge_type)
        edges = {name: value for name, value in offered.items() if name in self.takes}
        with self.user_code.blamed():
            h = self.layer(x.to_dense(), edge_index, **edges)
        return checked(self.user_code, h, {"nodes": len(x), "out_channels": self.out_channels})


class WholeModel(nn.Module):
    """Any module called with (x, edge_index, batch). Its trace has the outputs and nothing else."""

    def __init__(self, user_code: UserCode, *sizes: int) -> None:
        super().__init__()
        self.user_code, self.out_channels = user_code, sizes[-1]
        with user_code.blamed("can't be made"):
            self.model = user_code.value(*sizes)

    def trace(
        self,
        x: Tensor,
        edge_index: Tensor,
        batch: Tensor,
        edge_weight: Tensor | None,
        edge_type: Tensor | None,
        graphs: int,
    ) -> Trace:
        with self.user_code.blamed("can't be called with (x, edge_index, batch)"):
            logits = self.model(x.to_dense(), edge_index, batch)
        checked(self.user_code, logits, {"graphs": graphs, "out_channels": self.out_channels})
        return Trace(logits, Stack([], None, None, [], []), [])


def own_degree_weight(user_code: UserCode) -> DegreeWeight:
    def weigh(degree: Tensor) -> Tensor:
        with user_code.blamed():
            weights = checked(user_code, user_code.value(degree), {"nodes": len(degree)})
        if not (finite := weights.isfinite()).all():
            raise user_code.fault(f"gave no finite weight for the degree {degree[~finite][0]:g}.")
        return weights.to(degree.dtype)

    return weigh


def own_similarity(user_code: UserCode) -> Similarity:
    def fuse(layers: Tensor) -> Tensor:
        with user_code.blamed():
            found = user_code.value(layers)
        checked(user_code, found, {"layers": len(layers), "nodes": layers.shape[1]})
        if not found.isfinite().all() and layers.isfinite().all():
            raise user_code.fault("gave NaN or infinity. A state can be all zeros.")
        return found.to(layers.dtype)

    return fuse
