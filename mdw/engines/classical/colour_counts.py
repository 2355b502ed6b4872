"""A graph as its counts of Weisfeiler-Leman colours, for the kernel and for finding neighbours."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, neighbour_lists, on_entries, refine
from mdw.tasks.encoding import Encoding


def first_colours(dataset: Dataset, encoding: Encoding) -> np.ndarray:
    """WL needs discrete colours: node labels if they are the features, else degrees."""
    if encoding.types:
        own = dataset.node_labels
    else:
        own = None if encoding.kind == "constant" else dataset.degrees
    descriptors = dataset.descriptors if encoding.descriptors else None
    return colours_of([own, descriptors], dataset.node_count)


def colour_counts(dataset: Dataset, encoding: Encoding) -> Iterator[sparse.csr_array]:
    """How many nodes of each graph have each colour, after 0, 1, 2, … rounds."""
    edges, nodes = dataset.edges, dataset.node_count
    kinds = None
    if encoding.edge_types and dataset.edge_labels is not None:
        kinds = on_entries(edges, nodes, dataset.edge_labels)
    for colours in refine(first_colours(dataset, encoding), *neighbour_lists(edges, nodes), kinds):
        yield sparse.csr_array((np.ones(nodes), (dataset.graph_of_node, colours)))
