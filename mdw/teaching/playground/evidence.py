"""Whether degree weights, fusion and depth help on one dataset: the numbers, and their source.

`python -m benchmarks.home --store` writes the stored ones. api/evidence.py takes them from runs.
"""

import math
from functools import cache
from typing import Literal, NamedTuple

from pydantic import BaseModel

from mdw.config.models import MAIN_MODELS
from mdw.config.settings import DEPTHS, make_settings
from mdw.datasets.dataset import Dataset
from mdw.experiments.spec import resolve
from mdw.home import APP_FOLDER

FILE = APP_FOLDER / "data" / "home.json"
USUAL_DEPTH = make_settings().layers
# An idea is tested by adding it alone to GIN and training again. Switching it off in a trained
# model would only show that the model leans on it.
PLAIN, IDEAS = "gin", {"weights": "d-gcn", "fusion": "a-gcn"}


class Step(NamedTuple):
    layers: int
    models: tuple[str, ...]


# The cheap ones first.
STEPS = [
    Step(depth, (*MAIN_MODELS, *IDEAS.values()) if depth == USUAL_DEPTH else MAIN_MODELS)
    for depth in sorted({*DEPTHS, USUAL_DEPTH})
]


class Point(NamedTuple):
    model: str
    layers: int
    mean: float  # of the folds' or the seeds' test scores
    spread: float  # their standard deviation, or NaN


class Gap(NamedTuple):
    """A paired difference of two scores."""

    mean: float
    noise: float  # half its 95% interval
    verdict: str  # "better", "worse", "equivalent" or "cannot tell"


class Change(NamedTuple):
    """Of one model's score between two depths, and beyond noise."""

    model: str
    shallow: int
    deep: int
    size: float  # negative if it gets worse
    cause: str = ""  # of a fall, as comparison/diagnosis.py names it


class Evidence(BaseModel, frozen=True):
    source: Literal["stored", "trained", "quick look", "none"]
    metric: str
    graphs: int
    trivial: float  # the score of a constant answer
    folds: int = 0
    points: list[Point] = []
    finished: bool = True
    # Only when it is finished, and never from a quick look:
    ideas: dict[str, Gap] = {}
    level: bool = False  # is MDW-GCN's gap to GIN within noise at every depth?
    changes: list[Change] | None = None

    def score(self, model: str, layers: int) -> float:
        return next((p.mean for p in self.points if p[:2] == (model, layers)), math.nan)


class Stored(BaseModel):
    method: int
    suite_size: int  # datasets
    suite: dict[str, Gap]  # for each idea, over the paper's suite
    datasets: dict[str, Evidence]  # by `stored_key`
    tour: list[Point]  # on MUTAG: the chart's GIN, and two baselines on the same folds


@cache
def stored() -> Stored:
    return Stored.model_validate_json(FILE.read_bytes())


def stored_key(dataset: Dataset) -> str:
    """The same graphs with other folds or features would give other results."""
    usual = resolve(dataset).settings.model_dump(include={"split", "features", "edge_types"})
    return " ".join([dataset.fingerprint, *map(str, usual.values())])
