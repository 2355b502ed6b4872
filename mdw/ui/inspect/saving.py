"""The Save menu: what is on the screen as figures and numbers, and the page for offline use."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mdw.api.exporting import export_zip, figure_file
from mdw.api.inspecting import offline_page
from mdw.api.runs import item_names
from mdw.comparison.comparison import compare_runs
from mdw.config.limits import MAX_SAVED_GRAPHS
from mdw.inspection.scene import Scene, scenes_of
from mdw.inspection.selection import usual_items
from mdw.reports.rerun import file_name
from mdw.ui.components.on_screen import OnScreen
from mdw.ui.components.widgets import plain
from mdw.ui.inspect.controls import shown_choice

TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "csv": "text/csv"}


def save_menu(scene: Scene, on_screen: OnScreen) -> None:
    menu = st.popover("Save", icon=":material/download:", key="save", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=460, gap="xsmall"):
        for name, make in on_screen.items():
            shown = make()
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(plain(name), width="stretch")
                for kind in TYPES if shown.chart or shown.drawings else ["csv"]:
                    st.download_button(
                        kind.upper(),
                        partial(figure_file, shown, kind),
                        f"{file_name(name)}.{kind}",
                        TYPES[kind],
                        key=f"save-{name}-{kind}",
                        on_click="ignore",
                    )
        if scene.depth:
            whole_files(scene)


def whole_files(scene: Scene) -> None:
    (kind, current), run = scene.item, scene.run
    assert run
    others = []
    if kind == "graph":
        tested = (int(g) for fold in run.finished() for g in run.split(fold).test)
        items = sorted(set(tested) - {current})
        names = dict(zip(items, item_names(run.dataset, items)))
        others = st.multiselect(
            f"An offline page of graph {current}, and of these held-out graphs",
            items,
            [item for item in usual_items(run) if item != current],
            format_func=lambda g: f"{g}: {names[g][:30]}" if run.dataset.names.graphs else str(g),
            max_selections=MAX_SAVED_GRAPHS - 1,
            select_all=False,
            help="One HTML file with this run's layers, epochs and node values.",
        )
    saved = [scene, *scenes_of(run, others, scene.column)]
    saved, choice = [replace(each, head=scene.head) for each in saved], shown_choice(scene)
    with st.container(horizontal=True):
        st.download_button(
            "Download HTML",
            lambda: offline_page(saved, choice),
            f"inspect-{run.id}.html",
            "text/html",
            type="primary",
            on_click="ignore",
        )
        if run.status == "done" and not run.code:  # an export runs nobody's own code
            st.download_button(
                f"Export the run with this {kind}",
                lambda: export_zip(compare_runs([run]), current),
                "mdw-export.zip",
                "application/zip",
                on_click="ignore",
                help="Figures, tables, predictions, weights, a methods paragraph and a script.",
            )
