"""The command that compares models."""

from typing import Any

import click

import mdw
from mdw.cli.data_options import data_flags
from mdw.cli.export import margin_flag
from mdw.cli.options import (
    FOLDER,
    given,
    json_flag,
    machine_flags,
    models_flag,
    setting_flags,
)
from mdw.cli.output import print_json, print_notes
from mdw.config.limits import MAX_REPEATS
from mdw.config.models import MAIN_MODELS

JSON_HELP = """With --json, metric is null if the datasets differ in it, and comparisons is the
number of pairs that the intervals are corrected for. Each of results has the keys that
mdw train --help lists, pooled over the repeats in runs. It also has best, for the best mean, and
worse, if it is shown to be worse than that.

differences has each pair on each dataset: a, b, mean, low, high, the verdict on a against b,
direction, margin, largest_gain, largest_loss, detectable (the gap that would be found four times in
five), comparisons, reason and advice. On five datasets or more, overall has the same with datasets,
unit, wins, losses, ties and wilcoxon, and ranks has each model's mean rank.
"""


@click.command(epilog=JSON_HELP)
@click.argument("datasets", metavar="DATASET...", nargs=-1, required=True)
@models_flag(MAIN_MODELS)
@click.option(
    "--repeats",
    type=click.IntRange(1, MAX_REPEATS),
    default=1,
    show_default=True,
    help="Cross-validations, each with the next seed.",
)
@margin_flag
@click.option(
    "--optimistic", is_flag=True, help="Also show what choosing the epoch on the test folds adds."
)
@click.option("--out", type=FOLDER, help="Also export to this folder.")
@setting_flags("model")
@data_flags
@machine_flags
@json_flag
def compare(
    datasets: tuple[str, ...], models: str, optimistic: bool, as_json: bool, **flags: Any
) -> None:
    """Compare models on the same folds, beside the baselines, with a verdict for each pair.

    A baseline that you name in --models counts as one of the chosen models.
    """
    from mdw.api.datasets import read, take_reading
    from mdw.cli.verdicts import comparison_json, print_overall, print_scores, print_verdicts
    from mdw.comparison.comparison import comparison_notes

    reading = take_reading(keywords := given(flags))
    data = [read(name, **reading) for name in datasets]
    comparison = mdw.compare(data, models, **keywords)
    if out := keywords.get("out"):
        click.echo(f"Exported to {out}.", err=True)
    if as_json:
        return print_json(comparison_json(comparison))
    print_overall(comparison)
    print_scores(comparison)
    if optimistic:
        print_scores(comparison, optimistic=True)
    print_verdicts(comparison)
    for on, benchmark in comparison.datasets.items():
        if winner := comparison.winner(on):
            best = f"{winner.settings.spec.label} has the best mean on {benchmark.name}"
            click.echo(f"{best}. To use it: mdw predict {winner.id}")
    print_notes(comparison_notes(comparison, data))
