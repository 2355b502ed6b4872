"""The command that lists and deletes runs."""

from collections.abc import Sequence

import click

from mdw.cli.options import json_flag
from mdw.cli.output import print_json, print_notes, print_table

LONG = 200  # rows; fitting more to the screen takes seconds
JSON_HELP = """With --json, each run has run, status, problem, dataset, model, metric, score,
score_sd and accuracy, among other keys.
"""


@click.command(epilog=JSON_HELP)
@click.option("--delete", metavar="RUN", multiple=True, help="Delete this run first.")
@click.option("--last", metavar="N", type=click.IntRange(1), help="List only the N newest runs.")
@json_flag
def runs(delete: tuple[str, ...], last: int | None, as_json: bool) -> None:
    """List the stored runs, newest first.

    A run is done, queued or training. It is cancelled, interrupted or failed if folds are missing
    and nobody trains them, and damaged if a file is missing or altered. Asking for it again
    trains or repairs what it lacks.
    """
    from mdw.api.runs import TITLES, delete_run, list_lines, listed_cells, load_run
    from mdw.cli.results import listed_json
    from mdw.home import runs_folder

    for run in dict.fromkeys([load_run(prefix) for prefix in delete]):
        delete_run(run)
        click.echo(f"Deleted run {run.id}.", err=True)
    if as_json:
        return print_json(list_lines(listed_json, last))
    if not (lines := list_lines(listed_cells, last)):
        return click.echo(f"No runs in {runs_folder()} yet. Make one with: mdw train MUTAG")
    (print_columns if len(lines) > LONG else print_table)(TITLES, [line[:-1] for line in lines])
    print_notes(f"{line[0]}: {line[-1]}" for line in lines if line[-1])


def print_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))
    click.echo("\n".join(lines))
