"""A trained model over many graphs at once: its coefficients, and its embeddings."""

import numpy as np
import pandas as pd
import torch
from torch_geometric.nn import global_add_pool

from mdw.inspection.traces import inspect_network
from mdw.store.models import fold_network
from mdw.store.run import Run
from mdw.tasks.splits import TEST

MAX_POINTS = 1500
SHARES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


def folds_of_depth(run: Run, depth: int | None) -> list[int]:
    """Coefficients of stacks of different depths don't belong in one mean."""
    return [fold for fold in run.finished() if depth in (None, run.fold_settings(fold).layers)]


def fusion_by_class(run: Run, column: int = 0, depth: int | None = None) -> pd.DataFrame:
    """Percentiles of the held-out nodes' coefficients, by group of the target and by layer."""
    groups, _ = run.target.groups(column)
    coefficients, classes = [], []
    for fold in folds_of_depth(run, depth):
        test = run.split(fold).test
        if run.dataset.is_network:
            coefficients.append(np.asarray(inspect_network(run, fold).fusion).T[test])
            classes.append(groups[test])
            continue
        for _, trace in fold_network(run, fold).passes(run.dataset, test):
            coefficients.append(np.asarray(trace.stack.fusion).T)
        classes.append(groups[test].repeat(run.dataset.sizes[test]))
    table = pd.DataFrame(np.concatenate(coefficients)).rename(columns=lambda layer: layer + 1)
    table = table.groupby(np.concatenate(classes)).quantile(SHARES).rename_axis(["class", "share"])
    return table.drop(index=-1, level="class", errors="ignore")


def fusion_by_epoch(run: Run, depth: int | None = None) -> np.ndarray:
    """Each layer's mean coefficient on the validation nodes, over the folds: [epochs, K]."""
    return np.mean([run.fold_scores(f).history.fusion for f in folds_of_depth(run, depth)], axis=0)


def vectors(run: Run, fold: int, layer: int, epoch: int | None, items: np.ndarray) -> np.ndarray:
    """A layer's state of each node, or its sum over each graph."""
    if run.settings.task != "graph":
        return inspect_network(run, fold, epoch).states[layer - 1, items]
    model = fold_network(run, fold, epoch)
    batches = model.passes(run.dataset, items)
    sums = torch.cat(
        [global_add_pool(trace.stack.fused[layer - 1], batch.batch) for batch, trace in batches]
    ).numpy()
    return sums / run.dataset.sizes[items, None] if model.network.readout == "mean" else sums


def embedding(run: Run, fold: int, layer: int, epoch: int | None = None) -> pd.DataFrame:
    """Graphs or nodes in two dimensions, on the principal axes of the chosen epoch."""
    from sklearn.decomposition import PCA

    items = np.sort(np.random.RandomState(0).permutation(len(run.dataset.targets))[:MAX_POINTS])

    def points(epoch: int | None) -> np.ndarray:
        """With a column of zeros, so that a width of 1 has two axes too."""
        return np.pad(vectors(run, fold, layer, epoch, items), [(0, 0), (0, 1)])

    chosen = points(None)
    shown = chosen if epoch is None else points(epoch)
    with np.errstate(invalid="ignore"):  # a dead layer has no variance
        x, y = PCA(2, svd_solver="full").fit(chosen).transform(shown).T
    held_out = True if run.settings.task == "link" else run.roles[fold, items] == TEST
    return pd.DataFrame({"item": items, "x": x, "y": y, "held_out": held_out})
