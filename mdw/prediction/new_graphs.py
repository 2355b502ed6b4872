"""Score new graphs with all of a model's folds together."""

from pathlib import Path
from typing import Any

import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import is_listed, read_source, tables_given
from mdw.datasets.options import Reading
from mdw.datasets.readers.formats import read_smiles
from mdw.errors import MDWError
from mdw.prediction.answers import NO_ANSWER, Answers, Row, answer_rows, interval_notes
from mdw.prediction.domain import novelties
from mdw.prediction.intervals import COVERAGE
from mdw.prediction.neighbours import neighbours_of
from mdw.prediction.predictor import Predictor
from mdw.prediction.uncertainty import Uncertainty
from mdw.tasks.targets import Target, target_of

PARTIAL = "some of its nodes or edges were left out"
NO_GRAPHS = "A model file holds no training graphs, so it can't name the nearest. Its run can."


def answers_for(model: Predictor, new: Dataset, coverage: float = COVERAGE) -> Answers:
    """One for each input row of the aligned graphs. A row that can't be read has only a note."""
    target, by_fold = target_of(new), model.by_member(new)
    near = neighbours_of(model.run, new) if model.run else None
    widths = model.uncertainty.half_widths(coverage, len(new))
    if near and target.numeric:
        widths = near.half_widths(coverage)
    said = answer_rows(target, by_fold, model.uncertainty, widths)
    if near:
        for row, name, similarity in zip(said, near.names(), near.similarity[:, 0].tolist()):
            row.update(nearest=name, similarity=similarity)
    strange = novelties(model.domain, model.vocabulary, new, near.too_far() if near else None)
    partial = {row.graph for row in new.rejected if row.graph and not row.whole}

    def scored(graph: int) -> Row:
        name = new.names.graphs[graph] if new.names.graphs else f"graph {graph}"
        notes = [f"unlike the training data: {'; '.join(strange[graph])}"] if strange[graph] else []
        note = "; ".join([PARTIAL] * (name in partial) + notes)
        return {"name": name, **said[graph], "unfamiliar": bool(strange[graph]), "note": note}

    def lost(problem: str) -> Row:
        return {"name": None, **NO_ANSWER, "unfamiliar": None, "note": problem}

    rows = [
        {"line": row.line, "graph": row.graph}
        | (lost(row.problem) if row.graph is None else scored(row.graph))
        | {"input": dict(zip(new.origin.input_columns, row.cells))}
        for row in new.origin.inputs
    ]
    cells = [row.cells for row in new.origin.inputs]
    notes = new.notes + interval_notes(widths, coverage) + file_notes(model, target)
    return Answers(target, rows, ("line", "name"), new.origin.input_columns, cells, notes, near)


def file_notes(model: Predictor, target: Target) -> list[str]:
    """What a model file can't give, and why."""
    if model.run:
        return []
    if model.uncertainty != Uncertainty():
        return [NO_GRAPHS]
    lack = "it gives no interval" if target.numeric else "its probabilities are not calibrated"
    return [
        f"This model file is from MDW 0.2 and holds no held-out errors, so {lack}. Save it again "
        "from its run.",
        NO_GRAPHS,
    ]


def read_new(source: Any, reading: Reading, nodes: Any = None, graphs: Any = None) -> Dataset:
    listed = list(source) if isinstance(source, list | tuple | pd.Series) else []
    if listed and all(isinstance(each, str) for each in listed):
        return read_smiles(listed, reading, named=False)
    if isinstance(source, str) and not (is_listed(source) or Path(source).expanduser().exists()):
        raise MDWError(
            f"There is no file or dataset called {source}. Give SMILES as a list, or with --smiles."
        )
    return read_source(source, reading, tables_given(nodes, graphs))
