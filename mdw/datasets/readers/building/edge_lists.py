"""An edge list, with a node table and a graph table if there are any.

With a graph-id column it is a set of graphs. Without one it is a single network.
"""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdw.datasets.assembly import Targets, assemble, assemble_network, code_groups
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import InputRow, Rejected
from mdw.datasets.options import ChoiceNeeded
from mdw.datasets.readers.building.edges import read_edges
from mdw.datasets.readers.building.folds import column_folds
from mdw.datasets.readers.building.nodes import read_nodes
from mdw.datasets.readers.building.parts import Part
from mdw.datasets.readers.building.targets import read_targets
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.values import categories
from mdw.datasets.recipe import Column, Recipe
from mdw.errors import MDWError

Parts = dict[str, Part]  # by their kind: edges, nodes and graphs


class GraphTargets(NamedTuple):
    place: dict[str, int]  # of each graph id among the targets
    targets: Targets


def build_edge_list(
    name: str, parts: Parts, recipe: Recipe, labelled: bool, report: Report
) -> Dataset:
    report.note("The models ignore the direction of edges.")
    build = as_graphs if parts["edges"].recipe.one("graph id") else as_network
    dataset, table = build(name, parts, recipe, labelled, report), parts["edges"].table
    if labelled and table.count and not len(dataset.edges):
        raise ChoiceNeeded(
            f"No edge is left of {table.name}: each row lacks an end, joins a node to itself or "
            "has the weight 0. Check which columns are its ends and its weight{}.",
            "edge_from",
            more=", --edge-to and --edge-weight",
        )
    return dataset


def as_network(name: str, parts: Parts, recipe: Recipe, labelled: bool, report: Report) -> Dataset:
    part = parts.get("nodes")
    targets = read_targets(part, recipe, report) if part else Targets.of_classes([])
    nodes = read_nodes(part, report)
    edges = read_edges(parts["edges"], nodes, recipe.bipartite, labelled, report)
    added = [own for _, own in islice(nodes.numbers, len(nodes.names), None)]
    nodes.numbers.clear()  # the largest thing in memory
    targets = targets.at(nodes.rows + [-1] * len(added))
    types = [] if nodes.types is None else [nodes.types]
    network = assemble_network(
        name, edges.ends, targets, types, nodes.attributes, **edges.features()
    ).with_names(nodes=nodes.names + added, attributes=nodes.attribute_names)

    def cells_of(column: Column) -> list[str]:
        cells = parts["nodes"].cells(column)
        return [cells[row] for row in nodes.rows] + [""] * len(added)

    return replace(network, roles=column_folds(recipe.all("split"), cells_of, targets, report))


def per_graph(part: Part, values: Targets, columns: list[Column]) -> GraphTargets:
    """One value for each graph, from rows that may repeat it or leave it blank."""
    ids = part.ids("graph id")
    first: dict[str, int] = {}
    rows = np.flatnonzero(values.known)
    firsts = np.array([first.setdefault(ids[row], row) for row in rows.tolist()], int)
    ours, theirs = (values.values[each].reshape(-1, len(columns)) for each in (rows, firsts))
    differs = (ours != theirs) & ((ours == ours) | (theirs == theirs))  # two NaN are alike
    for at, column in np.argwhere(differs)[:1]:
        raise MDWError(
            f"{part.table.where(rows[at])}: graph {ids[rows[at]]} has both "
            f"{theirs[at, column]} and {ours[at, column]} as its {columns[column].name}."
        )
    return GraphTargets({g: i for i, g in enumerate(first)}, values.at(list(first.values())))


def graph_targets(parts: Parts, recipe: Recipe, report: Report) -> GraphTargets:
    part = next((part for part in parts.values() if part.recipe.one("target")), None)
    if part is None:
        return GraphTargets({}, Targets.of_classes([]))
    part = part.without_repeats()
    return per_graph(part, read_targets(part, recipe, report), part.recipe.all("target"))


def graph_labels(parts: Parts, ids: list[str], column: Column) -> list[str]:
    """Each graph's label in the column of a group or a split."""
    part = next(part for part in parts.values() if column in part.recipe.columns)
    at, found = per_graph(part, Targets.of_classes(categories(part.labels(column))), [column])
    return [found.values[at[graph]] if graph in at else "" for graph in ids]


def as_graphs(name: str, parts: Parts, recipe: Recipe, labelled: bool, report: Report) -> Dataset:
    found = graph_targets(parts, recipe, report)
    nodes = read_nodes(parts.get("nodes"), report)
    edges = read_edges(parts["edges"], nodes, recipe.bipartite, labelled, report)
    present = dict.fromkeys(graph for graph, _ in nodes.numbers)
    ids = [graph for graph in present if graph in found.place or not labelled]
    if not ids:
        raise MDWError(
            f"No graph of {parts['edges'].table.name} has a target. Do the graph ids match?"
        )
    place = {graph: i for i, graph in enumerate(ids)}
    lines = first_lines(parts)
    problems = {
        graph: f"graph {graph} has no {'target' if graph in present else 'nodes'}"
        for graph in lines
        if graph not in place
    }
    report.rejected += [Rejected(*lines[g], why, g, whole=True) for g, why in problems.items()]
    owners = np.array([place.get(graph, -1) for graph, _ in nodes.numbers])
    nodes.numbers.clear()  # the largest thing in memory
    kept = owners >= 0
    edges = edges.only(kept[edges.ends[:, 0]])
    targets = Targets.of_classes(["?"] * len(ids))
    if labelled:
        targets = found.targets.at([found.place[graph] for graph in ids])
    dataset = assemble(
        name,
        owners[kept],
        (kept.cumsum(dtype=np.int32) - 1)[edges.ends],
        targets,
        [] if nodes.types is None else [np.array(nodes.types, object)[kept]],
        None if nodes.attributes is None else nodes.attributes[kept],
        **edges.features(),
    )
    groups = [code_groups(graph_labels(parts, ids, c), ids) for c in recipe.all("group")]
    roles = column_folds(recipe.all("split"), partial(graph_labels, parts, ids), targets, report)
    dataset = replace(dataset, groups=next(iter(groups), None), roles=roles)
    dataset = dataset.with_names(graphs=ids, attributes=nodes.attribute_names)
    dataset = dataset.with_origin(lines=[lines.get(graph, ("", 0))[1] for graph in ids])
    if labelled:
        return dataset
    header, cells = graph_rows(parts)
    rows = [
        InputRow(
            line, place.get(g), cells.get(g) or [g, *[""] * (len(header) - 1)], problems.get(g, "")
        )
        for g, (_, line) in lines.items()
    ]
    return dataset.with_origin(input_columns=header, inputs=rows)


def graph_rows(parts: Parts) -> tuple[list[str], dict[str, list[str]]]:
    """The header and each graph's row of the graph table, with the id first."""
    if "graphs" not in parts:
        return [parts["edges"].recipe.all("graph id")[0].name], {}
    table, graph = parts["graphs"].table, parts["graphs"].recipe.all("graph id")[0].place
    order = sorted(range(len(table.header)), key=lambda column: column != graph)
    rows = {cells[graph]: [cells[i] for i in order] for _, cells in table.rows()}
    return [table.header[i] for i in order], rows


def first_lines(parts: Parts) -> dict[str, tuple[str, int]]:
    """Where each graph is first named."""
    lines: dict[str, tuple[str, int]] = {}
    for part in filter(None, map(parts.get, ("graphs", "nodes", "edges"))):
        for line, graph in zip(part.table.lines, part.ids("graph id")):
            lines.setdefault(graph, (part.table.name, line))
    lines.pop("", None)
    return lines
