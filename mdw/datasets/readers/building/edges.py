"""The table of edges: their ends, weights and types."""

import re
from array import array
from typing import Any, NamedTuple

import numpy as np

from mdw.datasets.assembly import Coded, code_labels
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import NONE, ChoiceNeeded
from mdw.datasets.readers.building.nodes import Nodes, in_graph
from mdw.datasets.readers.building.parts import Part, one_spelling
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.rows import plain_label
from mdw.datasets.readers.values import categories, is_blank, numbers, yes_or_no
from mdw.errors import MDWError
from mdw.words import counted

WHOLE_AS_FLOAT = re.compile(r"-?\d+\.0|\d(\.\d+)?[eE]\+\d+")  # by pandas beside a blank, or by R
ENDS = ("edge from", "edge to")


class Edges(NamedTuple):
    ends: np.ndarray
    types: Coded | None
    weights: np.ndarray | None

    def only(self, kept: np.ndarray) -> "Edges":
        types = None
        if self.types is not None:
            used, codes = np.unique(self.types.codes[kept], return_inverse=True)
            types = Coded(codes.astype(np.int32), [self.types.labels[code] for code in used])
        return Edges(self.ends[kept], types, None if self.weights is None else self.weights[kept])

    def features(self) -> dict[str, Any]:
        return {"edge_labels": self.types, "edge_weights": self.weights}


def read_edges(part: Part, nodes: Nodes, bipartite: bool, labelled: bool, report: Report) -> Edges:
    weights, types = read_weights(part, labelled, report), None
    if column := part.recipe.one("edge type"):
        labels = one_spelling(categories(part.cells(column)), "edge type", report)
        types = Coded(*code_labels([label or "none" for label in labels]))
        report.note(f"The edge types are {column.name}.")
    part.note_unused(report)
    ends = read_ends(part, nodes, bipartite, labelled, report)
    return Edges(ends, types, weights).only(ends[:, 0] >= 0)


def read_ends(
    part: Part, nodes: Nodes, bipartite: bool, labelled: bool, report: Report
) -> np.ndarray:
    """Each row's two nodes, or -1 twice where it can't be used.

    A node that only the edges name is added, unless it would lack features that others have.
    """
    table, many = part.table, part.recipe.one("graph id")
    closed = nodes.types is not None or nodes.attributes is not None
    index, pairs = nodes.numbers, array("i")
    ends = [part.ids(role) for role in ENDS]
    if bipartite:
        titles = [part.recipe.all(role)[0].name for role in ENDS]
        ends = [[own and f"{title}: {own}" for own in ids] for title, ids in zip(titles, ends)]
    unmatched: dict[str, str] = {}  # the first such row of each graph
    for line, owner, start, end in zip(table.lines, part.ids("graph id"), *ends):
        a, b = (owner, start), (owner, end)
        if not (start and end and (owner or not many)):
            fault = "an id is missing"
            if (start or end) and (owner or not many) and not closed:  # a node without an edge
                index.setdefault(a if start else b, len(index))
        elif closed and (a not in index or b not in index):
            fault = f"the node table lacks node {end if a in index else start}"
            unmatched.setdefault(owner, f"line {line}: {fault}")
        else:
            pairs.extend((index.setdefault(a, len(index)), index.setdefault(b, len(index))))
            continue
        report.rejected.append(Rejected(table.name, line, fault + in_graph(a), owner))
        pairs.extend((-1, -1))
    found = np.frombuffer(pairs, np.int32).reshape(-1, 2)
    if not index:
        raise MDWError(f"{table.name} holds no usable edge.")
    if unmatched and labelled:
        joined = {graph for graph, end in zip(part.ids("graph id"), found[:, 0]) if end >= 0}
        for graph in unmatched.keys() & {graph for graph, _ in index} - joined:
            raise ChoiceNeeded(
                f"{f'Graph {graph}' if graph else 'The network'} would lose all its edges "
                f"({table.name}, {unmatched[graph]}). Mend the ids, or choose their column{{}}.",
                "node_id",
            )
    for owner, name in index:
        whole = plain_label(name) if WHOLE_AS_FLOAT.fullmatch(name) else name
        if whole != name and (owner, whole) in index:
            raise MDWError(
                f"{table.name} has both the ids {whole} and {name}. If they are one node, "
                "save the ids as whole numbers; if not, rename one."
            )
    return found


def read_weights(part: Part, labelled: bool, report: Report) -> np.ndarray | None:
    if (column := part.recipe.one("edge weight")) is None:
        return None
    cells = part.cells(column)
    weights = numbers(cells, column.decimal) if column.decimal else np.asarray(yes_or_no(cells))
    for row in np.flatnonzero(~(weights >= 0)).tolist():
        if not is_blank(cells[row]):
            raise unusable_weight(part.table.where(row), repr(cells[row][:30]))
    return filled_weights(weights, column.name, labelled, report)


def unusable_weight(where: str, weight: str) -> MDWError:
    return ChoiceNeeded(
        f"{where} has the edge weight {weight}, but a weight is a number of 0 or more. Mend it, "
        "take a sign as the edge's type, or choose no weights{}.",
        "edge_weight",
        [("Go on without weights", "edge_weight", NONE)],
    )


def filled_weights(
    weights: np.ndarray, title: str, labelled: bool, report: Report
) -> np.ndarray | None:
    """A blank is 1, as in networkx. To train on, weights that are all 1 are no weights."""
    filled = np.where(np.isnan(weights), 1.0, weights)
    if labelled and (filled == 1).all():
        return None
    report.note(f"The edge weights are {title}.")
    if blanks := int(np.isnan(weights).sum()):
        report.note(f"The weight of {counted(blanks, 'edge')} is blank, and is taken as 1.")
    return filled
