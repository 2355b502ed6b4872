"""Store the tour's experiments with depth on Cora. Its runs go to the usual home."""

import json
import os
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

import mdw
from mdw.config.settings import DEPTHS
from mdw.teaching.playground.evidence import Point
from mdw.teaching.stored_sweep import CORA

SEEDS = range(3)  # so deep a model's score hangs on the luck of its training
DEEPEST: dict[str, dict[str, Any]] = {
    "textbook": {"models": "gcn"},
    "eased": {"models": "gcn", "norm": "batch", "dropout": 0.0},
    "gin": {"models": "gin"},
    "mdw-gcn": {"models": "mdw-gcn"},
}


def commonest_share(topics: np.ndarray) -> float:
    return round(float(np.bincount(topics).max() / len(topics)), 4)


def over_seeds(source: Path | str, request: dict[str, Any]) -> Point:
    runs = [mdw.depth(source, layers=DEPTHS[-1], seed=seed, **request).runs[0] for seed in SEEDS]
    scores = [run.score for run in runs]
    return Point(request["models"], DEPTHS[-1], round(mean(scores), 4), round(stdev(scores), 4))


def store_cora() -> None:
    folder = Path(os.environ.get("MDW_TEST_DATA", ""), "planetoid", "Cora")
    source = folder if folder.exists() else "Cora"
    sweep = mdw.depth(source, "gcn", why=True)
    points = sweep.table().query("line != 'GCN with normalisation'")
    run = sweep.runs[0]
    topics, split = run.dataset.targets, run.split(0)
    stored = {
        "cause": sweep.diagnoses[0].cause,
        "papers": len(topics),
        "topics": len(np.unique(topics)),
        "test_guess": commonest_share(topics[split.test]),
        "training_guess": commonest_share(topics[split.train]),
        "points": points[["model", "layers", "mean", "training"]].round(4).to_dict("records"),
        "seeds": len(SEEDS),
        "deepest": {name: over_seeds(source, request) for name, request in DEEPEST.items()},
    }
    CORA.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
    print(sweep.diagnoses[0].sentence)


if __name__ == "__main__":
    store_cora()
