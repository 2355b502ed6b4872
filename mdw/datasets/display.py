"""A dataset as a pandas frame, and as it shows itself in a notebook."""

from html import escape

import numpy as np
import pandas as pd

from mdw.datasets.graph_data import GraphData
from mdw.datasets.own_folds import folds_sentence

SHOWN_ROWS = 5


def dataset_frame(dataset: GraphData) -> pd.DataFrame:
    """One row for each graph, or for each node of a network."""
    names = dataset.names.nodes if dataset.is_network else dataset.names.graphs
    columns: dict[str, object] = {"name": names} if names else {}
    if dataset.is_network:
        columns["degree"] = dataset.degrees
    else:
        columns |= {"nodes": dataset.sizes, "edges": np.diff(dataset.edge_starts)}
    table = pd.DataFrame(columns).rename_axis("node" if dataset.is_network else "graph")
    if dataset.classes:
        return table.assign(**{"class": np.array([*dataset.shown_classes, None])[dataset.targets]})
    values = dict(zip(dataset.names.targets, dataset.targets.T)) if dataset.has_targets else {}
    return pd.concat([table, pd.DataFrame(values, table.index)], axis=1)


def dataset_html(dataset: GraphData) -> str:
    table = dataset_frame(dataset)
    about = f"{dataset.node_count:,} nodes and {len(dataset.edges):,} edges. "
    about += dataset.origin.description
    return (
        f"<p><b>{escape(dataset.name)}</b>: {escape(about)}</p>{table.head(SHOWN_ROWS).to_html()}"
        f"<p>The first of {len(table):,} rows. {escape(' '.join(dataset.notes))}</p>"
        + recipe_html(dataset)
    )


def recipe_html(dataset: GraphData) -> str:
    if dataset.origin.credit or not (rows := dataset.origin.recipe.rows()):
        return ""
    said = "<br>".join(
        escape(str(each)) for each in [*dataset.origin.recipe.tables, folds_sentence(dataset)]
    )
    table = pd.DataFrame(rows, columns=["File", "Column", "Role", ""]).replace(
        "\n", " ", regex=True
    )
    return f"<p>{said}</p>{table.to_html(index=False)}"
