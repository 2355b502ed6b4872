"""Score new graphs with all of a model's folds together."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import is_listed, read_source, tables_given
from mdw.datasets.options import Reading
from mdw.datasets.readers.formats import read_smiles
from mdw.errors import MDWError
from mdw.prediction.answers import Answers, interval_notes, numbers_of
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
    near = neighbours_of(model.run, new) if model.run else None
    target, by_fold = target_of(new), model.by_member(new)
    widths = model.uncertainty.half_widths(coverage, len(new))
    if near and target.numeric:
        widths = near.half_widths(coverage)
    numbers = numbers_of(target, by_fold, model.uncertainty, widths)
    names = new.names.graphs or [f"graph {graph}" for graph in range(len(new))]
    strange = novelties(model.domain, model.vocabulary, new, near.too_far() if near else None)
    partial = {row.graph for row in new.rejected if row.graph and not row.whole}
    remarks = [remark(name in partial, reasons) for name, reasons in zip(names, strange)]
    inputs = new.origin.inputs
    graphs = [row.graph for row in inputs]

    def by_row(values: list | None) -> list:
        return [None if graph is None or not values else values[graph] for graph in graphs]

    places = [-1 if graph is None else graph for graph in graphs]  # -1 takes the blank row below
    return Answers(
        target,
        {"line": [row.line for row in inputs], "graph": graphs, "name": by_row(names)},
        {key: np.vstack([part, part[:1] * np.nan])[places] for key, part in numbers.items()},
        {
            "nearest": by_row(near.names() if near else None),
            "similarity": by_row(near.similarity[:, 0].tolist() if near else None),
            "unfamiliar": by_row(list(map(bool, strange))),
            "note": [row.problem if row.graph is None else remarks[row.graph] for row in inputs],
        },
        new.origin.input_columns,
        [row.cells for row in inputs],
        new.notes + interval_notes(widths, coverage) + file_notes(model, target),
        near,
    )


def remark(partial: bool, novelties: list[str]) -> str:
    unlike = [f"unlike the training data: {'; '.join(novelties)}"] if novelties else []
    return "; ".join([PARTIAL] * partial + unlike)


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
