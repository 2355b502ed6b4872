"""Everything a thesis needs from a comparison, as files."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
import safetensors.numpy

from mdw.comparison.comparison import Comparison
from mdw.comparison.score_table import Benchmark, benchmark_id
from mdw.comparison.sweep import is_control, lines_of
from mdw.config.settings import SWEEPABLE, TITLES
from mdw.figures import printed
from mdw.figures.printed_inside import inside_figures
from mdw.inspection.results import Highlights
from mdw.reports.methods import methods_paragraph
from mdw.reports.rerun import code_file, dataset_argument, file_name, rerun_script
from mdw.reports.tables import (
    caption,
    csv_text,
    latex_table,
    markdown_table,
    markdown_text,
    score_grid,
)
from mdw.store.held_out import prediction_table
from mdw.store.run import Run
from mdw.tasks.given_splits import splits_json

MAX_PAIR_FIGURES = 6  # for each dataset; differences.csv has every pair

Printable = tuple[str, printed.Plot, float]  # a file name, what to draw, and its height in inches


def export_files(comparison: Comparison, insides: Sequence[Highlights] = ()) -> dict[str, bytes]:
    """File names and contents."""
    texts = {
        "table.csv": csv_text(comparison.table().drop(columns="optimistic")),
        "table.md": markdown_table(score_grid(comparison, markdown_text)),
        "table.tex": latex_table(comparison),
        "table-caption.txt": caption(comparison) + "\n",
        "differences.csv": csv_text(with_names(comparison, comparison.differences())),
        "verdicts.txt": "".join(f"{sentence}\n" for sentence in comparison.sentences()),
        "folds.csv": csv_text(fold_table(comparison)),
        "methods.txt": methods_paragraph(comparison),
        "rerun.sh": rerun_script(comparison),
    }
    if len(overall := comparison.overall()):
        ranks = comparison.ranks().rename(lambda entry: comparison.entries[entry].name)
        texts["overall.csv"] = csv_text(with_names(comparison, overall))
        texts["ranks.csv"] = csv_text(ranks.rename_axis("name").reset_index())
    files = {name: text.encode() for name, text in texts.items()}
    copies = {dataset_argument(run): run for run in comparison.runs}
    for source, run in copies.items():
        if source.startswith("data/"):
            files[source] = run.dataset.with_origin(source="").to_bytes()
    for run in comparison.runs:
        files |= run_files(run)
    for name, plot, height in plots(comparison, insides):
        for kind, data in printed.render(plot, height).items():
            files[f"figures/{name}.{kind}"] = data
    return files


def with_names(comparison: Comparison, pairs: pd.DataFrame) -> pd.DataFrame:
    names = {key: entry.name for key, entry in comparison.entries.items()}
    return pairs.assign(a=pairs.a.map(names), b=pairs.b.map(names)) if len(pairs) else pairs


def fold_table(comparison: Comparison) -> pd.DataFrame:
    """Each score stands under `score`, and again under its metric's name."""
    folds = comparison.folds
    metric = folds.dataset.map(lambda on: comparison.datasets[on].metric.name)
    by_metric = {name: folds.score.where(metric == name) for name in metric.unique()}
    return comparison.named(folds).drop(columns="finished").assign(metric=metric, **by_metric)


def run_files(run: Run) -> dict[str, bytes]:
    folder = f"runs/{file_name(run.settings.model)}-{run.id}"
    record = run.record.model_dump_json(indent=1, exclude={"source", "files"})
    files = {
        f"{folder}/run.json": record.encode(),
        f"{folder}/splits.json": splits_json(run.roles).encode(),
        f"{folder}/predictions.csv": csv_text(prediction_table(run)).encode(),
    }
    for fold in range(run.settings.folds):
        if (result := run.result(fold)).weights:
            about = {
                "encoding": result.encoding.model_dump_json(),
                "choice": json.dumps(result.scores.choice),
            }
            files[f"{folder}/weights-{fold}.safetensors"] = safetensors.numpy.save(
                result.weights, about
            )
    return files | {code_file(digest): text.encode() for digest, text in run.code.items()}


def plots(comparison: Comparison, insides: Sequence[Highlights]) -> Iterator[Printable]:
    """The forest plots; then for each dataset its scores, and a sweep or the paired gaps."""
    headlines = comparison.headlines()
    for number, overall in enumerate(headlines[:MAX_PAIR_FIGURES], 1):
        name = f"forest-{number}-{file_name(overall.a.name)}-minus-{file_name(overall.b.name)}"
        if overall.shown:
            yield name, partial(printed.forest, overall=overall), 1.5 + 0.17 * len(overall.each)
    for number, (on, benchmark) in enumerate(comparison.datasets.items(), 1):
        stem = f"{number}-{file_name(benchmark.name)}"
        rows = [(comparison.entries[e], comparison.cells[on, e]) for e in comparison.entries_on(on)]
        scores = partial(printed.scores, benchmark=benchmark, rows=rows)
        yield f"{stem}-scores", scores, 1.1 + 0.24 * len(rows)
        if sweep := sweep_plot(comparison, benchmark, stem):
            yield sweep
        elif not headlines:
            yield from pair_plots(comparison, on, stem)
        for inside in insides:
            if benchmark_id(inside.run) == on:
                for name, plot, height in inside_figures(inside):
                    yield f"{stem}-{name}", plot, height


def sweep_plot(comparison: Comparison, benchmark: Benchmark, stem: str) -> Printable | None:
    """A sweep's curves, if each model's runs differ only in their seed and one number."""
    runs = {run.id: run for run in comparison.runs if benchmark_id(run) == benchmark.id}
    folds = comparison.folds[comparison.folds.dataset == benchmark.id]
    folds = folds[[not comparison.entries[entry].baseline for entry in folds.entry]]
    values = pd.DataFrame(
        runs[run].settings.model_dump(exclude={"seed"}) | {"degree_power": runs[run].settings.power}
        for run in folds.run
    )
    if values.empty:
        return None
    names = {run.id: name for name, line in lines_of(list(runs.values())).items() for run in line}
    lines = folds.run.map(names).to_numpy()
    kinds = values.groupby(lines).nunique().max()
    if len(varying := kinds.index[kinds > 1]) != 1 or (over := varying[0]) not in SWEEPABLE:
        return None
    first = next(iter(runs.values()))
    controls = [id for id, run in runs.items() if is_control(run, list(runs.values()))]
    plot = partial(
        printed.sweep,
        benchmark=benchmark,
        folds=folds.assign(x=values[over].to_numpy(), line=lines, thin=folds.run.isin(controls)),
        axis=TITLES[over],
        trivial=(first.record.trivial_name, first.target.trivial_score(benchmark.metric)),
    )
    return f"{stem}-{'depth' if over == 'layers' else over}", plot, 2.7


def pair_plots(comparison: Comparison, on: str, stem: str) -> Iterator[Printable]:
    for a, b in comparison.asked(on)[:MAX_PAIR_FIGURES]:
        if (verdict := comparison.on(on, a, b)).shown:
            plot = partial(printed.difference, verdict=verdict, benchmark=comparison.datasets[on])
            yield f"{stem}-{file_name(verdict.a.name)}-minus-{file_name(verdict.b.name)}", plot, 1.8
