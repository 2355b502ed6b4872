"""The columns of a node table: its ids, a network's target, and the features."""

from typing import NamedTuple

import numpy as np

from mdw.datasets.assembly import Targets, code_labels
from mdw.datasets.graph_data import varies
from mdw.datasets.options import ChoiceNeeded
from mdw.datasets.readers.building.edges import ENDS
from mdw.datasets.readers.building.nodes import TARGET_AGAIN
from mdw.datasets.readers.looking.contents import holds_numbers, is_id, is_target_again
from mdw.datasets.readers.looking.draft import TableDraft
from mdw.datasets.readers.looking.names import DRAWING, NAMES, is_numbered
from mdw.datasets.readers.looking.targets import the_target
from mdw.datasets.readers.table import key
from mdw.datasets.readers.values import NO_VALUE, numbers
from mdw.datasets.recipe import NOT_USED


class RowTargets(NamedTuple):
    targets: Targets
    items: np.ndarray  # each row's place among them, or -1


def take_node_id(nodes: TableDraft, edges: TableDraft) -> None:
    """The column that names the edges' ends. A name such as id is not enough."""
    nodes.draft.applies("node_id")
    part = edges.part()
    ends = {own for role in ENDS for own in part.ids(role)} - {""}
    graphs = nodes.part().ids("graph id")

    def matched(place: int) -> int:
        return len(ends.intersection(nodes.cells(place)))

    def could_be(place: int) -> bool:
        pairs = zip(graphs, nodes.cells(place))
        return 2 * matched(place) > len(ends) and len(set(pairs)) == nodes.table.count

    own = nodes.find("node_id")
    matches = 0 if own is None else matched(own)
    better: list[int] = []
    if matches < len(ends) and (nodes.is_open("node_id") or not matches):
        better = [i for i in nodes.free() if matched(i) > matches and could_be(i)]
        better = [i for i in better if matched(i) == len(ends) or 2 * matches <= len(ends)]
    if own is None and better == [0] and nodes.is_open("node_id"):
        own = 0
    elif own is None or better or (ends and not matches):
        columns = nodes.recipe().in_file_order
        name, titles = nodes.table.name, [columns[i].title for i in better]
        problem = f"Which column of {name} is the node's id"
        if own is not None:
            problem = (
                f"{nodes.header[own]} in {name} names {matches:,} of the {len(ends):,} nodes that "
                "the edges join. Which column is the node's id"
            )
            titles += [nodes.header[own]] * bool(matches)
        raise ChoiceNeeded(
            f"{problem}{{}}? It has: {', '.join(c.title for c in columns[:40])}.",
            "node_id",
            [(title, "node_id", title) for title in titles[:3]],
        )
    # A node table that lists a node called NA says that there is one.
    listed = NO_VALUE.intersection(nodes.cells(own))
    end_columns = [column for role in ENDS for column in part.recipe.all(role)]
    joined = [column.place for column in end_columns if listed.intersection(part.cells(column))]
    for place in joined:
        edges.give(place, edges.given[place].role, literal=True, hint="", flag="")
    nodes.take("node_id", own, **({"literal": True} if joined else nodes.blanks(own)))


def drawing_columns(nodes: TableDraft) -> set[int]:
    """Where Gephi, yEd and Cytoscape put each node, and how large and in what colour."""
    keys = set(map(key, nodes.header))
    marked = {"r", "g", "b"} <= keys or bool(keys & {"suid", "shapetype"})
    if not (marked or (nodes.table.is_drawing and {"x", "y"} <= keys)):
        return set()
    return {i for i, title in enumerate(nodes.header) if key(title) in DRAWING}


def node_targets(nodes: TableDraft) -> list[int]:
    """A guessed column must repeat its values as classes do, since Gephi's "label" is a name."""
    if not nodes.is_open("target"):
        return nodes.chosen("target")

    def is_likely(place: int) -> bool:
        name, cells = key(nodes.header[place]), nodes.cells(place)
        plain = name == "class" or (name == "target" and holds_numbers(cells))
        placed = place in drawing or (name == "y" and nodes.table.called("x") is not None)
        distinct = len(set(cells) - {""})
        return distinct > 1 and (plain or distinct <= len(cells) / 2) and not placed

    drawing = drawing_columns(nodes)
    # A bare list of ids and one more column, as SNAP gives its communities.
    bare = nodes.free() if len(nodes.header) == 2 and is_numbered(nodes.header) else []
    likely = list(filter(is_likely, nodes.guess(NAMES["target"]) or bare))
    return likely and the_target(nodes, sorted(likely))


def take_features(nodes: TableDraft, known: RowTargets) -> None:
    graphs = code_labels(nodes.part().ids("graph id"))[0]
    take_node_type(nodes, graphs, known)
    for place in nodes.guess(["label", "name"])[:1]:
        nodes.give(place, "name")
    drawing = drawing_columns(nodes)
    for place in nodes.free():
        if not (nodes.header[place] and holds_numbers(nodes.cells(place))):
            continue
        decimal, why = nodes.decimal(place), ""
        if nodes.draft.reading.labelled and place not in nodes.kept:  # a run picks its own by name
            values = numbers(nodes.cells(place), decimal)
            if place in drawing:
                why = "part of a drawing"
            elif is_id(nodes.header[place], values, graphs):
                why = "an id"
            elif is_target_again(values, *known):
                why = TARGET_AGAIN
            elif not varies(values):
                why = "constant"
        nodes.give(place, NOT_USED if why else "attribute", decimal=decimal, why=why)


def take_node_type(nodes: TableDraft, graphs: np.ndarray, known: RowTargets) -> None:
    many = nodes.place("graph id") is not None
    # In GML a label is a node's name. Only one that repeats within a graph is a type.
    labels = [nodes.cells(place) for place in nodes.guess(["label"]) if many]
    repeats = any(len(set(zip(graphs.tolist(), cells))) < len(cells) for cells in labels)
    place = nodes.find("node_type", NAMES["node_type"] + ["label"] * repeats)
    if place is not None and not many and nodes.is_open("node_type"):
        cells = nodes.cells(place)
        if is_target_again(np.where(list(map(bool, cells)), code_labels(cells)[0], np.nan), *known):
            nodes.give(place, NOT_USED, why=TARGET_AGAIN)
            place = None
    nodes.take("node_type", place)
