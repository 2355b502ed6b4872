"""The node table that may come with an edge list."""

from typing import NamedTuple

import numpy as np

from mdw.datasets.graph_data import Rejected
from mdw.datasets.readers.building.parts import Part
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import key
from mdw.datasets.readers.values import categories, numbers
from mdw.datasets.recipe import NOT_USED
from mdw.words import first_few

Node = tuple[str, str]  # its graph's id, and its own
TARGET_AGAIN = "the target again"


class Nodes(NamedTuple):
    numbers: dict[Node, int]
    rows: list[int]  # of the table, one for each node that it gives
    types: list[str] | None
    attributes: np.ndarray | None
    names: list[str]
    attribute_names: list[str]


def in_graph(node: Node) -> str:
    return f" in graph {node[0]}" if node[0] else ""


def read_nodes(part: Part | None, report: Report) -> Nodes:
    if part is None:
        return Nodes({}, [], None, None, [], [])
    attributes = read_attributes(part, report)
    part.note_unused(report)
    index, rows = numbered_nodes(part, report)
    kind, title, ids = part.recipe.one("node type"), part.recipe.one("name"), part.ids("node id")
    types = categories(part.cells(kind)) if kind else None
    names = part.cells(title) if title else ids
    return Nodes(
        index,
        rows,
        None if types is None else [types[row] or "none" for row in rows],
        np.array(attributes).T[rows] if attributes else None,
        [names[row] or ids[row] for row in rows],
        [key(column.name) for column in part.recipe.all("attribute")],
    )


def read_attributes(part: Part, report: Report) -> list[np.ndarray]:
    left_out: dict[str, list[str]] = {}
    for column in part.recipe.all(NOT_USED):
        if column.decimal:
            left_out.setdefault(column.why, []).append(column.name)
        elif column.why == TARGET_AGAIN:
            report.note(f"{column.name} is the target again, so it is no feature.")
    columns = part.recipe.all("attribute")
    attributes = [numbers(part.cells(column), column.decimal) for column in columns]
    for column, values in zip(columns, attributes):
        if np.isnan(values).any():
            part.note_odd_cells(column, values.tolist(), report)
    if columns:
        report.note(f"The node attributes are {first_few([c.name for c in columns], 8)}.")
    report.note(*(f"Left out as {why}: {first_few(names, 8)}." for why, names in left_out.items()))
    return attributes


def numbered_nodes(part: Part, report: Report) -> tuple[dict[Node, int], list[int]]:
    """Each node's number, and the rows that give them."""
    index: dict[Node, int] = {}
    rows = []
    table, many = part.table, part.recipe.one("graph id")
    for row, node in enumerate(zip(part.ids("graph id"), part.ids("node id"))):
        if not node[1] or (many and not node[0]):
            fault = "no id"
        elif node in index:
            fault = f"node {node[1]} is listed twice"
        else:
            index[node] = len(index)
            rows.append(row)
            continue
        report.rejected.append(
            Rejected(table.name, table.lines[row], fault + in_graph(node), node[0])
        )
    return index, rows
