"""A trained module as a FittedModel. Every number comes from its own forward pass."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection, entries_in, padded
from mdw.engines.pytorch.batches import DeviceGraphs, GraphBatch, whole_graph
from mdw.engines.pytorch.builder import load_weights, network_for
from mdw.engines.results import Weights
from mdw.models.network import Trace
from mdw.tasks.encoding import Encoding
from mdw.tasks.targets import target_of

BATCH_SIZE = 128


class FittedNetwork(NamedTuple):
    network: Any  # a GraphNetwork, a NodeNetwork, or a whole model of the user's
    encoding: Encoding
    settings: Settings  # the fold's own, with what it chose from a grid

    def passes(self, dataset: Dataset, graphs: np.ndarray) -> Iterator[tuple[GraphBatch, Trace]]:
        """The forward pass over many graphs, in batches."""
        for batch in DeviceGraphs(dataset, self.encoding).batches(graphs, BATCH_SIZE):
            yield batch, batch.through(self.network)

    def outputs(self, graphs: Dataset, among: np.ndarray | None = None) -> np.ndarray:
        passes = self.passes(graphs, np.arange(len(graphs)) if among is None else among)
        return self.encoding.scaling.outputs(torch.cat([t.logits for _, t in passes]).numpy())

    def predict(self, graphs: Dataset, among: np.ndarray | None = None) -> np.ndarray:
        return target_of(graphs, self.settings.task).decode(self.outputs(graphs, among))

    def contributions(self, trace: Trace) -> np.ndarray:
        """[1 + K, N, C] in the target's units."""
        return self.network.contributions(trace).numpy() * self.encoding.scaling.unit

    def trace(self, graph: Dataset) -> Inspection:
        batch = whole_graph(graph, self.encoding)
        trace = batch.through(self.network)
        stack, scaling = trace.stack, self.encoding.scaling
        target = target_of(graph, self.settings.task)
        outputs = scaling.outputs((trace.logits if graph.is_network else trace.logits[0]).numpy())
        if self.settings.spec.opaque:
            parts, bias = np.zeros((0, graph.node_count, len(outputs))), outputs
        else:
            heads, parts = self.network.heads, self.contributions(trace)
            bias = scaling.outputs(heads.bias.numpy() if heads else np.zeros(outputs.shape[-1]))
        return Inspection(
            outputs=outputs,
            predictions=outputs if self.settings.task == "link" else target.decode(outputs),
            states=padded([h.numpy() for h in stack.states], graph.node_count),
            degree_weights=None if stack.degree_weights is None else stack.degree_weights.numpy(),
            fusion=None if stack.fusion is None else stack.fusion.numpy(),
            attention=[layer.numpy() for layer in stack.attention],
            entries=entries_in(graph),
            contributions=parts,
            bias=bias,
            graph=graph,
            target=target,
            widths=tuple(h.shape[1] for h in stack.states),
        )


def load_network(
    settings: Settings, encoding: Encoding, weights: Weights, outputs: int
) -> FittedNetwork:
    """On the CPU, ready to predict. `outputs` is its target's width."""
    network = network_for(settings, encoding, outputs)
    load_weights(network, weights)
    return FittedNetwork(network.eval().requires_grad_(False), encoding, settings)
