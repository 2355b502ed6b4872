"""From what a reader found to a tidy Dataset."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mdw.config.limits import MAX_NODES
from mdw.datasets.dataset import Dataset
from mdw.datasets.edges import edge_keys, merged_types, merged_weights, simple_edges
from mdw.datasets.graph_data import Names, is_code, varies
from mdw.datasets.recipe import TargetKind
from mdw.errors import MDWError
from mdw.words import counted, first_few

ROUNDING = 1e-4  # of an attribute's standard deviation, which float32 may cost it
PLAIN_FEATURES = {False: "degrees are the features", True: "each node is its own feature"}
ATTRIBUTES_ALONE = "There are no node labels, so node attributes are the features."
CODED = {  # a Dataset's arrays of codes, and the lists that name those codes
    "node_labels": "node_types",
    "descriptors": "descriptor_types",
    "edge_labels": "edge_types",
}


class Coded(NamedTuple):
    """A long column of labels, as positions in a short list."""

    codes: np.ndarray
    labels: list[str]


Labels = Sequence[str] | np.ndarray | Coded


class Targets(NamedTuple):
    """What is to be predicted for each graph or node."""

    kind: TargetKind
    names: list[str]
    values: np.ndarray  # [items] classes as text, "" for none; or [items, columns], NaN for none

    @staticmethod
    def of_classes(labels: Sequence[str], name: str = "") -> "Targets":
        return Targets("class", [name] if name else [], np.array(labels, dtype=object))

    @property
    def known(self) -> np.ndarray:
        return self.values != "" if self.kind == "class" else ~np.isnan(self.values).all(axis=1)

    def at(self, items: Any) -> "Targets":
        """The targets of some items. The index -1 gives a blank."""
        blank = np.full((1, *self.values.shape[1:]), "" if self.kind == "class" else np.nan)
        return self._replace(values=np.concatenate([self.values, blank])[np.asarray(items, int)])

    def fields(self) -> dict[str, Any]:
        """As a Dataset holds them."""
        targets = self.values
        classes: list[str] = []
        if self.kind == "class":
            targets = np.full(len(self.values), -1, dtype=np.int32)
            targets[self.known], classes = code_labels(self.values[self.known])
        else:  # one bit pattern for NaN and one for zero, since the fingerprint reads bytes
            targets = np.where(np.isnan(targets), np.nan, targets + 0.0)
        named = {"target_kind": self.kind, "names": Names(targets=self.names)}
        return {"targets": targets, "classes": classes, **named}


def code_labels(labels: Labels) -> tuple[np.ndarray, list[str]]:
    """Each label's position among the distinct labels, and those: numbers first, in order."""
    if isinstance(labels, Coded):
        codes, distinct = code_labels(labels.labels)
        return codes[labels.codes], distinct
    distinct = sorted(set(labels), key=lambda s: (not is_code(s), int(s) if is_code(s) else 0, s))
    position = {label: i for i, label in enumerate(distinct)}
    return np.fromiter(map(position.__getitem__, labels), np.int32), list(map(str, distinct))


def integer_labels(values: np.ndarray) -> Coded:
    """Whole numbers as labels. Several in a row make one label together."""
    distinct, codes = np.unique(
        values.reshape(len(values), -1).astype(int), axis=0, return_inverse=True
    )
    return Coded(codes.ravel(), [" ".join(map(str, row)) for row in distinct.tolist()])


def code_groups(labels: Sequence[str], items: Iterable[object]) -> np.ndarray:
    """A number for each item's group. An item whose label is blank is a group of its own."""
    return code_labels([label or f"\0{item}" for item, label in zip(items, labels)])[0]


def assemble(
    name: str,
    graph_of_node: np.ndarray,
    edges: np.ndarray,
    targets: Sequence[str] | Targets,
    node_labels: Sequence[Labels] = (),
    attributes: np.ndarray | None = None,
    notes: Sequence[str] = (),
    *,
    edge_labels: Labels | None = None,
    edge_weights: np.ndarray | None = None,
    roles: np.ndarray | None = None,
    is_network: bool = False,
) -> Dataset:
    """Tidy what a reader found into a Dataset, noting whatever had to be dropped.

    Graphs and nodes count from 0, in any order. `node_labels` has one sequence per label column.
    Edges may repeat, in either direction, and their labels and weights go with them row by row.
    """
    if len(graph_of_node) > MAX_NODES:
        raise MDWError(f"{name} has {len(graph_of_node):,} nodes; the limit is {MAX_NODES:,}.")
    notes = list(notes)
    targets = targets if isinstance(targets, Targets) else Targets.of_classes(targets)
    sizes = np.bincount(graph_of_node, minlength=1 if is_network else len(targets.values))
    if empty := int((sizes == 0).sum()):
        notes.append(f"Left out {counted(empty, 'graph')} without nodes.")
        targets = targets.at(np.flatnonzero(sizes))
    order: Any = slice(None)
    if (graph_of_node[1:] < graph_of_node[:-1]).any():
        order = np.argsort(graph_of_node, kind="stable")
        edges = np.argsort(order).astype(np.int32)[edges]
    codes, node_types = code_columns(node_labels)
    dataset = Dataset(
        name=name,
        node_starts=np.concatenate([[0], sizes[sizes > 0].cumsum()]).astype(np.int32),
        node_labels=None if codes is None else codes[order],
        node_types=node_types,
        attributes=None if attributes is None else narrowed(attributes[order]),
        is_network=is_network,
        roles=roles,
        **edge_fields(edges, len(graph_of_node), edge_labels, edge_weights, notes),
        **targets.fields(),
    )
    if is_network and dataset.has_targets and (unknown := int((~targets.known).sum())):
        what = "class" if dataset.classes else "target"
        notes.append(f"There is no {what} for {counted(unknown, 'node')}.")
    return dataset.with_origin(notes=notes + feature_notes(dataset))


def assemble_network(
    name: str, edges: np.ndarray, targets: Sequence[str] | Targets, *features: Any, **more: Any
) -> Dataset:
    """As `assemble`, with a target for each node. A node whose class is "" has none."""
    owners = np.zeros(len(targets.values if isinstance(targets, Targets) else targets), np.int32)
    return assemble(name, owners, edges, targets, *features, is_network=True, **more)


def narrowed(attributes: np.ndarray) -> np.ndarray:
    """As float32, unless that would blur a column before it is centred, as it would timestamps."""
    single = attributes.astype(np.float32)
    for exact, rounded in zip(attributes.T, single.T):
        exact, rounded = exact[~np.isnan(exact)], rounded[~np.isnan(exact)]
        if not (error := np.abs(exact - rounded).max(initial=0)):
            continue
        merged = not (exact % 1).any() and len(np.unique(rounded)) < len(np.unique(exact))
        if merged or error > ROUNDING * (exact.std() if np.ptp(exact) else 1):
            return attributes.astype(np.float64)
    return single


def edge_fields(
    rows: np.ndarray,
    nodes: int,
    labels: Labels | None,
    weights: np.ndarray | None,
    notes: list[str],
) -> dict[str, Any]:
    """Each pair of nodes once, with one type and one weight. Adds to `notes`."""
    kept = rows[:, 0] != rows[:, 1]
    if loops := len(np.unique(rows[~kept, 0])):
        notes.append(f"Dropped {counted(loops, 'self loop')}.")
    if weights is not None and (zeros := int((weights == 0).sum())):
        notes.append(f"Dropped {counted(zeros, 'edge')} of weight 0.")
        kept &= weights != 0
    rows = rows[kept]
    found: dict[str, Any] = {"edges": simple_edges(rows, nodes)}
    if not len(rows):
        notes.append("There are no edges at all.")
    if labels is None and weights is None:
        return found
    pair = edge_keys(found["edges"], nodes).searchsorted(edge_keys(rows, nodes))
    if labels is not None:
        codes, found["edge_types"] = code_labels(labels)
        found["edge_labels"] = merged_types(pair, codes[kept], notes)
    if weights is not None:
        found["edge_weights"] = merged_weights(pair, rows[:, 0] < rows[:, 1], weights[kept], notes)
    return found


def joined(a: Dataset, b: Dataset) -> Dataset:
    """a's graphs followed by b's, with the features that both have."""
    both: dict[str, Any] = {}
    ours, theirs = a.arrays(), b.arrays()
    shared = {n for n in ours if n in theirs and ours[n].shape[1:] == theirs[n].shape[1:]}
    for codes, names in CODED.items():
        if codes in shared:
            both[names] = list(dict.fromkeys(getattr(a, names) + getattr(b, names)))
            position = {label: i for i, label in enumerate(both[names])}
            recoded = np.array([position[label] for label in getattr(b, names)], np.int32)
            both[codes] = np.concatenate([ours[codes], recoded[theirs[codes]]])
    if "attributes" in shared:
        both["attributes"] = np.concatenate([ours["attributes"], theirs["attributes"]])
    if a.edge_weights is not None:
        weights = theirs.get("edge_weights", np.ones(len(b.edges), np.float32))
        both["edge_weights"] = np.concatenate([a.edge_weights, weights])
    return Dataset(
        a.name,
        np.concatenate([a.node_starts, b.node_starts[1:] + a.node_count]),
        np.concatenate([a.edges, b.edges + a.node_count]),
        np.concatenate([a.targets, b.targets]),
        a.classes,
        target_kind=a.target_kind,
        names=Names(targets=a.names.targets),
        smiles=a.smiles + b.smiles if a.smiles and b.smiles else [],
        **both,
    )


def code_columns(columns: Sequence[Labels]) -> tuple[np.ndarray | None, list[str]]:
    """Label columns as positions in one list of types. With several, "2:7" is column 2's 7."""
    coded = []
    types: list[str] = []
    for i, column in enumerate(columns):
        codes, distinct = code_labels(column)
        coded.append(codes + len(types))
        types += [f"{i + 1}:{label}" if len(columns) > 1 else label for label in distinct]
    return (np.stack(coded, axis=1) if coded else None), types


def feature_notes(dataset: Dataset) -> list[str]:
    if dataset.node_labels is None and dataset.attributes is None:
        return [f"There are no node labels or attributes, so {PLAIN_FEATURES[dataset.is_network]}."]
    notes = [ATTRIBUTES_ALONE] if dataset.node_labels is None else []
    if dataset.attributes is not None and (blanks := int(np.isnan(dataset.attributes).sum())):
        notes.append(
            f"The node attributes have {counted(blanks, 'blank')}, which each fold fills from "
            "its training nodes."
        )
    return notes


def noting_constants(dataset: Dataset) -> Dataset:
    """With a note on the features that tell no node from another."""
    if dataset.origin.credit or dataset.descriptors is not None:
        return dataset
    constant = []
    if dataset.node_labels is not None and not varies(dataset.node_labels).any():
        constant.append("the node label")
    if dataset.attributes is not None:
        names = dataset.names.attributes or range(1, dataset.attributes.shape[1] + 1)
        constant += [f"attribute {n}" for n, v in zip(names, varies(dataset.attributes)) if not v]
    note = f"Left out as constant: {first_few(constant, 8)}."
    notes = dataset.notes
    if dataset.usual_features in ("degree", "identity"):
        note += f" So {PLAIN_FEATURES[dataset.is_network]}."
        notes = [each for each in notes if each != ATTRIBUTES_ALONE]
    return dataset.with_origin(notes=[*notes, note]) if constant and note not in notes else dataset
