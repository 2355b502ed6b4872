"""Candidates for the defaults of GCN, GraphSAGE and GAT in the graph task, on the development sets.

    python -m benchmarks.rivals [MODEL ...] [--only CANDIDATE ...] [--sets NAME ...]

Each candidate changes one thing in the layer with BatchNorm, the mean read-out and MDW's other
defaults. A cell is the accuracy over the first folds of a seed that no stored result uses.
"""

import argparse
from typing import Any

import numpy as np

from benchmarks.common import dataset, header, machine, row
from mdw.comparison.statistics import corrected_difference
from mdw.datasets.dataset import Dataset
from mdw.engines.fold import load_engine
from mdw.engines.learner import make_problem
from mdw.engines.loop import fit
from mdw.experiments.spec import resolve
from mdw.paper.experiments import DEVELOPMENT
from mdw.tasks.splits import Split, fold_seed, make_roles

SEED, FOLDS = 100, 2
SETS = [name for name in DEVELOPMENT if name != "DBLP_v1"]  # it takes longer than all the others
BASE = {"norm": "batch", "readout": "mean", "residual": False, "metric": "accuracy", "seed": SEED}
CANDIDATES: dict[str, dict[str, Any]] = {
    "batch": {},
    "textbook": {"norm": "none"},
    "sum": {"readout": "sum"},
    "residual": {"residual": True},
    "rate 0.003": {"learning_rate": 0.003},
    "dropout 0": {"dropout": 0},
    "gentle heads": {"gain": 0.1},  # they start at zero, as after a sum
}


def accuracy(data: Dataset, model: str, gain: float | None = None, **changes: Any) -> float:
    settings = resolve(data, model, **BASE | changes).settings
    scores = []
    for fold, roles in enumerate(make_roles(data, settings)[:FOLDS]):
        problem = make_problem(data, settings, Split.from_roles(roles), fold_seed(SEED, fold))
        if gain:
            problem.encoding.scaling.gain = gain
            problem = problem._replace(zero_heads=True)
        scores.append(fit(load_engine(settings)(problem), problem, lambda _: None).scores.score)
    return 100 * float(np.mean(scores))


def report(model: str, candidates: list[str], sets: list[str]) -> None:
    header(model, *candidates)
    table = []
    for name in sets:
        data = dataset(name)
        table.append([accuracy(data, model, **CANDIDATES[each]) for each in candidates])
        row(name, *(f"{value:.1f}" for value in table[-1]))
    scores = np.transpose(table)
    row("**mean**", *(f"**{column.mean():.1f}**" for column in scores))
    gaps = [corrected_difference(column - scores[0], overlap=0, margin=0) for column in scores[1:]]
    row("gap, 95% interval", "", *(f"{gap.mean:+.1f} ± {gap.half_width:.1f}" for gap in gaps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["gcn", "sage"])
    parser.add_argument("--only", nargs="+", choices=CANDIDATES, default=list(CANDIDATES))
    parser.add_argument("--sets", nargs="+", choices=DEVELOPMENT, default=SETS)
    flags = parser.parse_args()
    print(machine())
    for model in flags.models:
        report(model, list(dict.fromkeys(["batch", *flags.only])), flags.sets)


if __name__ == "__main__":
    main()
