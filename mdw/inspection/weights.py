"""A layer's learned matrices, with names for their rows and columns."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import is_code
from mdw.tasks.encoding import Encoding

if TYPE_CHECKING:  # figures import Matrix, and need no torch
    from mdw.engines.pytorch.fitted import FittedNetwork

TITLES = {
    "linear1": "First Linear", "linear2": "Second Linear", "lin": "W", "lin_l": "W, for neighbours",
    "lin_r": "W′, for the node itself", "own": "W′, for the node itself", "combine": "W",
    "message": "V, for messages", "edge_scale.vectors": "Edge types",
}  # fmt: skip


class Matrix(NamedTuple):
    title: str
    values: np.ndarray  # [rows, columns]
    columns: list[str]
    reads: str  # what the columns are
    inner: bool | None  # rows are the MLP's inner units, or the layer's own; None if neither


def feature_names(dataset: Dataset, encoding: Encoding) -> list[str]:
    """In the order of the encoding's columns."""
    measured = len(encoding.mean) + encoding.words
    names = [
        *(
            dataset.names.node_types.get(t) or (f"type {t}" if is_code(t) else t)
            for t in encoding.types
        ),
        *(f"degree {degree}" for degree in encoding.degrees),
        *(dataset.names.nodes or [f"node {v}" for v in range(encoding.nodes)])[: encoding.nodes],
        *(dataset.names.attributes or [f"attribute {i}" for i in range(measured)])[:measured],
    ]
    return (names or ["constant"]) + encoding.descriptors


def learned_matrices(model: "FittedNetwork", dataset: Dataset, layer: int) -> dict[str, Matrix]:
    """Of a layer counted from 1, by their parameters' names."""
    part = model.network.layers[layer - 1]
    has_mlp = hasattr(part, "linear2")
    features = feature_names(dataset, model.encoding)
    found = {}
    for path, parameter in part.named_parameters():
        if parameter.ndim != 2:
            continue
        name = path.removeprefix("conv.").removesuffix(".weight")
        values = parameter.numpy()
        reads, columns = "Inner unit", [str(i) for i in range(values.shape[1])]
        if name == "edge_scale.vectors":
            reads, values = "Edge type", values.T
            columns = [dataset.names.edge_types.get(t, t) for t in model.encoding.edge_types]
        elif name not in ("linear2", "combine") and not name.startswith("lstm"):
            if layer > 1:
                reads = f"Unit of layer {layer - 1}"
            elif len(columns) == len(features):
                reads, columns = "Input feature", features
        rows_are_units = name in TITLES and name != "message"
        inner = (has_mlp and name != "linear2") if rows_are_units else None
        found[name] = Matrix(TITLES.get(name, name), values, columns, reads, inner)
    return found
