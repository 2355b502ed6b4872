"""What a trained network computes on a graph. Every number is its own forward pass's."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.models import weighting
from mdw.models.network import GraphNetwork
from mdw.runs.run import Run
from mdw.training.batches import DeviceGraphs
from mdw.training.features import Encoding, encode
from mdw.training.flat import flat_graphs
from mdw.training.networks import build_network
from mdw.training.splits import TEST


class Trained(NamedTuple):
    network: GraphNetwork
    encoding: Encoding

    def load(self, dataset: Dataset) -> DeviceGraphs:
        return DeviceGraphs(flat_graphs(dataset, encode(dataset, self.encoding)))


class Inspection(NamedTuple):
    """What a model doesn't compute is None."""

    logits: np.ndarray  # [C]
    probabilities: np.ndarray  # [C]
    states: np.ndarray  # [K, N, H]
    degree_weights: np.ndarray | None  # [N]
    fusion: np.ndarray | None  # [K, N]
    contributions: np.ndarray  # [1 + K, N, C], the input first
    bias: np.ndarray  # [C]


def trained(run: Run, fold: int) -> Trained:
    """A fold's network on the CPU, wherever it was trained."""
    return load_trained(run.folder, fold, run.record.created)


@lru_cache(maxsize=64)
def load_trained(folder: Path, fold: int, created: float) -> Trained:
    run = Run(folder)
    if not run.settings.spec.layer:
        raise MDWError(
            f"{run.settings.spec.label} is not a network, so it has no layers to look into."
        )
    result = run.result(fold)
    network = build_network(
        run.settings.but(**result.scores.choice), result.encoding.width, len(run.dataset.classes)
    )
    with run.reading(f"fold-{fold}.safetensors"):
        network.load_state_dict({name: torch.tensor(w) for name, w in result.weights.items()})
    return Trained(network.eval().requires_grad_(False), result.encoding)


def fold_of(run: Run, item: int) -> tuple[int, bool]:
    """The fold that held an item out, and whether there is one: a single split tests few."""
    if not 0 <= item < run.roles.shape[1]:
        raise MDWError(
            f"{run.record.dataset} has graphs 0 to {run.roles.shape[1] - 1}, not {item}."
        )
    tested = np.flatnonzero(run.roles[:, item] == TEST)
    return (int(tested[0]), True) if len(tested) else (0, False)


def inspect_graph(run: Run, graph: int) -> Inspection:
    """A graph of the run's dataset, seen by the fold in which it was held out."""
    return look_inside(trained(run, fold_of(run, graph)[0]), run.dataset.graph(graph))


def look_inside(model: Trained, graph: Dataset) -> Inspection:
    x, structure, _ = next(model.load(graph).batches(np.array([0]), 1))
    trace = model.network.trace(x, structure)
    return Inspection(
        logits=trace.logits[0].numpy(),
        probabilities=trace.logits[0].softmax(dim=0).numpy(),
        states=torch.stack(trace.states).numpy(),
        degree_weights=None if trace.degree_weights is None else trace.degree_weights[:, 0].numpy(),
        fusion=None if trace.fusion is None else trace.fusion.numpy(),
        contributions=model.network.contributions(x, structure, trace).numpy(),
        bias=model.network.heads.bias.numpy(),
    )


def degree_weights(degrees: np.ndarray, form: str = "linear") -> np.ndarray:
    """The weights MDW-GCN gives nodes of these degrees. They need no training."""
    return weighting.degree_weights(torch.tensor(degrees, dtype=torch.float32), form).numpy()


def fusion_by_class(run: Run) -> pd.DataFrame:
    """Percentiles of the held-out nodes' coefficients, for each class and layer."""
    dataset, coefficients, classes = run.dataset, [], []
    for fold in run.finished():
        model = trained(run, fold)
        for x, structure, y in model.load(dataset).batches(run.split(fold).test, 256):
            coefficients.append(np.asarray(model.network.trace(x, structure).fusion).T)
            classes.append(y[structure.batch].numpy())
    table = pd.DataFrame(np.concatenate(coefficients)).rename(columns=lambda layer: layer + 1)
    percentiles = table.groupby(np.concatenate(classes)).quantile(
        np.array([0.05, 0.25, 0.5, 0.75, 0.95])
    )
    return percentiles.rename_axis(["class", "share"])


def fusion_by_epoch(run: Run) -> np.ndarray:
    """Each layer's mean coefficient on the validation nodes, over the folds: [epochs, K]."""
    return np.mean([fold.history.fusion for fold in run.finished().values()], axis=0)
