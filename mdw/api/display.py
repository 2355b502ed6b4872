"""Datasets and runs as pandas frames, and as they show themselves in a notebook."""

from html import escape

import numpy as np
import pandas as pd

from mdw.audit.facts import folds_sentence
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.store.naming import describe, notes_of
from mdw.store.run import Run
from mdw.store.scores import fold_table, score_sentence
from mdw.tasks.targets import target_of

SHOWN_ROWS = 5


def dataset_frame(dataset: Dataset) -> pd.DataFrame:
    """One row for each graph, or for each node of a network."""
    names = dataset.names.nodes if dataset.is_network else dataset.names.graphs
    columns: dict[str, object] = {"name": names} if names else {}
    if dataset.is_network:
        columns["degree"] = dataset.degrees
    else:
        columns |= {"nodes": dataset.sizes, "edges": np.diff(dataset.edge_starts)}
    table = pd.DataFrame(columns).rename_axis("node" if dataset.is_network else "graph")
    if not dataset.has_targets:
        return table
    return pd.concat([table, pd.DataFrame(target_of(dataset).columns(), table.index)], axis=1)


def dataset_html(dataset: Dataset) -> str:
    table = dataset_frame(dataset)
    about = f"{dataset.node_count:,} nodes and {len(dataset.edges):,} edges. "
    about += dataset.origin.description
    return (
        f"<p><b>{escape(dataset.name)}</b>: {escape(about)}</p>{table.head(SHOWN_ROWS).to_html()}"
        f"<p>The first of {len(table):,} rows. {escape(' '.join(dataset.notes))}</p>"
        + recipe_html(dataset)
    )


def recipe_html(dataset: Dataset) -> str:
    if dataset.origin.credit or not (rows := dataset.origin.recipe.rows()):
        return ""
    said = "<br>".join(
        escape(str(each)) for each in [*dataset.origin.recipe.tables, folds_sentence(dataset)]
    )
    table = pd.DataFrame(rows, columns=["File", "Column", "Role", ""]).replace(
        "\n", " ", regex=True
    )
    return f"<p>{said}</p>{table.to_html(index=False)}"


def run_frame(run: Run) -> pd.DataFrame:
    """One row for each finished fold, with scores in the run's metric."""
    unlearned = run.summary.unlearned
    rows = [
        {"fold": fold, "test": f.score, "validation": f.validation_score, "training": f.train_score}
        | {"epoch": f.epoch, **f.choice, "seconds": f.seconds, "learned": fold not in unlearned}
        for fold, f in run.finished().items()
    ]
    return pd.DataFrame(rows)


def run_html(run: Run) -> str:
    try:
        title = f"{describe(run)} on {run.record.dataset}"
        words = " ".join([f"Run {run.id}, {run.status}.", score_sentence(run), *notes_of(run)])
    except MDWError as error:
        return f"<p>{escape(str(error))}</p>"
    return f"<p><b>{escape(title)}</b>. {escape(words)}</p>{fold_table(run).to_html(index=False)}"
