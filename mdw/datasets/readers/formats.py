"""Which reader takes which files. Uploads and paths both come through here."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from textwrap import shorten
from typing import Any

import numpy as np

from mdw.config.limits import MAX_STORED_BYTES, MAX_UNPACKED_BYTES
from mdw.datasets.assembly import noting_constants
from mdw.datasets.catalogue import describe
from mdw.datasets.dataset import Dataset, InputRow
from mdw.datasets.options import NONE, ChoiceNeeded, Reading
from mdw.datasets.readers.edge_lists import read_edge_list
from mdw.datasets.readers.edge_table import edge_ends, sort_tables
from mdw.datasets.readers.files import File, check_size, gunzipped, tidy, within_memory, zip_files
from mdw.datasets.readers.rows import Rows, is_number, unquoted
from mdw.datasets.readers.spreadsheets import SMILES_NAMES, read_text_table, read_workbook
from mdw.datasets.readers.table import Table, key, split_names
from mdw.datasets.readers.tu import PART, read_tu
from mdw.errors import MDWError
from mdw.words import counted, first_few

# Formats in which one file is a whole dataset. Named as text, since RDKit is slow to import.
READERS = {
    ".safetensors": "stored:read_stored",
    ".sdf": "molecules:read_sdf",
    ".smi": "molecules:read_smiles_lines",
}
TABLES = (".csv", ".tsv", ".txt", ".edges", ".edgelist", ".xlsx")
GRAPHS = (".graphml", ".gml")
SUFFIXES = (".zip", ".gz", *READERS, *TABLES, *GRAPHS)
PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".gpickle")


def reader(name: str) -> Callable[..., Any]:
    return resolve_name(f"mdw.datasets.readers.{name}")


def suffix(file: File) -> str:
    return file.path.suffix.lower()


def read_files(files: list[File], name: str, reading: Reading | None = None) -> Dataset:
    """Any files in, one validated Dataset out. `name` is what the user calls them together."""
    reading = reading or Reading()
    with within_memory(name):
        files = unpacked(files, reading.columns.encoding or "utf-8")
        if any(PART.fullmatch(file.name) for file in files):
            return finish(describe(read_tu(files, name, reading)), reading)
        usable = [f for f in files if suffix(f) in (*READERS, *TABLES, *GRAPHS)]
        usable = [f for f in usable if not f.name.lower().startswith("readme.")]
        if not usable:
            raise MDWError(refusal(files, name))
        stored = all(suffix(file) == ".safetensors" for file in usable)
        check_size(name, usable, MAX_STORED_BYTES if stored else None)
        stem = name.removesuffix(".gz").rpartition(".")[0] or name
        return finish(read_usable(usable, stem, reading), reading)


def read_smiles(lines: Sequence[str], reading: Reading, named: bool = True) -> Dataset:
    """Molecules that were typed or listed. If `named`, a name may follow each SMILES."""
    return finish(reader("molecules:read_typed")(lines, reading, named), reading)


def unpacked(files: list[File], encoding: str) -> list[File]:
    if len(files) == 1 and suffix(files[0]) == ".zip":
        files = tidy(zip_files(io.BytesIO(files[0].read()), files[0].name))
    room, paths, found = MAX_UNPACKED_BYTES, {file.path for file in files}, []
    for file in files:
        inner = file.path.with_suffix("") if suffix(file) == ".gz" else file.path
        if inner not in paths and inner.suffix.lower() in SUFFIXES:
            file = gunzipped(file, room)
            room -= file.size
        found.append(file.encoded_as(encoding))
    return found


def refusal(files: list[File], name: str) -> str:
    if any(suffix(file) in PICKLES or file.name.startswith("ind.") for file in files):
        return (
            f"{name} holds pickles, which can run code, so MDW doesn't open them. Give the raw "
            "files instead; Planetoid's own go in the datasets folder."
        )
    return f"{name} holds nothing that MDW reads. It reads TU folders and {', '.join(SUFFIXES)}."


def is_gin_text(file: File) -> bool:
    """It starts with a lone count, where a table would have two columns."""
    if suffix(file) != ".txt":
        return False
    rows = Rows(file)
    rows.heading = rows.count_heading()
    return is_number(unquoted(next(rows.numbered(), (0, ""))[1]))


def read_usable(files: list[File], name: str, reading: Reading) -> Dataset:
    for file in files:
        if suffix(file) in READERS or is_gin_text(file):
            if len(files) > 1:
                raise MDWError(
                    f"{file.name} is a whole dataset, and came with other files. Give it alone."
                )
            return reader(READERS.get(suffix(file), "gin_text:read_gin_text"))(file, reading)
    tables = [
        table for file in files if suffix(file) in TABLES for table in read_tables(file, reading)
    ]
    if graphs := [file for file in files if suffix(file) in GRAPHS]:
        return reader("networkx_graphs:read_graph_files")(name, graphs, tables, reading)
    if not tables:
        raise MDWError(f"{files[0].name} is empty.")
    found = [(t, c) for t in tables if (c := smiles_column(t, reading)) is not None]
    # In a table of SMILES, "source" and "target" are no edge's ends, unless the user says so.
    edge_lists = [t for t in tables if edge_ends(t, reading) and all(t is not m for m, _ in found)]
    if reading.columns.edge_from or (edge_lists and not reading.columns.smiles_column):
        found = []
    if len(found) > 1:
        raise MDWError(f"{found[0][0].name} and {found[1][0].name} both hold molecules. Give one.")
    table, column = found[0] if found else (tables[0], None)
    if table.take("smiles_column", reading, column) is not None:
        return reader("molecules:read_molecules")(name, table, column, reading)
    del reading.found["smiles_column"]
    return read_edge_list(name, sort_tables(tables, reading), reading)


def smiles_column(table: Table, reading: Reading) -> int | None:
    """By its name; or, in a table without a header, by what it holds."""
    named = table.find("smiles_column", reading)
    if named is None and not reading.columns.smiles_column:  # perhaps chosen as the target
        chosen = table.among(reading.columns.target)
        named = next((i for i in chosen if key(table.header[i]) in SMILES_NAMES), None)
    if named is not None or reading.columns.smiles_column or table.header[0] != "column 1":
        return named
    words = [i for i, cells in enumerate(table.columns) if not all(map(is_number, cells[:50]))]
    return reader("molecules:column_of_smiles")(table, words) if words else None


def read_tables(file: File, reading: Reading) -> list[Table]:
    return (
        read_workbook(file, reading)
        if suffix(file) == ".xlsx"
        else [read_text_table(file, reading)]
    )


def finish(dataset: Dataset, reading: Reading) -> Dataset:
    """Add what the reading noticed, and refuse what can't be what the user meant."""
    check_choices(dataset, reading)
    if reading.targets:
        check_targets(dataset, reading)
    if reading.found or reading.rejected or reading.notes:
        rejected = sorted(reading.rejected)
        notes = [*reading.notes, *dataset.notes]
        if rejected:
            notes.insert(
                0,
                f"Left out {counted(len(rejected), 'row')} that can't be used, such as line "
                f"{rejected[0].line} ({shorten(rejected[0].reason, 90, placeholder=' …')}).",
            )
        rejected += dataset.rejected
        dataset = replace(dataset, columns=reading.found, rejected=rejected, notes=notes)
    if reading.labelled:
        return noting_constants(dataset)
    if dataset.inputs:
        return dataset
    lines = dataset.lines or range(1, len(dataset) + 1)
    rows = [InputRow(line, i, []) for i, line in enumerate(lines)]
    rows += [InputRow(row.line, None, [], row.reason) for row in dataset.rejected if row.whole]
    return replace(dataset, inputs=sorted(rows, key=lambda row: row.line))


def check_choices(dataset: Dataset, reading: Reading) -> None:
    """Refuse a choice that nothing used."""
    applied = {"encoding", *reading.found}
    applied |= {"target", "threshold", "target_kind"} if reading.targets else set()
    applied |= {"ignore", "keep"} if reading.headers else set()
    for role, value in reading.columns.model_dump(exclude_none=True).items():
        if role not in applied and value not in (NONE, []):
            title = role.replace("_", "-")
            raise MDWError(f"{title} was given, but doesn't apply to {dataset.name}.")
    known = {key(name) for title in reading.headers for name in (title, title.rpartition(" ")[0])}
    for names in (reading.columns.ignore, reading.columns.keep):
        for name in split_names(names, reading.headers):
            if key(name) not in known:
                listed = first_few(reading.headers, 40)
                raise MDWError(f"{dataset.name} has no column {name!r}. It has: {listed}.")


def check_targets(dataset: Dataset, reading: Reading) -> None:
    """Refuse a target that is the same for everything."""
    values = dataset.targets.reshape(len(dataset.targets), -1).astype(float)
    if dataset.classes:
        values[values < 0] = np.nan
    names = dataset.target_names or reading.targets
    same = [n for n, v in zip(names, values.T) if len(np.unique(v[~np.isnan(v)])) < 2]
    if not dataset.has_targets or not same or (~np.isnan(values)).sum() < 2:
        return
    if len(same) < len(names):
        reading.note(f"There is nothing to learn of {first_few(same, 8)}: all values are equal.")
        return
    what = f"one class, {dataset.classes[0]}" if dataset.classes else "one value"
    cut = reading.columns.threshold is not None
    raise ChoiceNeeded(
        f"{first_few(same, 8)} has only {what}, so there is nothing to learn. Choose another "
        f"{'threshold' if cut else 'target'}{{}}.",
        "threshold" if cut else "target",
    )
