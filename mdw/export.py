"""Everything a thesis needs from a set of runs, as files."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from mdw.analysis.comparison import Comparison, dataset_names, fold_rows
from mdw.analysis.methods import dataset_argument, file_name, methods_paragraph, rerun_commands
from mdw.analysis.summary import short_names
from mdw.analysis.tables import csv_text, latex_table, markdown_table, markdown_text, score_grid
from mdw.config import BASELINES, METRICS
from mdw.errors import MDWError
from mdw.figures import printed
from mdw.runs.run import Run
from mdw.training.given_splits import splits_json
from mdw.training.links import held_out_pairs
from mdw.training.splits import fold_seed

MAX_PAIR_FIGURES = 6  # for each dataset; differences.csv has every pair


def export_files(runs: list[Run], metric: str = "accuracy") -> dict[str, bytes]:
    """File names and contents. Unfinished runs are refused."""
    runs = list({run.id: run for run in runs}.values())
    for run in runs:
        run.all_folds()
    if any(links := [run.settings.task == "link" for run in runs]) and (
        not all(links) or metric != "accuracy"
    ):
        raise MDWError("Link runs are scored by AUC. Export them on their own, without --metric.")
    comparison, title = Comparison(fold_rows(runs, metric)), score_name(runs, metric)
    script = [
        "#!/bin/sh",
        "# Trains every run again, or finds it stored.",
        "set -e",
        'cd "$(dirname "$0")"',
    ]
    texts = {
        "table.csv": csv_text(comparison.table().drop(columns="optimistic")),
        "table.md": markdown_table(score_grid(comparison, markdown_text)),
        "table.tex": latex_table(comparison),
        "differences.csv": csv_text(pd.DataFrame(comparison.differences())),
        "folds.csv": csv_text(
            comparison.folds.rename(columns={"score": "auc" if any(links) else metric})
        ),
        "methods.txt": methods_paragraph(runs, comparison, title),
        "rerun.sh": "\n".join([*script, *rerun_commands(runs, metric), ""]),
    }
    files = {name: text.encode() for name, text in texts.items()}
    for run in runs:
        files |= run_files(run)
    for name, (plot, height) in plots(runs, comparison, metric).items():
        files |= {
            f"figures/{name}.{kind}": data for kind, data in printed.render(plot, height).items()
        }
    return files


def score_name(runs: list[Run], metric: str) -> str:
    return runs[0].settings.score_name if metric == "accuracy" else METRICS[metric]


def run_files(run: Run) -> dict[str, bytes]:
    folder = f"runs/{run.settings.model}-{run.id}"
    files = {
        f"{folder}/run.json": run.record.model_dump_json(
            indent=1, exclude={"source", "sizes"}
        ).encode(),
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
    if (source := dataset_argument(run)).startswith("data/"):
        files[source] = replace(run.dataset, source="").to_bytes()
    return files


def link_table(run: Run, fold: int) -> pd.DataFrame:
    edges, non_edges = held_out_pairs(
        run.dataset, run.split(fold), fold_seed(run.settings.seed, fold)
    )[1]
    pairs, names = np.concatenate([edges, non_edges]), run.dataset.node_names
    table = pd.DataFrame(np.array(names)[pairs] if names else pairs, columns=["from", "to"])
    return table.assign(
        fold=fold,
        truth=np.repeat([1, 0], len(edges)),
        probability=run.result(fold).probabilities[:, 0],
    )


def prediction_table(run: Run) -> pd.DataFrame:
    if run.settings.task == "link":
        return pd.concat(link_table(run, fold) for fold in range(run.settings.folds))
    tables, classes = [], pd.Index(run.dataset.classes)
    for fold in range(run.settings.folds):
        test, chances = run.split(fold).test, run.result(fold).probabilities
        known = {
            "fold": fold,
            run.settings.task: test,
            "truth": classes[run.dataset.targets[test]],
            "predicted": classes[chances.argmax(axis=1)],
        }
        tables.append(
            pd.DataFrame(known | {f"p({c})": chances[:, i] for i, c in enumerate(classes)})
        )
    table, data = pd.concat(tables), run.dataset
    # What joins a row to the user's own file.
    for title, values in {"line": data.lines, "name": data.graph_names or data.node_names}.items():
        if values:
            table.insert(2, title, np.array(values)[table[run.settings.task]])
    return table


def plots(
    runs: list[Run], comparison: Comparison, metric: str
) -> dict[str, tuple[printed.Plot, float]]:
    found: dict[str, tuple[printed.Plot, float]] = {}
    lines = dict(zip((run.id for run in runs), short_names(runs, seeds=False, depths=False)))
    majority = {name: run.record.majority_rate for name, run in zip(dataset_names(runs), runs)}
    for number, dataset in enumerate(comparison.datasets, 1):
        folds, stem = (
            comparison.folds[comparison.folds.dataset == dataset],
            f"{number}-{file_name(dataset)}",
        )
        height = 1.1 + 0.24 * folds.name.nunique()
        found[f"{stem}-scores"] = (
            partial(printed.scores, folds=folds, metric=score_name(runs, metric)),
            height,
        )
        models = folds[~folds.model.isin(BASELINES)].assign(line=lambda rows: rows.run.map(lines))
        if models.groupby("line").layers.nunique().max() > 1:
            rate = majority[dataset] if metric == "accuracy" else None
            found[f"{stem}-depth"] = (
                partial(
                    printed.depth, folds=models, metric=score_name(runs, metric), majority=rate
                ),
                2.7,
            )
            continue
        for b, a in islice(combinations(models.name.unique(), 2), MAX_PAIR_FIGURES):
            with suppress(MDWError):  # no verdict, so no figure
                pair: dict[str, Any] = {
                    "gaps": comparison.gaps(dataset, a, b),
                    "found": comparison.difference(dataset, a, b),
                }
                plot = partial(printed.difference, title=f"{a} minus {b}\n{dataset}", **pair)
                found[f"{stem}-{file_name(a)}-minus-{file_name(b)}"] = plot, 1.8
    return found


def export_zip(runs: list[Run], metric: str = "accuracy") -> bytes:
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, data in export_files(runs, metric).items():
            archive.writestr(name, data)
    return buffer.getvalue()
