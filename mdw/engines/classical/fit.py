"""One fold of a model that is fitted, not trained in epochs: the WL kernel or a baseline."""

import math
from collections.abc import Iterator

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.classical import baselines, forest, networks, smoothing, wl
from mdw.engines.classical.fitting import Candidate, ClassicalProblem
from mdw.engines.results import FoldResult, FoldScores, History, Watch
from mdw.tasks.encoding import fit_encoding
from mdw.tasks.links import held_out_pairs
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import Split, fold_seed

FITTERS = {
    "wl": wl.svm,
    "sgc": smoothing.smoothing_alone,
    "majority": baselines.trivial,
    "mean": baselines.trivial,
    "size": baselines.size,
    "counts": baselines.counts,
    "forest": forest.forest,
    "label-propagation": networks.label_propagation,
    "adamic-adar": networks.adamic_adar,
}


def candidates(problem: ClassicalProblem) -> Iterator[Candidate]:
    return FITTERS[problem.settings.model](problem)


def held_out(problem: ClassicalProblem) -> list[np.ndarray]:
    """What validation and the test ask about: graphs, nodes, or edges and as many other pairs."""
    if problem.settings.task == "link":
        parts = held_out_pairs(problem.dataset, problem.split, problem.seed)
        return [np.concatenate(part) for part in parts]
    return [problem.split.validation, problem.split.test]


def merit(problem: ClassicalProblem, truth: np.ndarray, predictions: np.ndarray) -> float:
    """Larger is better. Where validation has no score, as with one class only, its loss decides."""
    metric = METRICS[problem.settings.metric]
    if math.isnan(score := metric.compute(truth, predictions)):
        return -METRICS[problem.target.loss_metric].compute(truth, predictions)
    return metric.sign * score


def fit_classical(
    dataset: Dataset, settings: Settings, split: Split, fold: int, watch: Watch
) -> FoldResult:
    """Candidates play the part of epochs: the best on validation, the latest on ties, is kept."""
    encoding = fit_encoding(dataset, settings, split.train)
    problem = ClassicalProblem(dataset, settings, split, encoding, fold_seed(settings.seed, fold))
    score = METRICS[settings.metric].compute
    train_truth, validation_truth, test_truth = map(problem.target.truth, split)
    asked = held_out(problem)
    history, best = History(), -math.inf
    for candidate in candidates(problem):
        watch(history)
        predict, parameters, weights = candidate.fit()
        validation, test = map(predict, asked)
        history.validation_score.append(score(validation_truth, validation))
        history.test_score.append(score(test_truth, test))
        if (found := merit(problem, validation_truth, validation)) < best:
            continue
        best, predictions, kept = found, test.astype(np.float64), weights or {}
        has_train_score = settings.task != "link"  # no other pairs are set aside for training
        scores = FoldScores(
            score=history.test_score[-1],
            train_score=score(train_truth, predict(split.train)) if has_train_score else math.nan,
            validation_score=history.validation_score[-1],
            epoch=len(history.test_score),
            history=history,
            parameters=parameters,
            choice=candidate.choice,
        )
    scores.history = history
    return FoldResult(scores, encoding, predictions, kept, {})
