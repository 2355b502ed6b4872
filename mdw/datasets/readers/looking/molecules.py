"""The columns of a table of molecules."""

from mdw.datasets.options import ChoiceNeeded
from mdw.datasets.readers.looking.contents import SMILES_LIKE, holds_smiles
from mdw.datasets.readers.looking.draft import TableDraft
from mdw.datasets.readers.looking.names import NAMES, is_id_name, is_numbered
from mdw.datasets.readers.looking.splits import take_split
from mdw.datasets.readers.looking.targets import (
    ask_for_target,
    likely_targets,
    possible_targets,
    take_targets,
    the_target,
)
from mdw.datasets.readers.table import key


def smiles_column(table: TableDraft, by_content: bool) -> int | None:
    """By its name, unless it holds other things, as "molecule" may; else by what it holds."""
    named = table.find("smiles_column")
    if not table.is_open("smiles_column"):
        return named
    for place in table.chosen("target"):
        if named is None and key(table.header[place]) in NAMES["smiles_column"]:
            raise ChoiceNeeded(
                f"{table.header[place]} holds the molecules, so it can't be the target. Choose "
                "another column{}.",
                "target",
            )
    if named is not None and any(map(SMILES_LIKE.fullmatch, table.cells(named)[:50])):
        return named
    found = [i for i in table.free() if holds_smiles(table.cells(i))] if by_content else []
    if len(found) > 1 and not (is_numbered(table.header) and len(table.header) == 2):
        answers = [(table.header[i], "smiles_column", table.header[i]) for i in found[:4]]
        question = f"Several columns of {table.table.name} hold molecules. Choose one{{}}."
        raise ChoiceNeeded(question, "smiles_column", answers)
    return found[0] if len(found) == 1 else named


def look_at_molecules(table: TableDraft) -> None:
    table.kind = "molecules"
    if table.draft.reading.labelled:
        table.draft.applies("target")
        take_split(table)
        places = table.chosen("target")
        if table.is_open("target"):
            places = likely_targets(table, table.free()) or possible_targets(table)
            places = the_target(table, places)
        if not places:
            raise ask_for_target(table, possible_targets(table))
        take_targets(table, places)
        table.take("group", table.find("group"))
    ids = [place for place in table.free() if is_id_name(table.header[place])]
    for place in [*table.guess(NAMES["name"]), *ids][:1]:
        table.give(place, "name")
