"""The command that exports runs."""

from pathlib import Path
from typing import Any

import click

import mdw
from mdw.cli.options import FOLDER, json_flag, metric_flag
from mdw.cli.output import print_json

margin_flag = click.option(
    "--margin",
    type=float,
    help="Models closer than this are equivalent: in points, or in the units of a score that is "
    "no percentage.  [default: 2 points; 5% of the target's SD for RMSE and MAE; 0.02 for log "
    "loss and R²]",
)


@click.command(epilog="With --json, it gives the folder and its files.")
@click.argument("run_ids", metavar="RUN...", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="A new or empty folder.")
@click.option(
    "--graph",
    type=int,
    help="The graph to draw, or in a network the node.  [default: the first that was held out]",
)
@metric_flag
@margin_flag
@json_flag
def export(run_ids: tuple[str, ...], out: Path, as_json: bool, **flags: Any) -> None:
    """Write figures, tables, predictions, weights, a methods paragraph and a rerun script.

    --metric scores the stored predictions anew, at the epochs that the runs' own metric chose.
    Your own code is copied but never run, so there are no figures of the inside of such a model.
    """
    names = [
        path.relative_to(out.expanduser()).as_posix() for path in mdw.export(run_ids, out, **flags)
    ]
    click.echo(f"Wrote {len(names)} files to {out}.", err=True)
    if as_json:
        print_json({"folder": str(out), "files": names})
