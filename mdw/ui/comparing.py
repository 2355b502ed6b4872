"""The parts of the Compare page."""

from typing import Any

import streamlit as st

from mdw.analysis.comparison import Comparison, in_words
from mdw.analysis.tables import markdown_table, score_grid, score_text
from mdw.config import MODELS
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.figures.comparison import paired_differences
from mdw.runs.run import Run
from mdw.training.given_splits import SHAPE, with_splits
from mdw.ui import access, view
from mdw.ui.widgets import chart, plain

ABLATION = ("gin", "d-gcn", "a-gcn", "mdw-gcn")


def folds_from_file(datasets: list[Dataset]) -> list[Dataset]:
    file = st.file_uploader(
        "Folds from a file",
        type="json",
        max_upload_size=50,
        disabled=len(datasets) != 1 or not access.is_teacher(),
        help=f"For one dataset: {SHAPE}, or the format of Errica et al.",
    )
    if file is None or len(datasets) != 1:
        return datasets
    access.require_teacher("upload files")
    return [with_splits(datasets[0], file.getvalue(), file.name)]


def score_table(comparison: Comparison, metric: str, optimistic: bool) -> None:
    st.markdown(markdown_table(score_grid(comparison, plain, optimistic=optimistic)))
    if optimistic:
        st.caption(
            "**Optimistic:** accuracy in % at the epoch that does best on the test folds, as the "
            "GIN paper reports it. In brackets, the points that this peek adds."
        )
    else:
        st.caption(
            f"{metric} in %, mean ± SD over the test folds. **Bold** can't be told from the best. "
            "The last three rows never look at an edge."
        )


def verdict(comparison: Comparison) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dataset = comparison.datasets[0]
        if len(comparison.datasets) > 1:
            dataset = view.choose(
                "On", "on", comparison.datasets, help="The dataset of the verdict."
            )
        names = comparison.names(dataset)
        a = view.choose(
            "Is", "a", names, "MDW-GCN" if "MDW-GCN" in names else names[0], help="The first model."
        )
        others = [name for name in names if name != a]
        b = view.choose(
            "better than",
            "b",
            others,
            "GIN" if "GIN" in others else others[0],
            help="The second model.",
        )
    try:
        found = comparison.difference(dataset, a, b)
    except MDWError as error:
        st.info(plain(error), icon=":material/hourglass_top:")
        return
    say = {"better": st.success, "worse": st.error, "cannot tell": st.warning}[found.verdict]
    say(plain(in_words(found, a, b)), icon=":material/balance:")
    colour = MODELS[comparison.cells[dataset, a].model.iloc[0]].colour
    chart(
        paired_differences(comparison.gaps(dataset, a, b), found, a, b, colour),
        "paired",
        "Each dot is one fold that both were tested on. The 95% interval is corrected for "
        f"overlapping folds and for the table's {comparison.comparisons} comparisons.",
    )


def ablation(comparison: Comparison) -> None:
    st.subheader("Does each idea help?")
    table = comparison.table()
    if not set(ABLATION) <= set(table.model):
        st.caption("The 2 × 2 ablation needs GIN, D-GCN, A-GCN and MDW-GCN.")
        st.button(
            "Add them",
            on_click=lambda: view.put(models=sorted({*view.get_list("models"), *ABLATION})),
        )
        return
    for dataset in comparison.datasets:
        rows = {row.model: row for row in table[table.dataset == dataset].itertuples()}
        if set(ABLATION) <= set(rows):
            gin, d, a, both = (ablation_cell(comparison, rows[m], rows["gin"]) for m in ABLATION)
            st.markdown(
                markdown_table(
                    [
                        [plain(dataset), "Plain sum", "Degree weights"],
                        ["All layers alike", gin, d],
                        ["Cosine fusion", a, both],
                    ]
                )
            )


def ablation_cell(comparison: Comparison, row: Any, gin: Any) -> str:
    text = f"**{row.name}** {score_text(row)}"
    try:
        found = comparison.difference(row.dataset, row.name, gin.name)
    except MDWError:
        return text
    return text if row is gin else f"{text} ({100 * found.mean:+.1f} on GIN: {found.verdict})"


def export_button(runs: list[Run], metric: str = "accuracy") -> None:
    def build() -> bytes:
        from mdw.export import export_zip  # matplotlib takes a moment to load

        return export_zip(runs, metric)

    whole = bool(runs) and all(run.status == "done" for run in runs)
    st.download_button(
        "Export",
        build,
        "mdw-export.zip",
        "application/zip",
        icon=":material/download:",
        disabled=not whole,
        on_click="ignore",
        help="Figures, tables, predictions, weights, a methods paragraph and a rerun script. "
        "Needs every fold finished.",
    )
