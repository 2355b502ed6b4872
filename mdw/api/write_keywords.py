"""Writes keywords.py from the fields, since editors read only what is spelled out: make keywords"""

from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from mdw.config.settings import DEVICES, Settings
from mdw.datasets.options import Columns

FILE = Path(__file__).with_name("keywords.py")
HEAD = '''"""The library's keywords, for editors. `make keywords` writes them."""
# fmt: off
# ruff: noqa: E501

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict


class Keywords(TypedDict, total=False):
'''
TAIL = "\n\nclass KeywordsWithLayers(Keywords, total=False):\n    layers: int\n"
# Where Python takes more than a field holds, and what is no field.
OTHERS = {
    **dict.fromkeys(("degree_weight", "similarity"), "str | Callable"),
    "grid": "str | Sequence[str] | Mapping[str, Sequence[float]]",
    **dict.fromkeys(("nodes", "graphs"), "Any"),
    "splits": "str | Path",
    "device": f"Literal{list(DEVICES)}",
    "workers": "int | None",
    "scheduler": "str | None",
    "progress": "bool",
}


def spelled(kind: Any) -> str:
    if get_origin(kind) in (Union, UnionType):
        return " | ".join(spelled(each) for each in get_args(kind) if each is not NoneType)
    if get_origin(kind) is Literal:
        return f"Literal{list(get_args(kind))}"
    return "Sequence[str]" if get_origin(kind) is list else kind.__name__


def text() -> str:
    fields = Settings.model_fields | Columns.model_fields
    kinds = {name: spelled(field.annotation) for name, field in fields.items()} | OTHERS
    del kinds["model"], kinds["layers"]  # which some functions have as parameters
    return HEAD + "".join(f"    {name}: {kind}\n" for name, kind in kinds.items()) + TAIL


if __name__ == "__main__":
    FILE.write_text(text(), encoding="utf-8")
