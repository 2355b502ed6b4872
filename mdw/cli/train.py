"""The commands that train."""

from typing import TYPE_CHECKING, Any

import click

import mdw
from mdw.cli.data_options import data_flags
from mdw.cli.options import Commas, given, json_flag, machine_flags, models_flag, setting_flags
from mdw.cli.output import print_json, print_notes, print_table
from mdw.config.models import MAIN_MODELS, MODELS
from mdw.config.settings import DEPTHS, SWEEPABLE, TITLES

if TYPE_CHECKING:
    from mdw.api.runs import Run

MODEL_LIST = "\n".join(f"{name:<19}{model.summary}" for name, model in MODELS.items())
TRAIN_HELP = f"""A column that no flag names is guessed, and - says that there is none.

\b
Models:
{MODEL_LIST}

With --json, a result has the keys run, dataset, model, task, layers, split and metric; score and
score_sd, over the test folds; metrics, with the mean in each metric that applies; accuracy and
accuracy_sd; trivial_score; unlearned_folds; and best_epoch_score, which is optimistic.

train adds notes, rejected and folds. A fold has score, accuracy, learned, epoch, chosen (from a
grid), skipped_steps and its test items. With several targets, each of targets has target, score,
score_sd and trivial_score.
"""
DEPTH_HELP = """With --json, vary is the setting's name, and each of results has its value under
that name, beside the keys that mdw train --help lists. --why adds the controls to results, and
gives diagnoses, each with model, name, cause, sentence and the ids of its controls. A cause is no
fall, failed training, over-smoothing, over-fitting or cannot tell.
"""


def print_run(run: "Run") -> None:
    from mdw.api.predicting import baseline_notes
    from mdw.api.runs import (
        all_metrics,
        fold_table,
        optimistic_sentence,
        score_sentence,
        target_lines,
    )

    for table in [fold_table(run), *([target_lines(run)] if len(run.target.questions) > 1 else [])]:
        print_table(list(table), table.to_numpy())
        click.echo()
    click.echo(" ".join([score_sentence(run), *baseline_notes(run)]))
    if optimistic := optimistic_sentence(run):
        click.echo(optimistic)
    click.echo(all_metrics(run))


@click.command(epilog=TRAIN_HELP)
@click.argument("dataset")
@setting_flags()
@data_flags
@machine_flags
@json_flag
def train(dataset: str, as_json: bool, **flags: Any) -> None:
    """Cross-validate one model on DATASET, a name or a path."""
    from mdw.api.datasets import read, take_reading
    from mdw.api.runs import describe, notes_of
    from mdw.audit.facts import reading_notes
    from mdw.cli.results import train_json
    from mdw.tasks.imbalance import accuracy_warning

    data = read(dataset, **take_reading(keywords := given(flags)))
    run = mdw.train(data, **keywords)
    notes = reading_notes(data, run.settings) + data.notes + notes_of(run)
    notes += filter(None, [accuracy_warning(run.target, run.metric)])
    if as_json:
        about = {"notes": notes, "rejected": [r[:3] for r in data.rejected]}
        return print_json(train_json(run) | about)
    click.echo(f"{describe(run)} on {data.name}, run {run.id}\n")
    print_run(run)
    print_notes(notes)


@click.command(epilog=DEPTH_HELP)
@click.argument("dataset")
@models_flag(MAIN_MODELS)
@click.option(
    "--layers",
    "depths",
    type=Commas(click.INT),
    help=f"The depths; with --vary, the one depth.  [default: {','.join(map(str, DEPTHS))}]",
)
@click.option(
    "--vary",
    metavar="NAME[=A,B,…]",
    help=f"Sweep this in place of depth: {', '.join(n.replace('_', '-') for n in SWEEPABLE[1:])}. "
    "Without values, it takes a usual range. A model that it can't affect is trained once.",
)
@click.option("--why", is_flag=True, help="Train the controls that tell why a model falls.")
@setting_flags("model", "layers")
@data_flags
@machine_flags
@json_flag
def depth(
    dataset: str,
    models: str,
    depths: list[int] | None,
    vary: str | None,
    why: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """The score against depth, or another setting, on DATASET. Stored runs are reused."""
    from mdw.api.datasets import read, take_reading
    from mdw.api.runs import chance, notes_of, score_so_far
    from mdw.cli.results import result_json
    from mdw.comparison.sweep import lines_of, value_of

    data = read(dataset, **take_reading(keywords := given(flags)))
    sweep = mdw.depth(data, models, depths, vary=vary, why=why, **keywords)
    over, runs = sweep.over, sweep.runs
    values = {run.id: value_of(run.settings, over) for run in runs if run.settings.uses(over)}
    if as_json:
        results = [{over: values.get(run.id)} | result_json([run]) for run in runs]
        found = {"diagnoses": [each.row() for each in sweep.diagnoses]} if why else {}
        return print_json({"vary": over, "results": results} | found)
    if sweep.diagnoses:
        click.echo("".join(f"{each.sentence}\n" for each in sweep.diagnoses))
    scores = {run: score.in_full for run in runs if (score := score_so_far(run))}
    rows = [
        (name, values.get(run.id, "any"), scores[run], run.id)
        for name, line in lines_of(runs).items()
        for run in line
    ]
    print_table(["Model", TITLES[over], runs[0].metric.heading, "Run"], rows)
    if score := score_so_far(runs[0]):
        click.echo(f"\n{data.name}: {score.meaning}. To beat: {chance(runs[0])}.")
    print_notes(dict.fromkeys(data.notes + [note for run in runs for note in notes_of(run)]))
