"""The parts of the Predict page."""

from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mdw.api.runs import Run, item_names
from mdw.datasets.dataset import Dataset
from mdw.datasets.readers.formats import read_smiles
from mdw.errors import MDWError
from mdw.figures.drawing import draw
from mdw.figures.paint import by_importance, by_type
from mdw.inspection.importance import importance
from mdw.inspection.results import adding_up
from mdw.prediction.alignment import UnknownCodes, aligned
from mdw.prediction.answers import Answers, columns_of, predicted_column, score_columns
from mdw.prediction.best_run import baseline_sentence, beats, best_baseline
from mdw.prediction.intervals import COVERAGE
from mdw.prediction.model_file import model_bytes, read_model, why_no_file
from mdw.prediction.neighbours import Neighbours
from mdw.prediction.new_graphs import answers_for
from mdw.prediction.predictor import Predictor
from mdw.tasks.metrics import plain_number
from mdw.tasks.targets import target_of
from mdw.ui import access, view
from mdw.ui.components.export_buttons import csv_button
from mdw.ui.components.graph import show_graph
from mdw.ui.components.run_picker import choose_run, own_runs
from mdw.ui.components.target_picker import target_picker
from mdw.ui.components.upload import read_with_corrections, uploader
from mdw.ui.components.widgets import notes, plain

EXAMPLES = "c1ccccc1[N+](=O)[O-] nitrobenzene\nCN1C=NC2=C1C(=O)N(C)C(=O)N2C caffeine"
MAX_TYPED = 100_000
MAX_TYPED_IN_CLASS = 5000
MAX_LISTED = 2000  # rows to choose an explanation from
COVERAGES = (0.5, 0.8, 0.9, 0.95, 0.99)
SIMILARITY = "To the nearest training graph, from 0 for nothing in common to 1 for the same."


def remembered(name: str, key: object, make: Any) -> Any:
    """The last thing made under this name, while its key holds. No other session sees it."""
    held = st.session_state.get(name)
    if not held or held[0] != key:
        held = st.session_state[name] = key, make()
    return held[1]


def model_upload() -> None:
    """The session keeps the model and the URL names it, since an uploader forgets with its page."""
    if not access.is_teacher():
        return
    key = f"model-file-{st.session_state.get('models-opened', 0)}"
    with st.popover("Open a model file", icon=":material/upload_file:", key="model-popover"):
        file = st.file_uploader(
            "A model that somebody saved from MDW",
            type="safetensors",
            key=key,
            help="It is used in place of a run until you close it. It can't hold code.",
        )
    if file:
        model = read_model(file.name, file.getvalue())
        name = f"{file.name} ({model.run_id[:6]})"
        st.session_state["opened-model"] = {name: model}
        # A new key empties the uploader.
        st.session_state["models-opened"] = st.session_state.get("models-opened", 0) + 1
        view.put(**{"model-file": name})
        st.rerun()


def opened_model(name: str, row: DeltaGenerator) -> Predictor:
    row.markdown(f"Model file **{plain(name[:100])}**")
    row.button("Close", icon=":material/close:", on_click=lambda: view.put(**{"model-file": None}))
    if (model := st.session_state.get("opened-model", {}).get(name)) is None:
        raise MDWError("A link or a reload can't bring a model file. Open it again, or close it.")
    return model


def save_button(run: Run) -> None:
    st.download_button(
        "Save the model",
        lambda: model_bytes(run),
        f"mdw-model-{run.id}.safetensors",
        icon=":material/download:",
        disabled=bool(why_no_file(run)),
        on_click="ignore",
        help=why_no_file(run) or "One file for a colleague, without the training data.",
    )


def new_graphs(model: Predictor) -> Dataset | None:
    possible = {"smiles": model.vocabulary.molecular, "file": access.is_teacher()}
    if not (ways := [way for way, can in possible.items() if can]):
        raise MDWError("This run is not on molecules, and only the teacher can upload files.")
    titles = {"smiles": "Type SMILES", "file": "Upload a file"}
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        way = view.switch(
            "Input", "input", ways, format_func=titles.get, label_visibility="collapsed"
        )
    if way == "file":
        files = uploader("Graphs or molecules to predict")
        return read_with_corrections(files, model.reading()) if files else None
    row.button("Predict", type="primary")  # leaving the box is what sends it
    limit = MAX_TYPED if access.is_teacher() else MAX_TYPED_IN_CLASS
    about = f"A name may follow, after a space. Up to {limit:,} characters."
    typed = view.text(
        "SMILES, one a line", "smiles", EXAMPLES, limit, st.text_area, height=68, help=about
    )
    if not typed.strip():
        return None
    key = model.run_id, typed
    return remembered("typed", key, lambda: read_smiles(typed.split("\n"), model.reading()))


def agreed(model: Predictor, new: Dataset) -> Dataset | None:
    """The graphs in the model's terms, once the user has said what can't be known."""
    try:
        return aligned(model.vocabulary, new)
    except UnknownCodes as problem:
        st.warning(plain(problem.sentence), icon=":material/help:")
    # The answer holds for this model and these graphs only.
    key = f"same-codes-{model.run_id}-{new.fingerprint}"
    sure = st.checkbox("The numbers mean the same as in training", key=key)
    return aligned(model.vocabulary, new, same_codes=True) if sure else None


def better_baseline(run: Run, runs: list[Run]) -> None:
    """Among `runs`, which are those that this person may see."""
    if not ((baseline := best_baseline(run, own_runs(runs))) and beats(baseline, run)):
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(f":orange[{plain(baseline_sentence(run, baseline))}]", width="stretch")
    row.button(f"Use {baseline.settings.spec.label}", on_click=choose_run, args=[baseline.id])


def coverage_picker() -> float:
    return view.choose(
        "Interval",
        "coverage",
        COVERAGES,
        COVERAGE,
        format_func="{:.0%}".format,
        width=100,
        help="The share of true values that lie between low and high, for familiar graphs.",
    )


def results(model: Predictor, new: Dataset, above: DeltaGenerator, beside: DeltaGenerator) -> None:
    """The table, and for one of its rows the prediction `above` and its reasons `beside`."""
    if (graphs := agreed(model, new)) is None:
        return
    with beside:
        controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        pickers = st.container(horizontal=True, vertical_alignment="bottom")
        coverage = coverage_picker() if target_of(graphs).numeric else COVERAGE
    key = model, new, coverage  # the very same objects
    with st.spinner("Predicting…"):
        answers = remembered("answers", key, lambda: answers_for(model, graphs, coverage))
    with pickers:
        row = explained_row(answers)
        column = target_picker(answers.target)
    prediction_table(answers, column)
    notes(new.notes[: bool(new.rejected)] + answers.notes[len(graphs.notes) :])
    graph = graphs.graph(row["graph"])
    above.markdown(prediction_sentence(graph, row, column, coverage))
    shows = {"why": partial(explanation, model, graph, column)}
    if answers.neighbours:
        shows["nearest"] = partial(nearest_graphs, answers.neighbours, row["graph"], column)
    with beside:
        view.tabs("reason", shows, {"why": "Why", "nearest": "Nearest training graphs"})


def prediction_table(answers: Answers, column: int) -> None:
    """The scores come first, so that they are in view however many columns the input had."""
    table, target = answers.table(), answers.target
    with st.container(horizontal=True, vertical_alignment="center"):
        strange = table.unfamiliar.eq(True).any()
        st.markdown(f":orange[{answers.headline()}]" if strange else answers.headline())
        csv_button("Download the table", table, "predictions.csv", icon=":material/download:")
    scores = score_columns(target)
    ends = [columns_of(end, target) for end in ("low", "high")] if target.numeric else []
    if target.exclusive:
        first = [predicted_column(target), *(scores if len(scores) <= 3 else [])]
    else:
        first = [titles[column] for titles in (scores, *ends)]
    hidden = ["label", "unfamiliar", *columns_of("spread", target)]
    hidden += [title for title in ("similarity", "nearest", "note") if not filled(table[title])]
    order = dict.fromkeys(["name", *first, "similarity", "nearest", "note", *scores, *table])
    number = st.column_config.NumberColumn(format="%.4g" if target.numeric else "percent")
    config: dict[str, Any] = dict.fromkeys(chain(scores, *ends), number)
    if scores == ["value"]:
        title = predicted_column(target)
        config["value"] = st.column_config.NumberColumn(title, width=150, help=title, format="%.4g")
    config["similarity"] = st.column_config.NumberColumn(format="%.2f", help=SIMILARITY)
    config["name"] = st.column_config.TextColumn(width=120, pinned=True)
    st.dataframe(
        table[[title for title in order if title not in hidden]],
        hide_index=True,
        column_config=config,
        placeholder="",
        row_height=28,
        height=min(152, 40 + 28 * len(table)),
    )


def filled(cells: pd.Series) -> bool:
    return bool((cells.notna() & cells.ne("")).any())


def nearest_graphs(near: Neighbours, graph: int, column: int) -> None:
    data, target, items = near.run.dataset, near.run.target, near.nearest[graph].tolist()
    st.markdown(near.track_record(graph, column))
    drawn = zip(st.columns(len(items)), items, item_names(data, items), near.similarity[graph])
    for rank, (place, item, name, similarity) in enumerate(drawn):
        truth = target.say_truth(item, column) or "not known"
        name = name if len(name) <= 20 else f"{name[:19]}…"
        one = data.graph(item)
        drawing = draw(one, by_type(one), numbered=False)
        with place, st.container(gap=None):
            st.markdown(f"{plain(name)} ({similarity:.2f})  \nTrue: **{plain(truth)}**")
            # An atom's letters say what its colour means.
            legend = {"title": ""} if one.is_molecular else drawing.legend | {"title": ""}
            show_graph(drawing._replace(legend=legend), f"nearest-{rank}", 160, grows=0.5)


def explained_row(answers: Answers) -> dict[str, Any]:
    rows = {row["graph"]: row for row in answers.rows if row["graph"] is not None}
    view.accept("explain")
    graph = view.choose(
        "Explain",
        "explain",
        list(rows)[:MAX_LISTED],
        format_func=lambda g: f"{rows[g]['line']}: {rows[g]['name'][:60]}",
        help=f"The row to draw, among the first {MAX_LISTED:,}. Type to search.",
    )
    return rows[graph]


def prediction_sentence(graph: Dataset, row: dict[str, Any], column: int, coverage: float) -> str:
    target = target_of(graph)
    predicted = pd.Series(row[target.prediction_key]).to_numpy()
    subject = target.subject(column) and f" for {plain(target.subject(column))}"
    flag = f" :orange[{plain(row['note'][0].upper() + row['note'][1:])}.]" if row["note"] else ""
    ends = [row[end] for end in ("low", "high")] if target.numeric else [None]
    ends = [end[target.names[column]] if isinstance(end, dict) else end for end in ends]
    if None not in ends:
        subject += f" ({coverage:.0%} interval: {' to '.join(map(plain_number, ends))})"
    name = plain(row["name"][:40] or f"Line {row['line']}")
    return f"**{name}**: predicted **{plain(target.say(predicted, column))}**{subject}.{flag}"


def explanation(model: Predictor, graph: Dataset, column: int) -> None:
    explain = partial(importance, model, graph, average=model.run.dataset if model.run else None)
    try:
        with st.spinner("Finding each node's importance…", show_time=True):
            found = remembered("importance", (model, graph.fingerprint), explain)
    except MDWError as error:
        show_graph(draw(graph, by_type(graph), numbered=False), "explained", 255, grows=1)
        st.caption(plain(str(error)))
        return
    contrast = target_of(graph).explaining(found.outputs, column)
    drawing = draw(graph, by_importance(found.values, contrast), numbered=False)
    show_graph(drawing, "explained", 255, lambda node: None, grows=1)
    st.caption(plain(adding_up(found, contrast)))
