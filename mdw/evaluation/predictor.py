"""All of a run's fold models together, whether they come from the run or from a model file."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Columns, Reading
from mdw.engines.results import Weights
from mdw.errors import MDWError
from mdw.evaluation.alignment import Vocabulary, vocabulary_of
from mdw.evaluation.novelty import Familiar, familiar_from
from mdw.evaluation.summary import score_sentence
from mdw.inspection.inspection import Inspection
from mdw.inspection.traces import Trained, look_inside, outputs_of, trained
from mdw.runs.run import Run
from mdw.tasks.splits import TRAIN
from mdw.tasks.targets import target_of


@dataclass(frozen=True, eq=False)
class Predictor:
    run_id: str
    settings: Settings
    vocabulary: Vocabulary
    familiar: Familiar
    score: str  # how it did in cross-validation, as a sentence
    models: list[Trained]  # one for each fold; a classical model has none
    run: Run | None = None  # from which a classical model is fitted again
    forests: list[Weights] = field(default_factory=list)  # from a model file, in place of both

    @property
    def explains(self) -> bool:
        return bool(self.models) and not self.settings.spec.opaque

    def reading(self, columns: Columns | None = None) -> Reading:
        """New graphs take their features from the same columns as the old ones did."""
        return Reading(columns or Columns(), labelled=False, trained_with=self.vocabulary.columns)

    def by_fold(self, new: Dataset) -> np.ndarray:
        """Predictions [folds, graphs, outputs] for graphs that have been aligned."""
        if self.forests:
            return ask_forests(self.forests, new)
        if self.run and not self.models:
            return refitted(self.run, new)
        outputs = [outputs_of(model, new, np.arange(len(new))) for model in self.models]
        return target_of(new).decode(np.stack(outputs))

    def explain(self, graph: Dataset) -> Inspection:
        """The folds' contributions, averaged. They add up to the mean of the folds' outputs."""
        seen = [look_inside(model, graph) for model in self.models]
        # A grid may give each fold another depth, so the layers are summed.
        seen = [each._replace(contributions=each.contributions.sum(0)[None]) for each in seen]
        fields = ("outputs", "predictions", "contributions", "bias")
        means = {name: np.mean([getattr(each, name) for each in seen], axis=0) for name in fields}
        return seen[0]._replace(**means)


def ask_forests(forests: list[Weights], new: Dataset) -> np.ndarray:
    from mdw.engines.classical.forest import ask_forest  # which needs RDKit and scikit-learn

    if not new.smiles:
        raise MDWError("Forest predicts molecules. Give them as SMILES or in an SDF.")
    return np.stack([ask_forest(trees, new.smiles) for trees in forests])


def refitted(run: Run, asked: Dataset | np.ndarray) -> np.ndarray:
    """A classical model's predictions [folds, items, outputs], with its training data."""
    from mdw.engines.classical.predict import predict_classical  # scikit-learn is slow to load

    return np.stack(
        [
            predict_classical(run.dataset, run.settings, run.split(i), i, run.result(i), asked)
            for i, _ in enumerate(run.all_folds())
        ]
    )


def fold_models(run: Run) -> list[Trained]:
    folds = range(len(run.all_folds()))
    return [trained(run, fold) for fold in folds] if run.settings.spec.layer else []


def predictor_of(run: Run) -> Predictor:
    if run.settings.task != "graph":
        raise MDWError(
            f"Run {run.id} is of the {run.settings.task} task. It predicts within its own network, "
            "so it takes no new graphs and can't leave its data."
        )
    models = fold_models(run)
    known, familiar = summaries(run, run.summary.stamp)
    return Predictor(run.id, run.settings, known, familiar, score_sentence(run), models, run)


@lru_cache(maxsize=8)
def summaries(run: Run, stamp: str) -> tuple[Vocabulary, Familiar]:
    """What is kept of the training data. `stamp` only renews the cache when the run changes."""
    known = vocabulary_of(run.dataset, run.settings)
    return known, familiar_from(run.dataset, (run.roles == TRAIN).any(axis=0), known, run.settings)
