"""The command that tests the paper's claims."""

from typing import Any

import click

import mdw
from mdw.cli.options import FOLDER, Commas, given, machine_flags

NAMES = Commas(click.STRING)
PARTS_HELP = """\b
The parts, each with ten folds:
suite     GIN, D-GCN, A-GCN and MDW-GCN on every set, with seed 0
paper     Those and all rivals on the paper's datasets, with three seeds
seeds     The four on the other sets, with two more seeds
causes    The four on generated sets whose cause is known
depth     GCN, GIN and MDW-GCN at several depths
readings  Six other readings of the equations, on ten small sets
rivals    GCN, GraphSAGE, the baselines and, where cheap, WL on the others
textbook  GCN without normalisation on every set
"""


@click.command(epilog=PARTS_HELP)
@click.option("--stored", is_flag=True, help="Report the scores that come with MDW; train nothing.")
@click.option(
    "--out",
    type=FOLDER,
    help="Add the per-fold scores to those in this folder. Only what it lacks is trained.",
)
@click.option("--parts", type=NAMES, help="Train only these of the parts below.")
@click.option("--datasets", type=NAMES, help="Train only on these datasets.")
@click.option("--models", type=NAMES, help="Train only these models.")
@click.option("--seeds", type=Commas(click.IntRange(0, 2)), help="Train only with these seeds.")
@machine_flags
def paper(**flags: Any) -> None:
    """Test the paper's ideas on nineteen datasets, and judge its claims. Long, but resumable.

    The report covers all that is trained so far, by this command or an earlier one.
    """
    click.echo(mdw.check_paper(**given(flags)), nl=False)
