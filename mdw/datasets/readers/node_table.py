"""The node table that may come with an edge list: ids, types, attributes and targets."""

from typing import NamedTuple

import numpy as np

from mdw.datasets.assembly import Targets, code_labels
from mdw.datasets.dataset import Rejected
from mdw.datasets.options import ChoiceNeeded, Reading
from mdw.datasets.readers.features import drawing_columns, is_id, is_target_again
from mdw.datasets.readers.table import NAMES, Table, key
from mdw.datasets.readers.targets import named_targets, read_targets, take_targets, usual_targets
from mdw.datasets.readers.values import categories, is_numeric, note_odd_cells, numbers
from mdw.words import first_few

Node = tuple[str, str]  # its graph's id, and its own


class Nodes(NamedTuple):
    numbers: dict[Node, int]
    types: list[str] | None
    attributes: np.ndarray | None
    targets: Targets  # of a network's nodes
    names: list[str]
    attribute_names: list[str]


class GraphTargets(NamedTuple):
    place: dict[str, int]  # of each graph id among the targets
    targets: Targets


def node_target_columns(table: Table, own: int, reading: Reading) -> list[int]:
    """A guessed column must repeat its values as classes do, since Gephi's "label" is a name."""
    if reading.columns.target is not None:
        return named_targets(table, reading, [own])
    for column in usual_targets(table, reading, [own, *drawing_columns(table)]):
        name, distinct = key(table.header[column]), len(set(table.cells(column)) - {""})
        plain = name == "class" or (name == "target" and is_numeric(table, column))
        placed = name == "y" and table.called("x") is not None
        if distinct > 1 and (plain or distinct <= table.count / 2) and not placed:
            return [column]
    return []


def values_in_graphs(table: Table, graph: int, column: int) -> int:
    """The number of distinct values in each graph, added up."""
    return len(set(zip(table.cells(graph), table.cells(column))))


def graph_columns(table: Table, graph: int, role: str, reading: Reading) -> list[int]:
    """A graph's target or group, repeated on each of its nodes. It must never become a feature."""
    if role == "target" and reading.columns.target is not None:
        return named_targets(table, reading, [graph])
    graphs = len(set(table.cells(graph)))
    guesses = (table.find(role, reading, [graph], name) for name in NAMES[role].split())
    found = (c for c in guesses if c is not None and values_in_graphs(table, graph, c) == graphs)
    return [column] if (column := next(found, None)) is not None else []


def in_graph(node: Node) -> str:
    return f" in graph {node[0]}" if node[0] else ""


def numbered_nodes(
    table: Table, graph: int | None, own: int, reading: Reading
) -> tuple[dict[Node, int], list[int]]:
    """Each node's number, and the rows that give them."""
    index: dict[Node, int] = {}
    kept = []
    graphs = [""] * table.count if graph is None else table.cells(graph)
    for row, node in enumerate(zip(graphs, table.cells(own))):
        if not node[1] or (graph is not None and not node[0]):
            fault = "no id"
        elif node in index:
            fault = f"node {node[1]} is listed twice"
        else:
            index[node] = len(index)
            kept.append(row)
            continue
        reading.rejected.append(
            Rejected(table.name, table.lines[row], fault + in_graph(node), node[0])
        )
    return index, kept


def type_column(
    table: Table, graph: int | None, taken: list[int | None], targets: Targets, reading: Reading
) -> int | None:
    usual = NAMES["node_type"]
    # In GML a label is a node's name. Only one that repeats within a graph is a type.
    label = table.find("name", reading, taken, "label")
    if graph is not None and label is not None:
        usual += " label" * (values_in_graphs(table, graph, label) < table.count)
    column = table.find("node_type", reading, taken, usual)
    if column is not None and graph is None and not reading.columns.node_type:
        cells = table.cells(column)
        codes = np.where(list(map(bool, cells)), code_labels(cells)[0], np.nan)
        if is_target_again(codes, targets, np.arange(table.count)):
            reading.note(f"{table.header[column]} is the target again, so it is no feature.")
            taken.append(column)
            column = None
    return table.take("node_type", reading, column)


def attribute_columns(
    table: Table,
    rest: list[int],
    graph: int | None,
    targets: Targets,
    items: np.ndarray,
    reading: Reading,
) -> dict[int, np.ndarray]:
    """The columns of numbers that are features. `items` gives each row's place in `targets`."""
    graphs = np.zeros(table.count, int) if graph is None else code_labels(table.cells(graph))[0]
    drawing, wanted = drawing_columns(table), table.among(reading.columns.keep)
    found: dict[int, np.ndarray] = {}
    doubts: dict[str, list[str]] = {}
    for column in (numeric := [i for i in rest if is_numeric(table, i)]):
        title, values, doubt = table.header[column], numbers(table, column), ""
        if column in wanted or not reading.labelled:  # a run picks its own attributes by name
            pass
        elif column in drawing:
            doubt = "part of a drawing"
        elif is_id(title, values, graphs):
            doubt = "an id"
        elif is_target_again(values, targets, items):
            doubt = "the target again"
        if doubt:
            doubts.setdefault(doubt, []).append(title)
            reading.set_aside.append(title)
            continue
        found[column] = values
        note_odd_cells(table, column, values, reading)
    if found:
        reading.note(f"The node attributes are {table.listed(list(found))}.")
    for doubt, titles in doubts.items():
        reading.note(f"Left out as {doubt}: {first_few(titles, 8)}.")
    table.note_unused(sorted(set(rest) - set(numeric)), reading)
    return found


def read_nodes(table: Table | None, of_graphs: GraphTargets | None, reading: Reading) -> Nodes:
    """`of_graphs` is None for the nodes of one network."""
    if table is None:
        return Nodes({}, None, None, Targets.of_classes([]), [], [])
    graph = None if of_graphs is None else table.find("graph_id", reading)
    own = table.take("node_id", reading, table.find("node_id", reading, [graph]))
    if own is None:
        listed = ", ".join(table.header)
        raise ChoiceNeeded(
            f"Which column of {table.name} is the node's id{{}}? {listed}.", "node_id"
        )
    own_targets = Targets.of_classes([""] * table.count)
    taken = [graph, own]
    if of_graphs is None or graph is None:
        columns = node_target_columns(table, own, reading)
        take_targets(table, columns, reading)
        own_targets = read_targets(table, columns, reading) if columns else own_targets
        targets, items = own_targets, np.arange(table.count)
    else:
        columns = [c for r in ("target", "group") for c in graph_columns(table, graph, r, reading)]
        targets = of_graphs.targets
        items = np.array([of_graphs.place.get(g, -1) for g in table.cells(graph)], int)
    taken += columns
    kind = type_column(table, graph, taken, targets, reading)
    title = table.find("name", reading, [*taken, kind], "label name")
    rest = [i for i in table.free(reading, "keep") if table.header[i]]
    rest = [i for i in rest if i not in (*taken, kind, title)]
    attributes = attribute_columns(table, rest, graph, targets, items, reading)
    index, kept = numbered_nodes(table, graph, own, reading)
    types = None if kind is None else categories(table, kind)
    names = table.cells(own if title is None else title)
    return Nodes(
        index,
        None if types is None else [types[row] or "none" for row in kept],
        np.array(list(attributes.values())).T[kept] if attributes else None,
        own_targets.at(kept),
        [names[row] or table.cells(own)[row] for row in kept],
        [key(table.header[column]) for column in attributes],
    )
