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
GUESSES = {  # what a flag stands for when it is left out
    "target": "the column named like class, label or activity, or the only candidate",
    "smiles_column": "the column that holds SMILES",
    "edge_from": "the column named like from, or the first of two without a header",
    "edge_to": "the column named like to, or the second of two without a header",
    "edge_weight": "weight, a network's value, or the third column of a bare edge list",
    "edge_type": "type, relation, interaction or bond",
    "graph_id": "graph or file",
    "node_id": "id or the first column, if it names the edges' ends",
    "node_type": "type",
    "group": "group",
    "split_column": "a column named like split, set, fold or train_mask, unless --group is given",
    "bipartite": "yes after KONECT's % bip; asked for ends named like user and item",
    **dict.fromkeys(("header", "separator", "decimal"), "found from the text, or asked"),
}


def column_flags(*without: str) -> Decorator:
    fields = {name: field for name, field in Columns.model_fields.items() if name not in without}
    return together(
        *(
            click.option(
                f"--{name}/--no-{name}" if name in SWITCHES else flag(name),
                help=f"{field.description}  [default: {GUESSES[name]}]"
                if name in GUESSES
                else field.description,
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
        help='A JSON file of folds: a list of {"train": […], "validation": […], "test": […]}, of '
        "which only test is required, or the format of Errica et al. 2020.",
    ),
)
