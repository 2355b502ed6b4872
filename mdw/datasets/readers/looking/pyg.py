"""The role of each field of PyG's graphs. None that a model could use is just dropped."""

from typing import Any

import numpy as np

from mdw.datasets.options import NONE, ChoiceNeeded, Reading
from mdw.datasets.readers.building.folds import MASKS
from mdw.datasets.readers.pyg_fields import (
    Fields,
    Roles,
    edge_counts,
    has_rows,
    is_one_hot,
    stacked,
    values_of,
)
from mdw.errors import MDWError
from mdw.words import in_a_row

ATOM_CODES = 9  # the columns of x that from_smiles and OGB give an atom
BOOKKEEPING = ("batch", "ptr", "n_id", "e_id", "input_id", "node_id")


def has_atom_codes(graph: Fields) -> bool:
    """As from_smiles and OGB give them: whole numbers that are kinds, not quantities."""
    x, bonds = (values_of(graph.get(field, ())) for field in ("x", "edge_attr"))
    return x.dtype.kind == "i" and x.shape[1:] == (ATOM_CODES,) and bonds.shape[1:] == (3,)


def look_at_fields(
    graphs: list[Fields], sizes: np.ndarray, is_network: bool, kept: list[str], reading: Reading
) -> Roles:
    fields = dict.fromkeys(field for graph in graphs for field in graph)
    counts, columns, codes = edge_counts(graphs), reading.columns, has_atom_codes(graphs[0])
    roles = {"edges": "edges", "num_nodes": "size"} | dict.fromkeys(kept, "attribute")
    roles[next((f for f in ("edge_index", "adj_t", "adj") if f in fields), "edges")] = "edges"
    if reading.labelled:
        roles["y"] = "target"
        if not is_network and columns.target is None and has_rows(graphs, "y", sizes):
            raise ChoiceNeeded(
                "y has a row for each node, but many graphs need one target each. To predict the "
                "nodes, join the graphs into one Data; or say that y is the graph's targets{}.",
                "target",
                [("It is the graph's", "target", "y")],
            )
        roles |= {m: "split" for m in MASKS if is_network or not has_rows(graphs, m, sizes)}
    is_smiles = all(isinstance(graph.get("smiles"), str) for graph in graphs)
    if is_smiles and (codes or "descriptors" in fields) and not (kept or is_network):
        made = ("x", "descriptors", "edge_attr", "edge_type")
        roles |= {"smiles": "smiles"} | dict.fromkeys(made, "made from the SMILES")
    else:
        if "x" not in kept:
            roles["x"] = (
                "node type" if codes or is_one_hot(stacked(graphs, "x", sizes)) else "attribute"
            )
        roles["attributes"] = "attribute"
        has_z = "z" not in kept and has_rows(graphs, "z", sizes)
        z = stacked(graphs, "z", sizes) if has_z else None
        if z is not None and z.shape[1] == 1 and np.isin(z, range(119)).all():
            roles["z"] = "element"
        for option in ("edge_weight", "edge_type"):
            if (field := getattr(columns, option) or option) != NONE:
                if field not in fields and getattr(columns, option):
                    raise MDWError(f"These graphs have no {field}.")
                roles[field] = option.replace("_", " ")
        if "edge_attr" not in roles and (codes or is_one_hot(stacked(graphs, "edge_attr", counts))):
            typed = columns.edge_type or "edge_type" in fields  # to_pyg gives both
            roles["edge_attr"] = "edge type, again" if typed else "edge type"
    declined = [option for option in ("edge_weight", "edge_type") if getattr(columns, option)]
    left = [f for f in fields if f not in (*roles, *declined, *BOOKKEEPING, "edge_index", "y")]
    of_nodes = [field for field in left if has_rows(graphs, field, sizes)]
    dropped = [field for field in left if field in of_nodes or has_rows(graphs, field, counts)]
    if dropped and reading.labelled:
        answers: list[tuple[str, str, Any]] = [("Leave them out", "ignore", dropped)]
        answers += [("Use them as attributes", "keep", of_nodes)] * bool(of_nodes)
        answers += [
            ("Use it as the weight", "edge_weight", f)
            for f in dropped
            if f not in of_nodes and np.prod(np.shape(graphs[0].get(f, 0))[1:]) == 1
        ][:1]
        raise ChoiceNeeded(
            f"The models would not see {in_a_row(dropped)}. Say what is to be done{{}}.",
            "ignore",
            answers,
        )
    return {field: role for field, role in roles.items() if field in fields}
