"""From PyG's `Data` objects to a Dataset, by the roles of their fields."""

from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from mdw.datasets.assembly import Coded, Targets, assemble, assemble_network, integer_labels
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import NONE, Reading
from mdw.datasets.readers.building.edges import filled_weights, unusable_weight
from mdw.datasets.readers.building.folds import MASKS, can_be_used, fold_roles, side_by_side
from mdw.datasets.readers.looking.pyg import look_at_fields
from mdw.datasets.readers.pyg_fields import (
    Fields,
    Roles,
    check_sizes,
    edge_counts,
    fields_of,
    is_one_hot,
    network_size,
    node_count,
    stacked,
    values_of,
)
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import Table, split_names
from mdw.datasets.readers.tables import listed_targets
from mdw.datasets.recipe import NOT_USED, Column, Recipe, TableRecipe
from mdw.errors import MDWError
from mdw.words import counted


class PygGraphs(NamedTuple):
    graphs: list[Fields]
    sizes: np.ndarray  # each graph's nodes
    roles: Roles

    def having(self, role: str) -> list[str]:
        return [field for field, own in self.roles.items() if own == role]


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
    return build(name, PygGraphs(graphs, sizes, roles), reading, report)


def node_features(data: PygGraphs) -> tuple[list[Coded], np.ndarray | None, int]:
    """The label columns, the attributes, and the width of a one-hot x."""
    graphs, sizes, roles = data
    used = [field for field in roles if roles[field] in ("node type", "element", "attribute")]
    labels, attributes, width = [], [], 0
    for field in sorted(used, key=lambda field: field != "x"):
        if (values := stacked(graphs, field, sizes)) is None or not values.size:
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


def edge_features(data: PygGraphs, labelled: bool, report: Report) -> dict[str, Any]:
    report.note("The models ignore the direction of edges.")
    found: dict[str, Any] = {}
    report.columns |= {"edge_weight": None, "edge_type": None}
    for field in data.having("edge weight"):
        if (weights := stacked(data.graphs, field, edge_counts(data.graphs))) is not None:
            if weights.shape[1] > 1:
                raise MDWError(f"{field} must have one number for each edge.")
            if len(wrong := weights[(weights < 0) | np.isinf(weights)]):
                raise unusable_weight("A graph", f"{wrong[0]:g}")
            report.columns["edge_weight"] = field
            found["edge_weights"] = filled_weights(weights[:, 0], field, labelled, report)
    for field in data.having("edge type"):
        if (types := stacked(data.graphs, field, edge_counts(data.graphs))) is not None:
            is_coded = types.shape[1] > 1 and is_one_hot(types)
            if not np.isfinite(types).all() or (types % 1).any():
                raise MDWError("An edge's type must be whole numbers, or one-hot.")
            report.columns["edge_type"] = None if field == "edge_attr" and is_coded else field
            found["edge_labels"] = integer_labels(types.argmax(axis=1) if is_coded else types)
    return found


def as_network(name: str, data: PygGraphs, reading: Reading, report: Report) -> Dataset:
    (graph,) = data.graphs
    types, attributes, _ = node_features(data)
    more = edge_features(data, True, report)
    targets = node_targets(graph.get("y"), data.sizes[0], reading, report)
    folds = mask_roles(data, data.sizes, targets, "node", report)
    return assemble_network(name, graph["edges"], targets, types, attributes, roles=folds, **more)


def as_graphs(name: str, data: PygGraphs, reading: Reading, report: Report) -> Dataset:
    graphs, sizes, roles = data
    targets = graph_targets(graphs, reading, report)
    if not (known := targets.known).any():
        raise MDWError("No graph has a number as its y.")
    for i in np.flatnonzero(~known | (sizes == 0)).tolist():
        reason = f"graph {i} has no {'nodes' if known[i] else 'target'}"
        report.rejected.append(Rejected(name, i + 1, reason, str(i), whole=True))
    lines = (np.flatnonzero(known & (sizes > 0)) + 1).tolist()
    graphs, sizes = list(compress(graphs, known)), sizes[known]
    data, targets = PygGraphs(graphs, sizes, roles), targets.at(np.flatnonzero(known))
    edges = np.concatenate([g["edges"] + first for g, first in zip(graphs, sizes.cumsum() - sizes)])
    types, attributes, width = node_features(data)
    per_edge = edge_features(data, reading.labelled, report)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    folds = mask_roles(data, sizes > 0, targets.at(np.flatnonzero(sizes)), "graph", report)
    dataset = assemble(name, owners, edges, targets, types, attributes, roles=folds, **per_edge)
    return dataset.with_origin(lines=lines, one_hot_width=width)


def as_molecules(name: str, data: PygGraphs, reading: Reading, report: Report) -> Dataset:
    from mdw.datasets.readers.building.molecules import parse_molecules  # RDKit is slow to import

    graphs = data.graphs
    table = Table.of(name, ["smiles"], ((i, [g["smiles"]]) for i, g in enumerate(graphs, 1)))
    targets, structure = graph_targets(graphs, reading, report), Column(0, "smiles", "smiles")
    dataset, lost = parse_molecules(
        name, table, structure, targets, lambda _: "no target", reading.labelled, report
    )
    kept = np.isin(range(len(graphs)), list(lost), invert=True)
    folds = mask_roles(data, kept, targets.at(np.flatnonzero(kept)), "graph", report)
    return replace(dataset, roles=folds)


def mask_roles(
    data: PygGraphs, counts: np.ndarray, targets: Targets, item: str, report: Report
) -> np.ndarray | None:
    """[folds, items], with a fold for each column of the masks. A missing mask marks nothing."""
    known, masks = targets.known, []
    for field in MASKS:
        mask = stacked(data.graphs, field, counts.astype(int)) if field in data.roles else None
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
