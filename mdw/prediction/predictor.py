"""All of a run's fold models together, whether they come from the run or from a model file."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Columns, Reading
from mdw.engines.fitted import Ensemble
from mdw.errors import MDWError
from mdw.prediction.alignment import Vocabulary, vocabulary_of
from mdw.prediction.domain import TrainingDomain, training_domain
from mdw.prediction.uncertainty import Uncertainty, uncertainty_of
from mdw.processes import in_threads
from mdw.store.models import all_fold_models
from mdw.store.run import Run
from mdw.store.scores import score_sentence
from mdw.tasks.splits import TRAIN

NODES_AT_ONCE = 30_000


@dataclass(frozen=True, eq=False)
class Predictor(Ensemble):
    run_id: str
    settings: Settings
    vocabulary: Vocabulary
    domain: TrainingDomain
    score: str  # how it did in cross-validation, as a sentence
    uncertainty: Uncertainty
    run: Run | None = None  # with the training graphs, which a model file lacks

    def by_member(self, graphs: Dataset) -> np.ndarray:
        """The compiled engine holds about 1 kB a node, so it is given a part of them at a time."""
        whole, count = super().by_member, min(graphs.node_count // NODES_AT_ONCE, len(graphs))
        if count < 2 or type(graphs) is not Dataset or self.settings.engine != "compiled":
            return whole(graphs)
        parts = np.array_split(np.arange(len(graphs)), count)
        return np.concatenate(in_threads(lambda part: whole(graphs.subset(part)), parts), axis=1)

    def reading(self, columns: Columns | None = None) -> Reading:
        """New graphs take their features from the same columns as the old ones did."""
        return Reading(columns or Columns(), labelled=False, trained_with=self.vocabulary.columns)


def predictor_of(run: Run) -> Predictor:
    if run.settings.task != "graph":
        raise MDWError(
            f"Run {run.id} is of the {run.settings.task} task. It predicts within its own network, "
            "so it takes no new graphs and can't leave its data."
        )
    return cached_predictor(run, run.whole_summary().stamp)


@lru_cache(maxsize=8)
def cached_predictor(run: Run, stamp: str) -> Predictor:
    """`stamp` only renews the cache when the run changes."""
    known = vocabulary_of(run.dataset, run.settings)
    domain = training_domain(run.dataset, (run.roles == TRAIN).any(axis=0), known, run.settings)
    members, score = all_fold_models(run).members, score_sentence(run)
    return Predictor(members, run.id, run.settings, known, domain, score, uncertainty_of(run), run)
