"""Widgets for the settings, made from mdw.config."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mdw.config.models import BASELINES, MAIN_MODELS, MODELS, OWN_FUNCTION
from mdw.config.settings import (
    DEVICES,
    NOT_IN_TASK,
    SIMILARITIES,
    Settings,
    bounds,
    choices,
    kind_of,
    usual_settings,
)
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.runs.naming import unusual
from mdw.runs.placement import GPUS
from mdw.runs.run import Run
from mdw.tasks.defaults import baselines_for, data_defaults, optional_inputs, starting_values
from mdw.tasks.encoding import feature_kind
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import split_kind
from mdw.tasks.targets import target_of
from mdw.ui import access, view
from mdw.ui.models import model_label, models_on_offer, own_options

MODEL_HELP = "\n\n".join(f"**{model.label}**: {model.summary}" for model in MODELS.values())
GROUPS = {
    "Data and test": (
        *("features", "descriptors", "edge_types", "edge_weights"),
        *("split", "metric", "folds", "seed"),
    ),
    "Model": (
        *("layers", "hidden", "heads", "embedding", "readout", "input_head"),
        *("degree_power", "degree_weight", "weight_form", "similarity", "fusion_form"),
    ),
    "Training": (
        *("epochs", "batch_size", "learning_rate", "dropout", "weight_decay"),
        *("grid", "tune", "engine"),
    ),
}
STEPS = {"dropout": 0.1, "degree_power": 0.25}
WORDS = {"True": "on", "False": "off", "": "none"}
# In the browser, own code is only ever chosen from a list.
HELP = {
    "similarity": "How fusion compares a layer with all layers; auto is the model's own way.",
    "degree_weight": "A function from the models folder, in place of the degree power.",
}


def model_picker(
    options: Sequence[str] | None = None, data: Sequence[Dataset] = (), task: str = "graph"
) -> list[str]:
    """Given the data, it leaves out the baselines that don't suit all of it."""
    offered = [
        name
        for name in (models_on_offer(task) if options is None else options)
        if name not in BASELINES or all(name in baselines_for(each, task) for each in data)
    ]
    return view.choose_several(
        "Models", "models", offered, MAIN_MODELS, format_func=model_label, help=MODEL_HELP
    )


def key_of(name: str, usual: dict[str, Any]) -> str:
    """Each task remembers its own settings, since their sensible values differ."""
    return name if usual["task"] == "graph" or name == "seed" else f"{usual['task']}-{name}"


def adopt_settings(run: Run) -> None:
    """Set the widgets to what asks for this run."""
    task, model = run.settings.task, run.settings.model
    usual = usual_settings(task, model)
    changed = unusual(run)
    view.put(task=task, model=model)
    for name in usual.keys() - {"task", "model"}:
        view.put(**{key_of(name, usual): changed.get(name)})


@dataclass
class Offer:
    """The settings and values that apply to some data and models."""

    usual: dict[str, Any]
    datasets: Sequence[Dataset]
    models: Sequence[str]

    def applies(self, name: str) -> bool:
        task = self.usual["task"]
        inputs = [optional_inputs(dataset).get(name, True) for dataset in self.datasets]
        # Any neural model can be given degree weights and fusion, so ask as if it had them.
        fullest = {"task": task, "degree_power": 1, "similarity": "cosine"}
        used = [Settings.model_validate(fullest | {"model": m}).uses(name) for m in self.models]
        return (
            name not in NOT_IN_TASK[task]
            and any(inputs or [True])
            and any(used or [True])
            and len(self.options(name)) != 1
        )

    def options(self, name: str) -> list[str]:
        if name == "similarity":
            return ["auto", "none", *SIMILARITIES, *own_options(name)]
        if name == "degree_weight":
            return ["", *own_options(name)]
        if kind_of(name) is bool and Settings.model_fields[name].default is None:
            return ["auto", "True", "False"]
        # What is chosen stays, also when other data can't have it. The button then says why.
        chosen = view.recall(key_of(name, self.usual))
        return [
            value
            for value in choices(name)
            if value == chosen or all(self.fits(data, name, value) for data in self.datasets)
        ]

    def fits(self, dataset: Dataset, name: str, value: str) -> bool:
        with suppress(MDWError):
            if name == "metric" and value != "auto":
                return value in target_of(dataset, self.usual["task"]).metric_names
            if name in ("features", "split") and value != "auto":
                (feature_kind if name == "features" else split_kind)(dataset, value)
            return True
        return False

    def label(self, name: str, value: str) -> str:
        if value == "auto" and len(self.datasets) == 1 and name != "descriptors":
            with suppress(MDWError, KeyError):
                settled = data_defaults(self.datasets[0], self.usual["task"])[name]
                return "auto" if settled == "auto" else f"auto: {self.label(name, str(settled))}"
        if name == "metric" and value in METRICS:
            return METRICS[value].title
        return model_label(value) if OWN_FUNCTION.fullmatch(value) else WORDS.get(value, value)

    def given_folds(self) -> int | None:
        """How many folds there are, where the data brings its own."""
        if len(self.datasets) != 1 or "split" in NOT_IN_TASK[self.usual["task"]]:
            return None
        roles, split = self.datasets[0].roles, view.get(key_of("split", self.usual), "auto")
        own = split in ("auto", "given") or split not in self.options("split")
        return len(roles) if roles is not None and own else None


def setting_widget(name: str, offer: Offer, width: int) -> Any:
    field = Settings.model_fields[name]
    key, default = key_of(name, offer.usual), offer.usual[name]
    title, kind = field.title or name, kind_of(name)
    more: dict[str, Any] = {"help": HELP.get(name, field.description), "width": width}
    if options := offer.options(name):
        chosen = view.choose(
            title, key, options, default, format_func=lambda v: offer.label(name, v), **more
        )
        return {"True": True, "False": False}.get(chosen) if kind is bool else chosen
    if kind is bool:
        return view.toggle(title, key, default, **more)
    if kind is str:
        return view.text(title, key, default, placeholder="hidden=32,64", **more)
    low, high = access.person().bounds_for(name, *bounds(name))
    if name == "folds" and (given := offer.given_folds()):
        low = high = given
        more["help"] = "The data brings its own folds. Another Split, under Advanced, makes new."
    if default is None:
        more["placeholder"] = "auto"
    if kind is float:
        more |= {"format": "%g", "step": STEPS.get(name, 0.001)}
    default = None if default is None else kind(default)
    return view.number(title, key, kind(low), kind(high), default, **more)


def settings_row(
    shown: Sequence[str],
    without: Sequence[str] = (),
    usual: dict[str, Any] | None = None,
    data: Dataset | Sequence[Dataset] = (),
    models: Sequence[str] = (),
) -> tuple[dict[str, Any], str]:
    """A few settings in sight and the rest under Advanced. Gives their values, and the device.

    Given the data and the models, it leaves out whatever can't apply to them.
    """
    datasets = [data] if isinstance(data, Dataset) else data
    usual = usual or usual_settings()
    if epochs := {starting_values(each)["epochs"] for each in datasets if not each.is_network}:
        usual = usual | {"epochs": epochs.pop() if len(epochs) == 1 else None}
    offer = Offer(usual, datasets, models)
    values = {name: setting_widget(name, offer, 125) for name in shown}
    groups = {
        title: [n for n in names if n not in (*shown, *without) and offer.applies(n)]
        for title, names in GROUPS.items()
    }
    changed = sum(is_changed(name, offer) for names in groups.values() for name in names)
    label = f"Advanced ({changed} changed)" if changed else "Advanced"
    with st.popover(label, icon=":material/tune:", key="advanced"):
        for title, names in groups.items():
            if names:
                st.markdown(f"**{title}**")
                with st.container(horizontal=True, width=650, vertical_alignment="bottom"):
                    values |= {name: setting_widget(name, offer, 150) for name in names}
                    if title == "Training":
                        device_picker()
    if values.get("epochs", 0) is None:  # each dataset keeps its own
        del values["epochs"]
    if (device := chosen_device()) in GPUS and values.get("engine", "auto") == "auto":
        values["engine"] = "torch"  # as the scheduler will have it, so the page finds the same run
    return values, device


def is_changed(name: str, offer: Offer) -> bool:
    value, options = view.get(key_of(name, offer.usual)), offer.options(name)
    return value not in ("", "auto", str(offer.usual[name])) and (not options or value in options)


def device_picker() -> None:
    if access.may("choose the device"):
        about = "Where to train. auto takes a GPU only for large jobs on torch."
        view.choose("Device", "device", DEVICES, width=150, help=about)


def chosen_device() -> str:
    device = view.recall("device")
    return device if device in DEVICES and access.may("choose the device") else "auto"
