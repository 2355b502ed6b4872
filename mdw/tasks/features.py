"""A dataset's nodes and edges as the numbers that a model is given."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from mdw.datasets.dataset import Dataset
from mdw.datasets.masked import Masked
from mdw.tasks.encoding import Encoding


class EdgeFeatures(NamedTuple):
    """For each of the dataset's edges. None where the encoding doesn't use them."""

    types: np.ndarray | None  # positions in the encoding's edge types; -1 for one never seen
    weights: np.ndarray | None


def columns_of(codes: np.ndarray, names: list[str], known: list[str]) -> np.ndarray:
    """Each code's position among the known names, or -1 for a name that training never saw."""
    column = {name: i for i, name in enumerate(known)}
    return np.array([column.get(name, -1) for name in names], np.int32)[codes]


def degree_columns(dataset: Dataset, encoding: Encoding) -> np.ndarray:
    """The column of each node's degree, or of the nearest degree that training saw."""
    seen = np.array(encoding.degrees)
    return np.searchsorted((seen[1:] + seen[:-1]) / 2, dataset.degrees)[:, None]


def one_hot(columns: np.ndarray, width: int) -> csr_array:
    """A row for each row of `columns`, with a 1 at each of its positions that is not -1."""
    known = columns >= 0
    starts = np.append(0, known.cumsum()[columns.shape[1] - 1 :: columns.shape[1]])
    return csr_array(
        (np.ones(starts[-1], np.float32), columns[known], starts), (len(columns), width)
    )


def attribute_block(x: np.ndarray, encoding: Encoding) -> csr_array:
    if encoding.words:
        x = np.nan_to_num(x).astype(np.float32)
        return csr_array(x if encoding.raw_words else x / x.sum(axis=1, keepdims=True).clip(1e-12))
    filled = np.where(np.isnan(x), encoding.fill or encoding.mean, x)
    return csr_array(((filled - encoding.mean) / encoding.scale).astype(np.float32))


def encode(dataset: Dataset, encoding: Encoding) -> csr_array:
    """Node features [nodes, width]. Sparse, since a one-hot can be 40,000 wide."""
    if isinstance(dataset, Masked) and not encoding.degrees:  # degrees are the copies' own
        return encode_masked(dataset, encoding)
    blocks = []
    if encoding.kind == "constant":
        blocks.append(one_hot(np.zeros((dataset.node_count, 1), np.int32), 1))
    if encoding.types and dataset.node_labels is not None:
        columns = columns_of(dataset.node_labels, dataset.node_types, encoding.types)
        blocks.append(one_hot(columns, len(encoding.types)))
    if encoding.degrees:
        blocks.append(one_hot(degree_columns(dataset, encoding), len(encoding.degrees)))
    if encoding.nodes:
        blocks.append(one_hot(np.arange(dataset.node_count)[:, None], encoding.nodes))
    if (encoding.mean or encoding.words) and dataset.attributes is not None:
        blocks.append(attribute_block(dataset.attributes, encoding))
    if encoding.descriptors and dataset.descriptors is not None:
        columns = columns_of(dataset.descriptors, dataset.descriptor_types, encoding.descriptors)
        blocks.append(one_hot(columns, len(encoding.descriptors)))
    x = hstack(blocks, format="csr") if len(blocks) > 1 else blocks[0]
    assert x.shape[1] == encoding.width, "the data lacks features that the encoding needs"
    return x


def encode_masked(copies: Masked, encoding: Encoding) -> csr_array:
    """Each node has the features of the node that it copies or, if it is blank, the mean ones."""
    mean = mean_features(copies.average, encoding.model_dump_json())
    rows = vstack([encode(copies.source, encoding), mean], format="csr")
    x = rows[np.where(copies.blank, copies.source.node_count, copies.source_nodes)]
    if not (count := len(encoding.descriptors)):
        return x
    mixed, unknown = x.toarray(), copies.unknown[:, None].astype(np.float32)
    mixed[:, -count:] += unknown * (mean.toarray()[:, -count:] - mixed[:, -count:])
    return csr_array(mixed)


@lru_cache(maxsize=16)  # each fold model asks again and again
def mean_features(dataset: Dataset, encoding: str) -> csr_array:
    """[1, width]. The encoding comes as JSON, which can be hashed."""
    x = encode(dataset, Encoding.model_validate_json(encoding))
    return csr_array(x.astype(float).mean(axis=0)[None].astype(np.float32))


def encode_edges(dataset: Dataset, encoding: Encoding) -> EdgeFeatures:
    types = None
    if encoding.edge_types and dataset.edge_labels is not None:
        types = columns_of(dataset.edge_labels, dataset.edge_types, encoding.edge_types)
    return EdgeFeatures(types, dataset.edge_weights if encoding.edge_weights else None)
