"""An SDF, or a list of SMILES, as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mdw.datasets.graph_data import SMILES
from mdw.datasets.readers.files import File, lines_of
from mdw.datasets.readers.table import Table, key


def sdf_records(text: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    line, start = 1, 0
    for end in re.finditer(r"(?m)^\$\$\$\$[ \t]*(?:\n|\Z)|\Z", text):
        block, start = text[start : end.start()], end.end()
        if block.strip():
            fields = re.findall(r"(?m)^>.*?<(.*)>.*\n(.*)", block)
            title = {"title": block.partition("\n")[0].strip()}
            yield line, block, title | {name: value.strip() for name, value in fields}
        line += block.count("\n") + 1


def sdf_table(file: File) -> Table:
    """A record is a row, and its data fields are the columns."""
    text = file.text()
    header = list(dict.fromkeys(name for *_, fields in sdf_records(text) for name in fields))
    rows = (
        (line, [block, *(fields.get(name, "") for name in header)])
        for line, block, fields in sdf_records(text)
    )
    return Table.of(file.name, ["", *header], rows, kind="molecules", roles=("molecule",))


def smiles_table(name: str, lines: Iterable[str], named: bool = True) -> Table:
    """A SMILES on each line, and if `named`, then perhaps a name."""
    rows = ((number, [line.strip()]) for number, line in enumerate(lines, 1))
    if named:
        rows = (
            (number, [found[0], line[found.end() :].strip()])
            for number, (line,) in rows
            if (found := SMILES.match(line)) and key(found[0]) != "smiles"
        )
    table = Table.of(name, ["smiles", "name"], rows, kind="molecules", roles=("smiles",))
    if any(table.cells(1)):
        return table
    return replace(table, header=["smiles"], columns=table.columns[:1])


def smi_table(file: File) -> Table:
    return smiles_table(file.name, lines_of(file.text()))
