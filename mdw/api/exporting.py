"""Handing results over as files."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from mdw.api.runs import Run, load_run
from mdw.api.sweep import Sweep
from mdw.comparison.comparison import Comparison, compare_runs
from mdw.comparison.score_table import benchmark_id
from mdw.config.settings import MetricName
from mdw.custom.sources import references
from mdw.disk import check_empty, write_folder
from mdw.errors import MDWError
from mdw.inspection.results import Highlights
from mdw.reports.tables import csv_file

if TYPE_CHECKING:
    from mdw.figures.screen import Shown


def export(
    runs: Comparison | Sweep | Run | str | Iterable[Run | str],
    out: str | Path,
    *,
    metric: MetricName | None = None,
    margin: float | None = None,
    graph: int | None = None,
) -> list[Path]:
    """Write figures, tables, predictions, weights, a methods paragraph and a rerun script.

    Parameters:
        runs: A comparison, a sweep, or finished runs and their ids.
        out: A new or empty folder.
        metric: Score the stored predictions in this, in place of the runs' own.
        margin: As for `compare`.
        graph: The one to draw, or in a network the node. Left out, the first that was held out.

    Returns: The files' paths.

    >>> "methods.txt" in [path.name for path in mdw.export(run, "thesis")]
    True
    """
    check_empty(folder := Path(out).expanduser())
    chosen: list[str] = []
    if isinstance(runs, Comparison):
        chosen = [entry.model for entry in runs.entries.values() if not entry.baseline]
        margin = runs.margin if margin is None else margin
    if isinstance(runs, Comparison | Sweep):
        runs = runs.runs
    listed = [runs] if isinstance(runs, Run | str) else runs
    files = exported(compare_runs(list(map(load_run, listed)), chosen, margin, metric), graph)
    check_empty(folder)  # drawing takes long enough for another export to arrive
    write_folder(folder, files)
    return [folder / name for name in files]


def export_zip(comparison: Comparison, graph: int | None = None) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in exported(comparison, graph).items():
            archive.writestr(name, data)
    return buffer.getvalue()


def exported(comparison: Comparison, graph: int | None = None) -> dict[str, bytes]:
    from mdw.reports.export import export_files  # matplotlib takes a moment to load

    for run in comparison.runs:
        run.whole_summary()  # an unfinished run says so
    found = [] if comparison.headlines() else insides(comparison.runs, graph)
    if graph is not None and len(found) != 1:
        raise MDWError("To choose the graph, export one of MDW's neural models on one dataset.")
    return export_files(comparison, found)


def figure_file(shown: "Shown", kind: str) -> bytes:
    """Something that a page shows, as "pdf", "svg" or "csv"."""
    if kind == "csv":
        return csv_file(shown.table)
    from mdw.figures import printed, printed_screen  # matplotlib takes a moment to load

    return printed.render(*printed_screen.plot_of(shown))[kind]


def insides(runs: list[Run], graph: int | None) -> list[Highlights]:
    """Of one run on each dataset, MDW-GCN's if there is one. Own code would have to be run."""
    neural = [run for run in runs if run.settings.spec.layer and not references(run.settings)]
    if not neural:
        return []
    from mdw.inspection.highlights import highlights_of  # torch takes seconds to load

    best: dict[str, Run] = {}
    for run in sorted(neural, key=lambda run: run.settings.model != "mdw-gcn"):
        best.setdefault(benchmark_id(run), run)
    return [highlights_of(run, graph) for run in best.values()]
