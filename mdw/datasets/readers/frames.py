"""A pandas DataFrame, and a Parquet file, as a table."""

import io
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np

from mdw.config.limits import MAX_TABLE_BYTES
from mdw.datasets.readers.files import File, check_bytes, parsed_as
from mdw.datasets.readers.table import Table, check_cells
from mdw.errors import MDWError

if TYPE_CHECKING:
    import pandas as pd


def as_text(value: Any) -> str:
    if value is None or (isinstance(value, float | np.floating) and value != value):
        return ""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return normalize("NFC", text).strip()


def texts_of(column: "pd.Series") -> list[str]:
    """Whole numbers stay whole, though a blank among them made pandas hold them as floats."""
    codes, distinct = column.factorize()
    values = np.asarray(distinct)
    if values.dtype.kind == "f" and (np.abs(values) < 2**53).all() and not (values % 1).any():
        values = values.astype(np.int64)
    texts = [*map(as_text, values), ""]  # a blank's code is -1
    return [texts[code] for code in codes.tolist()]


def frame_table(frame: "pd.DataFrame", name: str, kind: str = "") -> Table:
    """The index is a column too, unless it only counts the rows. A vector gives several."""
    import pandas as pd  # slow to import

    check_cells(name, frame.size)
    counts = frame.index.name is None and frame.index.dtype.kind == "i"
    is_matrix = 2 < len(frame) == frame.shape[1] and set(frame.index) == set(frame.columns)
    index = [] if counts and not is_matrix and kind != "nodes" else range(frame.index.nlevels)
    named = [(frame.index.names[i], pd.Series(frame.index.get_level_values(i))) for i in index]
    header: list[str] = []
    columns: list[list[str]] = []
    for title, column in [*named, *frame.items()]:
        is_nested = column.dtype == object and column.map(pd.api.types.is_list_like).any()
        if not is_nested:
            parts = {as_text(title): column}
        elif column.map(lambda cell: isinstance(cell, list | tuple | np.ndarray)).all():
            check_cells(name, len(frame) * column.map(len).max())
            parts = {
                f"{title} {i}": each.map(as_text)
                for i, each in pd.DataFrame(map(list, column)).items()
            }
        else:
            parts = {as_text(title): column.map(as_text)}
        header += parts
        columns += map(texts_of, parts.values())
    if not header or not len(frame):
        raise MDWError(f"{name} is empty.")
    return Table(name, header, range(1, len(frame) + 1), columns, kind=kind)


def read_parquet(file: File) -> Table:
    import pyarrow.parquet as pq  # slow to import

    with parsed_as(file.name, "Parquet"):
        about = pq.read_metadata(io.BytesIO(data := file.read()))
        groups = [about.row_group(i) for i in range(about.num_row_groups)]
        cells = (group.column(i).num_values for group in groups for i in range(group.num_columns))
        check_cells(file.name, max(sum(cells), about.num_rows))
        check_bytes(file.name, sum(group.total_byte_size for group in groups), MAX_TABLE_BYTES)
        # As dictionaries, so that one long text in a million rows is held once.
        parquet = pq.ParquetFile(io.BytesIO(data), read_dictionary=about.schema.names)
        return frame_table(parquet.read(use_threads=False).to_pandas(), file.name, file.kind)
