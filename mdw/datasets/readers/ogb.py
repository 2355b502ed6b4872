"""The raw folders of the Open Graph Benchmark (Hu et al. 2020), with their splits."""

import io
from dataclasses import replace

import numpy as np

from mdw.config.limits import MAX_NODES, MAX_UNPACKED_BYTES
from mdw.datasets.assembly import Targets, assemble, assemble_network, integer_labels
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import NONE, ChoiceNeeded, Reading
from mdw.datasets.readers.building.cells import trimmed
from mdw.datasets.readers.building.folds import can_be_used, fold_roles, side_by_side
from mdw.datasets.readers.files import File, check_size, lines_of, parsed_as
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.rows import Rows
from mdw.datasets.readers.table import Table, split_names
from mdw.datasets.readers.tables import listed_targets
from mdw.errors import MDWError

MARKER = "num-node-list.csv"
SPLIT_FILES = ("train.csv", "valid.csv", "test.csv")


def check_rows(file: File, values: np.ndarray, rows: int | None) -> None:
    if rows is not None and len(values) != rows:
        raise MDWError(
            f"{file.name} has {len(values):,} rows, where the lists of sizes say {rows:,}."
        )


def array_in(file: File, rows: int) -> np.ndarray:
    """Of whole numbers, if they are written as such."""
    import pandas as pd  # slow to import

    with parsed_as(file.name, "a table of numbers"):
        values = pd.read_csv(io.StringIO(file.text()), header=None).to_numpy()
        if values.dtype.kind not in "if" or (np.abs(values) >= 1e38).any():
            raise ValueError("it holds other things")
    check_rows(file, values, rows)
    return values


def counts_in(file: File, width: int, below: int, rows: int | None = None) -> np.ndarray:
    values = (lines := Rows(file)).numbers(width)
    check_rows(file, values, rows)
    for row, column in np.argwhere((values < 0) | (values >= below) | (values % 1 > 0))[:1]:
        raise lines.error(row, f"{values[row, column]:g} is no possible id or count")
    return values.astype(int)


def read_ogb(files: list[File], name: str, reading: Reading, report: Report) -> Dataset:
    """Whole numbers that describe the nodes or edges of many graphs are codes, as of atoms."""
    if len(folders := {file.path.parent for file in files if file.name == MARKER}) > 1:
        raise MDWError(f"{name} holds several OGB sets, or several kinds of node. Give one.")
    raw = {file.path.stem: file for file in files if file.path.parent in folders}
    check_size(name, list(raw.values()))
    for part in {"edge", "num-edge-list"} - raw.keys():
        raise MDWError(f"{part}.csv.gz is missing from {name}.")
    sizes = counts_in(raw.pop("num-node-list"), 1, MAX_NODES + 1)[:, 0]
    if not len(sizes) or not sizes.all() or sizes.sum() > MAX_NODES:
        raise MDWError(f"{name} has a graph without nodes, or over the limit of {MAX_NODES:,}.")
    counts = counts_in(raw.pop("num-edge-list"), 1, MAX_UNPACKED_BYTES, len(sizes))[:, 0]
    edges = counts_in(raw.pop("edge"), 2, MAX_NODES, int(counts.sum()))
    if (edges >= np.repeat(sizes, counts)[:, None]).any():
        raise MDWError(f"edge.csv of {name} has an edge to a node outside its graph.")
    edges = edges + np.repeat(sizes.cumsum() - sizes, counts)[:, None]
    is_network = len(sizes) == 1 and "graph-label" not in raw and reading.labelled
    x = array_in(raw.pop("node-feat"), int(sizes.sum())) if "node-feat" in raw else None
    codes = []
    if x is not None and x.dtype.kind == "i" and not is_network:
        codes, x = list(map(integer_labels, x.T)), None
    types = None
    if "edge-feat" in raw and len(edges) and reading.columns.edge_type != NONE:
        values = array_in(raw["edge-feat"], len(edges))
        if values.dtype.kind == "i":
            types = integer_labels(values)
            del raw["edge-feat"]
    items = int(sizes[0]) if is_network else len(sizes)
    labels = raw.pop("node-label" if is_network else "graph-label", None)
    if labels is None and not is_network and reading.labelled:
        raise MDWError(f"graph-label.csv.gz is missing from {name}.")
    targets = targets_in(labels, items, reading, report)
    report.note(*(f"The models ignore its {part}." for part in raw))
    roles = read_split(files, targets, reading, report) if labels and reading.labelled else None
    if is_network:
        return assemble_network(name, edges, targets, codes, x, edge_labels=types, roles=roles)
    owners = np.repeat(np.arange(items), sizes)
    dataset = assemble(name, owners, edges, targets, codes, x, edge_labels=types, roles=roles)
    for graph in np.flatnonzero(~targets.known).tolist():
        reason = f"graph {graph} has no target"
        report.rejected.append(
            Rejected("graph-label.csv", graph + 1, reason, str(graph), whole=True)
        )
    if not targets.known.any():
        raise MDWError(f"No graph of {name} has a target.")
    return dataset.with_origin(lines=list(range(1, items + 1))).subset(
        np.flatnonzero(targets.known)
    )


def targets_in(file: File | None, items: int, reading: Reading, report: Report) -> Targets:
    if file is None or not reading.labelled:
        return Targets.of_classes(["" if reading.labelled else "?"] * items)
    lines = list(lines_of(file.text().removesuffix("\n")))
    if (
        len(lines) < items
        or any(lines[items:])
        or len({line.count(",") for line in lines[:items]}) > 1
    ):
        raise MDWError(f"{file.name} needs {items:,} rows of one width.")
    width = lines[0].count(",") + 1
    header = ["label"] if width == 1 else [f"label {i}" for i in range(width)]
    rows = (trimmed(line.replace('"', "").split(",")) for line in lines[:items])
    table = Table.of(file.name, header, enumerate(rows, 1))
    is_many_classes = width == 1 and all(cell.isdigit() for cell in set(table.cells(0)) - {""})
    return listed_targets(table, reading, report, "class" if is_many_classes else None, blanks=True)


def read_split(
    files: list[File], targets: Targets, reading: Reading, report: Report
) -> np.ndarray | None:
    splits: dict[str, dict[str, File]] = {}
    for file in files:
        if file.name in SPLIT_FILES and file.path.parent.parent.name == "split":
            splits.setdefault(file.path.parent.name, {})[file.name] = file
    report.recipe = replace(report.recipe, options=(*report.recipe.options, "split_column"))
    given = reading.columns.split_column
    if not (names := list(splits) if given is None else split_names(given, list(splits))):
        report.note(*["No split came with it, so MDW makes the folds."] * (given is None))
        return None
    if len(names) > 1 or names[0] not in splits:
        answers = [(f"Use {name}", "split_column", name) for name in splits]
        raise ChoiceNeeded("Choose one of the folders in split{}.", "split_column", answers)
    masks = np.zeros((3, 1, len(targets.values)), bool)
    for name, file in splits[names[0]].items():
        masks[SPLIT_FILES.index(name), 0, counts_in(file, 1, len(targets.values))] = True
    if not can_be_used(marked := side_by_side(list(masks)) & targets.known):
        raise MDWError(f"The split {names[0]} leaves nothing to train or to test on.")
    report.note(f"The folds are its split “{names[0]}”.")
    return fold_roles(marked, targets)
