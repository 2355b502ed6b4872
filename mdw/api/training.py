"""Training one model, a sweep or a comparison. Keywords are the commands' flags."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from mdw.api.datasets import load_dataset, take_reading
from mdw.api.exporting import export
from mdw.api.keywords import Keywords, KeywordsWithLayers
from mdw.api.planning import MACHINE, Scheduler, finish, make_pool, run_plan
from mdw.api.runs import Run, load_run
from mdw.api.sweep import Sweep
from mdw.comparison.comparison import Comparison, compare_runs
from mdw.comparison.diagnosis import diagnose, plan_remedies
from mdw.config.models import MAIN_MODELS
from mdw.custom.references import load_functions, load_model
from mdw.datasets.dataset import Dataset
from mdw.disk import check_empty
from mdw.errors import MDWError
from mdw.experiments.plan import plan_comparison, plan_sweep, plan_training

Model = str | type  # a name, "pyg:Layer", "FILE.py:Class", or the class itself


def divided(keywords: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    """Those on reading, the settings with the user's own code loaded, and those on the workers."""
    if "model" in keywords:  # only `train` has a parameter of that name
        raise MDWError("Give models=, not model=, to compare or sweep.")
    machine = {name: keywords.pop(name) for name in MACHINE if name in keywords}
    return take_reading(keywords), load_functions(keywords), machine


def load_models(models: Model | Sequence[Model]) -> list[str]:
    """In a text, commas or spaces separate them. Only a path may hold a space."""
    if isinstance(models, str):
        parts = [part.strip() for part in models.split(",")]
        models = [name for part in parts for name in ([part] if ".py:" in part else part.split())]
    return list(map(load_model, [models] if isinstance(models, type) else models))


def train(dataset: Any, model: Model = "mdw-gcn", **keywords: Unpack[KeywordsWithLayers]) -> Run:
    """Cross-validate one model. A stored run is returned at once.

    Parameters:
        dataset: Anything that `load_dataset` takes.
        model: A name, "pyg:Layer", "FILE.py:Class", or the class itself.
        keywords: The settings, how to read the data, `device`, `workers`, `scheduler`, `progress`.
            `mdw train --help` explains them. A terminal or a notebook shows a progress bar, unless
            `progress=False`.

    Returns: The finished run. It has `id`, `settings`, `metric`, `score`, `score_sd`, the folds'
        `scores`, and `metrics` with the mean in each metric that applies. `accuracy` and
        `accuracy_sd` are None for numbers and links. `table()` has a row for each fold, and
        `predictions()` for each held-out item. `model(fold)` is a copy of a fold's torch module,
        which reads the run's own encoding of the nodes and gives numbers standardised.

    >>> len(mdw.train("generated-hubs", "gin", layers=2, epochs=3, folds=3).scores)
    3
    """
    reading, settings, machine = divided(keywords)
    plan = plan_training(load_dataset(dataset, **reading), [load_model(model)], **settings)
    return run_plan(plan, **machine)[0]


def compare(
    datasets: Any,
    models: Model | Sequence[Model] = MAIN_MODELS,
    *,
    repeats: int = 1,
    margin: float | None = None,
    out: str | Path | None = None,
    **keywords: Unpack[KeywordsWithLayers],
) -> Comparison:
    """Train models on the same folds, beside the baselines, and give a verdict on each pair.

    Parameters:
        datasets: One dataset, or a list of names, paths and Datasets.
        models, keywords: As for `train`.
        repeats: Cross-validations, each with the next seed.
        margin: A gap too small to matter, in points or in the score's own units.
        out: A new or empty folder to export to as well.

    Returns: The comparison, with `verdict(a, b)` and `runs`. Its frames are `table()`, `folds`,
        `differences()`, `overall()` and `ranks()`.

    >>> mdw.compare("generated-sums", ["gin", "gcn"], epochs=20).verdict("gin", "gcn").verdict
    'better'
    """
    reading, settings, machine = divided(keywords)
    if out:
        check_empty(Path(out).expanduser())
    several = isinstance(datasets, list | tuple) and all(
        isinstance(each, str | Path | Dataset) for each in datasets
    )
    data = [load_dataset(each, **reading) for each in (datasets if several else [datasets])]
    chosen = load_models(models)
    plan = plan_comparison(data, chosen, repeats, margin, **settings)
    comparison = compare_runs(run_plan(plan, **machine), chosen, margin)
    if out:
        export(comparison, out)
    return comparison


def depth(
    dataset: Any,
    models: Model | Sequence[Model] = MAIN_MODELS,
    layers: int | str | Iterable[int] | None = None,
    *,
    vary: str | Mapping[str, Iterable[float]] | None = None,
    why: bool = False,
    **keywords: Unpack[Keywords],
) -> Sweep:
    """Score models against their depth, or against another setting.

    Parameters:
        dataset, models, keywords: As for `train`.
        layers: The depths; with `vary`, the one depth.
        vary: The setting to sweep in place of depth, as in {"degree_power": [0, 1]} or "dropout".
        why: Also train the controls that tell why a model falls, and give `diagnoses`.

    Returns: The sweep, with `runs`, `table()` and a plotly `figure()`. Each of its `diagnoses` has
        a `cause` and a `sentence`.

    >>> mdw.depth("generated-hubs", "gin", [1, 2], epochs=3, folds=3).table().layers.tolist()
    [1, 2]
    """
    reading, settings, machine = divided(keywords)
    data = load_dataset(dataset, **reading)
    plan = plan_sweep(data, load_models(models), layers, vary, why, **settings)
    runs, device = run_plan(plan, **machine), settings.get("device", "auto")
    if why and (remedies := plan_remedies(runs, device)).specs:
        run_plan(remedies, **machine)
    return Sweep(plan.over, plan.values, runs, diagnose(runs, device) if why else [])


def resume(
    run: Run | str,
    *,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Train the folds that a stored run lacks, from its own copy of the data.

    Parameters:
        run: A run or its id.
        device, workers, scheduler, progress: As for `train`.

    Returns: The finished run.

    >>> mdw.resume(run.id).status
    'done'
    """
    with Scheduler(make_pool(workers, scheduler)) as running:
        return finish(running, running.resume([load_run(run)], device), progress)[0]
