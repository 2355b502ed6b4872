"""What a run's models compute on its own data, at any stored epoch."""

from functools import lru_cache

import numpy as np
import torch

from mdw.config.settings import Settings
from mdw.engines.inspection import Inspection
from mdw.engines.pytorch.builder import degree_weight_of
from mdw.inspection.selection import network_seen_by
from mdw.store.models import fold_network
from mdw.store.run import Run


def inspect_network(run: Run, fold: int, epoch: int | None = None) -> Inspection:
    return load_inspection(run, fold, epoch, run.record.created)


@lru_cache(maxsize=16)
def load_inspection(run: Run, fold: int, epoch: int | None, created: float) -> Inspection:
    return fold_network(run, fold, epoch).trace(network_seen_by(run, fold))


def predictions_at(run: Run, fold: int, epoch: int | None = None) -> np.ndarray:
    """A fold's test predictions at a stored epoch; if it lacks that one, at the chosen epoch."""
    if epoch not in run.fold_scores(fold).stored_epochs:
        return run.result(fold).predictions
    test = run.split(fold).test
    if run.dataset.is_network:
        return inspect_network(run, fold, epoch).predictions[test]
    return fold_network(run, fold, epoch).predict(run.dataset, test)


def degree_weights(degrees: np.ndarray, settings: Settings | None = None) -> np.ndarray:
    """The weights of these degrees, which need no training. Without settings, MDW-GCN's."""
    weigh = degree_weight_of(settings or Settings())
    assert weigh, "these settings have no degree weights"
    return weigh(torch.tensor(degrees, dtype=torch.float32)).numpy()
