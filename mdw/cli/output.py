"""Printing. Results go to standard output and progress to standard error."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table


def print_json(value: Any) -> None:
    text = json.dumps(value, default=lambda array: array.tolist())
    click.echo(json.dumps(json.loads(text, parse_constant=lambda _: None)))  # JSON has no NaN


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for title in header:
        table.add_column(title, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    # Without markup, a dataset called [bold] stays one.
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}")
