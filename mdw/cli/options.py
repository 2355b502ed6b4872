"""Flags that several commands share. Those for settings are made from mdw.config."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mdw.config.limits import MAX_CANDIDATES
from mdw.config.models import MODELS
from mdw.config.settings import ABOUT, DEVICES, Settings, bounds, choices, kind_of

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
MODEL_NAMES = f"{', '.join(MODELS)}, pyg:Layer or FILE.py:Class"
Decorator = Callable[[Any], Any]


class Commas(click.ParamType):
    """A list written with commas."""

    name = "a,b,…"

    def __init__(self, item: click.ParamType) -> None:
        self.item = item

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> list:
        items = [self.item.convert(part, param, ctx) for part in value.replace(",", " ").split()]
        return items or self.fail("give at least one value.", param, ctx)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def range_and_defaults(name: str) -> str:
    """Such as "1 to 64; default: 5; node task: 2"."""
    default = None if name == "task" else Settings.model_fields[name].default  # the data decides
    shown = {None: "left to the data and model", "": "none"}.get(default, default)
    parts = [f"default: {shown}"]
    for case, value in ABOUT[name].usual.items():
        task, _, model = case.partition(" ")
        parts.append(f"{task} task{model and f' with {model}'}: {value}")
    if kind_of(name) in (int, float):
        parts.insert(0, "{:,} to {:,}".format(*bounds(name)))
    return "; ".join(parts)


def setting_flag(name: str) -> Decorator:
    """Left out, the flag gives None, and the setting keeps its default."""
    field = Settings.model_fields[name]
    flag = "--" + name.replace("_", "-")
    if name == "model":
        return click.option(flag, help=f"{MODEL_NAMES}.  [default: {field.default}]")
    if name == "grid":
        more = f"Repeat the flag for several settings, up to {MAX_CANDIDATES} combinations."
        help_text = f"{field.description} {more}"
        return click.option(flag, multiple=True, metavar="NAME=A,B", help=help_text)
    help_text = f"{field.description}  [{range_and_defaults(name)}]"
    if kind_of(name) is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=help_text)
    kind = click.Choice(choices(name), case_sensitive=False) if choices(name) else kind_of(name)
    return click.option(flag, type=kind, help=help_text)


def setting_flags(*without: str) -> Decorator:
    return together(*(setting_flag(name) for name in Settings.model_fields if name not in without))


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were typed, as the library's keywords."""
    typed = {name: value for name, value in flags.items() if value not in (None, ())}
    return typed | ({"progress": True} if "workers" in flags else {})


def models_flag(default: tuple[str, ...]) -> Decorator:
    return click.option(
        "--models",
        metavar="A,B,…",
        default=",".join(default),
        show_default=True,
        help=f"The models to train: {MODEL_NAMES}.",
    )


json_flag = click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print one JSON value, in which shares are fractions and what doesn't apply is null.",
)
pool_flags = together(
    click.option("--scheduler", metavar="ADDRESS", help="Send folds to this Dask scheduler."),
    click.option("--workers", type=int, help="Worker processes.  [default: one a core, up to 10]"),
)
machine_flags = together(
    click.option(
        "--device",
        type=click.Choice(DEVICES),
        default="auto",
        show_default=True,
        help="Where to train. auto takes a GPU only for large steps on the torch engine.",
    ),
    pool_flags,
)
metric_flag = click.option(
    "--metric",
    type=click.Choice(choices("metric")[1:]),
    help="How to score a fold.  [default: the runs' own metric]",
)
