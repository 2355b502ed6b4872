"""The fields of PyG's `Data` objects, as numpy arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mdw.config.limits import MAX_NODES
from mdw.errors import MDWError

Fields = dict[str, Any]  # of one graph
Roles = dict[str, str]  # of each field


def values_of(tensor: Any) -> np.ndarray:
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu().to_dense()
    return np.asarray(tensor)


def fields_of(graph: Any, ignored: list[str], i: int) -> Fields:
    """With its edges as rows under "edges", wherever it had them."""
    fields = {k: v for k, v in graph.to_dict().items() if k not in ignored and v is not None}
    matrix = fields.get("adj_t", fields.get("adj"))
    if "edge_index" in fields or matrix is None:
        return fields | {"edges": edge_rows(fields.get("edge_index", ()), i)}
    if "mask" in fields and np.shape(fields["mask"]) == matrix.shape[:1]:  # ToDense's padding
        real, padded = fields.pop("mask").bool(), matrix.shape[:1]
        fields = {k: v[real] if np.shape(v)[:1] == padded else v for k, v in fields.items()}
        matrix = matrix[real][:, real]
        fields.pop("num_nodes", None)
    if hasattr(matrix, "to_torch_sparse_coo_tensor"):  # torch_sparse's
        matrix = matrix.to_torch_sparse_coo_tensor()
    if hasattr(matrix, "detach"):
        matrix = matrix.detach().cpu()
        is_dense = str(matrix.layout) == "torch.strided"  # a third axis is then of edge_attr
        entries = (matrix.to_sparse(2) if is_dense else matrix.to_sparse_coo()).coalesce()
        ends, values = entries.indices().numpy(), entries.values().numpy()
    else:
        from scipy.sparse import coo_array  # slow to import

        entries = coo_array(matrix)
        ends, values = np.stack(entries.coords), entries.data
    if len(ends) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise MDWError(f"The adjacency matrix of graph {i} is not square.")
    own = {"edge_weight" if values.ndim == 1 else "edge_attr": values} if len(values) else {}
    return {"num_nodes": matrix.shape[0]} | own | fields | {"edges": ends.T.astype(int)}


def edge_rows(edge_index: Any, i: int) -> np.ndarray:
    """[edges, 2], from PyG's [2, edges] or from rows."""
    if not (found := values_of(edge_index)).size:
        return np.empty((0, 2), int)
    if found.ndim != 2 or 2 not in found.shape:
        raise MDWError(f"The edge_index of graph {i} has the shape {found.shape}, not [2, edges].")
    if found.dtype.kind not in "iuf" or not np.isfinite(found).all() or (found % 1).any():
        raise MDWError(f"The edge_index of graph {i} must hold whole numbers.")
    return (found.T if len(found) == 2 else found).astype(int)


def node_count(graph: Fields) -> int:
    """PyG's own guess needs a proper edge_index, and misses the last nodes if they have no edge."""
    if "num_nodes" in graph:
        return int(graph["num_nodes"])
    rows = [
        len(graph[name]) for name in ("x", "pos", "z", "train_mask") if np.shape(graph.get(name, 0))
    ]
    return rows[0] if rows else int(graph["edges"].max(initial=-1)) + 1


def network_size(graph: Fields, nodes: int, targets: int) -> int:
    """Where only the edges tell the number of nodes, y tells it better."""
    if targets != nodes and ("num_nodes" in graph or "x" in graph or targets < nodes):
        raise MDWError(f"y has {targets:,} rows for {nodes:,} nodes. Give each node a row.")
    return targets


def check_sizes(graphs: list[Fields], sizes: np.ndarray) -> None:
    for i, (graph, size) in enumerate(zip(graphs, sizes)):
        if graph["edges"].size and (graph["edges"].min() < 0 or graph["edges"].max() >= size):
            raise MDWError(f"Graph {i} has an edge to a node outside its {size} nodes.")
    if not sizes.any():
        raise MDWError("These graphs have no nodes.")
    if sizes.sum() > MAX_NODES:
        raise MDWError(f"These graphs have {sizes.sum():,} nodes; the limit is {MAX_NODES:,}.")


def edge_counts(graphs: list[Fields]) -> list[int]:
    return [len(graph["edges"]) for graph in graphs]


def has_rows(graphs: list[Fields], field: str, counts: Iterable[int]) -> bool:
    """Is it an array with a row for each node, or for each edge?"""
    shapes = [(getattr(g.get(field), "shape", ())[:1], n) for g, n in zip(graphs, counts) if n]
    return any(n > 1 for _, n in shapes) and all(tuple(shape) == (n,) for shape, n in shapes)


def stacked(graphs: list[Fields], field: str, counts: Iterable[int]) -> np.ndarray | None:
    """One field of all graphs, with a row for each node or edge."""
    having = [(graph.get(field), count) for graph, count in zip(graphs, counts) if count]
    if all(values is None for values, _ in having):
        return None
    try:
        if any(values is None or len(values) != count for values, count in having):
            raise ValueError
        return np.concatenate([values_of(v).reshape(n, -1) for v, n in having]).astype(float)
    except (ValueError, TypeError):
        item = "edge" if field.startswith("edge") else "node"
        raise MDWError(
            f"Either all graphs have an {field} of one width, a row for each {item}, or none has."
        ) from None


def is_one_hot(x: np.ndarray | None) -> bool:
    return x is not None and bool(np.isin(x, (0, 1)).all() and (x.sum(axis=1) == 1).all())
