"""An edge list with its node and graph tables: which table is which, and where the target is."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mdw.datasets.options import ChoiceNeeded
from mdw.datasets.readers.building.edge_lists import graph_targets
from mdw.datasets.readers.building.targets import read_targets
from mdw.datasets.readers.looking import edges as edge_columns
from mdw.datasets.readers.looking.draft import Draft, TableDraft
from mdw.datasets.readers.looking.names import NAMES
from mdw.datasets.readers.looking.nodes import RowTargets, node_targets, take_features, take_node_id
from mdw.datasets.readers.looking.splits import take_split
from mdw.datasets.readers.looking.targets import (
    likely_targets,
    possible_targets,
    take_targets,
    the_target,
)
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.table import Table
from mdw.datasets.recipe import NOT_USED
from mdw.errors import MDWError


def look_at_edge_list(draft: Draft) -> None:
    tables = sort_tables(draft)
    edges, nodes = tables["edges"], tables.get("nodes")
    if nodes and nodes.place("node id") is None:
        take_node_id(nodes, edges)
    edge_columns.take_bipartite(edges, nodes is not None)
    if edges.place("graph id") is None:
        look_at_network(edges, nodes)
    else:
        look_at_graphs(draft, tables)


def sort_tables(draft: Draft) -> dict[str, TableDraft]:
    """The edge, node and graph tables, told apart by their columns unless their kind is given."""
    unknown = [table for table in draft.tables if not table.kind]
    if not any(table.kind == "edges" for table in draft.tables):
        take_ends(draft, unknown)
    edges = next(table for table in draft.tables if table.kind == "edges")
    many = edges.place("graph id") is not None
    tables: dict[str, TableDraft] = {}
    for table in draft.tables:
        if not table.kind:
            has_nodes = table.find("node_id", ["nodeid", "node", "id"]) is not None
            is_graphs = many and not (has_nodes and table.find("graph_id") is not None)
            table.kind = "graphs" if is_graphs else "nodes"
        if table.kind == NOT_USED:
            continue
        if (first := tables.setdefault(table.kind, table)) is not table:
            raise MDWError(
                f"{first.table.name} and {table.table.name} both look like the {table.kind[:-1]} "
                "table. Give only one."
            )
        if table.kind == "graphs" and not many:
            raise ChoiceNeeded(
                f"{table.table.name} is a graph table, but {edges.table.name} has no graph id. "
                "Choose its column{}.",
                "graph_id",
            )
        if many and table.place("graph id") is None:
            others = ["id", "name"] if table.kind == "graphs" else []
            if (place := table.find("graph_id", NAMES["graph_id"] + others)) is None:
                raise MDWError(
                    f"{table.table.name} doesn't say which graph a row is of. Give it a column "
                    f"called {edges.header[edges.place('graph id') or 0]}."
                )
            table.give(place, "graph id", **table.blanks(place))
    return tables


def take_ends(draft: Draft, tables: list[TableDraft]) -> None:
    """A list without names is the edge table only if no other table names its ends."""
    draft.applies("edge_from", "edge_to")
    for ends_of in (edge_columns.named_ends, edge_columns.unnamed_ends):
        if found := [(table, ends) for table in tables if (ends := ends_of(table))]:
            if len(found) == 2 and ends_of is edge_columns.unnamed_ends:
                a, b = sorted((table.table for table, _ in found), key=lambda table: table.count)
                raise ChoiceNeeded(
                    f"{a.name} and {b.name} both look like the edge table. Give only one, or say "
                    "which is the node table{}.",
                    "nodes",
                    [(f"{each.name} has the nodes", "nodes", each.name) for each in (a, b)],
                )
            for table, ends in found:
                table.kind = "edges"
                for option, place in zip(("edge_from", "edge_to"), ends):
                    table.take(option, place, **table.blanks(place))
                graph = table.find("graph_id")
                table.take("graph_id", graph, **({} if graph is None else table.blanks(graph)))
            return
    draft.applies("smiles_column")
    raise no_ends((tables or draft.tables)[0].table, draft)


def no_ends(table: Table, draft: Draft) -> ChoiceNeeded:
    problem = f"{table.name} has no column of SMILES, and no two that are plainly an edge's ends."
    listed = ", ".join(title or f"column {i + 1}" for i, title in enumerate(table.header[:40]))
    if len(table.header) > 3 and abs(len(table.header) - table.count) < 3:
        problem += " An adjacency matrix would hold only numbers, and name rows as it does columns."
    header_guessed = table.dialect and table.dialect.header and draft.columns.header is None
    if header_guessed and len(table.header) == 2:
        return ChoiceNeeded(
            f"{problem} Is its first row ({listed}) an edge, or a header{{}}?",
            "header",
            [("It is an edge", "header", False), ("It is a header", "header", True)],
        )
    return ChoiceNeeded(
        f"{problem} Choose them{{}} from: {listed}.",
        "smiles_column",
        more=", or --edge-from and --edge-to",
    )


def look_at_network(edges: TableDraft, nodes: TableDraft | None) -> None:
    draft = edges.draft
    draft.applies("target")
    if nodes:
        take_split(nodes)
        take_targets(nodes, node_targets(nodes))
        if not nodes.recipe().all("target"):  # the link task takes no folds
            for column in nodes.recipe().all("split"):
                nodes.give(column.place, NOT_USED, why="a split, but there is no target")
        targets = read_targets(nodes.part(), draft.recipe(), Report())
        take_features(nodes, RowTargets(targets, np.arange(nodes.table.count)))
    take_split(edges, None)
    edge_columns.take_weight(edges)
    edge_columns.take_type(edges, None)
    if edges.table.dialect or not edges.table.roles:  # what a graph lists are its edges
        edge_columns.check_link_labels(edges)


def is_of_graphs(table: TableDraft, place: int) -> bool:
    """Has this column one value in each graph?"""
    pairs = set(zip(table.part().ids("graph id"), table.cells(place)))
    graphs = [graph for graph, cell in pairs if cell]
    return len(set(graphs)) == len(graphs)


def look_at_graphs(draft: Draft, tables: dict[str, TableDraft]) -> None:
    edges, nodes = tables["edges"], tables.get("nodes")
    in_order = [tables[kind] for kind in ("graphs", "edges", "nodes") if kind in tables]
    if draft.reading.labelled:
        draft.applies("target", "group")
        for table in in_order:
            take_split(table, partial(is_of_graphs, table))
        take_targets(*graph_target(in_order))
        for table in in_order:
            place = table.find("group")
            if place is not None and (table is not nodes or is_of_graphs(table, place)):
                table.take("group", place)
                break
    parts = {kind: table.part() for kind, table in tables.items()}
    found = graph_targets(parts, draft.recipe(), Report())

    def known(table: TableDraft) -> RowTargets:
        items = [found.place.get(graph, -1) for graph in table.part().ids("graph id")]
        return RowTargets(found.targets, np.array(items, int))

    for table in in_order:
        leave_out_copies(table, draft.recipe().names, table is nodes)
    if nodes:
        take_features(nodes, known(nodes))
    edge_columns.take_weight(edges)
    edge_columns.take_type(edges, known(edges))


def graph_target(tables: list[TableDraft]) -> tuple[TableDraft, list[int]]:
    """In the graph table; or repeated on each of a graph's edges or nodes."""
    guessing = tables[0].is_open("target")
    for table in tables:
        if not guessing:
            if places := table.chosen("target"):
                return table, places
            continue
        named = table.guess(NAMES["target"])
        candidates = [i for i in table.free() if i in named or table.kind == "graphs"]
        if places := likely_targets(table, [i for i in candidates if is_of_graphs(table, i)]):
            return table, the_target(table, places)
        vector = [i for i in table.table.among(["y"]) if i in table.free()]
        if table.kind != "nodes" and (places := named[:1] or vector):
            return table, places
    if guessing and tables[0].kind == "graphs" and (places := possible_targets(tables[0])):
        return tables[0], the_target(tables[0], places)
    for table in tables:  # of one class only, or of one graph
        for place in table.guess(NAMES["target"]) if guessing else []:
            if is_of_graphs(table, place):
                return table, [place]
    edges = next(table for table in tables if table.kind == "edges")
    raise ChoiceNeeded(
        f"The graphs of {edges.table.name} have no class or other target. Choose its column{{}}, "
        "or add a table of graph ids and targets.",
        "target",
    )


def leave_out_copies(table: TableDraft, names: Callable[[str], list[str]], is_nodes: bool) -> None:
    """A graph's target or group that is repeated in another table must never become a feature."""
    for role in ("target", "group"):
        places = table.table.among(names(role))
        if is_nodes and table.is_open(role):
            places += [i for i in table.guess(NAMES[role]) if is_of_graphs(table, i)][:1]
        for place in places:
            if place not in table.given and is_of_graphs(table, place):
                table.give(place, NOT_USED, why=f"the graph's {role}")
