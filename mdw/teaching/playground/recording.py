"""One fold on the compiled engine, with a look at the model at the start and after every epoch."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import numpy as np

from mdw.config.settings import Settings
from mdw.engines.fold import load_engine
from mdw.engines.learner import make_problem
from mdw.engines.loop import Judge, learning_rate, run_epoch
from mdw.engines.results import History
from mdw.tasks.splits import fold_seed
from mdw.teaching.playground.sample import Recording, Sample

if TYPE_CHECKING:
    from mdw.engines.compiled.learner import CompiledLearner


def epochs(learner: "CompiledLearner", judge: Judge, history: History) -> Iterator[int]:
    """Train as a run does, stopping at the start and after each epoch."""
    yield 0
    for epoch in range(learner.settings.epochs):
        run_epoch(learner, judge, learning_rate(learner.settings, epoch), history, lambda _: None)
        yield epoch + 1


def learner_on(sample: Sample, settings: Settings) -> "CompiledLearner":
    problem = make_problem(sample.dataset, settings, sample.split, fold_seed(settings.seed, 0))
    return cast("CompiledLearner", load_engine(settings)(problem))


def record(sample: Sample, settings: Settings) -> Recording:
    learner = learner_on(sample, settings)
    from mdw.engines.compiled.observer import Observer  # which needs numba, as the learner does

    judge, history = Judge(learner.problem), History()
    observer = Observer(learner, sample.example)
    seen = [observer.look() for _ in epochs(learner, judge, history)]
    fusion, outputs = map(np.array, zip(*seen))
    return Recording(history, fusion, judge.scaling.outputs(outputs))
