"""From tables to their recipe."""

from mdw.datasets.options import Reading
from mdw.datasets.readers.looking.draft import Draft
from mdw.datasets.readers.looking.edge_lists import look_at_edge_list
from mdw.datasets.readers.looking.edges import named_ends, unnamed_ends
from mdw.datasets.readers.looking.molecules import look_at_molecules, smiles_column
from mdw.datasets.readers.looking.targets import WholeNumbersAre, take_targets
from mdw.datasets.readers.table import Table
from mdw.datasets.recipe import Recipe
from mdw.errors import MDWError


def look(tables: list[Table], reading: Reading) -> tuple[Recipe, MDWError | None]:
    """The recipe; or as much of it as can be told, and the question that is left."""
    draft = Draft(tables, reading)
    draft.applies("ignore", "keep", "decimal")
    if any(table.dialect for table in tables):
        draft.applies("header", *["separator"] * any(table.separator for table in tables))
    try:
        draft.check_names()
        if not take_molecules(draft):
            look_at_edge_list(draft)
        draft.check_choices()
    except MDWError as question:
        return draft.recipe(), question.with_traceback(None)
    return draft.recipe(), None


def take_molecules(draft: Draft) -> bool:
    """Is one of the tables a table of molecules? Then the others are not used."""
    columns, tables = draft.columns, draft.tables
    if tables[0].kind != "molecules":
        if columns.edge_from or any(table.kind for table in tables):
            return False
        by_content = not any(map(named_ends, tables))
        found = [(t, place) for t in tables if (place := smiles_column(t, by_content)) is not None]
        # In a table of SMILES, "source" and "target" are no edge's ends, unless the user says so.
        others = [table for table in tables if table not in dict(found)]
        has_edges = any(named_ends(table) or unnamed_ends(table) for table in others)
        if not found or (has_edges and not columns.smiles_column):
            return False
        if len(found) > 1:
            names = [table.table.name for table, _ in found]
            raise MDWError(f"{names[0]} and {names[1]} both hold molecules. Give one.")
        found[0][0].take("smiles_column", found[0][1])
        tables = [found[0][0]]
    look_at_molecules(tables[0])
    return True


def look_at_targets(table: Table, reading: Reading, meant: WholeNumbersAre) -> Recipe:
    """For formats that list the targets apart: all the columns, or those that the user chose."""
    draft = Draft([table], reading)
    (listed,) = draft.tables
    listed.kind = listed.kind or "targets"
    if not (places := listed.chosen("target")) and reading.columns.named().get("target"):
        draft.check_names()
    take_targets(listed, places or list(range(len(table.header))), meant)
    draft.applies(*["keep"] * bool(listed.kept))
    draft.check_choices()
    return draft.recipe()
