"""Scores at the default settings on real data, beside the bounds that they must keep.

The compiled engine's GIN and MDW-GCN on the TU sets come from benchmarks.whole_run.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mdw
from benchmarks.common import dataset, header, machine, row
from mdw.store.run import Run

SOLUBILITY = "measured log solubility in mols per litre"


class Check(NamedTuple):
    what: str
    runs: list[Run]  # one, whose folds give the spread; or one for each seed
    bound: float | None = None


def molecules(folder: Path) -> Iterator[Check]:
    esol = mdw.load_dataset(folder / "molecules" / "ESOL.csv", target=SOLUBILITY)
    five = folder / "splits" / "ESOL_five.json"
    for model, bound in [("mdw-gcn", 0.80), ("gin", None), ("forest", None)]:
        yield Check("ESOL, five supplied folds", [mdw.train(esol, model, splits=five)], bound)
    yield Check("BBBP", [mdw.train(folder / "molecules" / "BBBP.csv", target="p_np")], 0.89)
    tox21 = folder / "molecules" / "Tox21.csv"
    titles = tox21.read_text().partition("\n")[0].split(",")
    assays = [title for title in titles if title.startswith(("NR-", "SR-"))]
    yield Check(f"Tox21, {len(assays)} targets", [mdw.train(tox21, target=assays)], 0.80)


def tu_sets(folder: Path) -> Iterator[Check]:
    yield Check("ENZYMES", [mdw.train(dataset("ENZYMES"))], 0.50)
    yield Check("NCI1", [mdw.train(dataset("NCI1"), "wl")], 0.82)
    run = mdw.train(dataset("PROTEINS"), "gin", splits=folder / "splits" / "PROTEINS_errica.json")
    yield Check("PROTEINS, the folds of Errica et al. (theirs: 73.3%)", [run], 0.703)


def on_torch(folder: Path) -> Iterator[Check]:
    for name, bound in {"MUTAG": 0.8, "PROTEINS": 0.7, "IMDB-BINARY": 0.7, "NCI1": 0.74}.items():
        yield Check(f"{name}, on torch", [mdw.train(dataset(name), engine="torch")], bound)


def cora(folder: Path) -> Iterator[Check]:
    data = mdw.load_dataset(folder / "planetoid" / "Cora")
    for model, bound in [("gcn", 0.805), ("gat", 0.815)]:
        yield Check("Cora, seeds 0 to 4", [mdw.train(data, model, seed=s) for s in range(5)], bound)
    runs = [mdw.train(data, "gcn", task="link", seed=seed) for seed in range(5)]
    yield Check("Cora's links, seeds 0 to 4", runs, 0.89)


def report(check: Check) -> bool:
    metric = check.runs[0].metric
    scores = np.concatenate([run.scores for run in check.runs])
    found = metric.format(scores.mean(), scores.std(ddof=1))
    word = "at least" if metric.higher_is_better else "at most"
    bound = "" if check.bound is None else f"{word} {metric.format(check.bound)}"
    row(check.what, check.runs[0].settings.spec.label, metric.title, found, bound)
    return check.bound is None or metric.sign * (scores.mean() - check.bound) >= 0


def main() -> None:
    print(machine())
    header("Data", "Model", "Metric", "Mean ± SD", "Bound")
    folder = Path(os.environ["MDW_TEST_DATA"])
    parts = molecules, tu_sets, cora, on_torch
    passed = [report(check) for part in parts for check in part(folder)]
    sys.exit(0 if all(passed) else "A bound was missed.")


if __name__ == "__main__":
    main()
