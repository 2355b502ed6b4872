"""The training loop of both engines: train by epochs, and let validation choose one."""

import math

import numpy as np

from mdw.config.settings import Settings
from mdw.engines.learner import Learner, Problem
from mdw.engines.overflow import overflow_in
from mdw.engines.results import FoldResult, FoldScores, History, Watch
from mdw.errors import MDWError
from mdw.tasks.metrics import METRICS, Metric
from mdw.tasks.targets import target_of

# When the weights are stored for Inspect, as shares of the epochs. The first rounds up to epoch 1.
SNAPSHOTS = (1e-4, 0.04, 0.1, 0.2, 0.5, 1)
SMALL = 500_000  # parameters; a larger model keeps only its chosen epoch


def is_finite(outputs: np.ndarray) -> bool:
    return bool(np.isfinite(outputs).all())


class Judge:
    """Scores a learner's outputs. It holds the held-out truth, which the learner never gets."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.target = target_of(problem.dataset, problem.settings.task)
        self.metric = METRICS[problem.settings.metric]
        self.scaling = problem.encoding.scaling
        self.train, self.validation, self.test = map(self.target.truth, problem.split)

    def predictions(self, raw: np.ndarray) -> np.ndarray:
        return self.target.decode(self.scaling.outputs(raw))

    def score(self, truth: np.ndarray, raw: np.ndarray) -> float:
        """Outputs that are not finite have no score."""
        return self.metric.compute(truth, self.predictions(raw)) if is_finite(raw) else math.nan

    def loss(self, truth: np.ndarray, raw: np.ndarray) -> float:
        return self.target.mean_loss(truth, self.scaling.outputs(raw), self.scaling)

    def check(self, items: np.ndarray, raw: np.ndarray) -> None:
        """Raise if the outputs for some held-out items overflow, and name the first."""
        if is_finite(raw):
            return
        dataset, settings = self.problem.dataset, self.problem.settings
        row = int(np.isfinite(raw).all(axis=1).argmin())
        if settings.task == "link":  # the rows are pairs
            raise MDWError("The scores of held-out links overflow. Use fewer layers.")
        raise overflow_in(dataset, settings, int(items[row]))


def learning_rate(settings: Settings, epoch: int) -> float:
    """The rate of an epoch, counting from 0. Only the graph task has cosine decay."""
    decay = (1 + math.cos(math.pi * epoch / settings.epochs)) / 2
    return settings.learning_rate * (decay if settings.task == "graph" else 1)


def merit(metric: Metric, history: History, epoch: int) -> float:
    """Larger is better. Where validation has no score, as with one class only, its loss decides."""
    score = history.validation_score[epoch - 1]
    return -history.validation_loss[epoch - 1] if math.isnan(score) else metric.sign * score


def least_merit(problem: Problem, history: History, best: int) -> float:
    """What a later epoch must reach to be preferred to the best one so far.

    On a few dozen graphs the very best score is mostly luck, while a decaying rate makes later
    epochs steadier. So in the graph task it is enough to come within one standard error.
    """
    metric, score = METRICS[problem.settings.metric], history.validation_score[best - 1]
    slack = 0.0
    if problem.settings.task == "graph" and not math.isnan(score):
        slack = metric.rough_error(score, len(problem.split.validation))
    return merit(metric, history, best) - slack


def run_epoch(learner: Learner, judge: Judge, rate: float, history: History, watch: Watch) -> None:
    train = learner.train_epoch(rate, lambda: watch(history))
    validation, test, fusion = learner.held_out()
    if not (is_finite(train) and np.isfinite(np.concatenate([validation, test])).any()):
        raise MDWError(
            f"The loss stopped being a number in epoch {len(history.train_loss) + 1}. "
            "Try a lower learning rate or fewer layers."
        )
    judge.check(judge.problem.split.validation, validation)
    history.train_loss.append(judge.loss(judge.train, train))
    history.train_score.append(judge.score(judge.train, train))
    history.validation_loss.append(judge.loss(judge.validation, validation))
    history.validation_score.append(judge.score(judge.validation, validation))
    history.test_score.append(judge.score(judge.test, test))
    if fusion is not None:
        history.fusion.append(fusion.tolist())


def fit(learner: Learner, problem: Problem, watch: Watch) -> FoldResult:
    """Train all epochs, and go back to the latest that validated about as well as the best."""
    settings = problem.settings
    judge, history = Judge(problem), History()
    stored = {math.ceil(share * settings.epochs) for share in SNAPSHOTS}
    snapshots = {0: learner.weights()} if learner.parameters <= SMALL else {}  # 0 is the start
    best = chosen = 1
    for epoch in range(1, settings.epochs + 1):
        run_epoch(learner, judge, learning_rate(settings, epoch - 1), history, watch)
        if merit(judge.metric, history, epoch) >= merit(judge.metric, history, best):
            best = epoch
        if merit(judge.metric, history, epoch) >= least_merit(problem, history, best):
            chosen = epoch
            learner.keep()
        if epoch in stored and snapshots:
            snapshots[epoch] = learner.weights()

    learner.restore()
    test = learner.held_out().test
    judge.check(problem.split.test, test)
    scores = FoldScores(
        score=history.test_score[chosen - 1],
        train_score=judge.score(judge.train, learner.on_training_part()),
        validation_score=history.validation_score[chosen - 1],
        epoch=chosen,
        history=history,
        parameters=learner.parameters,
        stored_epochs=list(snapshots),
        skipped_steps=learner.skipped_steps,
    )
    predictions = judge.predictions(test)
    return FoldResult(scores, problem.encoding, predictions, learner.weights(), snapshots)
