"""Widgets for the settings, made from mdw.config."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mdw.config import DEVICES, MAIN_MODELS, MODELS, Settings, bounds, choices
from mdw.ui import access, view

MODEL_HELP = "\n\n".join(f"**{model.label}**: {model.summary}" for model in MODELS.values())


def model_picker(options: Sequence[str] = tuple(MODELS), key: str = "models") -> list[str]:
    return view.choose_several(
        "Models",
        key,
        options,
        MAIN_MODELS,
        format_func=lambda name: MODELS[name].label,
        help=MODEL_HELP,
    )


def setting_widget(name: str, **layout: Any) -> Any:
    field = Settings.model_fields[name]
    title, kind, more = field.title or name, field.annotation, {"help": field.description, **layout}
    if choices(name):
        return view.choose(title, name, choices(name), field.default, **more)
    if kind is bool:
        return view.toggle(title, name, field.default, **more)
    low, high = bounds(name)
    if not access.is_teacher():
        high = access.STUDENT_CAPS.get(name, high)
        if name == "seed":
            low = high = access.own_seed()
            return view.number(title, name, low, high, low, **more)
    if kind is float:
        return view.number(
            title,
            name,
            float(low),
            float(high),
            field.default,
            format="%g",
            step=0.1 if name == "dropout" else 0.001,
            **more,
        )
    return view.number(title, name, low, high, field.default, **more)


def settings_row(shown: Sequence[str], without: Sequence[str] = ()) -> tuple[dict[str, Any], str]:
    """A few settings in sight and the rest under Advanced. Gives their values, and the device."""
    values = {name: setting_widget(name, width=125) for name in shown}
    rest = [name for name in Settings.model_fields if name not in (*shown, *without, "model")]
    changed = sum(view.get(n, str(d := Settings.model_fields[n].default)) != str(d) for n in rest)
    with (
        st.popover(
            f"Advanced ({changed} changed)" if changed else "Advanced",
            icon=":material/tune:",
            key="advanced",
        ),
        st.container(horizontal=True, width=620, vertical_alignment="bottom"),
    ):
        values |= {name: setting_widget(name, width=190) for name in rest}
        device = view.choose(
            "Device",
            "device",
            DEVICES,
            width=190,
            help="Where to train; auto picks what is faster.",
        )
    return values, device if access.is_teacher() else "auto"
