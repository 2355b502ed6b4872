"""The tab for browsing the held-out items that a run got wrong."""

import pandas as pd
import streamlit as st

from mdw.api.runs import Run, only_first, predictions, short_names
from mdw.figures.training import against_truth
from mdw.inspection.scene import Scene
from mdw.inspection.traces import predictions_at
from mdw.ui import view
from mdw.ui.components.charts import chart


@st.cache_data(max_entries=64, show_spinner="Running every held-out graph…")
def judged(_run: Run, key: object, column: int, epoch: int | None) -> pd.DataFrame:
    """An item that several folds test counts once, in the first, which is the one that is shown."""
    by_fold = {fold: predictions_at(_run, fold, epoch) for fold in _run.finished()}
    return predictions(_run, column, by_fold).drop_duplicates("item").sort_values("item")


def table_of(scene: Scene) -> pd.DataFrame:
    assert scene.run
    return judged(scene.run, (scene.run.id, scene.run.summary.stamp), scene.column, scene.epoch)


def groups(scene: Scene, pinned: Scene | None) -> dict[str, tuple[str, list[int]]]:
    """For each key that a link can hold: the group's name and its items."""
    assert scene.run
    table, numeric = table_of(scene), scene.target.numeric
    wrong = table[table.truth != table.predicted].sort_values("error", ascending=False)
    found = {"wrong": ("Largest errors first" if numeric else "All mistakes", wrong.item.tolist())}
    if pinned and pinned.run:
        a, b = short_names([scene.run, pinned.run])
        words, other = "{} nearer than {}" if numeric else "{} right, {} wrong", table_of(pinned)
        found["only-first"] = words.format(a, b), only_first(table, other, scene.target)
        found["only-second"] = words.format(b, a), only_first(other, table, scene.target)
    names = scene.target.answer_names
    for (truth, predicted), rows in () if numeric else table.groupby(["truth", "predicted"]):
        name = f"{names[truth]}, predicted {names[predicted]}"
        found[f"{truth}-{predicted}"] = name, rows.item.tolist()
    return found


def mistakes(scene: Scene, pinned: Scene | None) -> None:
    assert scene.run
    item, current = scene.item
    found = groups(scene, pinned)

    def go_to(target: int) -> None:
        view.put(**{item: target}, edits=None)

    def browse(key: str) -> None:
        if key in found:
            view.put(among=key)
            for first in found[key][1][:1]:
                go_to(first)

    def clicked(point: dict) -> None:
        if not scene.target.numeric:
            browse(f"{round(point['y'])}-{round(point['x'])}")
        elif "customdata" in point:
            go_to(point["customdata"][0])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = view.choose(
            "Browse",
            "among",
            list(found),
            format_func=lambda k: f"{found[k][0]} ({len(found[k][1])})",
            then=browse,
            label_visibility="collapsed",
        )
        items = found[key][1]
        at = items.index(current) if current in items else -1
        for label, step in (("Previous", -1), ("Next", 1)):
            place = at + step if at >= 0 else min(step, 0)
            target = items[place % len(items)] if items else 0
            st.button(label, disabled=not items, on_click=go_to, args=[target])
    figure = against_truth(scene.run, table_of(scene), scene.column, scene.settings.spec.label)
    when = "each fold's chosen epoch" if scene.epoch is None else f"epoch {scene.epoch}"
    where = f"Showing {at + 1} of {len(items)}. " if at >= 0 and not scene.edits else ""
    caption = f"{where}Held-out {item}s{', unedited,' if scene.edits else ''} at {when}."
    caption += f" Click a {'point' if scene.target.numeric else 'cell'} to open it."
    chart(figure.update_layout(height=235), "confusion", caption, on_click=clicked, grows=True)
