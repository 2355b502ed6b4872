"""The folds that a dataset comes with, in numbers and in words."""

import numpy as np

from mdw.datasets.graph_data import GraphData
from mdw.words import counted


def fold_sizes(dataset: GraphData) -> list[list[int]]:
    """Of the data's own folds: training, validation and test."""
    folds = [] if dataset.roles is None else list(dataset.roles)
    return [np.bincount(fold[fold >= 0], minlength=3).tolist() for fold in folds]


def folds_sentence(dataset: GraphData) -> str:
    if not (sizes := fold_sizes(dataset)):
        return ""
    parts = "{:,} to train, {:,} to validate and {:,} to test".format(*sizes[0])
    first = ", the first" * (len(sizes) > 1)
    return f"It has {counted(len(sizes), 'fold')} of its own{first} with {parts}."
