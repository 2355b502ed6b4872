"""The command that compares models."""

from pathlib import Path
from typing import Any

import click

from mdw.cli.data_options import data_flags
from mdw.cli.export import export_to, margin_flag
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
from mdw.reports.folders import check_empty


@click.command()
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
    datasets: tuple[str, ...],
    models: list[str],
    repeats: int,
    margin: float | None,
    optimistic: bool,
    out: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Compare models on the same folds, beside the baselines, with a verdict for each pair."""
    from mdw.cli.progress import load, train_all
    from mdw.cli.verdicts import comparison_json, print_overall, print_scores, print_verdicts
    from mdw.comparison.comparison import compare_runs, comparison_notes, line_up
    from mdw.comparison.score_table import check_margin

    if out:
        check_empty(out)
    data = [load(name, flags) for name in datasets]
    wanted = line_up(data, models, repeats, **given(flags))
    check_margin(margin, wanted)
    comparison = compare_runs(train_all(wanted, flags), models, margin)
    if out:
        export_to(out, comparison)
    if as_json:
        return print_json(comparison_json(comparison))
    print_overall(comparison)
    print_scores(comparison)
    if optimistic:
        print_scores(comparison, optimistic=True)
    print_verdicts(comparison)
    print_notes(comparison_notes(comparison, data))
