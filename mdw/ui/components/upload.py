"""From uploaded files to a dataset: show their recipe, let the user amend it, preview, keep."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mdw.api.datasets import save_dataset
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import MAX_NAME
from mdw.datasets.options import ChoiceNeeded, Columns, Reading
from mdw.datasets.own_folds import folds_sentence
from mdw.datasets.readers.files import in_memory
from mdw.datasets.readers.formats import SUFFIXES, look_at_files
from mdw.datasets.recipe import NOT_USED, Recipe, TableRecipe
from mdw.errors import MDWError
from mdw.tasks.targets import target_of
from mdw.ui import access, view
from mdw.ui.components.column_pickers import Chosen, choose, column_pickers
from mdw.ui.components.export_buttons import csv_button
from mdw.ui.components.graph import show_thumbnail
from mdw.ui.components.widgets import mistakes_as_sentences, notes, plain
from mdw.words import counted, first_few

SHOWN_ROWS, SHOWN_COLUMNS = 3, 40
FEW_COLUMNS = 5  # such a table leaves room for another beside it
FORMATS = """
| You have | Upload | For example, with the columns |
|---|---|---|
| Molecules | A CSV, xlsx or Parquet table with SMILES, or an SDF | `smiles`, `activity` |
| Many graphs | An edge list with a graph id | `graph`, `from`, `to`, `class` |
| One network | An edge list and any node table, a matrix or a graph file | `from`, `to`, `weight` |
| A TU or OGB dataset | Its zip | |

A target is a class, a number, or several columns of numbers or of yes/no. You see how each
column is read, and can correct it, before anything is kept.
"""


def uploader(label: str) -> list[UploadedFile]:
    access.require_teacher("upload files")
    return st.file_uploader(
        label,
        accept_multiple_files=True,
        help=f"Any of {', '.join(SUFFIXES)}. Give an edge list together with its node and graph "
        "tables.",
    )


class Upload(NamedTuple):
    result: Dataset | MDWError  # a mistake is shown beside the recipe that would correct it
    recipe: Recipe
    first_rows: list[list[list[str]]]  # of each table, by column


@st.cache_resource(max_entries=4, ttl=1800, show_spinner="Reading…")
def read_uploads(_files: list[UploadedFile], _reading: Reading, key: str) -> Upload:
    files = [in_memory(file.name, file.getvalue()) for file in _files]
    recipe, rows = Recipe(), []
    try:
        tables, recipe, build = look_at_files(files, files[0].name, _reading)
        rows = [[cells[:SHOWN_ROWS] for cells in table.columns] for table in tables]
        dataset = build()
    except MDWError as error:
        return Upload(error.with_traceback(None), recipe, rows)
    return Upload(dataset, dataset.origin.recipe, rows)


def read_with_corrections(
    files: list[UploadedFile], how: Reading, when_read: Callable[[Dataset], None] | None = None
) -> Dataset | None:
    """Show the recipe for correction. `when_read` draws above it, once the files can be read."""
    ids = ",".join(file.file_id for file in files)
    chosen: Chosen = st.session_state.setdefault(f"columns-{ids}", {})
    columns = Columns(**{option: value for option, value in chosen.items() if option != "nodes"})
    how = replace(how, columns=columns, nodes=chosen.get("nodes", ""))
    found, recipe, first_rows = read_uploads(files, how, f"{ids} {how}")
    asked = found.choice if isinstance(found, ChoiceNeeded) and not found.answers else ""
    column_pickers(recipe, chosen, how.labelled, asked)
    if isinstance(found, MDWError):
        ask(found, chosen)
    elif when_read:
        when_read(found)
    if first_rows:
        place = st.container() if how.labelled else st.expander("How it is read")
        with place, st.container(horizontal=True):
            for table, cells in zip(recipe.tables, first_rows):
                narrow = len(cells) < FEW_COLUMNS and len(first_rows) > 1
                with st.container(width="content" if narrow else "stretch"):
                    show_recipe(recipe, table, cells)
    return found if isinstance(found, Dataset) else None


def ask(question: MDWError, chosen: Chosen) -> None:
    asked = question if isinstance(question, ChoiceNeeded) else None
    st.warning(plain(asked.sentence if asked else question), icon=":material/help:")
    with st.container(horizontal=True):
        for i, (words, *choice) in enumerate(asked.answers if asked else []):
            kind: Any = "secondary" if i else "primary"
            st.button(
                plain(words), f"answer-{i}", on_click=choose, args=(chosen, *choice), type=kind
            )


def show_recipe(recipe: Recipe, table: TableRecipe, cells: list[list[str]]) -> None:
    """Each column's role, over its first rows. The columns that are used come first."""
    columns = table.used_first
    shown, more = columns[:SHOWN_COLUMNS], len(columns) - SHOWN_COLUMNS
    hints = dict.fromkeys(f"{column.title}: {column.hint}." for column in columns if column.hint)
    hidden = [f"{counted(more, 'more column')} not shown."] * (more > 0)
    st.caption(plain(" ".join([f"{table}.", *hints, *hidden])))
    frame = pd.DataFrame(
        {
            str(column.place): [
                ": ".join(filter(None, [column.role, recipe.remark(column)])),
                *(cell[:60] for cell in cells[column.place]),
            ]
            for column in shown
        }
    )
    unused = [str(column.place) for column in shown if column.role == NOT_USED]
    styled = frame.style.set_properties(pd.IndexSlice[:0, :], **{"background-color": "#80808030"})
    st.dataframe(
        styled.set_properties(unused, color="#888"),
        hide_index=True,
        row_height=28,
        column_config={str(column.place): column.title for column in shown},
    )


def rejected_rows(dataset: Dataset) -> None:
    if dataset.rejected:
        rows = [(row.file, row.line, row.reason) for row in dataset.rejected]
        table = pd.DataFrame(rows, columns=["File", "Line", "Reason"])
        with st.expander(f"{counted(len(table), 'row')} left out", icon=":material/warning:"):
            st.dataframe(table, hide_index=True, height=min(250, 38 + 35 * len(table)))
            csv_button("Download the list", table, "left-out.csv")


def target_sentence(dataset: Dataset) -> str:
    if dataset.classes:
        counts = zip(dataset.shown_classes, dataset.class_counts)
        return f"Classes: {first_few([f'{name} ({count:,})' for name, count in counts], 8)}."
    if not dataset.has_targets:
        return "No target: for the link task."
    if len(names := dataset.names.targets) > 1:
        each = "a number" if target_of(dataset).numeric else "yes or no"
        return f"{len(names)} targets, each {each}."
    low, middle, high = np.nanpercentile(dataset.targets, [0, 50, 100])
    return f"{names[0]} is a number from {low:.4g} to {high:.4g}; its median is {middle:.4g}."


def target_table(dataset: Dataset) -> pd.DataFrame:
    values = pd.DataFrame(dataset.targets)
    table = {"Target": dataset.names.targets, "Known": values.count(), "Blank": values.isna().sum()}
    if not target_of(dataset).numeric:
        return pd.DataFrame(table | {"Yes": values.eq(1).sum(), "No": values.eq(0).sum()})
    return pd.DataFrame(
        table | {"Lowest": values.min(), "Median": values.median(), "Highest": values.max()}
    )


def graph_caption(graph: Dataset) -> str:
    parts = [name[:40] + "…" * (len(name) > 40) for name in graph.names.graphs]
    if graph.classes:
        parts.append(graph.shown_classes[graph.targets[0]])
    elif len(graph.names.targets) == 1:
        parts.append(f"{graph.targets[0, 0]:.4g}")
    return " · ".join(parts)


def preview(dataset: Dataset) -> None:
    notes([*filter(None, [folds_sentence(dataset)]), *dataset.notes])
    if len(dataset.names.targets) > 1:
        table = target_table(dataset)
        st.dataframe(table, hide_index=True, height=min(215, 38 + 35 * len(table)))
    for index, column in enumerate(st.columns(min(4, len(dataset)))):
        graph = dataset.graph(index)
        with column:
            show_thumbnail(graph, f"preview-{index}")
            if not dataset.is_network:
                st.caption(plain(graph_caption(graph)))
    rejected_rows(dataset)


def keep_form(dataset: Dataset) -> None:
    shape = "One network" if dataset.is_network else counted(len(dataset), "graph")
    st.markdown(
        f"**{shape}**, {dataset.node_count:,} nodes, {len(dataset.edges):,} edges. "
        + plain(target_sentence(dataset))
    )
    with st.form("keep", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name",
            dataset.name[:MAX_NAME],
            width=280,
            help="What the pages and commands will call it.",
        )
        pressed = st.form_submit_button("Import", type="primary", icon=":material/check:")
    if pressed:
        with mistakes_as_sentences():
            # The second click of a double click finds the same data there, which is no mistake.
            view.put(dataset=save_dataset(dataset, name).name, adding=None)
            st.rerun()


def import_panel() -> None:
    if not (
        files := uploader("Molecules (SMILES or SDF), edge lists, graph files, or a TU or OGB zip")
    ):
        st.markdown(FORMATS)
        return
    if (dataset := read_with_corrections(files, Reading(), keep_form)) is not None:
        preview(dataset)
