"""How a dataset becomes numbers. It is fitted on training data only and stored with the weights."""

import numpy as np
from pydantic import BaseModel

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.tasks.targets import Scaling, target_of

SUM_GAIN = 0.1  # of the heads after a sum over nodes, whose outputs would start far too large


class Encoding(BaseModel):
    kind: str
    types: list[str] = []  # the node labels that have a column
    degrees: list[int] = []  # the degrees that have a column
    mean: list[float] = []  # of each attribute
    scale: list[float] = []
    fill: list[float] = []  # for an attribute's blanks; without it, the mean
    words: int = 0  # attributes that are word counts, of which each row is scaled to sum to 1
    raw_words: bool = False  # or left as they are
    nodes: int = 0  # where each node is its own feature
    descriptors: list[str] = []  # the atom descriptors that have a column
    edge_types: list[str] = []  # those that have a learned vector
    edge_weights: bool = False
    scaling: Scaling = Scaling()  # of the target

    @property
    def width(self) -> int:
        """The node features: types, degrees or node numbers; then attributes; then descriptors."""
        named = len(self.types) + len(self.degrees) + len(self.mean) + self.words + self.nodes
        return (named or 1) + len(self.descriptors)


def feature_kind(dataset: Dataset, wanted: str) -> str:
    """Resolve "auto", and refuse features that the dataset doesn't have."""
    kind = dataset.usual_features if wanted == "auto" else wanted
    if kind in ("labels", "both") and dataset.node_labels is None:
        raise MDWError(f"{dataset.name} has no node labels to use as features.")
    if kind in ("attributes", "both") and dataset.attributes is None:
        raise MDWError(f"{dataset.name} has no node attributes to use as features.")
    if kind == "identity" and not dataset.is_network:
        raise MDWError("Only the nodes of a single network can be their own features.")
    return kind


def is_bag_of_words(dataset: Dataset) -> bool:
    """Scaling rows suits word counts. It would wreck measurements, such as age and income."""
    x = dataset.attributes
    return bool(
        dataset.is_network
        and x is not None
        and x.shape[1] >= 20
        and x.min() >= 0
        and np.count_nonzero(x) < x.size / 2
    )


def fit_encoding(dataset: Dataset, settings: Settings, train: np.ndarray) -> Encoding:
    """`train` is the training graphs, nodes or edges. A switch that is still None is off."""
    kind = feature_kind(dataset, settings.features)
    encoding = Encoding(kind=kind, scaling=target_of(dataset, settings.task).scaling(train))
    if settings.sums_nodes:
        encoding.scaling.gain = SUM_GAIN
    # In a network all nodes pass messages, so all their features are seen.
    seen = np.isin(dataset.graph_of_node, 0 if dataset.is_network else train)
    if kind in ("labels", "both") and dataset.node_labels is not None:
        encoding.types = present(dataset.node_labels[seen], dataset.node_types)
    if kind == "degree":
        encoding.degrees = np.flatnonzero(np.bincount(dataset.degrees[seen])).tolist()
    if kind == "identity":
        encoding.nodes = dataset.node_count
    if kind in ("attributes", "both") and dataset.attributes is not None:
        if kind == "attributes" and is_bag_of_words(dataset):
            encoding.words = dataset.attributes.shape[1]
            encoding.raw_words = settings.task == "link"  # as in Kipf & Welling's auto-encoder
        else:
            training = dataset.attributes[train if settings.task == "node" else seen]
            fit_attributes(encoding, dataset.attributes[seen], training)
    if settings.descriptors and dataset.descriptors is not None:
        encoding.descriptors = present(dataset.descriptors[seen], dataset.descriptor_types)
    if settings.edge_types and dataset.edge_labels is not None:
        encoding.edge_types = present(
            dataset.edge_labels[seen[dataset.edges[:, 0]]], dataset.edge_types
        )
    encoding.edge_weights = bool(settings.edge_weights) and dataset.edge_weights is not None
    return encoding


def present(codes: np.ndarray, names: list[str]) -> list[str]:
    return [names[code] for code in np.flatnonzero(np.bincount(codes.ravel()))]


def fit_attributes(encoding: Encoding, seen: np.ndarray, training: np.ndarray) -> None:
    """A blank gets the mean of the training nodes; then each column is standardised."""
    fill = np.nansum(training, axis=0, dtype=float) / np.maximum(
        np.isfinite(training).sum(axis=0), 1
    )
    filled = np.where(np.isnan(seen), fill, seen)
    encoding.fill = fill.tolist()
    encoding.mean = filled.mean(axis=0).tolist()
    encoding.scale = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1).tolist()
