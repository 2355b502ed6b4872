"""Printing. Results go to standard output and progress to standard error."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table

MAX_LAID_OUT = 1000  # rows; rich takes a second for each 20,000 cells


def print_json(value: Any) -> None:
    text = json.dumps(value, default=lambda array: array.tolist())
    click.echo(json.dumps(json.loads(text, parse_constant=lambda _: None)))  # JSON has no NaN


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    texts = [list(map(str, row)) for row in rows]
    if len(texts) > MAX_LAID_OUT:
        return print_plainly(header, texts)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for title in header:
        table.add_column(title, overflow="fold")
    for row in texts:
        table.add_row(*row)
    # Without markup, a dataset called [bold] stays one.
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def print_plainly(header: Sequence[str], rows: list[list[str]]) -> None:
    """A line for each row. A very long cell overruns its column, and doesn't widen it."""
    widths = [min(max(map(len, column)), 60) for column in zip(header, *rows)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in [header, *rows])
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f]", " ", "\n".join(lines)))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}")
