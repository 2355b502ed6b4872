"""A trained network, layer by layer: where its training failed, and how smooth its states are."""

from functools import lru_cache

import numpy as np
import pandas as pd
import torch

from mdw.engines.learner import make_problem
from mdw.engines.pytorch.batches import whole_graph
from mdw.engines.pytorch.learners import layer_gradients
from mdw.inspection.selection import network_seen_by
from mdw.models.smoothness import neighbour_distance
from mdw.store.models import fold_network
from mdw.store.run import Run
from mdw.tasks.splits import fold_seed


def dead_share(h: torch.Tensor) -> float:
    """Of the units. One that has the same value on every node says nothing about any."""
    return float((h == h[0]).all(dim=0).float().mean())


def effective_rank(h: torch.Tensor) -> float:
    """In how many directions the states [N, H] spread (Roy & Vetterli 2007). 0 if all are 0."""
    values = torch.linalg.svdvals(h.double())
    return float(torch.special.entr(values / values.sum()).sum().exp()) if values.any() else 0.0


def typical_fold(run: Run) -> int:
    """The finished one with the middle test score."""
    scores = pd.Series(run.summary.scores).sort_values(kind="stable")
    return int(scores.index[(len(scores) - 1) // 2])


def layer_health(run: Run, fold: int) -> pd.DataFrame:
    """A row for each layer. States are those of a batch of test graphs, or of the whole network."""
    return cached_health(run, fold, run.record.created)


@lru_cache(maxsize=64)
def cached_health(run: Run, fold: int, created: float) -> pd.DataFrame:
    model, split, result = fold_network(run, fold), run.split(fold), run.result(fold)
    if run.dataset.is_network:
        batch = whole_graph(network_seen_by(run, fold), model.encoding)
        trace = batch.through(model.network)
    else:
        batch, trace = next(model.passes(run.dataset, split.test))
    table = pd.DataFrame(
        (layer, dead_share(h), effective_rank(h), neighbour_distance(h, batch.edge_index))
        for layer, h in enumerate(trace.stack.states, 1)
    ).set_axis(["layer", "dead", "rank", "distance"], axis=1)
    problem = make_problem(run.dataset, model.settings, split, fold_seed(run.settings.seed, fold))
    early = result.snapshots.get(1)
    return table.assign(
        early_gradient=layer_gradients(problem, early) if early else np.nan,
        gradient=layer_gradients(problem, result.weights),
    )
