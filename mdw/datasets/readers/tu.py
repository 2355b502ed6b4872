"""The TU format (Morris et al. 2020): NAME_A.txt and its sister files, in a folder or a zip."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from mdw.config.limits import MAX_NODES
from mdw.datasets.assembly import Coded, Targets, assemble
from mdw.datasets.catalogue import describe
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import NONE, Reading
from mdw.datasets.readers.files import File, check_size
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.rows import Rows, is_number, spellings, unquoted
from mdw.datasets.readers.table import Table, key, split_names
from mdw.datasets.readers.tables import listed_targets
from mdw.errors import MDWError
from mdw.words import counted

PART = re.compile(
    r"(.+?)_(A|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt", re.IGNORECASE
)


def read_tu(files: list[File], source: str, reading: Reading, report: Report) -> Dataset:
    name, parts = find_parts(files, source, reading.labelled)
    check_size(source, list(parts.values()))
    notes: list[str] = []
    unread = dict(parts)

    @contextmanager
    def opened(part: str) -> Iterator[Rows]:
        """One file's text at a time, to spare memory."""
        rows = Rows(unread.pop(part))
        yield rows
        notes.extend([f"Skipped the heading of {rows.name}."] if rows.heading else [])
        rows.text = ""

    with opened("graph_indicator") as rows:
        graph_of_node = rows.ids("graph", 1, MAX_NODES)[:, 0]
    if not (nodes := len(graph_of_node)):
        raise MDWError(f"{rows.name} is empty.")
    with opened("a") as rows:
        edges = read_edges(rows, graph_of_node)
    graphs = int(graph_of_node.max()) + 1
    targets = Targets.of_classes(["?"] * graphs)
    if reading.labelled:
        with opened(part := target_part(parts, reading)) as rows:
            targets = read_targets(rows, graphs, part, reading, report)
    labels, attributes, edge_labels = [], None, None
    if "node_labels" in parts:
        with opened("node_labels") as rows:
            labels = read_labels(rows, nodes, "node")
    if "node_attributes" in parts:
        with opened("node_attributes") as rows:
            attributes = read_attributes(rows, nodes)
    if "edge_labels" in parts and reading.columns.edge_type != NONE:
        with opened("edge_labels") as rows:
            edge_labels = as_one_column(read_labels(rows, len(edges), "edge"))
    ignored = [part for part in unread if reading.labelled or not part.startswith("graph")]
    notes += [f"The models ignore its {part.replace('_', ' ')}." for part in ignored]
    dataset = assemble(
        name, graph_of_node, edges, targets, labels, attributes, notes, edge_labels=edge_labels
    )
    present = np.bincount(graph_of_node, minlength=len(targets.values)) > 0
    if not present.all():
        empty = [
            Rejected(f"{name}_graph_labels.txt", g, f"graph {g} has no nodes", str(g), whole=True)
            for g in (np.flatnonzero(~present) + 1).tolist()
        ]
        dataset = dataset.with_origin(rejected=empty, lines=(np.flatnonzero(present) + 1).tolist())
    return describe(dataset)


def target_part(parts: dict[str, File], reading: Reading) -> str:
    """The labels, unless there are none or the user asks for the numbers beside them."""
    chosen = reading.columns
    named = any(key(name).startswith("graphattributes") for name in split_names(chosen.target, []))
    wanted = named or chosen.target_kind == "number" or "graph_labels" not in parts
    return "graph_attributes" if wanted and "graph_attributes" in parts else "graph_labels"


def find_parts(files: list[File], source: str, labelled: bool) -> tuple[str, dict[str, File]]:
    """The dataset's name and its files by role, wherever in the folder or zip they lie."""
    sets: dict[tuple[str, str], dict[str, File]] = {}
    for file in files:
        if match := PART.fullmatch(file.name):
            sets.setdefault((str(file.path.parent), match[1].lower()), {})[match[2].lower()] = file
    if not sets:
        raise MDWError(f"{source} holds no TU dataset: there is no file called NAME_A.txt in it.")
    if len(sets) > 1:
        found = ", ".join(str(next(iter(parts.values())).path) for parts in list(sets.values())[:4])
        raise MDWError(f"{source} holds files of more than one TU dataset ({found}). Choose one.")
    ((_, lowered), parts), *_ = sets.items()
    name = parts.get("a", next(iter(parts.values()))).name[: len(lowered)]
    needed = ["A", "graph_indicator"]
    if labelled and "graph_attributes" not in parts:
        needed.append("graph_labels")
    for part in needed:
        if part.lower() not in parts:
            raise MDWError(f"{name}_{part}.txt is missing from {source}.")
    return name, parts


def read_edges(rows: Rows, graph_of_node: np.ndarray) -> np.ndarray:
    edges = rows.ids("node", 2, len(graph_of_node))
    a, b = graph_of_node[edges].T
    if len(crossing := np.flatnonzero(a != b)):
        row = crossing[0]
        raise rows.error(row, f"this edge joins graphs {a[row] + 1} and {b[row] + 1}")
    return edges


def read_targets(rows: Rows, graphs: int, part: str, reading: Reading, report: Report) -> Targets:
    codes, lines = rows.labels(graphs)
    if len(codes) < graphs:
        listed = counted(len(codes), "class" if part == "graph_labels" else "target")
        raise MDWError(f"{rows.name}: {listed} listed for {counted(graphs, 'graph')}.")
    # Surplus classes belong to trailing graphs without nodes, unless the first is a heading.
    if len(codes) > graphs and not is_number(unquoted(lines[0])) and (codes == 0).sum() == 1:
        raise rows.error(0, f"more classes than the {graphs:,} graphs; remove any heading")
    commas = [code for code, line in enumerate(lines) if re.fullmatch(r'"?-?\d+,\d+"?', line)]
    decimals = any("." in line for line in lines) or all(
        re.fullmatch("[01],[01]", t) for t in lines
    )
    if commas and not decimals:
        problem = "is this a decimal comma? Write 1.5 for one value, or 1, 5 for two"
        raise rows.error(int((codes == commas[0]).argmax()), problem)
    cells = split_lines(rows, codes, lines, "values")
    header = [part] if len(cells[0]) == 1 else [f"{part} {i + 1}" for i in range(len(cells[0]))]
    numbered = ((number, cells[code]) for (number, _), code in zip(rows.numbered(), codes))
    table = Table.of(rows.name, header, numbered)
    return listed_targets(table, reading, report, "class" if part == "graph_labels" else "number")


def read_labels(rows: Rows, count: int, item: str) -> list[Coded]:
    """Each column of a file of node or edge labels."""
    codes, lines = rows.labels(count)
    if len(codes) != count:
        raise MDWError(f"{rows.name}: {counted(len(codes), 'label')} for {counted(count, item)}.")
    columns = zip(*split_lines(rows, codes, lines, "labels"))
    return [Coded(codes, list(map(spellings(each).__getitem__, each))) for each in columns]


def as_one_column(columns: list[Coded]) -> Coded | None:
    """An edge has one type, so several labels are read together."""
    labels = [" ".join(parts) for parts in zip(*(column.labels for column in columns))]
    return Coded(columns[0].codes, labels) if columns else None


def split_lines(rows: Rows, codes: np.ndarray, lines: list[str], what: str) -> list[list[str]]:
    cells = list(map(split_labels, lines))
    for code, found in enumerate(cells):
        if len(found) != len(cells[0]):
            problem = f"expected {len(cells[0])} {what}, found {len(found)}"
            raise rows.error(int((codes == code).argmax()), problem)
    return cells


def split_labels(line: str) -> list[str]:
    # A space separates numbers, but may stand inside a label made of words.
    if all(is_number(word.strip("\"'")) for word in line.split()):
        return list(map(unquoted, line.split()))
    # Beside semicolons, or tabs without a comma before them, a comma is a decimal comma.
    separator = r"[;\t]" if re.search(r"[^,][;\t]", line) else r",\t?|[;\t]"
    return list(map(unquoted, re.split(separator, line)))


def read_attributes(rows: Rows, nodes: int) -> np.ndarray:
    table = rows.numbers()
    if len(table) != nodes:
        raise MDWError(f"{rows.name}: {counted(len(table), 'row')} for {counted(nodes, 'node')}.")
    largest = np.maximum(table.max(axis=1), -table.min(axis=1))
    if len(huge := np.flatnonzero(largest > np.finfo(np.float32).max)):
        raise rows.error(huge[0], "this number is too large to compute with")
    return table
