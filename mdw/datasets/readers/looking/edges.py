"""The columns of an edge table: its ends, weight and type."""

import numpy as np

from mdw.datasets.assembly import code_labels
from mdw.datasets.options import ChoiceNeeded
from mdw.datasets.readers.building.edges import ENDS
from mdw.datasets.readers.looking.contents import filled, holds_numbers, is_target_again
from mdw.datasets.readers.looking.draft import TableDraft
from mdw.datasets.readers.looking.names import ID_WORDS, NAMES, is_numbered, words
from mdw.datasets.readers.looking.nodes import RowTargets
from mdw.datasets.readers.values import categories, commonest_spellings, numbers, yes_or_no
from mdw.errors import MDWError

MAX_GUESSED_TYPES = 100
LINK_LABELS = (*NAMES["target"], "link", "edge", "isedge", "exists", "linked", "interacts")
# Words that tell an edge's ends apart, where user and movie would tell two kinds of node apart.
END_WORDS = {*NAMES["edge_from"], *NAMES["edge_to"], "a", "b", "i", "j", "x", "y", "left", "right"}
END_WORDS |= {"head", "tail", "parent", "child", "sender", "receiver", "recipient"}
END_WORDS |= {"origin", "dest"}


def is_weighted_list(table: TableDraft) -> bool:
    """As networkx and KONECT write it."""
    name, heading = table.table.name.lower(), table.table.heading
    marked = name.endswith((".edges", ".edgelist")) or heading.startswith(
        ("% sym", "% asym", "% bip")
    )
    three = len(table.header) == 3 or (len(table.header) == 4 and heading.startswith("%"))
    return marked and three and is_numbered(table.header) and holds_numbers(table.cells(2))


def named_ends(table: TableDraft) -> tuple[int, int] | None:
    """Names are tried in pairs: "target" is an end beside "source", but not beside "from"."""
    for names in zip(NAMES["edge_from"], NAMES["edge_to"]):
        start, end = table.find("edge_from", names[:1]), table.find("edge_to", names[1:])
        if start is not None and end is not None and start != end:
            return start, end
    return None


def unnamed_ends(table: TableDraft) -> tuple[int, int] | None:
    """Two columns and no more, once it is settled that their first row is no edge."""
    if not (table.is_open("edge_from") and table.is_open("edge_to")):
        return None
    if is_weighted_list(table):
        return 0, 1
    free = [place for place in table.free() if table.header[place]]
    settled = is_numbered(table.header) or table.draft.columns.header
    return (free[0], free[1]) if len(free) == 2 and settled else None


def take_bipartite(edges: TableDraft, has_nodes: bool) -> None:
    """User 1 is not movie 1. It matters only where an id stands at both ends."""
    draft, part = edges.draft, edges.part()
    draft.applies("bipartite")
    said = draft.columns.bipartite
    if said is None and edges.table.heading.startswith("% bip"):
        said = True
    titles = [part.recipe.all(role)[0].name for role in ENDS]
    a, b = (set(filter(str.isalpha, words(title))) - ID_WORDS for title in titles)
    alike = a & b or (a | b) & END_WORDS or len({title[:3].casefold() for title in titles}) == 1
    if said is False or (
        said is None and (alike or has_nodes or is_numbered(edges.header) or not (a and b))
    ):
        return
    starts, ends = (set(part.ids(role)) - {""} for role in ENDS)
    if not (shared := starts & ends) or (said is None and not all(map(str.isdigit, shared))):
        return
    if said is None:
        raise ChoiceNeeded(
            f"{min(shared)} stands in both {titles[0]} and {titles[1]}. Are those two nodes, in "
            "two sets of ids, or is it one{}?",
            "bipartite",
            [("Two sets of ids", "bipartite", True), ("One set of ids", "bipartite", False)],
        )
    if has_nodes:
        raise MDWError(
            f"With two sets of ids, a node table can't say which node {min(shared)} it means. "
            "Give the two kinds of node different ids."
        )
    draft.decided["bipartite"] = True


def take_weight(edges: TableDraft) -> None:
    place, is_network = edges.find("edge_weight"), edges.place("graph id") is None
    if edges.is_open("edge_weight"):
        if place is not None and np.isnan(numbers(edges.cells(place), ".")).all():
            place = None  # such as weak and strong
        if place is None and is_network:  # a bare list's third column, or what GML calls a value
            found = [2] if is_weighted_list(edges) and 2 in edges.free() else edges.guess(["value"])
            found = [i for i in found if holds_numbers(edges.cells(i))]
            place = next((i for i in found if not (numbers(edges.cells(i), ".") < 0).any()), None)
    decimal = ""
    if place is not None:
        cells = edges.cells(place)
        if holds_numbers(cells) or yes_or_no(cells) is None:  # yes and no have no decimal mark
            decimal = edges.decimal(place)
    edges.take("edge_weight", place, decimal=decimal)


def check_link_labels(edges: TableDraft) -> None:
    """A list of pairs for link prediction has its non-edges in it."""
    for place in edges.guess(LINK_LABELS):
        answers, title = yes_or_no(edges.cells(place)), edges.header[place]
        if answers is not None and 0 in answers and 1 in answers:
            no = edges.cells(place)[int(np.argmax(answers == 0))]
            raise ChoiceNeeded(
                f"{title} is {no} in {int((answers == 0).sum()):,} of the rows of "
                f"{edges.table.name}. If those pairs are not linked, take it as the weight; "
                "otherwise leave it out{}.",
                "edge_weight",
                [
                    ("They are not linked", "edge_weight", title),
                    ("All rows are edges", "ignore", [title]),
                ],
            )


def take_type(edges: TableDraft, known: RowTargets | None) -> None:
    place = edges.find("edge_type")
    if place is not None and edges.is_open("edge_type"):
        labels = categories(edges.cells(place))
        spelling = commonest_spellings(labels)
        codes, types = code_labels([spelling[label] for label in labels])
        if {label.casefold() for label in filled(types)} <= {"directed", "undirected"}:
            place = None  # as Gephi writes
        elif edges.draft.reading.labelled:
            leaks = known is not None and is_target_again(codes.astype(float), *known)
            place = place if 1 < len(types) <= MAX_GUESSED_TYPES and not leaks else None
    edges.take("edge_type", place)
