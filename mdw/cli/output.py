"""Printing. Results go to standard output and progress to standard error."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table


def console(stderr: bool = False) -> Console:
    # Without markup, a dataset called [bold] stays one.
    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not screen.is_terminal:
        screen.width = 200
    return screen


def print_json(value: Any) -> None:
    text = json.dumps(value, default=lambda array: array.tolist())
    click.echo(json.dumps(json.loads(text, parse_constant=lambda _: None)))  # JSON has no NaN


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for title in header:
        table.add_column(title, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    console().print(table, soft_wrap=False)


def print_notes(notes: Iterable[str], stderr: bool = False) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=stderr)
