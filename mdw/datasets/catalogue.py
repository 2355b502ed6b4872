"""Recognising a published dataset, and adding what is known about it."""

import hashlib
import json
from dataclasses import replace

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.published import GRAPH_SETS, NETWORKS, TEXT_FILES, PublishedSet

CATALOGUE = GRAPH_SETS | NETWORKS  # those that can be downloaded
KNOWN = CATALOGUE | TEXT_FILES
SPELLINGS = {
    spelling.lower(): name
    for name, entry in KNOWN.items()
    for spelling in (name, entry.archive or name)
}
COLLECTIONS = {
    **dict.fromkeys(GRAPH_SETS, " From the TUDataset collection (Morris et al. 2020)."),
    **dict.fromkeys(NETWORKS, " Split by Yang et al. 2016."),
}


def catalogue_name(name: str) -> str:
    """The catalogue's spelling of a name, or the name itself."""
    return SPELLINGS.get(name.lower(), name)


def digest(dataset: Dataset) -> str:
    """A hash of the nodes' classes, graph sizes, degrees and features, in whatever order."""
    owner = dataset.graph_of_node
    classes = dataset.targets if dataset.is_network else dataset.targets[owner]
    labels = [] if dataset.node_labels is None else [dataset.node_labels]
    nodes = np.column_stack([classes, dataset.sizes[owner], dataset.degrees, *labels]).astype("<i4")
    spelled = json.dumps([dataset.classes, dataset.node_types]).encode()
    hashed = hashlib.sha256(spelled + nodes[np.lexsort(nodes.T)].tobytes())
    if (x := dataset.attributes) is not None:
        hashed.update(np.sort(x[x != 0]).astype("<f4").tobytes())
    return hashed.hexdigest()[:16]


def namesake(dataset: Dataset) -> PublishedSet | None:
    """The published set that has this dataset's name and size."""
    entry = KNOWN.get(catalogue_name(dataset.name))
    shape = len(dataset.targets), len(dataset.edges)
    return entry if entry and dataset.classes and shape == (entry.size, entry.edges) else None


def has_content(dataset: Dataset, entry: PublishedSet) -> bool:
    return not entry.digest or entry.digest == digest(dataset)


def is_published(dataset: Dataset) -> bool:
    """Is it a published set under its own name, with nothing of anybody's own added?"""
    added = dataset.names.graphs or dataset.names.nodes or dataset.origin.columns or dataset.smiles
    if added or dataset.groups is not None or (entry := namesake(dataset)) is None:
        return False
    return has_content(dataset, entry)


def describe(dataset: Dataset) -> Dataset:
    """Add the catalogue's names, credit and defaults, unless other data has borrowed the name."""
    name = catalogue_name(dataset.name)
    if (entry := namesake(dataset)) is None:
        return dataset
    dataset = replace(dataset, benchmark=dict(entry.benchmark))
    if not has_content(dataset, entry):
        # Another edition, or private labels: its codes may mean anything, and it gets no credit.
        note = f"This has the size and the defaults of {name}, but not the content that MDW knows."
        return dataset.with_origin(notes=[*dataset.notes, note])
    width = 0 if dataset.attributes is None else dataset.attributes.shape[1]
    class_names = dict(entry.classes)
    notes = [*dataset.notes, entry.why] if entry.why else [*dataset.notes]
    if entry.classed_by:
        class_names = {code: f"{entry.classed_by} {code}" for code in dataset.classes}
        notes.append(f"Its files don't say which {entry.classed_by} each number stands for.")
    named = replace(dataset, name=name).with_names(
        classes=class_names,
        node_types=dict(entry.node_types),
        edge_types=dict(entry.edge_types),
        attributes=list(entry.attribute_names) if len(entry.attribute_names) == width else [],
    )
    credit = f"{entry.credit}.{COLLECTIONS.get(name, '')}"
    return named.with_origin(description=entry.description, credit=credit, notes=notes)
