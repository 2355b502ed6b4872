"""networkx graphs, and the files that networkx reads. They become tables like any other."""

import io
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import networkx as nx

from mdw.config.limits import MAX_TABLE_BYTES
from mdw.datasets.options import Reading
from mdw.datasets.readers.files import File, check_declared_nodes, check_size, parsed_as
from mdw.datasets.readers.frames import as_text
from mdw.datasets.readers.looking.draft import Draft
from mdw.datasets.readers.looking.names import NAMES
from mdw.datasets.readers.table import Table, key
from mdw.datasets.recipe import NOT_USED
from mdw.errors import MDWError

Record = tuple[list[str], Mapping[Any, Any]]  # its ids, and its attributes
PAJEK_DRAWING = ("id", "x", "y", "shape", "x_fact", "y_fact", "ic", "bc", "lc", "bw", "fos", "size")


def checked_xml(text: str) -> str:
    if "<!ENTITY" in text:  # the way a small XML file swells to gigabytes
        raise ValueError("it defines XML entities, which MDW doesn't read")
    return text.lstrip()


def parse_graphml(text: str) -> nx.Graph:
    # networkx reads the graph inside one of yEd's groups, but only if the group is open.
    text, groups = re.subn(r'yfiles\.foldertype="\w+"', 'yfiles.foldertype="group"', text)
    if len(re.findall(r"<graph[\s>]", text)) > 1 + groups:
        raise ValueError("it holds more than one graph. Give a zip with a file for each")
    return nx.parse_graphml(checked_xml(text))


def parse_gml(text: str) -> nx.Graph:
    # igraph writes NaN and Inf where networkx expects capitals.
    text = re.sub(r'("[^"]*")|\b(?:NaN|Inf)\b', lambda found: found[1] or found[0].upper(), text)
    # As a multigraph, or networkx would refuse an edge that is listed twice.
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None)


def parse_gexf(text: str) -> nx.Graph:
    graph = nx.read_gexf(io.StringIO(checked_xml(text)))
    for *_, values in graph.edges(data=True):
        values.pop("id", None)
    return graph


def parse_pajek(text: str) -> nx.Graph:
    """networkx reads only a file that lists every vertex, and then one kind of line."""
    sections = re.split(r"(?m)^[ \t]*\*(\w+)(.*)", re.sub(r"(?m)^[ \t]*%.*", "", text))
    vertices: dict[str, str] = {}
    arcs: list[str] = []
    for title, rest, body in zip(map(str.lower, sections[1::3]), sections[2::3], sections[3::3]):
        rows = [line.split() for line in body.split("\n") if line.strip()]
        if title == "vertices" and not vertices:
            check_declared_nodes(count := int(rest.split()[0]), len(text))
            vertices = {str(i): f"{i} {i}" for i in range(1, count + 1)}
            vertices |= {row[0]: " ".join(row) for row in rows if len(row) > 1}
        elif title in ("arcs", "edges"):
            arcs += map(" ".join, rows)
        elif title in ("arcslist", "edgeslist"):
            arcs += [f"{row[0]} {end}" for row in rows for end in row[1:]]
        elif title == "matrix":
            arcs += [
                f"{i} {j} {w}"
                for i, row in enumerate(rows, 1)
                for j, w in enumerate(row, 1)
                if float(w)
            ]
        elif title != "network":
            raise ValueError(f"it has a section *{title}, besides one network")
    # By their numbers, since networkx would merge two vertices that have one label.
    words = {number: shlex.split(line) for number, line in vertices.items()}
    numbered = [shlex.join([number, number, *line[2:]]) for number, line in words.items()]
    graph = nx.parse_pajek([f"*vertices {len(words)}", *numbered, "*arcs", *arcs])
    if len(graph) != len(words) or graph.number_of_edges() != len(arcs) or not words:
        raise ValueError("its edges don't fit its list of vertices")
    for number, values in graph.nodes(data=True):
        for name in PAJEK_DRAWING:
            values.pop(name, None)
        values["name"] = words[number][1]
    return graph


def parse_sif(text: str) -> nx.Graph:
    """Cytoscape's: a node, a kind of interaction, and its partners. Tabs separate, or spaces."""
    graph = nx.MultiDiGraph()
    separator = "\t" if "\t" in text.strip() else None
    for number, line in enumerate(text.split("\n"), 1):
        words = [word.strip() for word in line.split(separator) if word.strip()]
        if len(words) == 2:
            raise ValueError(f"line {number} has a node and an interaction, but no partner")
        graph.add_nodes_from(words[:1])
        graph.add_edges_from((words[0], end, {"interaction": words[1]}) for end in words[2:])
    return graph


PARSERS = {
    ".graphml": parse_graphml,
    ".gml": parse_gml,
    ".gexf": parse_gexf,
    ".net": parse_pajek,
    ".sif": parse_sif,
}


def parse_graph(file: File) -> nx.Graph:
    with parsed_as(file.name, file.suffix[1:].replace("net", "Pajek")):
        return PARSERS[file.suffix](file.text())


def read_networkx_list(file: File, separator: str) -> Table:
    """An edge list with a dictionary at the end of each line, as networkx writes it by default."""
    check_size(file.name, [file], MAX_TABLE_BYTES)
    text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", file.text())  # as numpy 2 shows its numbers
    lines = [line.strip() for line in text.split("\n") if line.strip() and line.lstrip()[0] != "#"]
    with parsed_as(file.name, "an edge list of networkx"):
        graph = nx.parse_edgelist(lines, None, separator.strip(" ") or None, nx.MultiDiGraph)
        if graph.number_of_edges() != len(lines):
            raise ValueError("some line has only one node")
    return replace(graph_tables({"": graph}, many=False)[1], name=file.name)


def flat(values: Mapping[Any, Any]) -> dict[str, str]:
    """A vector attribute becomes several columns. Nested ones, such as GML's graphics, are left."""
    cells: dict[str, str] = {}
    for name, value in values.items():
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, list | tuple):
            parts = value[0] if len(value) == 1 and isinstance(value[0], list) else value
            cells |= {f"{name} {i}": as_text(each) for i, each in enumerate(parts)}
        elif not isinstance(value, dict) and value is not None:
            cells[str(name)] = as_text(value)
    return cells


def as_table(kind: str, ids: dict[str, str], records: Callable[[], Iterable[Record]]) -> Table:
    """`ids` are titles and roles. The records are gone through twice, to spare memory."""
    taken = {key(title) for title in ids}
    titles = dict.fromkeys(title for _, values in records() for title in flat(values))
    header = [title for title in titles if key(title) not in taken]
    flats = ((own, flat(values)) for own, values in records())
    rows = ([*own, *(cells.get(title, "") for title in header)] for own, cells in flats)
    roles = tuple(ids.values())
    return Table.of(f"the {kind}", [*ids, *header], enumerate(rows, 1), kind=kind, roles=roles)


def graph_tables(graphs: dict[str, nx.Graph], many: bool) -> list[Table]:
    """Of the nodes, the edges and, if `many`, the graphs. Else the one graph is a network."""
    by = {"graph id": "graph id"} if many else {}

    def ids(graph: str, *nodes: Any) -> list[str]:
        return [graph, *map(str, nodes)] if many else list(map(str, nodes))

    def nodes() -> Iterator[Record]:
        for g, graph in graphs.items():
            for v, values in graph.nodes(data=True):
                yield ids(g, v), graph.graph.get("node_default", {}) | values

    def edges() -> Iterator[Record]:
        for g, graph in graphs.items():
            for u, v, values in graph.edges(data=True):
                yield ids(g, u, v), graph.graph.get("edge_default", {}) | values

    def own() -> Iterator[Record]:
        return (([g], graph.graph) for g, graph in graphs.items())

    return [
        as_table("nodes", by | {"node id": "node id"}, nodes),
        as_table("edges", by | {"source": "edge from", "target": "edge to"}, edges),
        *([as_table("graphs", by, own)] if many else []),
    ]


def read_graph_files(
    name: str, files: list[File], tables: list[Table], reading: Reading
) -> list[Table]:
    """One file is a network. Of many, each has a class: an attribute, a table row or its folder."""
    check_size(name, files, MAX_TABLE_BYTES)
    if len(files) == 1 and reading.labelled:
        nodes, edges = graph_tables({"": parse_graph(files[0])}, many=False)
        others = [replace(table, kind=table.kind or NOT_USED) for table in tables]
        return [replace(nodes, is_drawing=True), edges, *others]
    stems = [file.path.stem for file in files]
    ids = stems if len(set(stems)) == len(stems) else [str(file.path) for file in files]
    graphs = dict(zip(ids, map(parse_graph, files)))
    if len(tables) > 1:
        raise MDWError(
            f"{tables[0].name} and {tables[1].name} could both hold the classes. Give only one."
        )
    if tables:  # which may name a graph by its file
        spelled = {alias: g for g, file in zip(ids, files) for alias in (file.name, str(file.path))}
        place = Draft(tables, reading).tables[0].find("graph_id")
        columns = [
            [spelled.get(cell, cell) for cell in cells] if i == place else cells
            for i, cells in enumerate(tables[0].columns)
        ]
        return [
            *graph_tables(graphs, many=True)[:2],
            replace(tables[0], columns=columns, kind="graphs"),
        ]
    classed = any(key(str(k)) in NAMES["target"] for graph in graphs.values() for k in graph.graph)
    if classed or reading.columns.target or len({file.path.parent for file in files}) < 2:
        return graph_tables(graphs, many=True)
    for graph, file in zip(graphs.values(), files):
        graph.graph["class"] = file.path.parent.name
    *parts, classes = graph_tables(graphs, many=True)
    return [*parts, replace(classes, notes=["Each graph's class is the name of its folder."])]
