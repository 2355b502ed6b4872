"""What a dataset holds: flat arrays, their names, and where they came from."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter

from mdw.datasets.recipe import Recipe, TargetKind
from mdw.errors import MDWError


class Rejected(NamedTuple):
    """A row of a file that was left out."""

    file: str
    line: int
    reason: str
    graph: str = ""  # the id of the graph that it belongs to, where graphs have ids
    whole: bool = False  # a whole molecule or graph was lost, not just a node or an edge


class InputRow(NamedTuple):
    """A molecule or graph to predict, as it was given."""

    line: int
    graph: int | None  # its place in the dataset, unless it can't be read
    cells: list[str]
    problem: str = ""


@dataclass(frozen=True)
class Names:
    """What people call a dataset's parts. Any may be missing."""

    nodes: list[str] = field(default_factory=list)  # of a network
    graphs: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)  # the columns that were read as targets
    attributes: list[str] = field(default_factory=list)
    # For a label in the file, such as "0", a name such as "carbon":
    classes: dict[str, str] = field(default_factory=dict)
    node_types: dict[str, str] = field(default_factory=dict)
    edge_types: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Origin:
    """Where a dataset came from, and how it was read."""

    source: str = ""  # the name or path that loads it again
    description: str = ""
    credit: str = ""  # only of published and generated sets
    recipe: Recipe = field(default_factory=Recipe)
    columns: dict[str, str | None] = field(default_factory=dict)  # option → the column read for it
    one_hot_width: int = 0  # if the node labels came as positions in a one-hot matrix
    lines: list[int] = field(default_factory=list)  # where each graph stands in its file
    notes: list[str] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    # Only of data to predict:
    input_columns: list[str] = field(default_factory=list)
    inputs: list[InputRow] = field(default_factory=list)


@dataclass(frozen=True, eq=False, repr=False)
class GraphData:
    """Simple undirected graphs as flat arrays. Nodes are numbered through the whole set."""

    name: str
    # The graphs.
    node_starts: np.ndarray  # [graphs + 1] graph g has the nodes node_starts[g]:node_starts[g + 1]
    edges: np.ndarray  # [edges, 2] each pair once, lower node first, sorted
    # What is predicted.
    targets: np.ndarray  # [graphs] positions in `classes`; or [graphs, columns], NaN where blank
    classes: list[str]  # as the source spells them
    target_kind: TargetKind = "class"
    is_network: bool = False  # one graph, whose targets are its nodes' (the class -1 for none)
    # The features.
    node_labels: np.ndarray | None = None  # [nodes, label columns] positions in `node_types`
    node_types: list[str] = field(default_factory=list)  # as the source spells them
    attributes: np.ndarray | None = None  # [nodes, attributes], NaN where blank; see `narrowed`
    descriptors: np.ndarray | None = None  # [atoms, columns] positions in `descriptor_types`
    # Like "degree 3", "hydrogens 2", "charge -1", "aromatic yes", "hybridisation sp2", "ring no".
    descriptor_types: list[str] = field(default_factory=list)
    edge_labels: np.ndarray | None = None  # [edges] positions in `edge_types`
    edge_types: list[str] = field(default_factory=list)  # bonds: single, double, triple, aromatic
    edge_weights: np.ndarray | None = None  # [edges] above zero
    smiles: list[str] = field(default_factory=list)  # of each graph, if it was read as a molecule
    # How it is split and trained.
    groups: np.ndarray | None = None  # [graphs] a split keeps those with equal numbers together
    scaffolds: np.ndarray | None = None  # [graphs] the same, for molecules with the same rings
    roles: np.ndarray | None = None  # [folds, items] its own folds, coded as in tasks/splits.py
    benchmark: dict[str, Any] = field(default_factory=dict)  # settings that a known set comes with
    # For people.
    positions: np.ndarray | None = None  # [nodes, 2] where to draw them
    names: Names = field(default_factory=Names)
    origin: Origin = field(default_factory=Origin)

    def __len__(self) -> int:
        return len(self.node_starts) - 1

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self)} graphs, {self.node_count} nodes>"

    @property
    def notes(self) -> list[str]:
        return self.origin.notes

    @property
    def rejected(self) -> list[Rejected]:
        return self.origin.rejected

    def with_names(self, **changes: Any) -> Self:
        return replace(self, names=replace(self.names, **changes))

    def with_origin(self, **changes: Any) -> Self:
        return replace(self, origin=replace(self.origin, **changes))

    @property
    def node_count(self) -> int:
        return int(self.node_starts[-1])

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.node_starts)

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.bincount(self.edges.ravel(), minlength=self.node_count)

    @cached_property
    def graph_of_node(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def edge_starts(self) -> np.ndarray:
        return np.searchsorted(self.edges[:, 0], self.node_starts)

    @cached_property
    def class_counts(self) -> np.ndarray:
        if not self.classes:
            return np.zeros(0, int)
        return np.bincount(self.targets[self.targets >= 0], minlength=len(self.classes))

    @property
    def majority_rate(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return float(self.class_counts.max(initial=0) / max(self.class_counts.sum(), 1))

    @property
    def shown_classes(self) -> list[str]:
        """The classes as people call them. A bare number is shown with its column: "p_np = 1"."""
        column = next(iter(self.names.targets), "class")
        prefix = "class " if column.casefold() in PLAIN_TARGETS else f"{column} = "
        return [self.names.classes.get(c, prefix + c if is_code(c) else c) for c in self.classes]

    @property
    def is_molecular(self) -> bool:
        """Are its nodes atoms? Types called A, B and C are not."""
        names = [self.names.node_types.get(label, label) for label in self.node_types]
        return bool(self.smiles) or ("C" in names and all(map(ELEMENT.fullmatch, names)))

    @cached_property
    def usual_features(self) -> str:
        if "features" in self.benchmark:
            return self.benchmark["features"]
        # A constant would displace the degrees. But published and generated sets keep their
        # protocol, and atoms of one element still differ in their descriptors.
        as_given = bool(self.origin.credit) or self.descriptors is not None
        labels, attributes = (
            values is not None and (as_given or varies(values).any())
            for values in (self.node_labels, self.attributes)
        )
        if labels:
            return "both" if attributes else "labels"
        if attributes:
            return "attributes"
        return "identity" if self.is_network else "degree"

    @property
    def has_targets(self) -> bool:
        return bool(self.classes) or self.target_kind != "class"

    @property
    def usual_task(self) -> str:
        return "graph" if not self.is_network else "node" if self.has_targets else "link"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that training can see, so a renamed copy is the same dataset."""
        digest = hashlib.sha256(json.dumps([self.classes, self.node_types]).encode())
        if self.descriptor_types or self.edge_types or self.target_kind != "class":
            digest.update(json.dumps([self.descriptor_types, self.edge_types]).encode())
            digest.update(self.target_kind.encode())
        for name in TRAINED_ON:
            if (array := getattr(self, name)) is not None:
                digest.update(f"{name}{array.shape}".encode() + array.tobytes())
        return digest.hexdigest()

    def arrays(self) -> dict[str, np.ndarray]:
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    def graph(self, index: int) -> Self:
        """One graph as a dataset of its own, its nodes counted from 0."""
        if not 0 <= index < len(self):
            raise MDWError(f"{self.name} has graphs 0 to {len(self) - 1}, so no graph {index}.")
        if self.is_network:
            return self
        return self.subset(np.array([index]))

    def subset(self, graphs: np.ndarray) -> Self:
        """These graphs, which are in order, with all that belongs to them."""
        nodes = ranges(self.node_starts, graphs)
        starts = np.append(0, self.sizes[graphs].cumsum()).astype(np.int32)
        return replace(
            self.with_edges(ranges(self.edge_starts, graphs)).with_nodes(nodes),
            node_starts=starts,
            roles=None if self.roles is None else self.roles[:, graphs],
            names=replace(self.names, graphs=picked(self.names.graphs, graphs)),
            origin=replace(self.origin, lines=picked(self.origin.lines, graphs), inputs=[]),
            **self.fields_at(PER_GRAPH, graphs),
        )

    def with_nodes(self, nodes: np.ndarray) -> Self:
        """One graph of these sorted nodes, which must include both ends of every edge."""
        starts, edges = np.array([0, len(nodes)], np.int32), np.searchsorted(nodes, self.edges)
        per_node = self.fields_at(PER_NODE, nodes)
        return replace(self, node_starts=starts, edges=edges.astype(np.int32), **per_node)

    def with_edges(self, kept: np.ndarray | slice) -> Self:
        """The same nodes with only some of the edges, which keep their types and weights."""
        return replace(self, **self.fields_at(PER_EDGE, kept))

    def fields_at(self, names: tuple[str, ...], items: Any) -> dict[str, Any]:
        return {name: picked(getattr(self, name), items) for name in names}

    def steps_from(self, node: int, most: float = np.inf) -> np.ndarray:
        """Each node's distance from `node`, out to `most` steps; inf beyond."""
        from scipy.sparse import csgraph, csr_array  # a tenth of a second, which few commands need

        joined = csr_array((np.ones(len(self.edges)), tuple(self.edges.T)), (self.node_count,) * 2)
        return csgraph.dijkstra(joined, directed=False, indices=node, unweighted=True, limit=most)

    def shown_types(self) -> list[str]:
        """Each node's type as people call it, or "" if it has none."""
        if self.node_labels is None:
            return [""] * self.node_count
        names = [self.names.node_types.get(label, label) for label in self.node_types]
        return [" ".join(names[code] for code in row) for row in self.node_labels]

    def charges(self) -> np.ndarray:
        """Each atom's formal charge, or 0 where there are no descriptors."""
        if self.descriptors is None:
            return np.zeros(self.node_count, int)
        parts = [each.partition(" ") for each in self.descriptor_types]
        values = np.array([int(value) if name == "charge" else 0 for name, _, value in parts])
        return values[self.descriptors].sum(axis=1)

    def stored_fields(self) -> dict[str, Any]:
        """Every value under the key that it has in a file, where there are no groups."""
        own = {f.name: getattr(self, f.name) for f in fields(self)}
        names, origin = vars(own.pop("names")), vars(own.pop("origin"))
        return own | {STORED_NAMES[part]: value for part, value in names.items()} | origin

    def to_bytes(self) -> bytes:
        """A safetensors file: the arrays, and the rest as JSON text in one more array."""
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays().items()}
        rest = {name: value for name, value in self.stored_fields().items() if name not in arrays}
        text = np.frombuffer(json.dumps(rest, default=asdict).encode(), dtype=np.uint8)
        return safetensors.numpy.save(arrays | {"json": text})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays: dict[str, Any] = safetensors.numpy.load(data)
        rest = json.loads(arrays.pop("json").tobytes())
        rest["rejected"] = [Rejected(*row) for row in rest.get("rejected", [])]
        rest["inputs"] = [InputRow(*row) for row in rest.get("inputs", [])]
        rest["recipe"] = RECIPE.validate_python(rest.get("recipe", {}))
        names = {part: rest.pop(key) for part, key in STORED_NAMES.items() if key in rest}
        origin = {f.name: rest.pop(f.name) for f in fields(Origin) if f.name in rest}
        return cls(**rest, **arrays, names=Names(**names), origin=Origin(**origin))


STORED_NAMES = {
    "nodes": "node_names",
    "graphs": "graph_names",
    "targets": "target_names",
    "attributes": "attribute_names",
    "classes": "class_names",
    "node_types": "type_names",
    "edge_types": "edge_type_names",
}
RECIPE = TypeAdapter(Recipe)
SMILES = re.compile(r"\S+(?:\s+\|[^|]*\|)?")  # with the extension of a CXSMILES
ELEMENT = re.compile(r"[BCFHIKNOPSUVWY*]|[A-Z][a-z]")
PLAIN_TARGETS = ("class", "label", "graph_labels", "target", "y", "column 1", "column 2")
PER_NODE = ("node_labels", "attributes", "descriptors", "positions")
PER_GRAPH = ("targets", "groups", "scaffolds", "smiles")
PER_EDGE = ("edges", "edge_labels", "edge_weights")
TRAINED_ON = (
    *("node_starts", "edges", "targets", "node_labels", "attributes"),
    *("descriptors", "edge_labels", "edge_weights"),
)


def runs_of(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """All the ranges start:start + size, end to end."""
    return np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)


def ranges(starts: np.ndarray, graphs: np.ndarray) -> np.ndarray:
    """The numbers of these graphs' nodes or edges, given where each graph's start."""
    return runs_of(starts[graphs], starts[graphs + 1] - starts[graphs])


def picked(values: Any, items: np.ndarray) -> Any:
    """Of an array or a list; what is missing stays so."""
    if isinstance(values, np.ndarray):
        return values[items]
    return values and [values[item] for item in items.tolist()]


def varies(values: np.ndarray) -> np.ndarray:
    """Whether each column has two values, besides its blanks."""
    return np.fmin.reduce(values) < np.fmax.reduce(values)


def is_code(label: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", label) is not None
