"""Which data a classical model can't take. It is asked before a run is made."""

from mdw.config.limits import MAX_KERNEL_GRAPHS, MAX_SMOOTHED_CELLS
from mdw.config.models import SMOOTHING
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.cost import shape
from mdw.tasks.targets import target_of

MAX_KERNEL_CLASSES = 128  # an SVM is fitted for every pair of classes


def why_not(dataset: Dataset, settings: Settings) -> str:
    """A sentence for the user, or "" if the model takes this data, as any neural model does."""
    model, name = settings.model, dataset.name
    target = target_of(dataset, settings.task)
    if model == "wl" and len(dataset) > MAX_KERNEL_GRAPHS:
        return f"WL takes up to {MAX_KERNEL_GRAPHS:,} graphs, and {name} has {len(dataset):,}."
    if model == "wl" and len(dataset.classes) > MAX_KERNEL_CLASSES:
        return f"WL takes up to {MAX_KERNEL_CLASSES} classes, and {name} has {target.width:,}."
    if model == SMOOTHING:
        width = shape(dataset, settings.features, bool(settings.descriptors)).features
        if (cells := dataset.node_count * width) > MAX_SMOOTHED_CELLS:
            limit = f"{MAX_SMOOTHED_CELLS:,} nodes times features"
            return f"Smoothing alone takes up to {limit}, and {name} has {cells:,}."
    if model == "forest" and not dataset.smiles:
        return f"Forest needs molecules read from SMILES or an SDF, and {name} was not."
    if model in ("majority", "mean") and model != target.trivial_model:
        return (
            f"{settings.spec.label} doesn't suit what is predicted on {name}. Its trivial baseline "
            f"is the model {target.trivial_model}."
        )
    return ""
