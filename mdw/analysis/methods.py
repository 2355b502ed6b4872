"""What was done, for a thesis: a methods paragraph, and the commands that do it again."""

import re
import shlex
from itertools import product
from typing import Any

from mdw.analysis.comparison import Comparison, dataset_names, line_up
from mdw.analysis.depth import sweep
from mdw.analysis.summary import changed_settings, short_names
from mdw.config import BASELINES, Settings
from mdw.datasets.dataset import counted
from mdw.datasets.loading import BUILT_IN, read_path, shipped_mutag
from mdw.errors import MDWError
from mdw.runs.run import Run
from mdw.runs.store import run_for
from mdw.training.features import is_bag_of_words
from mdw.training.splits import split_kind

SPLITS = {
    "stratified": "stratified by class, with a tenth of each training part held out for validation",
    "auto": "with the edges split 85/5/10 into training, validation and test",
    "duplicates": "keeping graphs that the WL test can't tell apart on one side of every split",
    "group": "keeping each group on one side of every split",
    "scaffold": "keeping each Bemis-Murcko scaffold on one side of every split",
    "given": "as supplied with the data",
}
FEATURES = {
    "labels": "one-hot node labels",
    "attributes": "node attributes, standardised on the training part",
    "both": "one-hot node labels and standardised attributes",
    "degree": "one-hot degrees",
    "constant": "a constant",
    "identity": "one-hot node numbers",
}


def file_name(text: str) -> str:
    """Safe on every system, and never a path."""
    return re.sub(r"[^\w-]+", "_", text).strip("_-")[:60] or "dataset"


def dataset_argument(run: Run) -> str:
    """A name if it works on any fresh install, else the copy that the export holds."""
    record, mutag = run.record, shipped_mutag()
    stock = (
        record.source == "MUTAG" and mutag and read_path(mutag).fingerprint == record.fingerprint
    )
    if run.dataset.roles is None and (stock or record.source in BUILT_IN):
        return record.source
    mark = record.protocol[:4] + record.fingerprint[:4]
    return f"data/{file_name(record.dataset)}-{mark}.safetensors"


def unusual(run: Run) -> dict[str, Any]:
    values = changed_settings(run.settings)
    if run.settings.task != "graph":
        values["task"] = run.settings.task
    if run.settings.split == "stratified" and split_kind(run.dataset, "auto") != "stratified":
        values["split"] = "stratified"
    if run.settings.spec.uses("features") and run.settings.features != run.record.usual_features:
        values["features"] = run.settings.features
    return values


def command(*words: str, **flags: Any) -> str:
    parts = ["mdw", *words]
    for name, value in flags.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            parts.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            parts += [
                f"--{flag}",
                ",".join(map(str, value)) if isinstance(value, list) else str(value),
            ]
    return shlex.join(parts)


def rerun_commands(runs: list[Run], metric: str = "accuracy") -> list[str]:
    """One `compare` or `depth` if that gives exactly these runs, else one `train` for each."""
    datasets = {dataset_argument(run): run.dataset for run in runs}
    models = list(dict.fromkeys(run.settings.model for run in runs))
    seeds, depths = (
        sorted({getattr(run.settings, key) for run in runs}) for key in ("seed", "layers")
    )
    shared = {key: value for run in reversed(runs) for key, value in unusual(run).items()}
    shared |= {"seed": seeds[0]} if "seed" in shared else {}
    if seeds[0] == 0:
        shared.pop("seed", None)

    def gives_these(plan: list[Settings]) -> bool:
        return {run_for(*pair).id for pair in product(datasets.values(), plan)} == {
            r.id for r in runs
        }

    try:
        chosen = [model for model in models if model not in BASELINES] or models
        if "task" not in shared and gives_these(line_up(chosen, len(seeds), **shared)):
            extra: dict[str, Any] = {"repeats": len(seeds)} if len(seeds) > 1 else {}
            extra |= {} if metric == "accuracy" else {"metric": metric}
            return [command("compare", *datasets, models=chosen, **shared, **extra)]
        shared.pop("layers", None)
        if len(datasets) == 1 and len(depths) > 1 and gives_these(sweep(models, depths, **shared)):
            return [command("depth", *datasets, models=models, layers=depths, **shared)]
    except MDWError:  # the settings of different runs don't go together
        pass
    return [
        command("train", dataset_argument(r), model=r.settings.model, **unusual(r)) for r in runs
    ]


def feature_words(run: Run) -> str:
    kind = run.settings.features
    if run.settings.model == "wl":
        return {"labels": "node labels", "both": "node labels", "constant": "a constant"}.get(
            kind, "degrees"
        ) + " for WL"
    if kind == "attributes" and run.settings.task == "link" and is_bag_of_words(run.dataset):
        return "node attributes, unscaled"
    if kind == "attributes" and run.dataset.is_network:
        return "node attributes, " + (
            "each row summing to 1" if is_bag_of_words(run.dataset) else "standardised"
        )
    return FEATURES[kind]


def data_sentence(name: str, runs: list[Run]) -> str:
    run, seeds = runs[0], sorted({run.settings.seed for run in runs})
    data, folds = run.dataset, run.settings.folds
    kinds = dict.fromkeys(feature_words(r) for r in runs if r.settings.spec.uses("features"))
    credit = f" ({data.credit.rstrip('.')})" if data.credit else ""
    protocol = f"{folds}-fold cross-validation" if folds > 1 else "a single split"
    return (
        f"We used {name}{credit}: {counted(len(data), 'graph')}, "
        f"{counted(data.node_count, 'node')} and "
        f"{counted(len(data.classes), 'class')}, SHA-256 of the content {data.fingerprint}. "
        + (f"Node features were {' or '.join(kinds)}. " if kinds else "")
        + f"Models were evaluated on the {run.settings.task} task by {protocol}, "
        f"{SPLITS[run.settings.split]}, with "
        f"seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}; a seed gives all models the "
        "same folds."
    )


def network_sentence(settings: Settings) -> str:
    graphs = settings.task == "graph"
    batches, decay = (
        f" in batches of at most {settings.batch_size}" * graphs,
        " with cosine decay" * graphs,
    )
    tuned = "; validation chose in each fold among width × {1, 2} and rate × {1, 0.1}"
    return (
        f"{counted(settings.layers, 'layer')} of width {settings.hidden} and dropout "
        f"{settings.dropout:g}, trained for "
        f"{settings.epochs} epochs{batches} by Adam (rate "
        f"{settings.learning_rate:g}{decay}, weight decay {settings.weight_decay:g})"
        + (tuned if settings.tune else "")
    )


def model_sentences(runs: list[Run]) -> list[str]:
    groups: dict[str, dict[str, None]] = {}
    others = {}
    for run, name in zip(runs, short_names(runs, seeds=False)):
        settings = run.settings
        if settings.spec.layer:
            forms = {k: v for k, v in changed_settings(settings).items() if k in FORMS}
            details = ", ".join(
                f"{Settings.model_fields[k].title} {v}".lower() for k, v in forms.items()
            )
            label = settings.spec.label + (f" ({details})" if details else "")
            groups.setdefault(network_sentence(settings), {})[label] = None
        else:
            rounds = (
                f" It had up to {settings.layers} rounds." if settings.spec.uses("layers") else ""
            )
            others[name] = f"{name}: {settings.spec.summary}{rounds}"
    sentences = [f"{', '.join(labels)} had {how}." for how, labels in groups.items()]
    if groups:
        sentences.append(
            "In each fold the epoch with the best validation score was kept, and scored on the "
            "test part."
        )
    if any(run.settings.spec.degree_weights or run.settings.spec.reads == "fused" for run in runs):
        sentences.append(
            "The degree weights and layer fusion follow MDW's reading of the prose of Yang et al."
        )
    return sentences + list(others.values())


FORMS = ("readout", "input_head", "weight_form", "fusion_form", "heads")


def methods_paragraph(runs: list[Run], comparison: Comparison, metric: str) -> str:
    names = dataset_names(runs)
    sentences = [
        data_sentence(name, [r for r, n in zip(runs, names) if n == name])
        for name in dict.fromkeys(names)
    ]
    versions = dict.fromkeys(
        ", ".join(f"{k} {v}" for k, v in run.record.versions.items()) for run in runs
    )
    devices = sorted({fold.device for run in runs for fold in run.all_folds()})
    closing = (
        f"We report the mean and sample standard deviation of the test score ({metric}) over "
        "folds. Differences have 95% "
        "intervals from the corrected resampled t-test (Nadeau & Bengio 2003), with Bonferroni's "
        f"correction for {counted(comparison.comparisons, 'comparison')}; bold marks what can't "
        "be told from the best. "
        f"Software: {'; '.join(versions)}, on {' and '.join(devices)}."
    )
    return " ".join([*sentences, *model_sentences(runs), closing]) + "\n"
