"""The command that scores new data, or what a network lacks."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mdw
from mdw.cli.data_options import column_flags, table_flags
from mdw.cli.options import given, json_flag
from mdw.cli.output import print_json, print_notes, print_table
from mdw.datasets.options import TRAINING_ONLY
from mdw.disk import write_new
from mdw.errors import MDWError

if TYPE_CHECKING:
    import pandas as pd

    from mdw.prediction.answers import Answers

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
SHOWN_BESIDE_FILE = 20  # rows
JSON_HELP = """With --json, each of predictions has line, name, label, probabilities (by label),
value, low, high, spread, nearest, similarity, unfamiliar, note, and input with the input's columns.
With several targets, probabilities, value, low, high and spread are keyed by the target's name.
"""


def narrowed(answers: "Answers") -> "pd.DataFrame":
    """The columns that a terminal has room for."""
    from mdw.prediction.answers import columns_of, predicted_column

    hidden = ["label", "unfamiliar", *columns_of("spread", answers.target)]
    if not answers.neighbours:
        hidden += ["nearest", "similarity"]
    table = answers.own_table().drop(columns=hidden, errors="ignore")
    return table.rename(columns={"value": predicted_column(answers.target)})


@click.command(epilog=JSON_HELP)
@click.argument("run_id", metavar="RUN")
@click.argument("file", required=False)
@click.option("--smiles", multiple=True, help="A molecule to predict, in place of FILE.")
@click.option("--out", type=NEW_FILE, help="Also write a new CSV file.")
@click.option(
    "--same-codes", is_flag=True, help="FILE numbers its node and edge types as training did."
)
@click.option(
    "--coverage",
    default=0.9,
    show_default=True,
    help="For a numeric target: the share of true values that low to high should hold, up to "
    "0.999.",
)
@click.option("--top", default=1000, show_default=True, help="For a link run: how many links.")
@click.option(
    "--save-model", type=NEW_FILE, help="Write RUN's models, without its data, to this new file."
)
@column_flags(*TRAINING_ONLY)
@table_flags
@json_flag
def predict(
    run_id: str,
    file: str | None,
    smiles: tuple[str, ...],
    out: Path | None,
    save_model: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Predict the graphs or molecules in FILE with all of RUN's fold models together.

    RUN may be a model file. A node or link run takes no FILE: it predicts its unlabelled nodes, or
    its likeliest missing links.
    """
    from mdw.api.predicting import answers_of, baseline_notes, open_model
    from mdw.api.runs import Run
    from mdw.prediction.answers import Answers
    from mdw.reports.tables import csv_file

    if out and out.exists():  # said before the work, and not only after it
        raise MDWError(f"{out} exists already. Choose another name.")
    if file and smiles:
        raise click.UsageError("Give either FILE or --smiles.")
    model, source = open_model(run_id), file or list(smiles) or None
    name = model.id if isinstance(model, Run) else model.run_id
    if save_model:
        if source or out or not isinstance(model, Run):
            raise click.UsageError("--save-model goes with a run alone.")
        mdw.save_model(model, save_model)
        if as_json:
            return print_json({"run": name, "model_file": str(save_model)})
        return click.echo(f"Wrote {save_model}. Give it to mdw predict in place of a run.")
    found = answers_of(model, source, **given(flags))
    notes = found.notes if isinstance(found, Answers) else []
    if isinstance(model, Run):
        notes = notes + baseline_notes(model, only_if_better=True)
    if out:
        write_new(out, csv_file(found.table() if isinstance(found, Answers) else found))
    if as_json:
        rows = found.rows if isinstance(found, Answers) else found.to_dict("records")
        return print_json({"run": name, "predictions": rows, "notes": notes})
    if isinstance(found, Answers) and len(found):
        click.echo(found.headline() + "\n")
    shown = narrowed(found) if isinstance(found, Answers) else found
    shown = shown.head(SHOWN_BESIDE_FILE) if out else shown
    cells = shown.map(lambda v: f"{v:.4g}" if isinstance(v, float) else v).where(shown.notna(), "")
    print_table(list(shown), cells.to_numpy())
    if out:
        click.echo(f"\nWrote all {len(found):,} rows to {out}.")
    print_notes(notes)
