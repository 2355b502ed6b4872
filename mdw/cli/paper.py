"""The command that tests the paper's claims."""

from typing import Any

import click

import mdw
from mdw.cli.options import FOLDER, Commas, given, machine_flags

NAMES = Commas(click.STRING)


@click.command()
@click.option("--stored", is_flag=True, help="Report the scores that come with MDW; train nothing.")
@click.option(
    "--out",
    type=FOLDER,
    help="Add the per-fold scores to those in this folder.",
)
@click.option(
    "--parts",
    type=NAMES,
    help="Train only these of suite, paper, seeds, causes, depth, readings, rivals and textbook.",
)
@click.option("--datasets", type=NAMES, help="Train only on these datasets.")
@click.option("--models", type=NAMES, help="Train only these models.")
@click.option("--seeds", type=Commas(click.IntRange(0, 2)), help="Train only with these seeds.")
@machine_flags
def paper(**flags: Any) -> None:
    """Test the paper's ideas on nineteen datasets, and judge its claims. Long, but resumable.

    The report covers all that is trained so far, by this command or an earlier one.
    """
    click.echo(mdw.check_paper(**given(flags)), nl=False)
