"""Numbers too large for single precision: finding the graph or the cell that is the cause."""

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.words import counted

# Single precision has seven digits. Standardised beside a value this many times further out, all
# the others become one number.
DWARFS = 1e7


def graph_name(dataset: Dataset, graph: int) -> str:
    return f"graph {graph}" + (f" ({dataset.graph_names[graph]})" if dataset.graph_names else "")


def node_name(dataset: Dataset, node: int) -> str:
    if dataset.is_network:
        return f"node {dataset.node_names[node] if dataset.node_names else node}"
    graph = dataset.graph_of_node[node]
    return f"node {node - dataset.node_starts[graph]} of {graph_name(dataset, graph)}"


def cell_name(dataset: Dataset, node: int, column: int, value: float) -> str:
    title = dataset.attribute_names[column] if dataset.attribute_names else column + 1
    return f"attribute {title} of {node_name(dataset, node)} is {value:.3g}"


def used_attributes(dataset: Dataset, settings: Settings) -> np.ndarray:
    if dataset.attributes is None or settings.features not in ("attributes", "both"):
        return np.empty((dataset.node_count, 0))
    return dataset.attributes


def outlier_in(values: np.ndarray) -> int | None:
    """The place of a value, such as 1e30 for "missing", that dwarfs the differences among most."""
    gaps = np.abs(values - np.nanmedian(values.astype(float)))
    ordered = np.sort(gaps[gaps > 0])
    upper = ordered[len(ordered) // 2 :]
    return (
        int(np.nanargmax(gaps)) if (upper[1:] > DWARFS * np.maximum(upper[:-1], 1)).any() else None
    )


def check_attributes(dataset: Dataset, settings: Settings) -> None:
    """Refuse a cell that would erase its column in training, or overflow when it is held out."""
    attributes = used_attributes(dataset, settings)
    for column in np.flatnonzero((np.abs(attributes) > DWARFS).any(axis=0)).tolist():
        if (node := outlier_in(attributes[:, column])) is not None:
            raise MDWError(
                f"In {dataset.name}, {cell_name(dataset, node, column, attributes[node, column])}, "
                "so far from the other values that they can't be told apart beside it. Correct the "
                "cell, leave it blank, or leave the column out."
            )


def overflow_in(dataset: Dataset, settings: Settings, item: int) -> MDWError:
    """For a held-out graph or node whose outputs are not finite."""
    nodes = slice(None) if dataset.is_network else slice(*dataset.node_starts[item : item + 2])
    first = nodes.start or 0
    where = node_name(dataset, item) if dataset.is_network else graph_name(dataset, item)
    opening = f"The outputs for {where} overflow, so its fold has no score"
    sizes = np.nan_to_num(np.abs(used_attributes(dataset, settings)[nodes]))
    if sizes.max(initial=0) > DWARFS**2:  # which no timestamp is
        node, column = divmod(int(sizes.argmax()), sizes.shape[1])
        cell = cell_name(dataset, first + node, column, sizes[node, column])
        return MDWError(f"{opening}: the size of {cell}. Correct that cell, or leave it blank.")
    return MDWError(
        f"{opening}. The largest degree there is {dataset.degrees[nodes].max():,}, and a sum can "
        f"grow by that much in each of {counted(settings.layers, 'layer')}. Use fewer layers, or a "
        "model that averages, such as GCN."
    )
