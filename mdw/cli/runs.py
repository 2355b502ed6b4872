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
    from mdw.api.runs import Listed, Run, delete_run, list_runs, load_run, run_table
    from mdw.cli.results import listed_json
    from mdw.home import runs_folder

    for run in dict.fromkeys([load_run(prefix) for prefix in delete]):
        delete_run(run)
        click.echo(f"Deleted run {run.id}.", err=True)
    stored: list[Run] = [Listed(run.folder) for run in list_runs()[:last]]
    if as_json:
        return print_json([listed_json(run) for run in stored])
    if not stored:
        return click.echo(f"No runs in {runs_folder()} yet. Make one with: mdw train MUTAG")
    table = run_table(stored)
    shown = table.drop(columns=["Made", "Problem"])
    (print_columns if len(shown) > LONG else print_table)(list(shown), shown.to_numpy().tolist())
    problems = zip(table.Run, table.Problem)
    print_notes(f"{run}: {problem}" for run, problem in problems if problem)


def print_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))
    click.echo("\n".join(lines))
