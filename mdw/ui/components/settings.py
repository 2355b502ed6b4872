"""Widgets for the settings, made from mdw.config."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, get_args

import streamlit as st

from mdw.api.planning import defaults_for
from mdw.config.fields import Group
from mdw.config.models import BASELINES, MAIN_MODELS, MODELS, OWN_FUNCTION, model_named
from mdw.config.settings import (
    ABOUT,
    DEVICES,
    SIMILARITIES,
    Settings,
    bounds,
    choices,
    kind_of,
    usual_settings,
)
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.tasks.defaults import baselines_for, data_defaults, optional_inputs
from mdw.tasks.encoding import feature_kind
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import split_kind
from mdw.tasks.targets import target_of
from mdw.ui import access, view
from mdw.ui.models import model_label, models_on_offer, own_options

MODEL_HELP = "\n\n".join(f"**{model.label}**: {model.summary}" for model in MODELS.values())
WORDS = {"True": "on", "False": "off", "": "none"}
EXAMPLES = {"grid": "hidden=32,64"}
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


def key_of(name: str, task: str) -> str:
    """Each task remembers its own settings, since their sensible values differ."""
    return name if task == "graph" or name == "seed" else f"{task}-{name}"


@lru_cache(maxsize=256)
def with_everything_on(task: str, model: str) -> Settings:
    """Any neural model can be given degree weights and fusion, so ask as if it had them."""
    fullest = {"task": task, "model": model, "degree_power": 1, "similarity": "cosine"}
    return Settings.model_validate(fullest)


@dataclass
class Choices:
    """The settings and values that apply to some data and models."""

    task: str
    datasets: Sequence[Dataset]
    models: Sequence[str]

    @cached_property
    def usual(self) -> dict[str, Any]:
        """The defaults. None where they differ among the data or the models: each keeps its own."""
        neural = [model for model in self.models if model_named(model).layer] or ["mdw-gcn"]
        each = [defaults_for(data, model, self.task) for data in self.datasets for model in neural]
        first, *others = each or [usual_settings(self.task)]
        return {k: v if all(other[k] == v for other in others) else None for k, v in first.items()}

    def applies(self, name: str) -> bool:
        inputs = [optional_inputs(dataset).get(name, True) for dataset in self.datasets]
        used = [with_everything_on(self.task, model).uses(name) for model in self.models]
        return (
            self.task in ABOUT[name].tasks
            and any(inputs or [True])
            and any(used or [True])
            and len(self.options(name)) != 1
        )

    def options(self, name: str) -> list[str]:
        if name == "similarity":
            return ["auto", "none", *SIMILARITIES, *own_options(name)]
        if name == "degree_weight":
            return ["", *own_options(name)]
        if kind_of(name) is bool and self.usual[name] is None:
            return ["auto", "True", "False"]
        # What is chosen stays, also when other data can't have it. The button then says why.
        chosen = view.recall(key_of(name, self.task))
        return [
            value
            for value in choices(name)
            if value == chosen or all(self.fits(data, name, value) for data in self.datasets)
        ]

    def fits(self, dataset: Dataset, name: str, value: str) -> bool:
        with suppress(MDWError):
            if name == "metric" and value != "auto":
                return value in target_of(dataset, self.task).metric_names
            if name in ("features", "split") and value != "auto":
                (feature_kind if name == "features" else split_kind)(dataset, value)
            return True
        return False

    def label(self, name: str, value: str) -> str:
        if value == "auto" and len(self.datasets) == 1 and name != "descriptors":
            with suppress(MDWError, KeyError):
                settled = data_defaults(self.datasets[0], self.task)[name]
                return "auto" if settled == "auto" else f"auto: {self.label(name, str(settled))}"
        if name == "metric" and value in METRICS:
            return METRICS[value].title
        return model_label(value) if OWN_FUNCTION.fullmatch(value) else WORDS.get(value, value)

    def given_folds(self) -> int | None:
        """How many folds there are, where the data brings its own."""
        if len(self.datasets) != 1 or self.task not in ABOUT["split"].tasks:
            return None
        roles, split = self.datasets[0].roles, view.get(key_of("split", self.task), "auto")
        own = split in ("auto", "given") or split not in self.options("split")
        return len(roles) if roles is not None and own else None


def setting_widget(name: str, offer: Choices, width: int) -> Any:
    field = Settings.model_fields[name]
    key, default = key_of(name, offer.task), offer.usual[name]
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
        return view.text(title, key, default, placeholder=EXAMPLES.get(name), **more)
    low, high = access.person().bounds_for(name, *bounds(name))
    if name == "folds" and (given := offer.given_folds()):
        low = high = given
        more["help"] = "The data brings its own folds. Another Split, under Advanced, makes new."
    if default is None:
        more["placeholder"] = "auto"
    if kind is float:
        more |= {"format": "%g", "step": ABOUT[name].step}
    default = None if default is None else kind(default)
    return view.number(title, key, kind(low), kind(high), default, **more)


def settings_row(
    shown: Sequence[str],
    datasets: Sequence[Dataset],
    models: Sequence[str],
    task: str = "graph",
    without: Sequence[str] = (),
) -> dict[str, Any]:
    """A few settings in sight, and the rest that apply under Advanced. Gives a plan's keywords."""
    offer, placed = Choices(task, datasets, models), (*shown, *without, "model", "task")
    values = {name: setting_widget(name, offer, 125) for name in shown}
    rest = [name for name in ABOUT if name not in placed and offer.applies(name)]
    groups = {title: [n for n in rest if ABOUT[n].group == title] for title in get_args(Group)}
    changed = sum(is_changed(name, offer) for name in rest)
    label = f"Advanced ({changed} changed)" if changed else "Advanced"
    with st.popover(label, icon=":material/tune:", key="advanced"):
        for title, names in groups.items():
            if names:
                st.markdown(f"**{title}**")
                with st.container(horizontal=True, width=650, vertical_alignment="bottom"):
                    values |= {name: setting_widget(name, offer, 150) for name in names}
                    if title == "Training":
                        device_picker()
    typed = {name: value for name, value in values.items() if value is not None}
    return typed | {"task": task, "device": chosen_device()}


def is_changed(name: str, offer: Choices) -> bool:
    value, options = view.get(key_of(name, offer.task)), offer.options(name)
    return value not in ("", "auto", str(offer.usual[name])) and (not options or value in options)


def device_picker() -> None:
    if access.is_teacher():
        about = "Where to train. auto takes a GPU only for large jobs on torch."
        view.choose("Device", "device", DEVICES, width=150, help=about)


def chosen_device() -> str:
    device = view.recall("device")
    return device if device in DEVICES and access.is_teacher() else "auto"
