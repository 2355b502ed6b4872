"""The values that a run really has, for scales that hold across graphs, layers and epochs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import torch

from mdw.inspection.results import Ranges
from mdw.inspection.traces import inspect_network
from mdw.store.models import fold_network
from mdw.store.run import Run

SAMPLE = 200  # held-out graphs, shared among the folds
FOLDS = 10
TAIL = 0.02  # of the values at each end are left out, or one hub would take the whole scale


def ranges(run: Run, column: int = 0) -> Ranges:
    """Low and high of each quantity, over held-out nodes at the chosen epochs."""
    folds = tuple(run.finished())[: 1 if run.dataset.is_network else FOLDS]
    return measured(run, folds, column, run.record.created)


@lru_cache(maxsize=128)
def measured(run: Run, folds: tuple[int, ...], column: int, created: float) -> Ranges:
    """`created` only renews the cache when a run is deleted and trained again."""
    pooled = defaultdict(list)
    for fold in folds:
        for name, piece in quantities(run, fold, SAMPLE // len(folds), column):
            if piece is not None:
                pooled[name].append(np.asarray(piece).ravel())
    found = {}
    for name, pieces in pooled.items():
        values = np.concatenate(pieces)
        if name == "fusion" and values.any():
            values = values[values != 0]  # a silent state's 0 would stretch the scale for all
        low, high = np.quantile(values, [TAIL, 1 - TAIL]).tolist()
        found[name] = (
            (-high or -1, high or 1) if name in ("contribution", "readout") else (low, high)
        )
    return found


def quantities(run: Run, fold: int, graphs: int, column: int) -> Iterator[tuple[str, object]]:
    if run.dataset.is_network:
        seen = inspect_network(run, fold)
        yield "fusion", seen.fusion
        yield "state", np.linalg.norm(seen.states, axis=2)
        return

    model = fold_network(run, fold)
    sample = np.random.RandomState(0).permutation(run.split(fold).test)[:graphs]
    for _, trace in model.passes(run.dataset, sample):
        stack, parts = trace.stack, model.contributions(trace)
        yield "fusion", stack.fusion
        yield "state", torch.stack(stack.states).norm(dim=2)
        yield "contribution", run.target.influence(parts[-model.network.layers_read :], column)
        yield "readout", run.target.influence(parts.sum(axis=0), column)
