"""MDW's own dataset file, as found in runs, exports and the datasets folder."""

import numpy as np
from pydantic import TypeAdapter
from safetensors import SafetensorError

from mdw.config.limits import MAX_NODES
from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import edge_keys
from mdw.datasets.graph_data import PER_NODE, InputRow, Rejected
from mdw.datasets.options import Reading
from mdw.datasets.readers.files import File
from mdw.datasets.readers.report import Report
from mdw.errors import MDWError


def read_stored(file: File, reading: Reading, report: Report) -> Dataset:
    try:
        dataset = Dataset.from_bytes(file.read())
        check(dataset)
    except (SafetensorError, ValueError, KeyError, TypeError, IndexError, AttributeError):
        raise MDWError(f"{file.name} is damaged, or is not a dataset saved by this MDW.") from None
    return dataset


def within(codes: np.ndarray, low: int, end: int) -> bool:
    return codes.dtype.kind == "i" and bool(((codes >= low) & (codes < end)).all())


def check(dataset: Dataset) -> None:
    """Raise unless the arrays fit together: the file may have come from anywhere."""
    for texts in (
        *([dataset.name], dataset.classes, dataset.node_types, dataset.descriptor_types),
        *(dataset.edge_types, dataset.smiles, dataset.names.targets, dataset.names.graphs),
    ):
        TypeAdapter(list[str]).validate_python(texts)
    TypeAdapter(list[Rejected]).validate_python(dataset.rejected)
    TypeAdapter(list[InputRow]).validate_python(dataset.origin.inputs)
    if not all(is_sound(dataset) for is_sound in (nodes_fit, edges_fit, targets_fit)):
        raise ValueError
    dataset.charges()  # which reads the descriptors' names


def nodes_fit(dataset: Dataset) -> bool:
    arrays, nodes = dataset.arrays(), dataset.node_count
    named = {"node_labels": dataset.node_types, "descriptors": dataset.descriptor_types}
    return (
        dataset.node_starts[0] == 0
        and within(dataset.sizes, 1, MAX_NODES)
        and 0 < nodes <= MAX_NODES
        and all(a.ndim == 2 and len(a) == nodes for n, a in arrays.items() if n in PER_NODE)
        and all(within(arrays[n], 0, len(types)) for n, types in named.items() if n in arrays)
        and not np.isinf(arrays.get("attributes", 0)).any()
        and all(len(arrays[n]) == len(dataset) for n in ("groups", "scaffolds") if n in arrays)
        and all(
            len(each) in (0, len(dataset))
            for each in (dataset.smiles, dataset.names.graphs, dataset.origin.lines)
        )
    )


def edges_fit(dataset: Dataset) -> bool:
    edges, labels, weights = dataset.edges, dataset.edge_labels, dataset.edge_weights
    if edges.shape[1:] != (2,) or not within(edges, 0, dataset.node_count):
        return False
    keys = edge_keys(edges, dataset.node_count)
    return bool(
        (edges[:, 0] < edges[:, 1]).all()
        and (keys[:-1] < keys[1:]).all()
        and np.equal(*dataset.graph_of_node.astype(np.int32)[edges].T).all()
        and all(each.shape == keys.shape for each in (labels, weights) if each is not None)
        and (labels is None or within(labels, 0, len(dataset.edge_types)))
        and (weights is None or ((weights > 0) & np.isfinite(weights)).all())
    )


def targets_fit(dataset: Dataset) -> bool:
    targets = dataset.targets
    items = dataset.node_count if dataset.is_network else len(dataset)
    if dataset.roles is not None and dataset.roles.shape[1:] != (items,):
        return False
    if dataset.target_kind == "class":
        lowest = -dataset.is_network
        return targets.shape == (items,) and within(targets, lowest, len(dataset.classes))
    known = targets[~np.isnan(targets)]
    allowed = {"number": np.isfinite(known), "yes/no": np.isin(known, (0, 1))}
    return (
        targets.dtype.kind == "f"
        and targets.shape == (items, len(dataset.names.targets))
        and bool(allowed[dataset.target_kind].all())
    )
