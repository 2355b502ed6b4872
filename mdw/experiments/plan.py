"""The baselines that stand beside a run: on its data and folds, and scored in its metric."""

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.store.runs import Wanted
from mdw.tasks.defaults import baselines_for
from mdw.tasks.targets import target_of


def baselines_beside(dataset: Dataset, settings: Settings) -> Wanted:
    """Without the trivial one, whose score every run records."""
    trivial = target_of(dataset, settings.task).trivial_model
    names = [name for name in baselines_for(dataset, settings.task) if name != trivial]
    return [(dataset, settings.but(model=name)) for name in names]
