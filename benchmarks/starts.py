"""Does one engine leave more folds at chance than the other, and is its start the reason?

    python -m benchmarks.starts [--seeds 20] [--torch-seeds 8]

The textbook GCN on NCI1, where a deep network without normalisation may never leave the majority
rate. The compiled engine is also started from the very weights that torch draws.
"""

import argparse
from collections.abc import Callable

import numpy as np
from scipy.stats import ks_2samp

from benchmarks.common import dataset, header, machine, row
from mdw.engines.compiled.learner import CompiledLearner
from mdw.engines.learner import Learner, Problem, make_problem
from mdw.engines.loop import fit
from mdw.engines.pytorch.learners import learner_for
from mdw.experiments.spec import resolve
from mdw.tasks.splits import Split, fold_seed, make_roles

AT_CHANCE = 0.55  # training accuracy; the majority rate is 0.5


def problems(seeds: int) -> list[Problem]:
    data = dataset("NCI1")
    found = []
    for seed in range(seeds):
        settings = resolve(
            data, "gcn", norm="none", hidden=27, epochs=15, folds=3, seed=seed
        ).settings
        for fold, roles in enumerate(make_roles(data, settings)):
            found.append(
                make_problem(data, settings, Split.from_roles(roles), fold_seed(seed, fold))
            )
    return found


def from_torchs_start(problem: Problem) -> Learner:
    learner, weights = CompiledLearner(problem), learner_for(problem).weights()
    for entry in learner.entries:
        entry.view[...] = weights[entry.name].reshape(entry.view.shape)
    return learner


def report(name: str, make: Callable[[Problem], Learner], folds: list[Problem]) -> None:
    scores = [fit(make(each), each, lambda _: None).scores for each in folds]
    failed = sum(each.train_score < AT_CHANCE for each in scores)
    row(name, f"{failed} of {len(folds)}", f"{np.mean([each.score for each in scores]):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--torch-seeds", type=int, default=8)
    flags = parser.parse_args()
    folds = problems(flags.seeds)
    print(machine())

    header("Starting weights", "Compiled SD", "torch SD", "Kolmogorov-Smirnov p")
    starts = [[make(p).weights() for p in folds[:30]] for make in (CompiledLearner, learner_for)]
    for name in starts[0][0]:
        ours, theirs = (np.concatenate([w[name].ravel() for w in each]) for each in starts)
        row(
            name, f"{ours.std():.4f}", f"{theirs.std():.4f}", f"{ks_2samp(ours, theirs).pvalue:.2f}"
        )

    header("Engine", "Folds at chance", "Test accuracy")
    report("compiled", CompiledLearner, folds)
    report("compiled, from torch's start", from_torchs_start, folds)
    report("torch", learner_for, folds[: 3 * flags.torch_seeds])


if __name__ == "__main__":
    main()
