"""What a run's models compute on its own data, at any stored epoch."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mdw.config.settings import Settings
from mdw.engines.fitted import Ensemble
from mdw.engines.inspection import Inspection
from mdw.errors import MDWError
from mdw.inspection.edits import apply_edits
from mdw.inspection.importance import importance
from mdw.inspection.results import Importance
from mdw.inspection.selection import network_seen_by
from mdw.store.models import fold_model, fold_network
from mdw.store.run import Run


def inspect_network(run: Run, fold: int, epoch: int | None = None) -> Inspection:
    return load_inspection(run, fold, epoch, run.record.created)


@lru_cache(maxsize=16)
def load_inspection(run: Run, fold: int, epoch: int | None, created: float) -> Inspection:
    return fold_network(run, fold, epoch).trace(network_seen_by(run, fold))


def run_importance(
    run: Run,
    graph: int,
    node: int | None = None,
    edits: Sequence[str] = (),
    epoch: int | None = None,
) -> Importance:
    """Over the finished folds. One that didn't store `epoch` is taken at its chosen epoch."""
    if run.settings.task == "link":
        raise MDWError("A link model gives no node an output, so there is no importance.")
    if run.dataset.is_network and node not in range(count := run.dataset.node_count):
        raise MDWError(f"In a network, importance is for one node. Give a node, 0 to {count - 1}.")
    return cached_importance(run, graph, node, tuple(edits), epoch, run.summary.stamp)


@lru_cache(maxsize=256)
def cached_importance(
    run: Run, graph: int, node: int | None, edits: tuple[str, ...], epoch: int | None, stamp: str
) -> Importance:
    members = [
        fold_model(run, fold, epoch if epoch in scores.stored_epochs else None)
        for fold, scores in run.finished().items()
    ]
    edited = apply_edits(run.dataset.graph(graph), list(edits))
    found = importance(Ensemble(members), edited.loaded, node, run.dataset)
    by_model = np.full((len(members), edited.graph.node_count, len(found.outputs)), np.nan)
    by_model[:, edited.kept] = found.by_model
    return found._replace(by_model=by_model)


def predictions_at(run: Run, fold: int, epoch: int | None = None) -> np.ndarray:
    """A fold's test predictions at a stored epoch; if it lacks that one, at the chosen epoch."""
    if epoch not in run.fold_scores(fold).stored_epochs:
        return run.fold_predictions(fold)
    test = run.split(fold).test
    if run.dataset.is_network:
        return inspect_network(run, fold, epoch).predictions[test]
    return fold_network(run, fold, epoch).predict(run.dataset, test)


def degree_weights(degrees: np.ndarray, settings: Settings | None = None) -> np.ndarray:
    """The weights of these degrees, which need no training. Without settings, MDW-GCN's."""
    import torch  # which takes seconds to load

    from mdw.engines.pytorch.builder import degree_weight_of

    weigh = degree_weight_of(settings or Settings())
    assert weigh, "these settings have no degree weights"
    return weigh(torch.tensor(degrees, dtype=torch.float32)).numpy()
