"""What MDW-GCN's two ideas do in a trained model, found by switching each of them off."""

from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from mdw.datasets.dataset import Dataset
from mdw.engines.pytorch.batches import DeviceGraphs
from mdw.engines.pytorch.fitted import FittedNetwork
from mdw.errors import MDWError
from mdw.inspection.fusion import fusion_measures, measures_sentence, summary_of_measures
from mdw.inspection.selection import network_seen_by
from mdw.store.models import fold_network
from mdw.store.run import Run
from mdw.tasks.averaging import Average, average

FUSION, DEGREE_WEIGHTS = "fusion", "degree weights"
NORM_GRAPHS = 512  # training graphs from which BatchNorm's statistics are taken again


class Effect(NamedTuple):
    """Of switching one idea off, over the held-out items of all finished folds."""

    idea: str
    changed: float  # the share of predictions
    score: Average
    score_off: Average
    items: int


def ideas_of(run: Run) -> list[str]:
    """Those that the run's model has. Links have no held-out graphs or nodes to count."""
    settings = run.settings
    if not settings.spec.layer or settings.spec.opaque or settings.task == "link":
        return []
    has = {FUSION: settings.fusion is not None, DEGREE_WEIGHTS: settings.weighted}
    return [idea for idea in has if has[idea]]


def all_ones(layers: Tensor) -> Tensor:
    return layers.new_ones(layers.shape[:2])


def switched_off(
    run: Run, fold: int, ideas: tuple[str, ...], epoch: int | None = None
) -> FittedNetwork:
    """A fold's network with its learned weights, but these ideas' coefficients all set to 1."""
    ideas = tuple(idea for idea in ideas_of(run) if idea in ideas)
    if not ideas:
        return fold_network(run, fold, epoch)
    return cached_off(run, fold, ideas, epoch, run.record.created)


@lru_cache(maxsize=64)
def cached_off(
    run: Run, fold: int, ideas: tuple[str, ...], epoch: int | None, created: float
) -> FittedNetwork:
    model = fold_network(run, fold, epoch)
    model = model._replace(network=deepcopy(model.network))
    if FUSION in ideas:
        model.network.fuse = all_ones
    if DEGREE_WEIGHTS in ideas:
        model.network.weigh = torch.ones_like
        train = np.array([0]) if run.dataset.is_network else run.split(fold).train
        sample = np.random.RandomState(0).permutation(train)[:NORM_GRAPHS]
        renew_norms(model, network_seen_by(run, fold), sample)
    return model


def renew_norms(model: FittedNetwork, dataset: Dataset, graphs: np.ndarray) -> None:
    """Without weights all sums shrink, and the old statistics would pass that off as an effect."""
    norms: list[Any] = [m for m in model.network.modules() if isinstance(m, nn.BatchNorm1d)]
    for norm in norms:
        norm.train().momentum = 1.0  # so that the one batch's statistics replace the old ones
    graphs = np.sort(graphs)
    part = dataset if dataset.is_network else dataset.subset(graphs)
    [batch] = DeviceGraphs(part, model.encoding).batches(np.arange(len(graphs)), len(graphs))
    batch.through(model.network)
    model.network.eval()


def effect_of(run: Run, idea: str) -> Effect:
    return cached_effect(run, idea, run.summary.stamp)


@lru_cache(maxsize=64)
def cached_effect(run: Run, idea: str, stamp: str) -> Effect:
    """`stamp` only renews the cache when the run changes."""
    changed, scores, scores_off, sizes = [], [], [], []
    for fold in run.finished():
        test, truth = run.split(fold).test, run.truth(fold)
        model, on = switched_off(run, fold, (idea,)), run.fold_predictions(fold)
        data = run.dataset
        off = model.predict(data)[test] if data.is_network else model.predict(data.subset(test))
        changed.append(run.target.differ(on, off))
        scores.append(run.fold_scores(fold).score)
        scores_off.append(run.metric.compute(truth, off))
        sizes.append(len(test))
    score, score_off = (average(run.metric, each, sizes) for each in (scores, scores_off))
    return Effect(idea, float(np.concatenate(changed).mean()), score, score_off, sum(sizes))


def ideas_table(run: Run) -> pd.DataFrame:
    """A row for each idea. Fusion's also says what its coefficients measure."""
    run.whole_summary()  # an unfinished run says so
    if not (ideas := ideas_of(run)):
        raise MDWError(
            "Only a graph or node model with fusion or degree weights has an idea to switch off."
        )
    rows = []
    for idea in ideas:
        found = effect_of(run, idea)
        row = {"idea": idea, "changed": found.changed, "score": found.score.mean}
        row |= {"score_off": found.score_off.mean, "score_sd": found.score.sd}
        row |= {"score_off_sd": found.score_off.sd, "sentence": effect_sentence(run, found)}
        if idea == FUSION:
            measures = fusion_measures(run)
            row |= summary_of_measures(measures)
            row["sentence"] = f"{row['sentence']} {measures_sentence(measures)}"
        rows.append(row)
    return pd.DataFrame(rows)


def effect_sentence(run: Run, effect: Effect) -> str:
    metric, target = run.metric, run.target
    count = f"{effect.items:,} held-out {run.settings.task}s"
    return (
        f"Without {effect.idea}, {effect.changed:.1%} of the predictions for {count} "
        f"{target.differ_words}. {metric.title} goes from {metric.format(*effect.score)} to "
        f"{metric.format(*effect.score_off)}."
    )
