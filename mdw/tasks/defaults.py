"""The settings that depend on the data, and the baselines that suit it."""

from typing import Any

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.tasks.encoding import feature_kind
from mdw.tasks.splits import split_kind
from mdw.tasks.targets import target_of


def optional_inputs(dataset: Dataset) -> dict[str, bool]:
    """For each input that a setting can switch off, whether this data has it."""
    return {
        "descriptors": dataset.descriptors is not None,
        "edge_types": dataset.edge_labels is not None,
        "edge_weights": dataset.edge_weights is not None,
    }


def usual_epochs(dataset: Dataset) -> dict[str, int]:
    """The default for this kind of target. A network has none, as its task sets the epochs."""
    return {} if dataset.is_network else {"epochs": target_of(dataset).epochs}


def data_defaults(dataset: Dataset, task: str) -> dict[str, Any]:
    """What is used unless the user says otherwise: all the data has, or what its benchmark uses."""
    target = target_of(dataset, task)
    metric = dataset.benchmark.get("metric")
    return {
        name: present and dataset.benchmark.get(name, True)
        for name, present in optional_inputs(dataset).items()
    } | {
        "features": dataset.usual_features,
        "metric": metric if metric in target.metric_names else target.usual_metric,
        "split": "auto" if task == "link" else split_kind(dataset, "auto"),
    }


def for_data(dataset: Dataset, settings: Settings) -> Settings:
    """The settings with all that depends on the data settled, or an error if they don't fit it."""
    if dataset.is_network == (settings.task == "graph"):
        shape, tasks = (
            ("one network", "node or link") if dataset.is_network else ("a set of graphs", "graph")
        )
        raise MDWError(f"{dataset.name} is {shape}, so its task is {tasks}, not {settings.task}.")
    values = data_defaults(dataset, settings.task)
    values["features"] = feature_kind(dataset, settings.features)
    # Descriptors belong with the atoms' types, so other features leave them out.
    values["descriptors"] &= values["features"] in ("labels", "both")
    for name, present in optional_inputs(dataset).items():
        if (wanted := getattr(settings, name)) is not None:
            values[name] = wanted and present
    if settings.metric != "auto":
        check_metric(dataset, settings.task, settings.metric)
        values["metric"] = settings.metric
    if settings.task != "link":
        values["split"] = split_kind(dataset, settings.split)
    if values["split"] == "given" and dataset.roles is not None:
        values["folds"] = len(dataset.roles)
    return settings.but(**values)


def check_metric(dataset: Dataset, task: str, metric: str) -> None:
    if metric not in (names := target_of(dataset, task).metric_names):
        raise MDWError(
            f"{metric} doesn't apply to what is predicted on {dataset.name}. Choose from "
            f"{', '.join(names)}."
        )


def baselines_for(dataset: Dataset, task: str | None = None) -> list[str]:
    """What a practitioner would try before a neural model."""
    trivial = target_of(dataset, task).trivial_model
    return {
        "graph": [trivial, "size", "counts", *(["forest"] if dataset.smiles else [])],
        "node": [trivial, "label-propagation"],
        "link": ["adamic-adar"],
    }[task or dataset.usual_task]
