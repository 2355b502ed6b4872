"""Adjacency matrices, in Matrix Market files or in a table, as a node and an edge table."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdw.config.limits import MAX_TABLE_BYTES
from mdw.datasets.options import Reading
from mdw.datasets.readers.files import File, check_declared_nodes, check_size, parsed_as
from mdw.datasets.readers.looking.draft import Draft
from mdw.datasets.readers.looking.names import USUAL_NAMES, is_numbered
from mdw.datasets.readers.rows import is_number
from mdw.datasets.readers.table import Table, check_cells, key
from mdw.datasets.readers.values import is_blank, numbers


def matrix_tables(
    name: str,
    ids: list[str],
    rows: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    lines: Sequence[int],
) -> list[Table]:
    ends = [[ids[node] for node in each.tolist()] for each in (rows, columns)]
    spelled = {weight: repr(weight) for weight in np.unique(weights).tolist()}
    cells = [*ends, [spelled.get(weight, "") for weight in weights.tolist()]]
    header, roles = ["row", "column", "weight"], ("edge from", "edge to")
    return [
        Table(name, ["node"], range(1, len(ids) + 1), [ids], kind="nodes", roles=("node id",)),
        Table(name, header, lines, cells, kind="edges", roles=roles),
    ]


def read_matrix_market(file: File, reading: Reading) -> list[Table]:
    """Nodes count from 1. A matrix that is not square has two sets of them."""
    from scipy.io import mminfo, mmread  # slow to import
    from scipy.sparse import coo_array

    check_size(file.name, [file], MAX_TABLE_BYTES)
    # The Network Repository writes one % in the banner.
    data = re.sub(r"\A\s*%+", "%%", file.text()).encode() + b"\n"
    with parsed_as(file.name, "Matrix Market"):
        height, width, entries, _, field, _ = mminfo(io.BytesIO(data))
        check_declared_nodes(max(height, width), len(data))
        check_cells(file.name, entries)
        if field == "complex" or entries > 2 * len(data):
            raise ValueError("its entries are complex, or fewer than it says")
        matrix = coo_array(mmread(io.BytesIO(data)))
    if height == width and not reading.columns.bipartite:
        ids, first = [str(i + 1) for i in range(height)], 0
    else:
        sides = (("row", height), ("column", width))
        ids, first = [f"{side} {i + 1}" for side, size in sides for i in range(size)], height
    lines = range(1, matrix.nnz + 1)
    return matrix_tables(file.name, ids, matrix.row, matrix.col + first, matrix.data, lines)


def named_columns(table: Table) -> list[int] | None:
    """Each row's column, if the first column names the others."""
    if len(table.header) != table.count + 1:
        return None
    for spelled in (str, key):
        places = {spelled(title): i for i, title in enumerate(table.header) if i}
        if len(places) == table.count and places.keys() == set(map(spelled, table.cells(0))):
            return [places[spelled(own)] for own in table.cells(0)]
    return None


def as_matrix(table: Table, reading: Reading) -> list[Table] | None:
    """One whose rows have no names must be symmetric, or all 0 and 1."""
    if table.kind or table.count < 2 or reading.columns.edge_from or reading.columns.smiles_column:
        return None
    header, ids, named = table.header, table.cells(0), named_columns(table)
    places = named or list(range(len(header)))
    if not named:
        is_list = table.name.endswith((".edges", ".edgelist")) or USUAL_NAMES & set(
            map(key, header)
        )
        if is_list or not 2 < table.count == len(header) == len(set(header)):
            return None
        ids = list(map(str, places)) if is_numbered(header) else header
    cells = {cell for place in places for cell in table.cells(place)}
    if not all(is_blank(cell) or is_number(cell.replace(",", ".")) for cell in cells):
        return None
    (draft,) = Draft([table], reading).tables
    values = np.nan_to_num([numbers(table.cells(i), draft.decimal(i)) for i in places]).T
    if not (named or (values == values.T).all() or np.isin(values, (0, 1)).all()):
        return None
    rows, columns = values.nonzero()
    first = len(ids) if reading.columns.bipartite else 0
    ids = [f"{side} {own}" for side in ("row", "column") for own in ids] if first else ids
    lines = [table.lines[row] for row in rows.tolist()]
    nodes, edges = matrix_tables(
        table.name, ids, rows, columns + first, values[rows, columns], lines
    )
    notes = [f"{table.name} is read as an adjacency matrix."]
    return [nodes, replace(edges, dialect=table.dialect, notes=notes, rejected=table.rejected)]
