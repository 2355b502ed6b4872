"""A dataset as people see it. Its fingerprint, in contrast, is only what training sees."""

import hashlib
import json
from dataclasses import fields, replace
from weakref import WeakKeyDictionary

import numpy as np

from mdw.datasets.dataset import TRAINED_ON, Dataset

# Where it was loaded from, and what is part of a request: supplied folds and a set's defaults.
LEFT_OUT = ("source", "roles", "benchmark")
KNOWN: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def without_remarks(dataset: Dataset) -> Dataset:
    """Without what MDW said as it read the files, which may quote cells that were not used."""
    return replace(dataset, notes=[], rejected=[r._replace(reason="") for r in dataset.rejected])


def identity(dataset: Dataset) -> str:
    """A hash of the content and of its names and line numbers. No sentence of MDW's is in it."""
    if dataset not in KNOWN:
        bare = replace(without_remarks(dataset), description="", credit="")
        KNOWN[dataset] = hash_of_fields(bare, dataset.fingerprint)
    return KNOWN[dataset]


def format_2_identity(dataset: Dataset) -> str:
    """As MDW 0.2 took it, with the sentences. Its classrooms stored their shares by this."""
    return hash_of_fields(dataset, dataset.fingerprint)


def hash_of_fields(dataset: Dataset, fingerprint: str) -> str:
    digest = hashlib.sha256(fingerprint.encode())
    for field in sorted(fields(dataset), key=lambda field: field.name):
        value = getattr(dataset, field.name)
        if field.name in LEFT_OUT or field.name in TRAINED_ON:
            continue
        if isinstance(value, np.ndarray):
            digest.update(f"{field.name}{value.shape}".encode() + value.tobytes())
        elif value and value != field.default:  # so that a new field changes no identity
            digest.update(json.dumps([field.name, value], sort_keys=True).encode())
    return digest.hexdigest()
