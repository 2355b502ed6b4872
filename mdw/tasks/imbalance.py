"""When accuracy flatters a model."""

from mdw.tasks.metrics import Metric
from mdw.tasks.targets import UNEVEN, Target


def accuracy_warning(target: Target, metric: Metric) -> str:
    """A sentence if the metric is accuracy and one answer is nearly always right, else ""."""
    if metric.name != "accuracy" or (rate := target.trivial_score(metric)) < UNEVEN / (UNEVEN + 1):
        return ""
    return (
        f"The classes of {target.dataset.name} are uneven: always giving the commonest scores "
        f"{rate:.0%}. Accuracy misleads here; look at balanced accuracy or ROC-AUC."
    )
