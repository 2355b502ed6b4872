"""A dataset as people see it. Its fingerprint, in contrast, is only what training sees."""

import hashlib
import json
from weakref import WeakKeyDictionary

import numpy as np

from mdw.datasets.dataset import TRAINED_ON, Dataset

# Where and how it was read, and what is part of a request: supplied folds and a set's defaults.
LEFT_OUT = ("source", "roles", "benchmark", "recipe")
KNOWN: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def identity(dataset: Dataset) -> str:
    """A hash of the content and of every name, line number and note that comes with it."""
    if dataset not in KNOWN:
        digest = hashlib.sha256(dataset.fingerprint.encode())
        for name, value in sorted(dataset.stored_fields().items()):
            if name in LEFT_OUT or name in TRAINED_ON:
                continue
            if isinstance(value, np.ndarray):
                digest.update(f"{name}{value.shape}".encode() + value.tobytes())
            elif value and (name, value) != ("target_kind", "class"):  # a new field changes none
                digest.update(json.dumps([name, value], sort_keys=True).encode())
        KNOWN[dataset] = digest.hexdigest()
    return KNOWN[dataset]
