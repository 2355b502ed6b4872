"""The flags that say how to read a file."""

from typing import Any

import click

from mdw.cli.options import FILE, Decorator, together
from mdw.datasets.options import SEVERAL, Columns, flag

SWITCHES = ("header", "bipartite")
KINDS: dict[str, dict[str, Any]] = {  # of the flags that don't take one column
    "target_kind": {"type": click.Choice(["class", "number"], case_sensitive=False)},
    "threshold": {"type": float, "metavar": "NUMBER"},
    **{name: {"metavar": "NAME"} for name in ("encoding", "unit")},
    **{name: {"metavar": "CHAR"} for name in ("separator", "decimal")},
    **{name: {"metavar": "COLUMN[,COLUMN…]"} for name in SEVERAL},
    **{name: {"default": None} for name in SWITCHES},
}


def column_flags(*without: str) -> Decorator:
    fields = {name: field for name, field in Columns.model_fields.items() if name not in without}
    return together(
        *(
            click.option(
                f"--{name}/--no-{name}" if name in SWITCHES else flag(name),
                help=field.description,
                **KINDS.get(name, {"metavar": "COLUMN"}),
            )
            for name, field in fields.items()
        )
    )


table_flags = together(
    click.option("--nodes", type=FILE, help="An edge list's node table."),
    click.option("--graphs", type=FILE, help="An edge list's graph table."),
)


data_flags = together(
    column_flags(),
    table_flags,
    click.option(
        "--splits",
        type=FILE,
        help="A JSON file of folds to use.",
    ),
)
