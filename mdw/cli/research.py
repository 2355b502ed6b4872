"""The commands for checking a claim: compare, export and paper."""

from pathlib import Path
from typing import Any

import click

from mdw.cli.options import (
    data_flags,
    given,
    json_flag,
    machine_flags,
    metric_flag,
    models_flag,
    setting_flags,
)
from mdw.cli.output import print_json, print_notes, print_table
from mdw.cli.training import result_json
from mdw.config import BASELINES, MAIN_MODELS, MAX_REPEATS, METRICS

FOLDER = click.Path(file_okay=False, path_type=Path)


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
@metric_flag
@click.option(
    "--optimistic", is_flag=True, help="Also show what choosing the epoch on the test folds adds."
)
@click.option("--out", type=FOLDER, help="Also export to this folder.")
@setting_flags("model", "task")
@data_flags
@machine_flags
@json_flag
def compare(
    datasets: tuple[str, ...],
    models: list[str],
    repeats: int,
    metric: str,
    optimistic: bool,
    out: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Compare models on the same folds, beside three baselines, with a verdict for each pair."""
    from mdw.analysis.comparison import Comparison, fold_rows, in_words, line_up
    from mdw.analysis.metrics import imbalance_warning
    from mdw.analysis.tables import score_grid
    from mdw.cli.jobs import load, train_all

    if out:
        check_empty(out)
    plan, data = line_up(models, repeats, **given(flags)), [load(name, flags) for name in datasets]
    runs = train_all([(dataset, settings) for dataset in data for settings in plan], flags)
    comparison = Comparison(fold_rows(runs, metric))
    if out:
        write_export(runs, metric, out)
    if as_json:
        return print_json(comparison_json(runs, comparison, metric))
    header, *rows = score_grid(comparison, bold="{} *")
    click.echo(
        f"{METRICS[metric]} in %, mean ± SD over test folds. * can't be told from the best.\n"
    )
    print_table(header, rows)
    if optimistic:
        click.echo(
            "\nOptimistic accuracy, with the epoch chosen on the test folds, and the points "
            "added:\n"
        )
        header, *rows = (
            row[:-2] for row in score_grid(Comparison(fold_rows(runs)), optimistic=True)
        )
        print_table(header, rows)
    click.echo(
        f"\n95% intervals, corrected for overlapping folds and {comparison.comparisons} "
        "comparisons:"
    )
    for pair in comparison.differences():
        dataset, a, b = pair["dataset"], pair["b"], pair["a"]
        chosen = [comparison.cells[dataset, name].model.iloc[0] not in BASELINES for name in (a, b)]
        if all(chosen) or (len(models) == 1 and any(chosen)):
            a, b = (a, b) if chosen[0] else (b, a)
            click.echo(
                f"{dataset}: "
                f"{pair.get('reason') or in_words(comparison.difference(dataset, a, b), a, b)}"
            )
    print_notes(filter(None, map(imbalance_warning, data if metric == "accuracy" else [])))


def comparison_json(runs: list, comparison: Any, metric: str) -> dict[str, Any]:
    from mdw.analysis.comparison import Comparison, fold_rows

    by_id, accuracy, results = {run.id: run for run in runs}, Comparison(fold_rows(runs)), []
    for key, rows in comparison.cells.items():
        ids, honest = list(rows.run.unique()), accuracy.cells[key]
        pooled = {
            "dataset": key[0],
            "runs": ids,
            "accuracy": honest.score.mean(),
            "accuracy_sd": honest.score.std(),
        }
        pooled |= {
            "best_epoch_accuracy": honest.optimistic.mean(),
            metric: rows.score.mean(skipna=False),
        }
        pooled |= {"best": key[1] in comparison.best(key[0]), "parameters": rows.parameters.mean()}
        results.append(result_json(by_id[ids[0]]) | pooled)
    model = {name: rows.model.iloc[0] for (_, name), rows in comparison.cells.items()}
    pairs = [
        pair | {"a": model[pair["a"]], "b": model[pair["b"]]} for pair in comparison.differences()
    ]
    return {
        "metric": metric,
        "comparisons": comparison.comparisons,
        "results": results,
        "differences": pairs,
    }


def check_empty(folder: Path) -> None:
    if any(folder.glob("*")):
        raise click.ClickException(
            f"{folder} is not empty. Choose a new folder, so nothing is overwritten."
        )


def write_export(runs: list, metric: str, folder: Path) -> list[str]:
    from mdw.export import export_files

    files = export_files(runs, metric)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    click.echo(f"Wrote {len(files)} files to {folder}.", err=True)
    return list(files)


@click.command()
@click.argument("run_ids", metavar="RUN...", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="A new or empty folder.")
@metric_flag
@json_flag
def export(run_ids: tuple[str, ...], out: Path, metric: str, as_json: bool) -> None:
    """Write figures, tables, predictions, weights, a methods paragraph and a rerun script."""
    from mdw.runs.store import load_run

    check_empty(out)
    names = write_export([load_run(prefix) for prefix in run_ids], metric, out)
    if as_json:
        print_json({"folder": str(out), "files": names})


@click.command()
@click.option("--stored", is_flag=True, help="Report the scores that come with MDW; train nothing.")
@click.option("--out", type=FOLDER, help="Write the per-fold scores to this folder.")
@machine_flags
def paper(stored: bool, out: Path | None, **flags: Any) -> None:
    """Reproduce the paper's tables and depth figure, and judge its claims. Long, but resumable."""
    from mdw.analysis import paper
    from mdw.analysis.report import report
    from mdw.cli.jobs import load, train_all
    from mdw.datasets.loading import find

    if stored:
        results = paper.stored()
    else:
        print_notes([] if find("PTC") else [paper.PTC_HELP], stderr=True)
        datasets = [load(name, flags) for name in paper.DATASETS if name != "PTC" or find("PTC")]
        train_all(paper.plan(datasets), flags)
        results = paper.collect(datasets)
    if out:
        paper.save(results, out)
    click.echo(report(results), nl=False)
