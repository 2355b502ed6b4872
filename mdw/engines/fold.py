"""The unit of work: train one fold. A pure function of its arguments."""

import time
from collections.abc import Callable
from functools import partial

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.compiled.cache import compile_now
from mdw.engines.learner import Learner, Problem, make_problem
from mdw.engines.loop import fit, merit
from mdw.engines.results import FoldResult, Watch
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import Split, fold_seed

MakeLearner = Callable[[Problem], Learner]


def load_engine(settings: Settings, device: str = "cpu") -> MakeLearner:
    """Imported only now: a worker that needs only the compiled engine never loads torch."""
    if settings.engine == "compiled":
        compile_now()
        from mdw.engines.compiled.networks import compiled_learner_for

        return compiled_learner_for
    from mdw.engines.pytorch.learners import learner_for

    return partial(learner_for, device=device)


def train_fold(
    dataset: Dataset,
    settings: Settings,
    split: Split,
    fold: int,
    device: str = "cpu",
    watch: Watch = lambda history: None,
) -> FoldResult:
    """The settings are resolved for the dataset. `device` is torch's, such as "cuda:1"."""
    if not settings.spec.layer:
        from mdw.engines.classical.fit import fit_classical  # scikit-learn takes a second to load

        train = partial(fit_classical, dataset, settings, split, fold, watch)
    else:
        make_learner = load_engine(settings, device)
        train = partial(search, make_learner, dataset, settings, split, fold, watch)
    started = time.perf_counter()
    result = train()
    result.scores.seconds = time.perf_counter() - started
    result.scores.device = device if settings.spec.layer else "cpu"
    return result


def search(
    make_learner: MakeLearner,
    dataset: Dataset,
    settings: Settings,
    split: Split,
    fold: int,
    watch: Watch,
) -> FoldResult:
    """Train each candidate of the grid, and keep the one that validates best."""
    seed = fold_seed(settings.seed, fold)

    def train(choice: dict[str, float]) -> FoldResult:
        problem = make_problem(dataset, settings.chosen(choice), split, seed)
        result = fit(make_learner(problem), problem, watch)
        result.scores.choice = choice
        return result

    metric = METRICS[settings.metric]
    tried = map(train, settings.candidates())
    return max(tried, key=lambda each: merit(metric, each.scores.history, each.scores.epoch))
