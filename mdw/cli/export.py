"""The command that exports runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mdw.cli.options import FOLDER, json_flag, metric_flag
from mdw.cli.output import print_json
from mdw.reports.folders import check_empty

if TYPE_CHECKING:
    from mdw.comparison.comparison import Comparison

margin_flag = click.option(
    "--margin",
    type=float,
    help="Models closer than this are equivalent: in points, or in the units of a score that is "
    "no percentage.  [default: 2 points; 5% of the target's SD for RMSE and MAE]",
)


def export_to(folder: Path, comparison: "Comparison") -> list[str]:
    from mdw.reports.export import write_export

    names = write_export(comparison, folder)
    click.echo(f"Wrote {len(names)} files to {folder}.", err=True)
    return names


@click.command()
@click.argument("run_ids", metavar="RUN...", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="A new or empty folder.")
@metric_flag
@margin_flag
@json_flag
def export(
    run_ids: tuple[str, ...], out: Path, metric: str | None, margin: float | None, as_json: bool
) -> None:
    """Write figures, tables, predictions, weights, a methods paragraph and a rerun script."""
    from mdw.comparison.comparison import compare_runs
    from mdw.store.runs import load_run

    check_empty(out)
    runs = [load_run(prefix) for prefix in run_ids]
    names = export_to(out, compare_runs(runs, margin=margin, metric=metric))
    if as_json:
        print_json({"folder": str(out), "files": names})
