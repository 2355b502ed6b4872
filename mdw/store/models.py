"""A run's trained models. torch and scikit-learn are loaded only for a model that needs them."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mdw.engines.fitted import Ensemble, FittedModel
from mdw.engines.loading import load_fitted, load_on_torch
from mdw.engines.results import FoldResult
from mdw.errors import MDWError
from mdw.store.folder import RunFolder
from mdw.tasks.splits import fold_seed

if TYPE_CHECKING:
    from mdw.engines.pytorch.fitted import FittedNetwork


def fold_network(run: RunFolder, fold: int, epoch: int | None = None) -> "FittedNetwork":
    """A fold's torch module, at the chosen epoch or at one of the stored ones."""
    return cached_network(load_on_torch, run, fold, epoch, run.record.created)


# In these caches' keys, `created` tells a run from one that was deleted and trained again.
@lru_cache(maxsize=2)  # a fold's epochs are asked for one after another, and share a file
def cached_result(run: RunFolder, fold: int, created: float) -> FoldResult:
    return run.result(fold)


@lru_cache(maxsize=128)
def cached_network(
    load: Callable[..., Any], run: RunFolder, fold: int, epoch: int | None, created: float
) -> Any:
    if not (spec := run.settings.spec).layer:
        raise MDWError(f"{spec.label} is not a neural network, so it has no layers to look into.")
    result = cached_result(run, fold, created)
    if epoch is not None and epoch not in result.snapshots:
        raise MDWError(f"Fold {fold} of run {run.id} has no weights of epoch {epoch}.")
    weights = result.weights if epoch is None else result.snapshots[epoch]
    with run.reading(f"fold-{fold}.safetensors"):
        return load(run.fold_settings(fold), result.encoding, weights, run.target.width)


def fold_model(run: RunFolder, fold: int, epoch: int | None = None) -> FittedModel:
    """Any fold's model, on the engine that gives its outputs soonest."""
    settings = run.settings
    if settings.spec.layer or epoch is not None:
        return cached_network(load_fitted, run, fold, epoch, run.record.created)
    from mdw.engines.classical.fitted import FittedForest, Refitted
    from mdw.engines.classical.fitting import ClassicalProblem

    result = run.result(fold)
    if settings.model == "forest":
        return FittedForest(result.weights)
    seed = fold_seed(settings.seed, fold)
    job = ClassicalProblem(run.dataset, settings, run.split(fold), result.encoding, seed)
    return Refitted(job, result.scores.epoch - 1)


def all_fold_models(run: RunFolder) -> Ensemble:
    return Ensemble([fold_model(run, fold) for fold in range(run.settings.folds)])
