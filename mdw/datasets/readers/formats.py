"""Which reader takes which files. Uploads and paths both come through here."""

import io
import re
from collections.abc import Callable, Sequence
from functools import partial

from mdw.config.limits import MAX_STORED_BYTES, MAX_UNPACKED_BYTES
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Reading
from mdw.datasets.readers import ogb
from mdw.datasets.readers.files import File, check_size, gunzipped, tidy, within_memory, zip_files
from mdw.datasets.readers.frames import read_parquet
from mdw.datasets.readers.gin_text import is_gin_text, read_gin_text
from mdw.datasets.readers.matrices import as_matrix, read_matrix_market
from mdw.datasets.readers.molecule_files import sdf_table, smi_table, smiles_table
from mdw.datasets.readers.report import Report, finish
from mdw.datasets.readers.spreadsheets import read_spreadsheets
from mdw.datasets.readers.stored import read_stored
from mdw.datasets.readers.table import Table
from mdw.datasets.readers.tables import Proposal, propose
from mdw.datasets.readers.tu import PART, read_tu
from mdw.datasets.recipe import Recipe
from mdw.errors import MDWError

# Formats in which one file is a whole dataset, and leaves nothing to guess.
READERS = {
    ".safetensors": read_stored,
}
MOLECULES = {".sdf": sdf_table, ".smi": smi_table}
TEXT = (".csv", ".tsv", ".txt", ".edges", ".edgelist")
GRAPHS = (".graphml", ".gml", ".gexf", ".net", ".sif")
DATA = (*READERS, *MOLECULES, *TEXT, ".xlsx", ".parquet", *GRAPHS, ".mtx")
SUFFIXES = (".zip", ".gz", *DATA)
PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".gpickle")
# A line of networkx's edge list: two nodes, and a dictionary.
NETWORKX_LINE = re.compile(r"(?:#.*\n|\n)*[^{#\n][^{\n]*?([ ,;\t])\{(?:'.*)?}\s*(?:\n|\Z)")


def read_smiles(lines: Sequence[str], reading: Reading, named: bool = True) -> Dataset:
    """Molecules that were typed or listed. If `named`, a name may follow each SMILES."""
    name = "the SMILES given"
    return propose(name, [smiles_table(name, lines, named)], reading).build()


def look_at_files(
    files: list[File], name: str, reading: Reading, more: Sequence[Table] = ()
) -> Proposal:
    """`more` are node or graph tables that came from Python."""
    stem = name.removesuffix(".gz").rpartition(".")[0] or name
    with within_memory(name):
        files = unpacked(files, reading.columns.encoding or "utf-8")
        files = [f._replace(kind="nodes") if f.name == reading.nodes else f for f in files]
        if any(PART.fullmatch(file.name) for file in files):
            return whole(name, partial(read_tu, files, name), reading)
        if any(file.name == ogb.MARKER for file in files):
            return whole(name, partial(ogb.read_ogb, files, stem), reading)
        usable = [f for f in files if f.suffix in DATA and not f.name.lower().startswith("readme.")]
        if not usable:
            raise MDWError(refusal(files, name))
        stored = all(file.suffix == ".safetensors" for file in usable)
        check_size(name, usable, MAX_STORED_BYTES if stored else None)
        for file in usable:
            if file.suffix in (*READERS, *MOLECULES) or is_gin_text(file):
                if len(usable) > 1 or more:
                    raise MDWError(
                        f"{file.name} is a whole dataset, and came with other files. Give it alone."
                    )
                if file.suffix in MOLECULES:
                    return propose(file.path.stem, [MOLECULES[file.suffix](file)], reading)
                return whole(name, partial(READERS.get(file.suffix, read_gin_text), file), reading)
        if not (tables := tables_in(usable, stem, reading)):
            raise MDWError(f"{usable[0].name} is empty.")
        return look_at_tables(stem, [*tables, *more], reading)


def whole(name: str, read: Callable[[Reading, Report], Dataset], reading: Reading) -> Proposal:
    @within_memory(name)
    def build() -> Dataset:
        return finish(read(reading, report := Report()), reading, report)

    return Proposal([], Recipe(), build)


def tables_in(files: list[File], name: str, reading: Reading) -> list[Table]:
    tables, sheets = [], []
    for file in files:
        if file.suffix == ".parquet":
            tables.append(read_parquet(file))
        elif file.suffix == ".mtx":
            tables += read_matrix_market(file, reading)
        elif file.suffix in TEXT and (line := NETWORKX_LINE.match(file.text()[:10_000])):
            from mdw.datasets.readers.graph_files import read_networkx_list  # networkx is slow

            tables.append(read_networkx_list(file, line[1]))
        elif file.suffix not in GRAPHS:
            sheets.append(file)
    tables += read_spreadsheets(sheets, reading)
    if graphs := [file for file in files if file.suffix in GRAPHS]:
        from mdw.datasets.readers.graph_files import read_graph_files  # networkx is slow to import

        return read_graph_files(name, graphs, tables, reading)
    return tables


def look_at_tables(name: str, tables: list[Table], reading: Reading) -> Proposal:
    """A node table of the user's takes the place of a format's bare list of nodes."""
    tables = [each for table in tables for each in as_matrix(table, reading) or [table]]
    if any(table.kind in ("", "nodes") and not table.roles for table in tables):
        tables = [
            t for t in tables if t.roles != ("node id",) or set(t.header[1:]) - {"label", "name"}
        ]
    return propose(name, tables, reading)


def unpacked(files: list[File], encoding: str) -> list[File]:
    if len(files) == 1 and files[0].suffix == ".zip":
        files = tidy(zip_files(io.BytesIO(files[0].read()), files[0].name))
    room, paths, found = MAX_UNPACKED_BYTES, {file.path for file in files}, []
    for file in files:
        inner = file.path.with_suffix("") if file.suffix == ".gz" else file.path
        if inner not in paths and inner.suffix.lower() in SUFFIXES:
            file = gunzipped(file, room)
            room -= file.size
        found.append(file.encoded_as(encoding))
    return found


def refusal(files: list[File], name: str) -> str:
    if any(file.suffix in PICKLES or file.name.startswith("ind.") for file in files):
        return (
            f"{name} holds pickles, which can run code, so MDW doesn't open them. Give the raw "
            "files instead; Planetoid's own go in the datasets folder."
        )
    formats = ", ".join(SUFFIXES)
    return f"{name} holds nothing that MDW reads. It reads TU and OGB folders, and {formats}."
