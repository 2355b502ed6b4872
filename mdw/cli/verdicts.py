"""What `mdw compare` prints."""

from typing import Any

import click

from mdw.cli.output import print_table
from mdw.cli.results import result_json
from mdw.comparison.comparison import Comparison
from mdw.reports.tables import PLAIN, caption, correction, ranks_sentence, score_grid


def print_scores(comparison: Comparison, optimistic: bool = False) -> None:
    click.echo(caption(comparison, "*", optimistic) + "\n")
    header, *rows = score_grid(comparison, marks=PLAIN, optimistic=optimistic, costs=not optimistic)
    print_table(header, rows)
    click.echo()


def print_overall(comparison: Comparison) -> None:
    if headlines := comparison.headlines():
        click.echo("\n".join([*map(str, headlines), ranks_sentence(comparison), ""]))


def print_verdicts(comparison: Comparison) -> None:
    """With an overall verdict above them, those on single datasets are kept short."""
    short = bool(comparison.headlines())
    if asked := comparison.asked():
        click.echo(correction(comparison.family_sizes[comparison.family(*asked[0])]))
    for on, benchmark in comparison.datasets.items():
        for a, b in comparison.asked(on):
            verdict = comparison.on(on, a, b)
            words = f"{verdict.finding()} {verdict.ruled_out()}".strip() if short else verdict
            click.echo(f"{benchmark.name}: {words}")


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    by_id = {run.id: run for run in comparison.runs}
    results = []
    for row in comparison.summary.to_dict("records"):
        runs = [by_id[run] for run in comparison.cells[row["dataset"], row["entry"]].run.unique()]
        result = result_json(runs)
        results.append(
            result["metrics"]
            | result
            | {"runs": [run.id for run in runs]}
            | {"dataset": comparison.datasets[row["dataset"]].name}
            | {key: row[key] for key in ("best", "worse", "parameters")}
        )
    metrics = {benchmark.metric.name for benchmark in comparison.datasets.values()}
    overall = comparison.overall().to_dict("records")
    return {
        "metric": metrics.pop() if len(metrics) == 1 else None,
        "comparisons": comparison.comparisons,
        "results": results,
        "differences": comparison.differences().to_dict("records"),
        "overall": overall,
        "ranks": comparison.ranks().to_dict() if overall else None,
    }
