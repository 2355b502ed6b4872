"""Is a new graph unlike anything in training? A model answers just as confidently if it is.

A graph is flagged if it has a type, descriptor or degree that training lacked; fewer or more nodes
than any training graph; an attribute far outside training's range; or too many nodes whose
neighbourhood (their type with their neighbours' types) is new. A run has a finer measure than that
last one, the similarity of the nearest training graph, and uses it in its place.
"""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np
from pydantic import BaseModel, ConfigDict

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.prediction.alignment import Vocabulary
from mdw.words import counted, first_few

# The limit on a graph's share of new neighbourhoods is one that USUAL of the training graphs keep
# to, when each is compared with all the others. It is never below LEAST_LIMIT.
USUAL, LEAST_LIMIT = 0.99, 1 / 3
MARGIN = 0.5  # how far an attribute may lie outside training's range, as a share of that range


class TrainingDomain(BaseModel):
    """A summary of the training graphs, which can leave with the model."""

    model_config = ConfigDict(extra="forbid")

    present: dict[str, list[str]]  # the node types, edge types, descriptors and degrees seen
    sizes: tuple[int, int]
    attributes: list[tuple[float, float]]  # each one's range
    neighbourhoods: list[int]  # as hashes
    limit: float  # on the share of a graph's nodes with a new neighbourhood


def features(
    data: Dataset, known: Vocabulary, degrees: bool
) -> Iterator[tuple[str, np.ndarray, np.ndarray, list[str]]]:
    """Each listed feature that the model reads: its name, graphs, codes [rows, columns], labels."""
    owners = data.graph_of_node
    if known.nodes.labels and data.node_labels is not None:
        yield "type", owners, data.node_labels, [known.nodes.shown(t) for t in data.node_types]
    if known.edges.labels and data.edge_labels is not None:
        names = [known.edges.shown(t) for t in data.edge_types]
        yield "edge type", owners[data.edges[:, 0]], data.edge_labels[:, None], names
    if known.descriptors and data.descriptors is not None:
        yield "atom with", owners, data.descriptors, data.descriptor_types
    if degrees:
        values, codes = np.unique(data.degrees, return_inverse=True)
        yield "degree", owners, codes[:, None], list(map(str, values))


def neighbourhoods(data: Dataset, known: Vocabulary) -> np.ndarray:
    """A 64-bit hash for each node, which is the same in any dataset."""
    codes, types = data.node_labels, data.node_types
    if not known.nodes.labels or codes is None:
        codes, types = np.zeros((data.node_count, 1), int), [""]
    digests = b"".join(hashlib.blake2b(each.encode(), digest_size=16).digest() for each in types)
    own, sent = np.frombuffer(digests, "<u8").reshape(-1, 2)[codes].sum(axis=1).T
    np.add.at(own, data.edges.ravel(), sent[data.edges[:, ::-1].ravel()])
    return own.astype(np.int64)


def share_of_nodes(data: Dataset, marked: np.ndarray) -> np.ndarray:
    return np.bincount(data.graph_of_node, marked, len(data)) / data.sizes


def training_domain(
    data: Dataset, taught: np.ndarray, known: Vocabulary, settings: Settings
) -> TrainingDomain:
    """`taught` marks the graphs that any fold was trained on."""
    nodes = taught[data.graph_of_node]
    hashes, codes = np.unique(neighbourhoods(data, known), return_inverse=True)
    occurrences = np.unique((codes * len(data) + data.graph_of_node)[nodes]) // len(data)
    graphs_with = np.bincount(occurrences, minlength=len(hashes))
    own_alone = share_of_nodes(data, graphs_with[codes] == 1)[taught]
    limit = max(LEAST_LIMIT, float(np.quantile(own_alone, USUAL)))
    measured = data.attributes[nodes].T if known.attributes and data.attributes is not None else []
    finite = (column[np.isfinite(column)] for column in measured)
    return TrainingDomain(
        present={
            name: [labels[code] for code in np.unique(codes[taught[owners]])]
            for name, owners, codes, labels in features(data, known, settings.features == "degree")
        },
        sizes=(int(data.sizes[taught].min()), int(data.sizes[taught].max())),
        attributes=[(float(c.min()), float(c.max())) if len(c) else (0, 0) for c in finite],
        neighbourhoods=hashes[graphs_with > 0].tolist() if limit < 1 else [],
        limit=limit,
    )


def never_seen(
    domain: TrainingDomain, known: Vocabulary, new: Dataset
) -> Iterator[tuple[int, str]]:
    found: dict[int, set[str]] = {}
    for name, owners, codes, labels in features(new, known, "degree" in domain.present):
        strange = ~np.isin(labels, domain.present.get(name, []))
        for row, column in np.argwhere(strange[codes]):
            found.setdefault(owners[row], set()).add(f"{name} {labels[codes[row, column]]}")
    for graph, things in found.items():
        yield graph, f"never seen: {first_few(sorted(things, reverse=True), 4)}"


def out_of_range(
    domain: TrainingDomain, known: Vocabulary, new: Dataset
) -> Iterator[tuple[int, str]]:
    low, high = domain.sizes
    for graph in np.flatnonzero((new.sizes < low) | (new.sizes > high)).tolist():
        size = counted(int(new.sizes[graph]), "atom" if known.molecular else "node")
        yield graph, f"{size}, where training had {low:,} to {high:,}"
    if domain.attributes and new.attributes is not None:
        lows, highs = np.array(domain.attributes).T
        beyond = np.maximum(lows - new.attributes, new.attributes - highs)
        for graph in np.unique(new.graph_of_node[(beyond > MARGIN * (highs - lows)).any(axis=1)]):
            yield graph, "an attribute far outside its range"


def strangely_built(
    domain: TrainingDomain, known: Vocabulary, new: Dataset
) -> Iterator[tuple[int, str]]:
    shares = share_of_nodes(new, ~np.isin(neighbourhoods(new, known), domain.neighbourhoods))
    parts = "atoms" if known.molecular else "nodes"
    for graph in np.flatnonzero(shares > domain.limit).tolist():
        yield graph, f"{shares[graph]:.0%} of its {parts} have a new neighbourhood"


def novelties(
    domain: TrainingDomain,
    known: Vocabulary,
    new: Dataset,
    too_far: Iterable[tuple[int, str]] | None = None,
) -> list[list[str]]:
    """For each of the aligned graphs, the ways in which it is unlike all that were trained on."""
    reasons: list[list[str]] = [[] for _ in range(len(new))]
    far = strangely_built(domain, known, new) if too_far is None else too_far
    for graph, reason in (*never_seen(domain, known, new), *out_of_range(domain, known, new), *far):
        reasons[graph].append(reason)
    return reasons
