"""What a trained model computes on a graph. Every number comes from its own forward pass."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch_geometric.utils import add_self_loops

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.pytorch.batches import Batch, DeviceGraphs, whole_graph
from mdw.engines.pytorch.builder import degree_weight_of, load_weights, network_for
from mdw.engines.results import FoldResult, Weights
from mdw.errors import MDWError
from mdw.inspection.inspection import Inspection
from mdw.models.network import Trace
from mdw.runs.run import Run
from mdw.runs.store import as_run
from mdw.tasks.encoding import Encoding
from mdw.tasks.links import visible
from mdw.tasks.splits import TEST
from mdw.tasks.targets import Links, target_of


class Trained(NamedTuple):
    network: Any  # a GraphNetwork, a NodeNetwork, or a whole model of the user's
    encoding: Encoding
    settings: Settings  # the fold's own, with what it chose from a grid


def make_trained(settings: Settings, encoding: Encoding, weights: Weights, outputs: int) -> Trained:
    """A model on the CPU, ready to predict. `outputs` is its target's width."""
    if not settings.spec.layer:
        raise MDWError(
            f"{settings.spec.label} is not a neural network, so it has no layers to look into."
        )
    network = network_for(settings, encoding, outputs)
    load_weights(network, weights)
    return Trained(network.eval().requires_grad_(False), encoding, settings)


def trained(run: Run, fold: int, epoch: int | None = None) -> Trained:
    """A fold's model at the chosen epoch, or at one of the stored ones."""
    return load_trained(run.folder, fold, epoch, run.record.created)


# In these caches' keys, `created` tells a run from one that was deleted and trained again.
@lru_cache(maxsize=2)  # a fold's epochs are asked for one after another, and share a file
def load_result(folder: Path, fold: int, created: float) -> FoldResult:
    return Run(folder).result(fold)


@lru_cache(maxsize=128)
def load_trained(folder: Path, fold: int, epoch: int | None, created: float) -> Trained:
    run, result = Run(folder), load_result(folder, fold, created)
    if epoch is not None and epoch not in result.snapshots:
        raise MDWError(f"Fold {fold} of run {run.id} has no weights of epoch {epoch}.")
    weights = result.weights if epoch is None else result.snapshots[epoch]
    settings, outputs = run.fold_settings(fold), run.target.width
    with run.reading(f"fold-{fold}.safetensors"):
        return make_trained(settings, result.encoding, weights, outputs)


def fold_of(run: Run, item: int) -> tuple[int, bool]:
    """The fold that held an item out, and whether there is one: a single split tests few."""
    if not 0 <= item < run.roles.shape[1]:
        raise MDWError(
            f"{run.record.dataset} has graphs 0 to {run.roles.shape[1] - 1}, not {item}."
        )
    tested = np.flatnonzero(run.roles[:, item] == TEST)
    return (int(tested[0]), True) if len(tested) else (0, False)


def network_seen_by(run: Run, fold: int) -> Dataset:
    return visible(run.dataset, run.split(fold)) if run.settings.task == "link" else run.dataset


def inspect_graph(run: Run | str, graph: int = 0) -> Inspection:
    """A graph of the run's dataset, seen by the fold that held it out. A network, by fold 0."""
    run = as_run(run)
    if run.settings.task != "graph":
        return look_inside(trained(run, 0), network_seen_by(run, 0).graph(graph))
    return look_inside(trained(run, fold_of(run, graph)[0]), run.dataset.graph(graph))


def inspect_network(run: Run, fold: int, epoch: int | None = None) -> Inspection:
    return load_inspection(run.folder, fold, epoch, run.record.created)


@lru_cache(maxsize=16)
def load_inspection(folder: Path, fold: int, epoch: int | None, created: float) -> Inspection:
    return look_inside(trained(Run(folder), fold, epoch), network_seen_by(Run(folder), fold))


def look_inside(model: Trained, graph: Dataset) -> Inspection:
    """`graph` is one graph, with the kind of target that the model was trained on."""
    batch = whole_graph(graph, model.encoding)
    trace = batch.through(model.network)
    stack, scaling = trace.stack, model.encoding.scaling
    target = target_of(graph, model.settings.task)
    outputs = scaling.outputs((trace.logits if graph.is_network else trace.logits[0]).numpy())
    width = max((h.shape[1] for h in stack.states), default=0)
    states = np.zeros((len(stack.states), graph.node_count, width), np.float32)
    for padded, h in zip(states, stack.states):
        padded[:, : h.shape[1]] = h.numpy()
    if model.settings.spec.opaque:
        parts, bias = np.zeros((0, graph.node_count, len(outputs))), outputs
    else:
        parts, bias = contributions(model, trace), scaling.outputs(raw_bias(model, trace))
    return Inspection(
        outputs=outputs,
        predictions=outputs if isinstance(target, Links) else target.decode(outputs),
        states=states,
        degree_weights=None if stack.degree_weights is None else stack.degree_weights.numpy(),
        fusion=None if stack.fusion is None else stack.fusion.numpy(),
        attention=[layer.numpy() for layer in stack.attention],
        entries=add_self_loops(batch.edge_index, num_nodes=len(batch.x))[0].flip(0).T.numpy(),
        contributions=parts,
        bias=bias,
        graph=graph,
        target=target,
    )


def contributions(model: Trained, trace: Trace) -> np.ndarray:
    """[1 + K, N, C] in the target's units."""
    return model.network.contributions(trace).numpy() * model.encoding.scaling.unit


def raw_bias(model: Trained, trace: Trace) -> np.ndarray:
    heads = model.network.heads
    return np.zeros(trace.logits.shape[1]) if heads is None else heads.bias.numpy()


def traces(model: Trained, dataset: Dataset, graphs: np.ndarray) -> Iterator[tuple[Batch, Trace]]:
    """The forward pass over many graphs, in batches."""
    for batch in DeviceGraphs(dataset, model.encoding).batches(graphs, 128):
        yield batch, batch.through(model.network)


def outputs_of(model: Trained, dataset: Dataset, graphs: np.ndarray) -> np.ndarray:
    """[graphs, C] logits or numbers, for a Target to decode. Of a network, [nodes, C]."""
    raw = torch.cat([trace.logits for _, trace in traces(model, dataset, graphs)])
    return model.encoding.scaling.outputs(raw.numpy())


def predictions_at(run: Run, fold: int, epoch: int | None = None) -> np.ndarray:
    """A fold's test predictions at a stored epoch; if it lacks that one, at the chosen epoch."""
    if epoch not in run.fold_scores(fold).stored_epochs:
        return run.result(fold).predictions
    test = run.split(fold).test
    if run.dataset.is_network:
        return inspect_network(run, fold, epoch).predictions[test]
    return run.target.decode(outputs_of(trained(run, fold, epoch), run.dataset, test))


def degree_weights(degrees: np.ndarray, settings: Settings | None = None) -> np.ndarray:
    """The weights of these degrees, which need no training. Without settings, MDW-GCN's."""
    weigh = degree_weight_of(settings or Settings())
    assert weigh, "these settings have no degree weights"
    return weigh(torch.tensor(degrees, dtype=torch.float32)).numpy()


def weighted_degrees(graph: Dataset, settings: Settings | None = None) -> np.ndarray:
    """What a model takes for degrees: the sums of the edges' weights, where it uses those."""
    if graph.edge_weights is None or (settings and not settings.edge_weights):
        return graph.degrees
    return np.bincount(graph.edges.ravel(), graph.edge_weights.repeat(2), graph.node_count)
