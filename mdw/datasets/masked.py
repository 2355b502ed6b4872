"""Copies of graphs with some nodes absent, which show what a model makes of the rest."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import PER_EDGE, PER_NODE, picked, ranges

BOND_ORDERS = {"double": 2, "triple": 3}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Masked(Dataset):
    """A dataset like any other, which also knows what it is a copy of. It is never stored."""

    source: Dataset
    source_nodes: np.ndarray  # [nodes] each one's number in `source`
    blank: np.ndarray  # [nodes] True where a node has the mean features instead of its own
    unknown: np.ndarray  # [nodes] the share of an atom's bonds that lead to absent atoms
    average: Dataset  # over whose nodes that mean is taken


def masked(
    source: Dataset,
    graphs: np.ndarray,
    present: np.ndarray,
    cut: bool,
    average: Dataset,
    node: int | None = None,
) -> Masked:
    """A copy of each of `graphs`, which may repeat. `present` has a flag for each of their nodes.

    An absent node is blank or, if `cut`, gone with its edges. But a graph keeps one blank node
    rather than be empty, and so does `node`, whose output is wanted. A network's copies make one
    network.
    """
    sizes, edge_counts = source.sizes[graphs], np.diff(source.edge_starts)[graphs]
    starts = sizes.cumsum() - sizes
    nodes = ranges(source.node_starts, graphs)
    edges = ranges(source.edge_starts, graphs)
    ends = (
        source.edges[edges] + np.repeat(starts - source.node_starts[graphs], edge_counts)[:, None]
    )
    unknown = share_to_absent(source, edges, ends, present)
    if cut:
        kept = present[ends[:, 0]] & present[ends[:, 1]]
        edges, ends = edges[kept], ends[kept]
        stays = present | (nodes == (-1 if node is None else node))
        stays[starts] |= ~np.logical_or.reduceat(stays, starts)
        sizes, ends = np.add.reduceat(stays, starts), (stays.cumsum() - 1)[ends]
        nodes, present, unknown = nodes[stays], present[stays], unknown[stays]

    parts: dict[str, Any] = {f.name: getattr(source, f.name) for f in fields(Dataset)}
    parts |= {name: picked(parts[name], nodes) for name in PER_NODE}
    parts |= {name: picked(parts[name], edges) for name in PER_EDGE if name != "edges"}
    parts |= {"groups": None, "scaffolds": None, "roles": None, "smiles": []}
    parts["edges"] = ends.astype(np.int32)
    parts["node_starts"] = np.append(0, len(nodes) if source.is_network else sizes.cumsum())
    parts["targets"] = source.targets[nodes if source.is_network else graphs]
    parts |= {"source": source, "source_nodes": nodes, "average": average}
    return Masked(**parts, blank=~present, unknown=unknown)


def share_to_absent(
    source: Dataset, edges: np.ndarray, ends: np.ndarray, present: np.ndarray
) -> np.ndarray:
    """Descriptors tell of an atom's bonds, and so would give an absent neighbour away.

    A carbon that is sp2 with no hydrogen all but says that its oxygen is there. So they fade to
    the mean by this share, in which a double bond counts twice.
    """
    if source.descriptors is None or source.edge_labels is None:
        return np.zeros(len(present))
    orders = np.array([BOND_ORDERS.get(name, 1) for name in source.edge_types])
    bonds = orders[source.edge_labels[edges]].repeat(2)
    lost = np.bincount(ends.ravel(), bonds * ~present[ends[:, ::-1].ravel()], len(present))
    return lost / np.bincount(ends.ravel(), bonds, len(present)).clip(1)
