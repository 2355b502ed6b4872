"""Loading and keeping datasets from Python."""

import warnings
from typing import Any

from mdw.datasets import loading
from mdw.datasets.dataset import Dataset
from mdw.words import counted


def load_dataset(source: Any, **how: Any) -> Dataset:
    """Load a name, a path, a DataFrame, networkx graphs, PyG Data objects or a PyG dataset.

    A TU name that is not at hand is downloaded, unless `download` is false. `nodes` and `graphs`
    are an edge list's other tables. The other keywords are the flags for reading, such as
    `target="p_np"` or `encoding="gbk"`. Rows that are left out give a warning.
    """
    dataset = loading.load_dataset(source, **how)
    if dataset.rejected and not isinstance(source, Dataset):
        first = dataset.rejected[0]
        warnings.warn(
            f"Left out {counted(len(dataset.rejected), 'row')} of {dataset.name}, such as line "
            f"{first.line} ({first.reason}). The dataset's `rejected` lists them.",
            stacklevel=2,
        )
    return dataset


def save_dataset(dataset: Any, name: str, **how: Any) -> Dataset:
    """Keep anything that `load_dataset` takes under a name. Keeping it again changes nothing."""
    return loading.save_dataset(load_dataset(dataset, **how), name)
