"""Cora, CiteSeer and PubMed as published by Yang et al. 2016: the one pickle format MDW reads."""

import io
import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from mdw.config.limits import MAX_NODES
from mdw.datasets.assembly import assemble_network
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError

PLANETOID = ("Cora", "CiteSeer", "PubMed")
PARTS = ("y", "allx", "ally", "tx", "ty", "graph", "test.index")
VALIDATION_NODES = 500


class StandIn:
    """Stands in for a pickled numpy or scipy object, so that unpickling runs none of their code."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def array(self) -> np.ndarray:
        if isinstance(self.state, dict):  # a CSR matrix
            from scipy import sparse  # slow to import

            parts = tuple(self.state[key].array() for key in ("data", "indices", "indptr"))
            matrix = sparse.csr_array(parts, self.state["_shape"])
            matrix.check_format()
            return matrix.toarray()
        _, shape, kind, by_column, data = self.state
        dtype = np.dtype(kind.arguments[0]).newbyteorder(kind.state[1])
        return np.frombuffer(data.encode("latin1"), dtype).reshape(
            shape, order="F" if by_column else "C"
        )


class AllowList(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (found := ALLOWED.get(f"{module}.{name}")) is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not allowed")
        return found


ALLOWED = {
    "numpy.core.multiarray._reconstruct": StandIn,
    "numpy.ndarray": StandIn,
    "numpy.dtype": StandIn,
    "scipy.sparse.csr.csr_matrix": StandIn,
    "collections.defaultdict": defaultdict,
    "__builtin__.list": list,
}


def file_names(name: str) -> list[str]:
    return [f"ind.{name.lower()}.{part}" for part in PARTS]


def planetoid_files(folder: Path) -> list[Path]:
    """The published files, if the folder or its raw/ holds any."""
    for graph in [*folder.glob("ind.*.graph"), *folder.glob("raw/ind.*.graph")]:
        return [graph.with_name(name) for name in file_names(graph.name.split(".")[1])]
    return []


def read_part(path: Path) -> Any:
    try:
        if path.suffix == ".index":
            return np.loadtxt(path, dtype=int)
        found = AllowList(io.BytesIO(path.read_bytes()), encoding="latin1").load()
        return found.array() if isinstance(found, StandIn) else found
    except Exception as error:  # a broken pickle can raise nearly anything
        raise MDWError(f"{path.name} is not a Planetoid file: {error}.") from None


def read_planetoid(files: list[Path]) -> Dataset:
    parts = list(map(read_part, files))
    short = files[0].name.split(".")[1]
    name = next((known for known in PLANETOID if known.lower() == short), short)
    try:
        return put_together(name, *parts)
    except (ValueError, IndexError, TypeError, AttributeError):
        raise MDWError(f"The Planetoid files of {name} don't fit together.") from None


def put_together(
    name: str,
    y: np.ndarray,
    all_x: np.ndarray,
    all_y: np.ndarray,
    test_x: np.ndarray,
    test_y: np.ndarray,
    graph: dict[int, list[int]],
    test: np.ndarray,
) -> Dataset:
    """The first nodes train, the next 500 validate, and test.index says where the test rows go."""
    nodes = min(int(test.max()) + 1, MAX_NODES)
    x = np.zeros((nodes, all_x.shape[1]), np.float32)
    classes = np.full(nodes, "", dtype=object)
    x[: len(all_x)], x[test] = all_x, test_x
    # CiteSeer skips a few nodes here. They stay without words or a class.
    classes[: len(all_y)] = all_y.argmax(1).astype(str)
    classes[test] = test_y.argmax(1).astype(str)
    edges = np.array([(u, v) for u, neighbours in graph.items() for v in neighbours])
    roles = np.full((1, nodes), -1, dtype=np.int8)
    roles[0, : len(y)], roles[0, len(y) : len(y) + VALIDATION_NODES], roles[0, test] = 0, 1, 2
    return assemble_network(name, edges, classes.tolist(), attributes=x, roles=roles)
