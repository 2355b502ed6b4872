"""New graphs, with their features spelled and ordered as a model's were in training."""

import hashlib
import re
from dataclasses import replace

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.recipe import TargetKind
from mdw.errors import MDWError
from mdw.words import first_few

CODE = re.compile(r"([0-9]+:)?-?[0-9]+")  # "2:7" is the second column's 7
MAX_ATTRIBUTES = 100_000


class UnknownCodes(MDWError):
    """Two sets number their types, and nothing says that a number means the same in both."""

    def __init__(self, dataset: str, part: str) -> None:
        self.dataset, self.part = dataset, part  # "node" or "edge"
        self.sentence = (
            f"The {part} types are numbers, and MDW can't tell whether those of {dataset} mean "
            "what they did in training. Each TU set numbers its own."
        )
        super().__init__(f"{self.sentence} If they do, give --same-codes (same_codes=True).")


class Types(BaseModel):
    """Node or edge types: the labels as the training data spelled them, and any known names."""

    labels: list[str] = []
    names: dict[str, str] = {}

    @property
    def meaningless(self) -> bool:
        return not self.names and any(map(CODE.fullmatch, self.labels))

    def shown(self, label: str) -> str:
        return self.names.get(label, label)


class Vocabulary(BaseModel):
    """What a model reads and what it predicts. It holds no graph. What it ignores is empty."""

    model_config = ConfigDict(extra="forbid")

    nodes: Types
    edges: Types
    one_hot_width: int
    attributes: int = Field(ge=0, le=MAX_ATTRIBUTES)
    attribute_names: list[str]
    descriptors: bool
    edge_weights: bool
    molecular: bool
    hydrogens: bool  # whether hydrogen atoms were nodes
    columns: dict[str, str | None]  # the column that had each role, such as the node type
    graphs_hash: str  # to recognise the training data itself
    target_kind: TargetKind
    target_names: list[str]
    classes: list[str]
    class_names: dict[str, str]

    @property
    def kekule(self) -> bool:
        """Whether aromatic rings were drawn with single and double bonds in training."""
        bonds = self.edges.names.values()
        return "double" in bonds and "aromatic" not in bonds

    def with_targets(self, dataset: Dataset) -> Dataset:
        """The graphs with the model's kind of target, and no values."""
        blank = np.full((len(dataset), len(self.target_names)), np.nan)
        return replace(
            dataset,
            targets=np.full(len(dataset), -1, np.int32) if self.classes else blank,
            target_kind=self.target_kind,
            classes=self.classes,
        ).with_names(targets=self.target_names, classes=self.class_names)


def graphs_hash(dataset: Dataset) -> str:
    arrays = dataset.node_starts, dataset.edges, dataset.node_labels
    return hashlib.sha256(b"".join(a.tobytes() for a in arrays if a is not None)).hexdigest()


def vocabulary_of(old: Dataset, settings: Settings) -> Vocabulary:
    typed = settings.features in ("labels", "both") or settings.model == "forest"
    measured = settings.features in ("attributes", "both")
    edges = Types(labels=old.edge_types, names=old.names.edge_types)
    return Vocabulary(
        nodes=Types(labels=old.node_types, names=old.names.node_types) if typed else Types(),
        edges=edges if settings.edge_types else Types(),
        one_hot_width=old.origin.one_hot_width,
        attributes=old.attributes.shape[1] if measured and old.attributes is not None else 0,
        attribute_names=old.names.attributes if measured else [],
        descriptors=bool(settings.descriptors),
        edge_weights=bool(settings.edge_weights),
        molecular=old.is_molecular,
        hydrogens="H" in old.names.node_types.values(),
        columns={
            role: name for role, name in old.origin.columns.items() if name or role == "node_type"
        },
        graphs_hash=graphs_hash(old),
        target_kind=old.target_kind,
        target_names=old.names.targets,
        classes=old.classes,
        class_names=old.names.classes,
    )


def aligned(known: Vocabulary, new: Dataset, same_codes: bool = False) -> Dataset:
    """`same_codes` is the user's word that numbered types mean what they did in training."""
    if new.is_network:
        raise MDWError(f"{new.name} is one network. To predict, give graphs with a graph id.")
    if known.descriptors and new.descriptors is None:
        raise MDWError(
            f"This model reads atom descriptors, which {new.name} lacks. Give molecules as SMILES "
            "or in an SDF."
        )
    if known.edge_weights and new.edge_weights is None and len(new.edges):
        raise MDWError(f"This model was trained on edge weights, and {new.name} has none.")
    if new.smiles and (known.hydrogens or known.kekule):
        from mdw.datasets.molecule_graphs import rebuilt  # RDKit is slow to import

        new = rebuilt(new, known.hydrogens, known.kekule)
    if known.nodes.labels:
        agreed = same_codes or shares_codes(known, new, "node_type")
        new = replace(new, node_types=node_types(known, new, agreed))
        new = new.with_names(node_types=known.nodes.names)
    if known.edges.labels:
        agreed = same_codes or shares_codes(known, new, "edge_type")
        new = aligned_edges(known.edges, new, agreed)
    if known.attributes:
        new = replace(new, attributes=aligned_attributes(known, new))
    return known.with_targets(new)


def shares_codes(known: Vocabulary, new: Dataset, role: str) -> bool:
    """Codes agree in the training data itself, in one-hots, and in a user's own column."""
    own_column = known.columns.get(role) and new.origin.columns.get(role)
    return bool(new.origin.one_hot_width or own_column) or graphs_hash(new) == known.graphs_hash


def respelled(old: Types, new: Types, same_codes: bool, problem: UnknownCodes) -> list[str]:
    """The new labels in the old spelling. Names decide: 0 is C in MUTAG, but In in PTC_MR."""
    if new.meaningless or (old.meaningless and new.names):
        if not same_codes:
            raise problem
        return new.labels
    label_of = {old.shown(label): label for label in old.labels}
    label_of |= {name: label for label, name in old.names.items()}
    # A code without a name must not pass for the same code of the other table.
    unnamed = (f"code {label}" if CODE.fullmatch(label) else label for label in new.labels)
    return [label_of.get(name, name) for name in map(new.names.get, new.labels, unnamed)]


def node_types(known: Vocabulary, new: Dataset, same_codes: bool) -> list[str]:
    old = known.nodes
    if new.node_labels is None:
        column = f" (the column {name})" if (name := known.columns.get("node_type")) else ""
        raise MDWError(f"This model was trained on node labels{column}, and {new.name} has none.")
    if new.origin.one_hot_width:  # these are positions, not labels
        if new.origin.one_hot_width != (width := known.one_hot_width or len(old.labels)):
            raise MDWError(
                f"This model needs a one-hot x of width {width}, not {new.origin.one_hot_width}."
            )
        return [t if known.one_hot_width else old.labels[int(t)] for t in new.node_types]
    given = Types(labels=new.node_types, names=new.names.node_types)
    types = respelled(old, given, same_codes, UnknownCodes(new.name, "node"))
    # A lone strange molecule gets a flag, like any other. Its elements can't be a mix-up.
    if not set(types) & set(old.labels) and not (known.molecular and new.smiles):
        names = first_few(list(map(given.shown, given.labels)), 6)
        raise MDWError(f"No node type of {new.name} ({names}) occurs in the training data.")
    return types


def aligned_edges(old: Types, new: Dataset, same_codes: bool) -> Dataset:
    if not len(new.edges):
        return replace(new, edge_labels=np.zeros(0, np.int32), edge_types=old.labels)
    if new.edge_labels is None:
        raise MDWError(f"This model was trained on edge types, and {new.name} has none.")
    given = Types(labels=new.edge_types, names=new.names.edge_types)
    types = respelled(old, given, same_codes, UnknownCodes(new.name, "edge"))
    if old.meaningless and not set(types) & set(old.labels):
        raise MDWError(
            f"This model knows edge types only by number, so it can't read those of {new.name}. "
            "Train it with the edge types switched off."
        )
    return replace(new, edge_types=types).with_names(edge_types=old.names)


def aligned_attributes(known: Vocabulary, new: Dataset) -> np.ndarray:
    names = known.attribute_names
    if new.attributes is not None and new.names.attributes and names:
        if not set(names) <= set(new.names.attributes):
            raise MDWError(f"This model needs the node attributes {first_few(names, 12)}.")
        return new.attributes[:, [new.names.attributes.index(name) for name in names]]
    if new.attributes is None or new.attributes.shape[1] != known.attributes:
        raise MDWError(f"This model needs {known.attributes} attributes for each node.")
    return new.attributes
