"""A dataset as people see it. Its fingerprint, in contrast, is only what training sees."""

import hashlib
import json
from weakref import WeakKeyDictionary

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import TRAINED_ON
from mdw.datasets.recipe import Recipe

# Where and how it was read, and what is part of a request: supplied folds and a set's defaults.
LEFT_OUT = ("source", "roles", "benchmark", "recipe")
KNOWN: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def without_remarks(dataset: Dataset) -> Dataset:
    """As a run keeps it. What MDW said as it read the files may quote cells that were not used."""
    rejected = [row._replace(reason="") for row in dataset.rejected]
    return dataset.with_origin(notes=[], rejected=rejected, recipe=Recipe())


def identity(dataset: Dataset) -> str:
    """A hash of the content and of its names and line numbers. No sentence of MDW's is in it."""
    if dataset not in KNOWN:
        bare = without_remarks(dataset).with_origin(description="", credit="")
        KNOWN[dataset] = format_2_identity(bare)
    return KNOWN[dataset]


def format_2_identity(dataset: Dataset) -> str:
    """With the sentences, as MDW 0.2 took it. Its classrooms stored their shares by this."""
    digest = hashlib.sha256(dataset.fingerprint.encode())
    for name, value in sorted(dataset.stored_fields().items()):
        if name in LEFT_OUT or name in TRAINED_ON:
            continue
        if isinstance(value, np.ndarray):
            digest.update(f"{name}{value.shape}".encode() + value.tobytes())
        elif value and (name, value) != ("target_kind", "class"):  # a new field changes none
            digest.update(json.dumps([name, value], sort_keys=True).encode())
    return digest.hexdigest()
