"""Any torch module that was trained elsewhere, as a FittedModel on one of its user's graphs.

A Dataset has no directions, self loops or edge features. So the module always gets the user's own
tensors, and a Dataset only says which of their nodes and edges are there.
"""

import inspect
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.nn import MessagePassing

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import runs_of
from mdw.datasets.masked import Masked, masked
from mdw.datasets.user_graphs import as_data, drawable
from mdw.engines.inspection import Inspection, padded
from mdw.errors import MDWError
from mdw.models.edges import degrees
from mdw.models.network import GraphNetwork
from mdw.models.node_network import NodeNetwork
from mdw.models.weighting import fusion_coefficients
from mdw.tasks.targets import target_of


class UserModule:
    """`outputs` takes `graph`, or masked copies of it."""

    def __init__(self, module: nn.Module, graph: Any) -> None:
        self.module, self.data = module, as_data(graph)
        plain = drawable(self.data)
        outputs = self.call(self.copies(plain, np.zeros(plain.node_count, int)))
        of_nodes = plain.node_count > 1 and len(outputs) == plain.node_count
        if outputs.ndim == 1 and of_nodes:  # a number for each node, or as many logits as nodes?
            twice = masked(plain, np.zeros(2, int), np.ones(2 * len(outputs), bool), False, plain)
            of_nodes = len(self.call(self.copies(twice, twice.graph_of_node))) > len(outputs)
        if not of_nodes and outputs.ndim > 1 and len(outputs) != 1:
            raise MDWError(
                f"{self.name} gives outputs of shape {outputs.shape}. MDW needs one row for the "
                f"graph, or one for each of its {plain.node_count} nodes."
            )
        rows = outputs.reshape(plain.node_count if of_nodes else 1, -1)
        self.width = rows.shape[1]
        self.graph = with_target(replace(plain, is_network=of_nodes), rows, self.data.y)

    @property
    def name(self) -> str:
        return type(self.module).__name__

    @property
    def fuses(self) -> bool:
        return isinstance(self.module, GraphNetwork | NodeNetwork) and self.module.fuse is not None

    def outputs(self, graphs: Dataset) -> np.ndarray:
        copy = copy_of_node(graphs)
        try:
            if not copy.any() or self.takes_batches:
                return self.call(self.copies(graphs, copy)).reshape(-1, self.width)
            return self.one_by_one(graphs)
        except MDWError as error:  # it has run on the whole graph, so it is tied to that
            raise MDWError(
                f"{self.name} can't be run with nodes left out, so there is no importance."
            ) from error

    def predict(self, graphs: Dataset) -> np.ndarray:
        return target_of(self.graph).decode(self.outputs(graphs))

    def trace(self, graph: Dataset) -> Inspection:
        """A state is what a MessagePassing layer gave, unless pooling had dropped nodes by then."""
        states: list[Tensor] = []

        def note(layer: nn.Module, inputs: Any, output: Any) -> None:
            h = output[0] if isinstance(output, tuple) else output
            if isinstance(h, Tensor) and len(h) == graph.node_count:
                # A copy, since the next step may work in place.
                states.append(h.reshape(len(h), -1).to("cpu", torch.float, copy=True))

        with ExitStack() as hooks:
            for layer in self.module.modules():
                if isinstance(layer, MessagePassing):
                    hooks.enter_context(layer.register_forward_hook(note))
            outputs = self.call(data := self.copies(graph, copy_of_node(graph)))
        outputs = outputs.reshape((-1, self.width) if graph.is_network else -1)
        target = target_of(graph)
        return Inspection.of_outputs(outputs, target.decode(outputs), graph, target)._replace(
            states=padded([h.numpy() for h in states], graph.node_count),
            widths=tuple(h.shape[1] for h in states),
            fusion=cosines(states),
            degree_weights=degree_weights(self.module, data),
        )

    @cached_property
    def takes_batches(self) -> bool:
        """Not if it pools or normalises over all that it is given, whatever `batch` says."""
        graph, count = self.graph, self.graph.node_count
        present = np.arange(2 * count) < count + (count + 1) // 2
        pair = masked(graph, np.zeros(2, int), present, True, graph)
        alone = self.one_by_one(pair)
        together = self.call(self.copies(pair, copy_of_node(pair)))
        slack = 1e-4 * max(1, np.abs(alone).max())
        return together.size == alone.size and np.allclose(
            together.ravel(), alone.ravel(), 0, slack
        )

    def one_by_one(self, graphs: Dataset) -> np.ndarray:
        data = self.copies(graphs, copy := copy_of_node(graphs))
        made = []
        for start, stop in pairwise(np.searchsorted(copy, range(copy[-1] + 2))):
            part = data.subgraph(torch.arange(start, stop))
            part.update({key: self.data[key] for key in self.graph_fields})
            part.batch = torch.zeros_like(part.batch)
            made.append(self.call(part).reshape(-1, self.width))
        return np.concatenate(made)

    @cached_property
    def graph_fields(self) -> list[str]:
        data = self.data
        tensors = [key for key, value in data.items() if isinstance(value, Tensor)]
        return [key for key in tensors if not (data.is_node_attr(key) or data.is_edge_attr(key))]

    def copies(self, graphs: Dataset, copy: np.ndarray) -> Data:
        """The user's tensors for these nodes and edges. `copy` says which copy each node is in."""
        source, nodes = self.data, original_nodes(graphs)
        edges, edge_index = directed_edges(source.edge_index.numpy(), graphs, nodes)
        data = Data(num_nodes=len(nodes))
        for key, value in source.items():
            if key in self.graph_fields:
                data[key] = torch.cat([torch.atleast_1d(value)] * int(copy[-1] + 1))
            elif isinstance(value, Tensor) and key != "edge_index":
                data[key] = value[edges if source.is_edge_attr(key) else nodes]
        data.edge_index, data.batch = torch.tensor(edge_index), torch.tensor(copy)
        if isinstance(graphs, Masked) and source.x is not None and source.x.is_floating_point():
            data.x[graphs.blank] = source.x.mean(dim=0)
        return data

    def call(self, data: Data) -> np.ndarray:
        """With the fields that `forward` names, or with the whole Data if that is all it takes."""
        data = data.to(next((p.device for p in self.module.parameters()), "cpu"))
        data.num_graphs = data.batch_size = int(data.batch[-1]) + 1
        parameters = inspect.signature(self.module.forward).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        first = named[0].name if named else "x"
        is_field = first in data and first != "batch"  # which is also the usual name of a Data
        if not is_field and len([p for p in named if p.default is p.empty]) == 1:
            given, more = [data], {}
        else:
            given = [data[first] if is_field else data.x]
            more = {p.name: data[p.name] for p in named[1:] if p.name in data}
            if len(named) < 2 or named[1].name not in data:  # the edges under another name
                given.append(data.edge_index)
        try:
            with evaluating(self.module):
                outputs = self.module(*given, **more)
        except (RuntimeError, TypeError, ValueError, IndexError, AttributeError) as error:
            raise MDWError(
                f"{self.name} can't be run on this graph: {str(error).rstrip('.')}. Give it as "
                "a Data with the fields that it was trained on, named as its forward names them."
            ) from error
        if not isinstance(outputs, Tensor):
            raise MDWError(f"{self.name} must return one tensor, not a {type(outputs).__name__}.")
        return torch.atleast_1d(outputs).cpu().double().numpy()


@contextmanager
def evaluating(module: nn.Module) -> Iterator[None]:
    """Afterwards it is as it was. A layer with `cached=True` would ignore the edges it is given."""
    with ExitStack() as undo, torch.no_grad():
        for part in module.modules():
            changes: dict[str, Any] = {"training": False}
            if isinstance(part, MessagePassing):
                changes |= {name: None for name in vars(part) if name.startswith("_cached_")}
            for name, value in changes.items():
                undo.callback(setattr, part, name, getattr(part, name))
                setattr(part, name, value)
        yield


def original_nodes(graphs: Dataset) -> np.ndarray:
    if isinstance(graphs, Masked):
        return original_nodes(graphs.source)[graphs.source_nodes]
    return np.arange(graphs.node_count)


def copy_of_node(graphs: Dataset) -> np.ndarray:
    """A network's copies make one network, in which the nodes' numbers start anew with each."""
    if not graphs.is_network:
        return graphs.graph_of_node
    return np.r_[0, np.diff(original_nodes(graphs)) <= 0].cumsum()


def directed_edges(
    edge_index: np.ndarray, graphs: Dataset, nodes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The user's edges that lie on these graphs' edges or are self loops, and their new ends."""
    pairs = np.r_[graphs.edges, np.arange(len(nodes)).repeat(2).reshape(-1, 2)].astype(np.int64)
    base = max(edge_index.max(initial=0), nodes.max()) + 1
    keys, wanted = np.sort(edge_index.T) @ [base, 1], nodes[pairs] @ [base, 1]
    order = keys.argsort(kind="stable")
    first, last = (keys[order].searchsorted(wanted, side) for side in ("left", "right"))
    edges, ends = order[runs_of(first, last - first)], pairs.repeat(last - first, axis=0)
    ends = np.where((nodes[ends[:, :1]] == edge_index[0, edges, None]), ends, ends[:, ::-1])
    as_given = edges.argsort(kind="stable")
    return edges[as_given], np.ascontiguousarray(ends[as_given].T)


def with_target(graph: Dataset, outputs: np.ndarray, y: Any) -> Dataset:
    """Several outputs are the logits of classes, unless they are probabilities or y is numbers."""
    rows, width = outputs.shape
    are_shares = (outputs >= 0).all() and np.allclose(outputs.sum(axis=1), 1)
    if width > 1 and not are_shares and not (isinstance(y, Tensor) and y.is_floating_point()):
        return replace(graph, targets=np.full(rows, -1), classes=list(map(str, range(width))))
    blank = np.full((rows, width), np.nan)
    graph = replace(graph, targets=blank, classes=[], target_kind="number")
    return graph.with_names(targets=[f"output {i}" for i in range(width)])


def cosines(states: list[Tensor]) -> np.ndarray | None:
    """[K, N] as MDW-GCN's fusion has them, among the layers of the commonest width; else NaN."""
    widths = [h.shape[1] for h in states]
    alike = [k for k in range(len(widths)) if widths[k] == Counter(widths).most_common(1)[0][0]]
    if len(alike) < 2:
        return None
    found = np.full((len(states), len(states[0])), np.nan, np.float32)
    found[alike] = fusion_coefficients(torch.stack([states[k] for k in alike])).numpy()
    return found


def degree_weights(module: nn.Module, data: Data) -> np.ndarray | None:
    """Only MDW's own modules have any."""
    if not isinstance(module, GraphNetwork | NodeNetwork) or not module.weigh:
        return None
    data = data.edge_subgraph(data.edge_index[0] != data.edge_index[1])
    return module.weigh(degrees(data.x.float(), data.edge_index, data.edge_weight)).cpu().numpy()
