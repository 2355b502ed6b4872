"""Files of molecules: a table with SMILES, a list of SMILES, or an SDF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rdkit import Chem, rdBase

from mdw.config.limits import MAX_MOLECULES
from mdw.datasets import chemistry
from mdw.datasets.assembly import Targets, code_groups, code_labels
from mdw.datasets.dataset import Dataset, InputRow, Rejected
from mdw.datasets.molecule_graphs import (
    SMILES,
    Molecules,
    Parser,
    from_block,
    from_smiles,
    molecule,
    molecule_or_none,
)
from mdw.datasets.options import ChoiceNeeded, Reading
from mdw.datasets.readers.features import is_id_name
from mdw.datasets.readers.files import File, lines_of
from mdw.datasets.readers.table import NAMES, Table, key
from mdw.datasets.readers.targets import ask_for_target, find_targets, read_targets, take_targets
from mdw.datasets.readers.values import categories, is_numeric
from mdw.errors import MDWError


def column_of_smiles(table: Table, candidates: list[int]) -> int | None:
    """The one column that holds molecules. Nodes called B, C and N are not taken for atoms."""

    def holds_molecules(column: int) -> bool:
        cells = table.cells(column)[:50]
        read = [cell for cell in cells if molecule_or_none(cell)]
        return len(read) > len(cells) / 2 and any(len(cell) > 2 for cell in read)

    found = list(filter(holds_molecules, candidates))
    return found[0] if len(found) == 1 else None


def target_columns(table: Table, structure: int, reading: Reading) -> list[int]:
    """Those chosen, or one with a target's usual name, or the only one that is no name or id."""
    if structure in table.among(reading.columns.target):
        reading.found["target"] = None
        raise ChoiceNeeded(
            f"{table.header[structure]} holds the molecules, so it can't be the target. Choose "
            "another column{}.",
            "target",
        )
    names = (*NAMES["name"].split(), "group", "")
    others = [i for i in table.free(reading, "target") if i != structure]
    others = [i for i in others if key(table.header[i]) not in names]
    others = [i for i in others if not is_id_name(table.header[i])]
    varied = [i for i in others if len(set(table.cells(i)) - {""}) > 1]
    varied = [i for i in varied if not holds_names(table, i)] or varied
    columns = find_targets(table, reading, [structure])
    if reading.columns.target is None:
        if columns and varied and len(set(table.cells(columns[0]))) < 2:
            columns = []
        if not columns and len(varied or others) == 1:
            columns = varied or others
    take_targets(table, columns, reading)
    if not columns:
        raise ask_for_target(table, varied or others)
    return columns


def holds_names(table: Table, column: int) -> bool:
    """Words, of which hardly any comes twice."""
    distinct = len(set(table.cells(column)))
    return distinct > max(3, 0.9 * table.count) and not is_numeric(table, column)


def read_molecules(
    name: str, table: Table, structure: int, reading: Reading, parse: Parser = from_smiles
) -> Dataset:
    if table.count > MAX_MOLECULES:
        raise MDWError(f"{name} has {table.count:,} molecules; the limit is {MAX_MOLECULES:,}.")
    columns, group = [], None
    targets = Targets.of_classes(["?"] * table.count)
    if reading.labelled:
        columns = target_columns(table, structure, reading)
        group = table.take("group", reading, table.find("group", reading, [structure, *columns]))
        targets = read_targets(table, columns, reading)
    texts = table.cells(structure)
    molecules, smiles, scaffolds, problems = Molecules(), [], [], {}
    with rdBase.BlockLogs():
        for row, known in enumerate(targets.known):
            try:
                if not known:
                    cell = table.cells(columns[0])[row][:30]
                    raise ValueError(f"{cell!r} gives no target" if cell else "no target")
                found = molecule(texts[row], parse)
            except ValueError as error:
                shown = f" ({texts[row][:80]})" if parse is from_smiles and texts[row] else ""
                problems[row] = f"{error}{shown}"
            else:
                smiles.append(Chem.MolToSmiles(found))
                scaffolds.append(chemistry.scaffold(found))
                molecules.add(found)
    lost = [Rejected(table.name, table.lines[r], why, whole=True) for r, why in problems.items()]
    reading.rejected += lost
    if not (kept := [row for row in range(table.count) if row not in problems]):
        first = f" Line {lost[0].line}: {lost[0].reason}." if lost else ""
        raise MDWError(f"There is no usable molecule in {table.name}.{first}")
    reading.note("The models don't see stereochemistry or isotopes.")
    title = name_column(table, [structure, *columns], reading)
    titles = None if title is None else table.cells(title)
    spelled = [texts[row] for row in kept] if parse is from_smiles else smiles
    return replace(
        molecules.dataset(name, targets.at(kept)),
        smiles=smiles,
        scaffolds=code_labels(scaffolds)[0],
        graph_names=[(titles and titles[row]) or text for row, text in zip(kept, spelled)],
        lines=[table.lines[row] for row in kept],
        groups=None if group is None else code_groups(categories(table, group))[kept],
        **({} if reading.labelled else input_fields(table, problems, parse)),
    )


def name_column(table: Table, besides: list[int], reading: Reading) -> int | None:
    if (found := table.find("name", reading, besides)) is not None:
        return found
    free = (i for i in table.free(reading) if i not in besides)
    return next((i for i in free if is_id_name(table.header[i])), None)


def input_fields(table: Table, problems: dict[int, str], parse: Parser) -> dict[str, Any]:
    """Every row as it was given, so that predictions can be set beside it."""
    shown = slice(int(parse is from_block), len(table.header))
    graphs = iter(range(table.count))
    rows = [
        InputRow(
            line, None if row in problems else next(graphs), cells[shown], problems.get(row, "")
        )
        for row, (line, cells) in enumerate(table.rows())
    ]
    for line, cells in table.overlong:
        problem = f"{len(cells)} values for {len(table.header)} columns"
        rows.append(InputRow(line, None, cells[shown], problem))
    return {"input_columns": table.header[shown], "inputs": sorted(rows, key=lambda r: r.line)}


def sdf_records(text: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    line, start = 1, 0
    for end in re.finditer(r"(?m)^\$\$\$\$[ \t]*(?:\n|\Z)|\Z", text):
        block, start = text[start : end.start()], end.end()
        if block.strip():
            fields = re.findall(r"(?m)^>.*?<(.*)>.*\n(.*)", block)
            title = {"title": block.partition("\n")[0].strip()}
            yield line, block, title | {name: value.strip() for name, value in fields}
        line += block.count("\n") + 1


def read_sdf(file: File, reading: Reading) -> Dataset:
    """An SDF is a table too: a record is a row, and its data fields are the columns."""
    text = file.text()
    header = list(dict.fromkeys(name for *_, fields in sdf_records(text) for name in fields))
    rows = (
        (line, [block, *(fields.get(name, "") for name in header)])
        for line, block, fields in sdf_records(text)
    )
    reading.saw(header)
    table = Table.of(file.name, ["", *header], rows)
    return read_molecules(file.path.stem, table, 0, reading, from_block)


def smiles_table(name: str, lines: Iterator[str]) -> Table:
    """A SMILES on each line, and then perhaps a name."""
    rows = (
        (number, [found[0], line.strip()[found.end() :].strip()])
        for number, line in enumerate(lines, 1)
        if (found := SMILES.match(line.strip())) and key(found[0]) != "smiles"
    )
    table = Table.of(name, ["smiles", "name"], rows)
    return (
        table
        if any(table.cells(1))
        else replace(table, header=["smiles"], columns=table.columns[:1])
    )


def read_smiles_lines(file: File, reading: Reading) -> Dataset:
    table = smiles_table(file.name, lines_of(file.text()))
    return read_molecules(file.path.stem, table, 0, reading)


def read_typed(lines: Sequence[str], reading: Reading, named: bool) -> Dataset:
    name = "the SMILES given"
    rows = ((number, [line.strip()]) for number, line in enumerate(lines, 1))
    table = smiles_table(name, iter(lines)) if named else Table.of(name, ["smiles"], rows)
    return read_molecules(name, table, 0, reading)
