"""An edge list, with a node table and a graph table if there are any.

With a graph-id column it is a set of graphs to classify. Without one it is a single network.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset, assemble, assemble_network, code_labels
from mdw.datasets.options import Reading
from mdw.datasets.table import NAMES, Table, key
from mdw.datasets.values import categories, classes, is_numeric, numbers
from mdw.errors import MDWError

DRAWING = {"r", "g", "b", "x", "y", "z", "size"}  # what Gephi adds to every node it saves

Node = tuple[str, str]  # its graph's id, and its own


class Nodes(NamedTuple):
    numbers: dict[Node, int]
    types: list[str] | None
    attributes: np.ndarray | None
    classes: list[str]
    names: list[str]
    attribute_names: list[str]


def edge_ends(table: Table, reading: Reading) -> tuple[int, int] | None:
    start = table.find("edge_from", reading)
    end = table.find("edge_to", reading, [start])
    if start is not None and end is not None:
        return start, end
    unnamed = table.header[:2] == ["column 1", "column 2"] and len(table.header) == 2
    return (0, 1) if unnamed else None


def sort_tables(tables: list[Table], reading: Reading) -> tuple[Table, Table | None, Table | None]:
    """The edge, node and graph tables, told apart by their columns."""
    kinds: dict[str, list[Table]] = {"edge": [], "node": [], "graph": []}
    for table in tables:
        if edge_ends(table, reading):
            kinds["edge"].append(table)
    if not kinds["edge"]:
        reading.found |= dict.fromkeys(("smiles_column", "edge_from", "edge_to"))
        raise MDWError(
            f"{tables[0].name} has no column of SMILES, and no two that are plainly an edge's "
            "ends. Choose them (--smiles-column, or --edge-from and --edge-to) from: "
            f"{', '.join(tables[0].header)}."
        )
    many = kinds["edge"][0].find("graph_id", reading) is not None
    for table in tables:
        if table is not kinds["edge"][0] and not edge_ends(table, reading):
            graph = table.find("graph_id", reading)
            node = table.find("node_id", reading, [graph], "nodeid node id")
            kinds["graph" if many and (graph is None or node is None) else "node"].append(table)
    for kind, found in kinds.items():
        if len(found) > 1:
            raise MDWError(
                f"{found[0].name} and {found[1].name} both look like the {kind} table. Give only "
                "one."
            )
    return kinds["edge"][0], next(iter(kinds["node"]), None), next(iter(kinds["graph"]), None)


def node_class_column(table: Table, used: list[int | None], reading: Reading) -> int | None:
    """Gephi calls a node's name its label, so a guess must also repeat as classes do."""
    if reading.columns.target:
        return table.find("target", reading, used)
    for name in NAMES["target"].replace(" y ", " ").split():
        column = table.find("target", reading, used, name)
        if column is not None and (
            name == "class" or len(set(table.cells(column))) <= len(table.rows) / 2
        ):
            return column
    return None


def labels_repeat(table: Table, graph: int, reading: Reading) -> bool:
    """In GML a label is a node's name. Only one that repeats within a graph is a type."""
    label = table.find("name", reading, (), "label")
    return label is not None and len(set(zip(table.cells(graph), table.cells(label)))) < len(
        table.rows
    )


def read_nodes(table: Table | None, many: bool, reading: Reading) -> Nodes:
    if table is None:
        return Nodes({}, None, None, [], [], [])
    graph = table.find("graph_id", reading) if many else None
    own = table.take("node_id", reading, table.find("node_id", reading, [graph]))
    if own is None:
        raise MDWError(
            f"Which column of {table.name} holds the node's id? Choose it (--node-id): "
            f"{', '.join(table.header)}."
        )
    target = (
        None if many else table.take("target", reading, node_class_column(table, [own], reading))
    )
    usual = NAMES["node_type"] + " label" * (
        graph is not None and labels_repeat(table, graph, reading)
    )
    kind = table.take(
        "node_type", reading, table.find("node_type", reading, [graph, own, target], usual)
    )
    title = table.find("name", reading, [graph, own, target, kind], "label name")
    rest = [
        i for i, h in enumerate(table.header) if h and i not in (graph, own, target, kind, title)
    ]
    drawn = {"r", "g", "b"} <= {key(h) for h in table.header}
    numeric = [
        i for i in rest if is_numeric(table, i) and not (drawn and key(table.header[i]) in DRAWING)
    ]
    describe_columns(table, numeric, [i for i in rest if i not in numeric], reading)

    values = [numbers(table, column) for column in numeric]
    types = None if kind is None else categories(table, kind)
    labels = [""] * len(table.rows) if target is None else classes(table, target, reading)
    index: dict[Node, int] = {}
    kept = []
    for row, (line, cells) in enumerate(table.rows):
        node = ("" if graph is None else cells[graph], cells[own])
        gaps = [
            table.header[column] for column, found in zip(numeric, values) if found[row] is None
        ]
        if not node[1] or (many and not node[0]):
            reading.rejected.append((table.name, line, "no id"))
        elif node in index:
            reading.rejected.append((table.name, line, f"node {node[1]} is listed twice"))
        elif gaps:
            reading.rejected.append((table.name, line, f"{gaps[0]} is not a number"))
        else:
            index[node] = len(index)
            kept.append(row)
    return Nodes(
        index,
        None if types is None else [types[row] or "none" for row in kept],
        np.array(values, dtype=float).T[kept] if numeric else None,
        [labels[row] for row in kept],
        [table.rows[row][1][own if title is None else title] for row in kept],
        [key(table.header[column]) for column in numeric],
    )


def describe_columns(table: Table, numeric: list[int], unused: list[int], reading: Reading) -> None:
    def listed(columns: list[int]) -> str:
        return ", ".join(table.header[i] for i in columns[:8]) + ", …" * (len(columns) > 8)

    if numeric:
        reading.note(f"The node attributes are {listed(numeric)}.")
    if unused:
        reading.note(f"The models ignore these columns of {table.name}: {listed(unused)}.")


def read_edges(
    table: Table, ends: tuple[int, int], graph: int | None, nodes: Nodes, reading: Reading
) -> np.ndarray:
    """A node that only the edges name is added, unless it would lack features that others have."""
    closed, pairs = nodes.types is not None or nodes.attributes is not None, []
    for line, cells in table.rows:
        pair = [("" if graph is None else cells[graph], cells[end]) for end in ends]
        unknown = [node for node in pair if node not in nodes.numbers]
        if not all(cells[column] for column in (*ends, graph) if column is not None):
            reading.rejected.append((table.name, line, "an id is missing"))
        elif unknown and closed:
            reading.rejected.append(
                (table.name, line, f"node {unknown[0][1]} is not in the node table")
            )
        else:
            pairs.append([nodes.numbers.setdefault(node, len(nodes.numbers)) for node in pair])
    if not nodes.numbers:
        raise MDWError(f"{table.name} holds no usable edge.")
    return np.array(pairs, dtype=int).reshape(-1, 2)


def per_graph(
    tables: list[Table], role: str, reading: Reading, ends: tuple[int, int]
) -> dict[str, str] | None:
    """Each graph's class or group, from the graph table or else from the edge table."""
    for table in tables:
        graph = table.find("graph_id", reading)
        graph = table.find("name", reading, (), "id name") if graph is None else graph
        column = table.find(role, reading, [graph, *(ends if table is tables[-1] else ())])
        if graph is None or column is None:
            continue
        table.take(role, reading, column)
        found: dict[str, str] = {}
        values = classes(table, column, reading) if role == "target" else categories(table, column)
        for (line, cells), value in zip(table.rows, values):
            if value and found.setdefault(cells[graph], value) != value:
                raise MDWError(
                    f"{table.name}, line {line}: graph {cells[graph]} has both "
                    f"{found[cells[graph]]} and {value} as its {table.header[column]}."
                )
        return found
    tables[0].take(role, reading, None)
    return None


def read_edge_list(name: str, tables: list[Table], reading: Reading) -> Dataset:
    edge_table, node_table, graph_table = sort_tables(tables, reading)
    ends = edge_ends(edge_table, reading) or (0, 1)
    edge_table.take("edge_from", reading, ends[0]), edge_table.take("edge_to", reading, ends[1])
    graph = edge_table.take("graph_id", reading, edge_table.find("graph_id", reading, ends))
    nodes = read_nodes(node_table, graph is not None, reading)
    edges = read_edges(edge_table, ends, graph, nodes, reading)
    reading.note("The models ignore the direction of edges, and repeats.")
    if graph is None:
        if node_table is None:
            edge_table.take("target", reading, None)
        dataset = as_network(name, nodes, edges)
    else:
        dataset = as_graphs(
            name, nodes, edges, [*filter(None, [graph_table]), edge_table], ends, reading
        )
    used = (
        *ends,
        graph,
        *(i for i, h in enumerate(edge_table.header) if h in reading.found.values()),
    )
    describe_columns(
        edge_table, [], [i for i, h in enumerate(edge_table.header) if h and i not in used], reading
    )
    return replace(dataset, attribute_names=nodes.attribute_names)


def as_network(name: str, nodes: Nodes, edges: np.ndarray) -> Dataset:
    added = [own for _, own in list(nodes.numbers)[len(nodes.names) :]]
    types = [] if nodes.types is None else [nodes.types]
    network = assemble_network(
        name, edges, nodes.classes + [""] * len(added), types, nodes.attributes
    )
    return replace(network, node_names=nodes.names + added)


def as_graphs(
    name: str,
    nodes: Nodes,
    edges: np.ndarray,
    tables: list[Table],
    ends: tuple[int, int],
    reading: Reading,
) -> Dataset:
    ids = list(dict.fromkeys(graph for graph, _ in nodes.numbers))
    labels = (
        per_graph(tables, "target", reading, ends) if reading.labelled else dict.fromkeys(ids, "?")
    )
    if labels is None:
        raise MDWError(
            f"The graphs of {tables[-1].name} have no class. Choose its column (--target), or add "
            "a table of graph ids and classes."
        )
    groups, lines = per_graph(tables, "group", reading, ends), first_lines(tables, reading)
    present = set(ids)
    for graph in dict.fromkeys([*ids, *lines]):
        if graph not in labels or graph not in present:
            reason = "has no nodes" if graph in labels or not reading.labelled else "has no class"
            reading.rejected.append(
                (*lines.get(graph, (tables[-1].name, 0)), f"graph {graph} {reason}")
            )
    place = {graph: i for i, graph in enumerate(g for g in ids if g in labels)}
    if not place:
        raise MDWError(f"No graph of {tables[-1].name} has a class. Do the graph ids match?")
    owners = np.array([place.get(graph, -1) for graph, _ in nodes.numbers])
    kept = owners >= 0
    dataset = assemble(
        name,
        owners[kept],
        (kept.cumsum() - 1)[edges[kept[edges[:, 0]]]],
        [labels[graph] for graph in place],
        [] if nodes.types is None else [np.array(nodes.types)[kept].tolist()],
        None if nodes.attributes is None else nodes.attributes[kept],
    )
    coded = None if groups is None else code_labels([groups.get(g, f"\0{g}") for g in place])[0]
    return replace(
        dataset,
        graph_names=list(place),
        groups=coded,
        lines=[lines.get(g, ("", 0))[1] for g in place],
    )


def first_lines(tables: list[Table], reading: Reading) -> dict[str, tuple[str, int]]:
    """Where each graph is first named."""
    lines: dict[str, tuple[str, int]] = {}
    for table in tables:
        if (column := table.find("graph_id", reading)) is not None:
            for line, cells in table.rows:
                lines.setdefault(cells[column], (table.name, line))
    lines.pop("", None)
    return lines
