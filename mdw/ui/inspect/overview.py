"""The whole dataset through a model: its embedding, and its coefficients."""

import pandas as pd
import streamlit as st

from mdw.api.runs import Run
from mdw.figures.inspection import against_length, coefficients_by_class, coefficients_by_epoch
from mdw.figures.learned import embedding_chart
from mdw.inspection.fusion import fusion_measures, measures_sentence
from mdw.inspection.overview import (
    embedding,
    folds_of_depth,
    fusion_by_class,
    fusion_by_epoch,
)
from mdw.inspection.scene import Scene
from mdw.tasks.targets import target_of
from mdw.ui import view
from mdw.ui.components.charts import chart

HEIGHT = 235


@st.cache_data(max_entries=64, show_spinner=False)
def points(_run: Run, run_id: str, fold: int, layer: int, epoch: int | None) -> pd.DataFrame:
    return embedding(_run, fold, layer, epoch)


def embeddings(scene: Scene) -> None:
    run = scene.run
    assert run
    item, current = scene.item
    table = points(run, run.id, scene.fold, scene.layer, scene.epoch)
    # The link task's own target is about edges; its nodes may still have values to colour by.
    groups, names = target_of(scene.dataset, "node").groups(scene.column)
    title = f"{item.capitalize()}s after layer {scene.layer} of {run.settings.spec.label}"
    figure = embedding_chart(table.assign(group=groups[table.item]), names, title, current, HEIGHT)
    if scene.epoch is not None:  # the chosen epoch's view, so that one sees the groups move apart
        settled = pd.concat([table, points(run, run.id, scene.fold, scene.layer, None)])
        figure.update_layout(
            xaxis_range=[settled.x.min(), settled.x.max()],
            yaxis_range=[settled.y.min(), settled.y.max()],
        )
    chart(
        figure,
        "embedding",
        f"Each dot is a {item}, up to 1,500, and those that the model sees as alike lie close "
        f"(PCA). Filled ones were held out in fold {scene.fold}. Click one to open it.",
        grows=True,
        on_click=lambda point: (
            view.put(**{item: point["customdata"][0]}) if "customdata" in point else None
        ),
    )


@st.cache_data(max_entries=32, show_spinner="Running every held-out graph…")
def percentiles(_run: Run, run_id: str, folds: int, column: int, depth: int) -> pd.DataFrame:
    return fusion_by_class(_run, column, depth)


def fusion_overview(scene: Scene) -> None:
    run = scene.run
    assert run
    views = {"length": "What it measures", "groups": "By target", "epochs": "By epoch"}
    shown = view.choose(
        "View", "overview", list(views), None, st.radio,
        format_func=views.get, horizontal=True, label_visibility="collapsed",
    )  # fmt: skip
    folds = len(folds_of_depth(run, scene.depth))
    source = f"in {folds} of {run.settings.folds} folds"
    if shown == "length":
        measures = fusion_measures(run, scene.depth)
        figure, caption = against_length(measures), measures_sentence(measures)
    elif shown == "groups":
        table = percentiles(run, run.id, folds, scene.column, scene.depth)
        figure = coefficients_by_class(table, scene.target.groups(scene.column)[1])
        caption = f"Held-out nodes {source}. Boxes hold the middle half, whiskers 90%."
    else:
        figure = coefficients_by_epoch(fusion_by_epoch(run, scene.depth))
        caption = f"Means over the validation nodes {source}."
    chart(figure.update_layout(height=HEIGHT - 20), f"by-{shown}", caption, grows=True)
