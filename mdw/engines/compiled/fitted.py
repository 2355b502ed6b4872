"""A trained model of whole graphs as a FittedModel, without torch, which takes seconds to load."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mdw.config.models import GAT
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.compiled.batches import Graphs, spans
from mdw.engines.compiled.messages import degree_weights, degrees
from mdw.engines.compiled.model import CompiledNetwork
from mdw.engines.compiled.weights import entries_of, load
from mdw.engines.inspection import Inspection, entries_in
from mdw.engines.learner import Problem
from mdw.engines.results import Weights
from mdw.tasks.encoding import Encoding
from mdw.tasks.features import encode_edges
from mdw.tasks.splits import Split
from mdw.tasks.targets import target_of

NODES_AT_ONCE = 4000  # in a batch. More would share more rows, but no longer fit the CPU's cache
NONE = np.zeros(0, np.uint32)


def without_training(data: Dataset, settings: Settings, encoding: Encoding, width: int) -> Problem:
    return Problem(
        data, settings, Split(NONE, NONE, NONE), 0, encoding, width, "cross_entropy", NONE
    )


@lru_cache(maxsize=4)
def encoded(data: Dataset, settings: Settings, encoding: str) -> Graphs:
    """Most folds encode graphs alike. The encoding comes as JSON, which can be hashed."""
    return Graphs(without_training(data, settings, Encoding.model_validate_json(encoding), 0))


class FittedCompiled(NamedTuple):
    """Each call has arrays of its own, so that several threads can share the model."""

    settings: Settings
    encoding: Encoding
    weights: Weights
    width: int  # of its target
    on_torch: Callable[[], Any]  # loads the same model there

    @property
    def network(self) -> Any:
        """The torch module, which defines what this computes."""
        return self.on_torch().network

    def on(self, data: Dataset, batch_size: int = 1) -> tuple[Graphs, CompiledNetwork]:
        settings = self.settings.model_copy(update={"batch_size": batch_size})
        problem = without_training(data, settings, self.encoding, self.width)
        graphs = copy(encoded(data, settings, self.encoding.model_dump_json(exclude={"scaling"})))
        graphs.row_by_colour = graphs.row_by_colour.copy()  # the one array that is written to
        model = CompiledNetwork(problem, graphs, np.random.default_rng(0))
        load(entries_of(model, problem), self.weights)
        return graphs, model

    def outputs(self, graphs: Dataset) -> np.ndarray:
        size = max(1, NODES_AT_ONCE * len(graphs) // graphs.node_count)
        held, model = self.on(graphs, size)
        numbers = np.arange(len(graphs), dtype=np.uint32)
        parts = (numbers[span] for span in spans(len(graphs), size))
        raw = [model.forward(part, held.cut(part), training=False) for part in parts]
        return self.encoding.scaling.outputs(np.concatenate(raw))

    def predict(self, graphs: Dataset) -> np.ndarray:
        return target_of(graphs, "graph").decode(self.outputs(graphs))

    def trace(self, graph: Dataset) -> Inspection:
        settings, scaling = self.settings, self.encoding.scaling
        if settings.spec.layer == GAT:  # its kernel keeps no attention
            return self.on_torch().trace(graph)
        (held, model), only = self.on(graph), np.zeros(1, np.uint32)
        batch, target = held.cut(only), target_of(graph, "graph")
        outputs = scaling.outputs(model.forward(only, batch, training=False)[0])
        states = np.stack(
            [h[rows, : settings.hidden] for h, rows in zip(model.h, batch.row_of[1:])]
        )
        fusion = model.readout.c[:, batch.row_of[-1]] if settings.fusion else None
        weights = degree_weights(degrees(graph, encode_edges(graph, self.encoding)), settings)
        return Inspection(
            outputs=outputs,
            predictions=target.decode(outputs),
            states=states,
            degree_weights=weights if settings.weighted else None,
            fusion=fusion,
            attention=[],
            entries=entries_in(graph),
            contributions=self.contributions(held, states, fusion) * scaling.unit,
            bias=scaling.outputs(self.weights["heads.bias"]),
            graph=graph,
            target=target,
            widths=(settings.hidden,) * settings.layers,
        )

    def contributions(
        self, held: Graphs, states: np.ndarray, fusion: np.ndarray | None
    ) -> np.ndarray:
        """Each layer's and node's term of the outputs, input first: [1 + K, N, C]."""
        heads = self.weights["heads.weight"].reshape(self.width, -1, states.shape[2])
        terms = (states if fusion is None else fusion[:, :, None] * states)[-heads.shape[1] :]
        parts = np.zeros((1 + len(states), states.shape[1], self.width), np.float32)
        parts[-len(terms) :] = np.einsum("knh,ckh->knc", terms, heads)
        if "input_head.weight" in self.weights:
            parts[0] = held.features @ self.weights["input_head.weight"].T
        return held.shares[0] * parts
