"""The tour's experiments with depth on Cora, as `python -m benchmarks.depth` stored them."""

from pydantic import BaseModel

from mdw.home import APP_FOLDER
from mdw.teaching.playground.evidence import Point

CORA = APP_FOLDER / "data" / "reference" / "depth-on-cora.json"


class Score(BaseModel):
    model: str
    layers: int
    mean: float  # accuracy on the test papers
    training: float  # accuracy on the training papers


class StoredSweep(BaseModel):
    cause: str  # of GCN's fall, as comparison/diagnosis.py names it
    papers: int
    topics: int
    test_guess: float  # the accuracy of always naming the commonest topic
    training_guess: float
    points: list[Score]  # the textbook GCN and smoothing alone, at each depth, with one seed
    seeds: int
    deepest: dict[str, Point]  # over the seeds. "eased" is GCN with normalisation and no dropout

    def line(self, model: str) -> list[Score]:
        return [point for point in self.points if point.model == model]


def cora_sweep() -> StoredSweep:
    return StoredSweep.model_validate_json(CORA.read_bytes())
