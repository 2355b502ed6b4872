"""Text tables and workbooks as people save them: empty rows, a title above, a total below."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from mdw.config.limits import MAX_TABLE_BYTES
from mdw.datasets.graph_data import Rejected
from mdw.datasets.options import Reading
from mdw.datasets.readers.building.cells import build_table, split_rows, trimmed
from mdw.datasets.readers.files import File, check_size, parsed_as, zip_files
from mdw.datasets.readers.looking.dialects import SAMPLE, Sheet, find_dialects, find_separator
from mdw.datasets.readers.table import Row, Table, check_cells
from mdw.datasets.readers.values import as_number, number_text
from mdw.errors import MDWError

TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计"}
NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
# In brackets; or with a point in it, so that the commas are no decimal or thousands marks.
VECTOR = re.compile(
    rf"\[ *{NUMBER}(?:[, ]+{NUMBER})+ *]|(?=.*\.){NUMBER}(?:, {NUMBER})+"
    rf"|(?=[^.]*\.[^,]*,[^.]*\.){NUMBER}(?:,{NUMBER})+"
)


def sheet_of(
    name: str, kind: str, rows: Iterator[Row], separator: str = "", text: str = ""
) -> Sheet:
    if not (top := list(islice(rows, SAMPLE))):
        raise MDWError(f"{name} is empty.")
    return Sheet(name, kind, top, rows, separator, text[:10_000])


def text_sheet(file: File, separator: str | None) -> Sheet:
    check_size(file.name, [file], MAX_TABLE_BYTES)
    text = re.sub(r"\Asep=.\n", "\n", normalize("NFC", file.text()))  # Excel's hint

    def rows(separator: str) -> Iterator[Row]:
        try:
            yield from split_rows(text, separator)
        except csv.Error as error:
            raise MDWError(
                f"{file.name} has a stray or unclosed quotation mark ({error}). Remove it."
            ) from None

    with parsed_as(file.name, "a table"):
        separator = separator or find_separator(text)
    return sheet_of(file.name, file.kind, rows(separator), separator, text)


def workbook_sheets(file: File) -> list[Sheet]:
    import openpyxl  # slow to import

    def rows_of(values: Iterable[tuple]) -> Iterator[Row]:
        with parsed_as(file.name, "an xlsx workbook"):
            for line, row in enumerate(values, 1):
                if cells := trimmed("" if v is None else normalize("NFC", str(v)) for v in row):
                    yield line, cells

    data, sheets = file.read(), {}
    check_size(file.name, zip_files(io.BytesIO(data), file.name), MAX_TABLE_BYTES)
    with parsed_as(file.name, "an xlsx workbook"):
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            sheet.reset_dimensions()  # the declared size may be wrong, or absurd
            rows = rows_of(sheet.iter_rows(values_only=True))
            if len(top := list(islice(rows, 2))) > 1:
                sheets[sheet.title] = chain(top, rows)
    return [
        sheet_of(file.name + f", sheet {title}" * (len(sheets) > 1), file.kind, rows)
        for title, rows in sheets.items()
    ]


def read_spreadsheets(files: list[File], reading: Reading) -> list[Table]:
    sheets: list[Sheet] = []
    for file in files:
        if file.suffix == ".xlsx":
            sheets += workbook_sheets(file)
        else:
            sheets.append(text_sheet(file, reading.columns.separator))
    tables = (
        replace(build_table(sheet.name, chain(sheet.top, sheet.rest), dialect), kind=sheet.kind)
        for sheet, dialect in zip(sheets, find_dialects(sheets, reading.columns))
    )
    return [with_vectors_apart(without_totals(t) if reading.labelled else t) for t in tables]


def without_totals(table: Table) -> Table:
    """Without the last row, if it is called a total and holds the sum of a column."""
    if table.count < 3 or not TOTALS & {
        cells[-1].casefold().rstrip(":") for cells in table.columns
    }:
        return table
    columns = (np.array([as_number(number_text(c)) for c in cells]) for cells in table.columns)
    if not any(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3) for values in columns):
        return table
    return replace(
        table,
        lines=table.lines[:-1],
        columns=[cells[:-1] for cells in table.columns],
        rejected=[*table.rejected, Rejected(table.name, table.lines[-1], "a row of totals")],
    )


def with_vectors_apart(table: Table) -> Table:
    """A column of "0.1, 0.2", as DGL writes it, or of "[0.1 0.2]", becomes one for each part."""
    header: list[str] = []
    columns: list[list[str]] = []
    for title, cells in zip(table.header, table.columns):
        is_vector = any(cells) and all(VECTOR.fullmatch(cell) for cell in cells if cell)
        parts = [re.findall(NUMBER, cell) for cell in cells] if is_vector else []
        if len(widths := set(map(len, parts)) - {0}) == 1:
            (width,) = widths
            check_cells(table.name, (len(header) + width) * table.count)
            header += [f"{title} {i}" for i in range(width)]
            columns += [[each[i] if each else "" for each in parts] for i in range(width)]
        else:
            header.append(title)
            columns.append(cells)
    return table if header == table.header else replace(table, header=header, columns=columns)
