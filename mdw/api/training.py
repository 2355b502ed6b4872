"""Training, comparing, sweeping and exporting from Python. Keywords are the commands' flags."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from tqdm import tqdm

from mdw.api.datasets import load_dataset
from mdw.api.keywords import Keywords, KeywordsWithLayers
from mdw.api.sweep import Sweep
from mdw.comparison.comparison import Comparison, compare_runs, line_up
from mdw.comparison.score_table import check_margin
from mdw.comparison.sweep import plan_sweep
from mdw.config.models import MAIN_MODELS
from mdw.config.settings import MetricName, make_settings
from mdw.custom.references import resolve, resolve_model
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Columns
from mdw.errors import MDWError
from mdw.experiments.connect import make_pool
from mdw.experiments.scheduler import Scheduler
from mdw.reports.export import write_export
from mdw.reports.folders import check_empty
from mdw.store.run import Run
from mdw.store.runs import Wanted, as_run
from mdw.tasks.defaults import starting_values
from mdw.tasks.given_splits import with_splits

Model = str | type  # a name, "pyg:Layer", "FILE.py:Class", or the class itself
READING = (*Columns.model_fields, "nodes", "graphs")
MACHINE = ("device", "workers", "scheduler", "progress")


def train(dataset: Any, model: Model = "mdw-gcn", **keywords: Unpack[KeywordsWithLayers]) -> Run:
    """Cross-validate a model and return the finished run. A stored run is returned at once.

    `dataset` is anything that `load_dataset` takes.
    """
    data = load(dataset, keywords)
    values = starting_values(data) | {"model": resolve_model(model)} | settings_in(keywords)
    return train_all([(data, make_settings(**values))], keywords)[0]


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

    `datasets` is one dataset, or a list of names, paths and Datasets. `out` also exports.
    """
    several = isinstance(datasets, list | tuple) and all(
        isinstance(each, str | Path | Dataset) for each in datasets
    )
    data = [load(each, keywords) for each in (datasets if several else [datasets])]
    chosen = resolve_models(models)
    wanted = line_up(data, chosen, repeats, **settings_in(keywords))
    check_margin(margin, wanted)
    folder = Path(out).expanduser() if out else None
    if folder:
        check_empty(folder)
    comparison = compare_runs(train_all(wanted, keywords), chosen=chosen, margin=margin)
    if folder:
        write_export(comparison, folder)
    return comparison


def depth(
    dataset: Any,
    models: Model | Sequence[Model] = MAIN_MODELS,
    layers: int | str | Iterable[int] | None = None,
    *,
    vary: str | Mapping[str, Iterable[float]] | None = None,
    **keywords: Unpack[Keywords],
) -> Sweep:
    """The score against depth, or against what `vary` names, as in {"degree_power": [0, 1]}."""
    data = load(dataset, keywords)
    plan = plan_sweep(data, resolve_models(models), layers, vary, **settings_in(keywords))
    return Sweep(plan.over, plan.values, train_all(plan.wanted, keywords))


def export(
    runs: Comparison | Sweep | Run | str | Iterable[Run | str],
    out: str | Path,
    *,
    metric: MetricName | None = None,
    margin: float | None = None,
) -> list[Path]:
    """Write figures, tables, predictions, weights, a methods paragraph and a rerun script.

    `out` is a new or empty folder. Gives the files' paths.
    """
    chosen: list[str] = []
    if isinstance(runs, Comparison):
        chosen = [entry.model for entry in runs.entries.values() if not entry.baseline]
        margin = runs.margin if margin is None else margin
    if isinstance(runs, Comparison | Sweep):
        runs = runs.runs
    listed = [runs] if isinstance(runs, Run | str) else runs
    comparison = compare_runs([as_run(run) for run in listed], chosen, margin, metric)
    folder = Path(out).expanduser()
    return [folder / name for name in write_export(comparison, folder)]


def load(source: Any, keywords: Mapping[str, Any]) -> Dataset:
    dataset = load_dataset(source, **{k: v for k, v in keywords.items() if k in READING})
    if not (splits := keywords.get("splits")):
        return dataset
    if keywords.get("split", "auto") not in ("auto", "given") or keywords.get("task") == "link":
        raise MDWError("splits goes with neither another split nor the link task.")
    path = Path(splits).expanduser()
    try:
        return with_splits(dataset, path.read_bytes(), path.name)
    except OSError as error:
        raise MDWError(f"Couldn't read the splits in {path}: {error.strerror}.") from None


def settings_in(keywords: Mapping[str, Any]) -> dict[str, Any]:
    if "model" in keywords:  # only `train` has a parameter of that name
        raise MDWError("Give models=, not model=, to compare or sweep.")
    return resolve({k: v for k, v in keywords.items() if k not in (*READING, *MACHINE, "splits")})


def resolve_models(models: Model | Sequence[Model]) -> list[str]:
    if isinstance(models, str | type):
        models = [m.strip() for m in models.split(",")] if isinstance(models, str) else [models]
    return list(map(resolve_model, models))


def train_all(wanted: Wanted, keywords: Mapping[str, Any]) -> list[Run]:
    if not wanted:
        raise MDWError("Give at least one dataset and one model.")
    shown = keywords.get("progress", "ipykernel" in sys.modules or sys.stderr.isatty())
    with Scheduler(make_pool(keywords.get("workers"), keywords.get("scheduler"))) as scheduler:
        request = scheduler.start(wanted, keywords.get("device", "auto"))
        runs = [job.run for job in request.jobs]
        folds = sum(run.settings.folds for run in runs)
        with tqdm(total=folds, unit="fold", disable=request.over or not shown) as bar:

            def tick() -> None:
                bar.set_description_str(scheduler.waiting_note() or "Training", refresh=False)
                bar.update(sum(len(run.summary.scores) for run in runs) - bar.n)

            return scheduler.wait(request, tick)
