"""PyG's `Data` objects. Each field gets a role, and none that a model could use is just dropped."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from mdw.config.limits import MAX_NODES
from mdw.datasets.assembly import Coded, Targets, assemble, assemble_network, integer_labels
from mdw.datasets.dataset import Dataset, Rejected
from mdw.datasets.options import NONE, ChoiceNeeded, Reading
from mdw.datasets.readers.building.edges import filled_weights, unusable_weight
from mdw.datasets.readers.building.folds import MASKS, can_be_used, fold_roles, side_by_side
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import Table, split_names
from mdw.datasets.readers.tables import listed_targets
from mdw.datasets.recipe import NOT_USED, Column, Recipe, TableRecipe
from mdw.errors import MDWError
from mdw.words import counted, in_a_row

Fields = dict[str, Any]  # of one graph
Roles = dict[str, str]  # of each field
ATOM_CODES = 9  # the columns of x that from_smiles and OGB give an atom
BOOKKEEPING = ("batch", "ptr", "n_id", "e_id", "input_id", "node_id")


def values_of(tensor: Any) -> np.ndarray:
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu().to_dense()
    return np.asarray(tensor)


def read_pyg(name: str, objects: list[Any], reading: Reading, report: Report) -> Dataset:
    given = list(dict.fromkeys(field for each in objects for field in each.to_dict()))
    ignored, kept = (split_names(v, given) for v in (reading.columns.ignore, reading.columns.keep))
    for field in {*ignored, *kept} - set(given):
        raise MDWError(f"These graphs have no {field}, only: {', '.join(given)}.")
    graphs = [fields_of(each, ignored, i) for i, each in enumerate(objects)]
    sizes = np.array(list(map(node_count, graphs)))
    y = graphs[0].get("y")
    y_per_node = y is not None and np.shape(y)[:1] > (1,)  # it has more than one row
    is_network = reading.labelled and len(graphs) == 1 and (y is None or y_per_node)
    if is_network and y is not None:
        sizes[0] = network_size(graphs[0], sizes[0], len(y))
    check_sizes(graphs, sizes)
    roles = look_at_fields(graphs, sizes, is_network, kept, reading)
    columns = tuple(
        Column(i, field, roles.get(field, NOT_USED))
        for i, field in enumerate(given)
        if field != "y" or "y" not in roles
    )
    options = ("ignore", "keep", "edge_weight", "edge_type")
    report.recipe = Recipe((TableRecipe("the fields", "graphs", columns),), options=options)
    build = as_network if is_network else as_molecules if "smiles" in roles else as_graphs
    return build(name, graphs, sizes, roles, reading, report)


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
        z = (
            stacked(graphs, "z", sizes)
            if "z" not in kept and has_rows(graphs, "z", sizes)
            else None
        )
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


def having(roles: Roles, role: str) -> list[str]:
    return [field for field, own in roles.items() if own == role]


def node_features(
    graphs: list[Fields], sizes: np.ndarray, roles: Roles
) -> tuple[list[Coded], np.ndarray | None, int]:
    """The label columns, the attributes, and the width of a one-hot x."""
    found = {
        f: stacked(graphs, f, sizes)
        for f in roles
        if roles[f] in ("node type", "element", "attribute")
    }
    labels, attributes, width = [], [], 0
    for field, values in sorted(found.items(), key=lambda item: item[0] != "x"):
        if values is None or not values.size:
            continue
        if (np.abs(values) >= 1e38).any():
            raise MDWError(f"Some {field} holds infinity.")
        if roles[field] == "attribute":
            attributes.append(values)
        elif roles[field] == "element":
            from rdkit.Chem import GetPeriodicTable  # slow to import

            codes, numbers = integer_labels(values)
            labels.append(
                Coded(codes, [GetPeriodicTable().GetElementSymbol(int(n)) for n in numbers])
            )
        elif is_one_hot(values):
            labels.append(integer_labels(values.argmax(axis=1)))
            width = values.shape[1]
        else:
            labels += map(integer_labels, values.T)
    return labels, np.hstack(attributes) if attributes else None, width * (len(labels) == 1)


def edge_features(
    graphs: list[Fields], roles: Roles, labelled: bool, report: Report
) -> dict[str, Any]:
    report.note("The models ignore the direction of edges.")
    found: dict[str, Any] = {}
    report.columns |= {"edge_weight": None, "edge_type": None}
    for field in having(roles, "edge weight"):
        if (weights := stacked(graphs, field, edge_counts(graphs))) is not None:
            if weights.shape[1] > 1:
                raise MDWError(f"{field} must have one number for each edge.")
            if len(wrong := weights[(weights < 0) | np.isinf(weights)]):
                raise unusable_weight("A graph", f"{wrong[0]:g}")
            report.columns["edge_weight"] = field
            found["edge_weights"] = filled_weights(weights[:, 0], field, labelled, report)
    for field in having(roles, "edge type"):
        if (types := stacked(graphs, field, edge_counts(graphs))) is not None:
            is_coded = types.shape[1] > 1 and is_one_hot(types)
            if not np.isfinite(types).all() or (types % 1).any():
                raise MDWError("An edge's type must be whole numbers, or one-hot.")
            report.columns["edge_type"] = None if field == "edge_attr" and is_coded else field
            found["edge_labels"] = integer_labels(types.argmax(axis=1) if is_coded else types)
    return found


def as_network(
    name: str,
    graphs: list[Fields],
    sizes: np.ndarray,
    roles: Roles,
    reading: Reading,
    report: Report,
) -> Dataset:
    (graph,) = graphs
    types, attributes, _ = node_features(graphs, sizes, roles)
    per_edge = edge_features(graphs, roles, True, report)
    targets = node_targets(graph.get("y"), sizes[0], reading, report)
    network = assemble_network(name, graph["edges"], targets, types, attributes, **per_edge)
    return replace(network, roles=mask_roles(graphs, sizes, roles, targets, "node", report))


def as_graphs(
    name: str,
    graphs: list[Fields],
    sizes: np.ndarray,
    roles: Roles,
    reading: Reading,
    report: Report,
) -> Dataset:
    targets = graph_targets(graphs, reading, report)
    if not (known := targets.known).any():
        raise MDWError("No graph has a number as its y.")
    for i in np.flatnonzero(~known | (sizes == 0)).tolist():
        reason = f"graph {i} has no {'nodes' if known[i] else 'target'}"
        report.rejected.append(Rejected(name, i + 1, reason, str(i), whole=True))
    lines = (np.flatnonzero(known & (sizes > 0)) + 1).tolist()
    graphs, sizes, targets = (
        list(compress(graphs, known)),
        sizes[known],
        targets.at(np.flatnonzero(known)),
    )
    edges = np.concatenate([g["edges"] + first for g, first in zip(graphs, sizes.cumsum() - sizes)])
    types, attributes, width = node_features(graphs, sizes, roles)
    per_edge = edge_features(graphs, roles, reading.labelled, report)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    dataset = assemble(name, owners, edges, targets, types, attributes, **per_edge)
    folds = mask_roles(graphs, sizes > 0, roles, targets.at(np.flatnonzero(sizes)), "graph", report)
    return replace(dataset, roles=folds).with_origin(lines=lines, one_hot_width=width)


def as_molecules(
    name: str,
    graphs: list[Fields],
    sizes: np.ndarray,
    roles: Roles,
    reading: Reading,
    report: Report,
) -> Dataset:
    from mdw.datasets.readers.building.molecules import parse_molecules  # RDKit is slow to import

    table = Table.of(name, ["smiles"], ((i, [g["smiles"]]) for i, g in enumerate(graphs, 1)))
    targets, structure = graph_targets(graphs, reading, report), Column(0, "smiles", "smiles")
    dataset, lost = parse_molecules(name, table, structure, targets, lambda _: "no target", report)
    kept = np.isin(range(len(graphs)), list(lost), invert=True)
    folds = mask_roles(graphs, kept, roles, targets.at(np.flatnonzero(kept)), "graph", report)
    return replace(dataset, roles=folds)


def mask_roles(
    graphs: list[Fields],
    counts: np.ndarray,
    roles: Roles,
    targets: Targets,
    item: str,
    report: Report,
) -> np.ndarray | None:
    """[folds, items], with a fold for each column of the masks. A missing mask marks nothing."""
    known, masks = targets.known, []
    for field in MASKS:
        mask = stacked(graphs, field, counts.astype(int)) if field in roles else None
        if mask is not None and not np.isin(mask, (0, 1)).all():
            raise MDWError(f"{field} must be true or false for each of the {len(known):,} {item}s.")
        masks.append(np.zeros((1, len(known)), bool) if mask is None else mask.T == 1)
    if not known.any() or not (marked := side_by_side(masks)).any():
        return None
    if blank := int((marked.any(axis=(0, 1)) & ~known).sum()):
        report.note(f"The masks mark {counted(blank, item)} without a y, not used or scored.")
    if not can_be_used(marked := marked & known):
        report.note(f"The masks are not used, since they lack {item}s to train or to test on.")
        return None
    if not marked[1].any(axis=1).all():
        report.note(f"There is no val_mask, so a tenth of the training {item}s is for validation.")
    return fold_roles(marked, targets)


def y_targets(y: np.ndarray, codes: bool, reading: Reading, report: Report) -> Targets:
    """From [items, columns]. Whole numbers are read by the same rules as in a table."""
    if reading.columns.target == NONE:
        return Targets.of_classes([""] * len(y))
    header = ["y"] if y.shape[1] == 1 else [f"y {i}" for i in range(y.shape[1])]
    rows = ((i, ["" if v != v else str(v) for v in row]) for i, row in enumerate(y))
    table = Table.of("the graphs", header, rows)
    return listed_targets(table, reading, report, "class" if codes else None, blanks=True)


def numeric(y: Any) -> np.ndarray:
    values = values_of(y)
    return values.astype(int) if values.dtype.kind == "b" else values


def node_targets(y: Any, nodes: int, reading: Reading, report: Report) -> Targets:
    if y is None:
        return Targets.of_classes([""] * nodes)
    values = numeric(y).reshape(nodes, -1)
    codes = values.dtype.kind in "iu"
    if values.dtype.kind in "if" and reading.columns.target_kind != "number":
        known = set(np.unique(values[~np.isnan(values)]).tolist())
        # Among classes -1 marks a node without one, unless the classes are -1 and 1.
        if min(known, default=0) == -1 and known != {-1, 1} and not any(v % 1 for v in known):
            values = np.where(values == -1, np.nan, values)
    return y_targets(values, codes, reading, report)


def graph_targets(graphs: list[Fields], reading: Reading, report: Report) -> Targets:
    if not reading.labelled:
        return Targets.of_classes(["?"] * len(graphs))
    ys = [numeric(graph.get("y", ())).ravel() for graph in graphs]
    if len({len(y) for y in ys}) > 1 or not len(ys[0]):
        raise MDWError("Each graph needs a y of the same length: its class, or its targets.")
    y = np.stack(ys)
    return y_targets(y, y.dtype.kind in "iu", reading, report)
