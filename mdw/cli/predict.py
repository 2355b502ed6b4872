"""The command that scores new data, or what a network lacks."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from mdw.cli.data_options import column_flags, columns_given, table_flags
from mdw.cli.options import json_flag
from mdw.cli.output import print_json, print_notes, print_table
from mdw.datasets.options import TRAINING_ONLY, make_columns
from mdw.disk import write_new
from mdw.errors import MDWError

if TYPE_CHECKING:
    import pandas as pd

    from mdw.evaluation.answers import Answers
    from mdw.evaluation.predictor import Predictor
    from mdw.runs.run import Run

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
SHOWN_BESIDE_FILE = 20  # rows
MOST_SPREADS = 4  # columns


class Result(NamedTuple):
    run: str
    rows: list[Any]
    table: "pd.DataFrame"
    narrow: "pd.DataFrame"  # the columns that a terminal has room for
    notes: list[str]  # all of them, for JSON
    remark: list[str]  # the one that a person must see, if any


def result_of(run: str, answers: "Answers", notes: list[str], remark: list[str]) -> Result:
    from mdw.evaluation.answers import predicted_column, spread_columns

    narrow = answers.own_table().drop(columns=["label", "unfamiliar"], errors="ignore")
    narrow = narrow.rename(columns={"value": predicted_column(answers.target)})
    if len(spreads := spread_columns(answers.target)) > MOST_SPREADS:
        narrow = narrow.drop(columns=spreads)
    return Result(run, answers.rows, answers.table(), narrow, notes, remark)


def new_graphs(model: "Predictor", source: str | list[str], flags: dict[str, Any]) -> Result:
    from mdw.evaluation.alignment import aligned
    from mdw.evaluation.prediction import answers_for, read_new

    reading = model.reading(make_columns(**columns_given(flags)))
    new = read_new(source, reading, flags["nodes"], flags["graphs"])
    answers = answers_for(model, aligned(model.vocabulary, new, flags["same_codes"]))
    return result_of(model.run_id, answers, new.notes, new.notes[:1] if new.rejected else [])


def own_network(run: "Run", top: int) -> Result:
    from mdw.evaluation.network_answers import missing_links, node_answers

    if run.settings.task == "link":
        table = missing_links(run, top)
        return Result(run.id, table.to_dict("records"), table, table, [], [])
    answers = node_answers(run)
    notes = [] if answers.rows else ["Every node is labelled, so there is nothing to predict."]
    return result_of(run.id, answers, notes, notes)


def print_result(result: Result, out: Path | None) -> None:
    shown = result.narrow.head(SHOWN_BESIDE_FILE) if out else result.narrow
    cells = shown.map(lambda v: f"{v:.4g}" if isinstance(v, float) else v).where(shown.notna(), "")
    print_table(list(shown), cells.to_numpy())
    if out:
        click.echo(f"\nWrote all {len(result.table):,} rows to {out}.")
    print_notes(result.remark)


@click.command()
@click.argument("run_id", metavar="RUN")
@click.argument("file", required=False)
@click.option("--smiles", multiple=True, help="A molecule to predict, in place of FILE.")
@click.option("--out", type=NEW_FILE, help="Also write a new CSV file.")
@click.option(
    "--same-codes", is_flag=True, help="FILE numbers its node and edge types as training did."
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
    as_json: bool,
    **flags: Any,
) -> None:
    """Predict the graphs or molecules in FILE with all of RUN's fold models together.

    RUN may be a model file. A node or link run takes no FILE: it predicts its unlabelled nodes, or
    its likeliest missing links.
    """
    from mdw.evaluation.model_file import save_model
    from mdw.evaluation.prediction import open_model
    from mdw.evaluation.predictor import predictor_of
    from mdw.reports.tables import csv_file
    from mdw.runs.run import Run

    if out and out.exists():  # said before the work, and not only after it
        raise MDWError(f"{out} exists already. Choose another name.")
    model, source = open_model(run_id), file or list(smiles)
    if path := flags["save_model"]:
        if source or out or not isinstance(model, Run):
            raise click.UsageError("--save-model goes with a run alone.")
        save_model(model, path)
        if as_json:
            return print_json({"run": model.id, "model_file": str(path)})
        return click.echo(f"Wrote {path}. Give it to mdw predict in place of a run.")
    if isinstance(model, Run) and model.settings.task != "graph" and not source:
        result = own_network(model, flags["top"])
    elif bool(file) == bool(smiles):
        raise click.UsageError("Give either FILE or --smiles.")
    else:
        result = new_graphs(predictor_of(model) if isinstance(model, Run) else model, source, flags)
    if out:
        write_new(out, csv_file(result.table))
    if as_json:
        return print_json({"run": result.run, "predictions": result.rows, "notes": result.notes})
    print_result(result, out)
