"""The defaults of the training loop beside the textbook's, on both halves of the suite.

The textbook's are torch's BatchNorm momentum, ordinary heads, and the epoch that validates best.
Each cell is the mean accuracy of GIN and MDW-GCN over the first folds of a seed used nowhere else.
Give "development" or "confirmation" to run one half.
"""

import sys
from functools import cache
from itertools import product

import loky
import numpy as np

from benchmarks.common import dataset, header, machine, row
from mdw.engines.fold import load_engine
from mdw.engines.learner import make_problem
from mdw.engines.loop import fit
from mdw.experiments.pool import ONE_THREAD
from mdw.experiments.spec import resolve
from mdw.paper.experiments import CONFIRMATION, DEVELOPMENT, DOWNLOADS
from mdw.tasks.splits import Split, fold_seed, make_roles

SEED, FOLDS, MODELS = 100, 2, ("gin", "mdw-gcn")
HALVES = {"Development": DEVELOPMENT, "Confirmation": CONFIRMATION}
loaded = cache(dataset)


def accuracies(name: str, model: str, fold: int) -> tuple[float, float]:
    """The textbook's, and the defaults'."""
    data = loaded(name)
    settings = resolve(data, model, metric="accuracy", seed=SEED).settings
    split = Split.from_roles(make_roles(data, settings)[fold])
    ours, textbook = (make_problem(data, settings, split, fold_seed(SEED, fold)) for _ in range(2))
    textbook = textbook._replace(momentum=0.1, zero_heads=False)
    textbook.encoding.scaling.gain = 1
    before, after = (
        fit(load_engine(settings)(problem), problem, lambda _: None).scores
        for problem in (textbook, ours)
    )
    backwards = before.history.validation_score[::-1]
    return before.history.test_score[::-1][np.argmax(backwards)], after.score


def report(half: str) -> None:
    pool = loky.get_reusable_executor(env=ONE_THREAD)
    means = []
    for name in filter(DOWNLOADS.__contains__, HALVES[half]):  # PTC_MR stands for PTC
        folds = pool.map(accuracies, *zip(*product([name], MODELS, range(FOLDS))))
        means.append(100 * np.mean(list(folds), axis=0))
        row(half, name, *(f"{value:.1f}" for value in means[-1]))
    row(half, "**mean**", *(f"**{value:.1f}**" for value in np.mean(means, axis=0)))


if __name__ == "__main__":
    from benchmarks import defaults  # so that the workers find the functions by name

    print(machine())
    header("Sets", "Dataset", "Textbook, %", "Defaults, %")
    for chosen in sys.argv[1:] or HALVES:
        defaults.report(chosen.capitalize())
