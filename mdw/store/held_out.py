"""A run's stored predictions as one table, under the names that the user's file has."""

from typing import Any

import numpy as np
import pandas as pd

from mdw.store.folder import RunFolder
from mdw.tasks.links import held_out_pairs
from mdw.tasks.splits import fold_seed


def link_table(run: RunFolder, fold: int) -> pd.DataFrame:
    edges, non_edges = held_out_pairs(
        run.dataset, run.split(fold), fold_seed(run.settings.seed, fold)
    )[1]
    pairs = np.concatenate([edges, non_edges])
    names = run.dataset.names.nodes
    table = pd.DataFrame(np.array(names)[pairs] if names else pairs, columns=["from", "to"])
    return table.assign(
        fold=fold,
        truth=np.repeat([1, 0], len(edges)),
        score=run.fold_predictions(fold)[:, 0],  # it ranks the pairs, and is no probability
    )


def answers(run: RunFolder, fold: int) -> dict[str, Any]:
    """The truth beside the prediction. A blank truth stays blank."""
    target, truth, predictions = run.target, run.truth(fold), run.fold_predictions(fold)
    if target.exclusive:
        classes = pd.Index(run.dataset.classes)
        chances = {f"p({name})": predictions[:, i] for i, name in enumerate(classes)}
        return {"truth": classes[truth], "predicted": classes[predictions.argmax(axis=1)]} | chances
    columns = {}
    for i, name in enumerate(target.names):
        which = f"({name})" if target.width > 1 else ""
        columns[f"truth{which}"] = truth[:, i]
        columns[f"{'predicted' if target.numeric else 'p'}{which}"] = predictions[:, i]
    return columns


def prediction_table(run: RunFolder) -> pd.DataFrame:
    folds, item = range(run.settings.folds), run.settings.task
    if item == "link":
        return pd.concat(link_table(run, fold) for fold in folds)
    table = pd.concat(
        pd.DataFrame({"fold": fold, item: run.split(fold).test} | answers(run, fold))
        for fold in folds
    )
    data = run.dataset
    # What joins a row to the user's own file.
    keys = {
        "smiles": data.smiles,
        "line": data.origin.lines,
        "name": data.names.graphs or data.names.nodes,
    }
    for title, values in keys.items():
        if values:
            table.insert(2, title, np.array(values)[table[item]])
    return table
