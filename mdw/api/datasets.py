"""Loading, describing and keeping datasets."""

import sys
import warnings
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mdw.audit.facts import facts
from mdw.audit.findings import audit
from mdw.datasets import loading, managing
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Columns
from mdw.errors import MDWError
from mdw.tasks.given_splits import with_splits
from mdw.words import counted

READING = (*Columns.model_fields, "nodes", "graphs", "splits")


def is_interactive() -> bool:
    return "ipykernel" in sys.modules or sys.stderr.isatty()


def read(source: Any, splits: str | Path | None = None, **how: Any) -> Dataset:
    """`load_dataset` without its warning, for a command that lists the left-out rows itself."""
    hidden = not is_interactive()
    with tqdm(desc="Downloading", unit="B", unit_scale=True, delay=1, disable=hidden) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        dataset = loading.load_dataset(source, progress=how.pop("progress", show), **how)
    if not splits:
        return dataset
    path = Path(splits).expanduser()
    try:
        return with_splits(dataset, path.read_bytes(), path.name)
    except OSError as error:
        raise MDWError(f"Couldn't read the splits in {path}: {error.strerror}.") from None


def take_reading(keywords: Any) -> dict[str, Any]:
    """Remove the keywords that say how to read from a request's, and give them."""
    other_split = keywords.get("split", "auto") not in ("auto", "given")
    if keywords.get("splits") and (other_split or keywords.get("task") == "link"):
        raise MDWError("splits goes with neither another split nor the link task.")
    return {name: keywords.pop(name) for name in READING if name in keywords}


def load_dataset(source: Any, **how: Any) -> Dataset:
    """Read a dataset. Rows that are left out give a warning.

    Parameters:
        source: A name, a path, a DataFrame, networkx graphs, or PyG Data objects or a PyG dataset.
            A TU name that is not at hand is downloaded, unless `download=False`.
        how: The flags for reading, such as `target="p_np"`, `nodes="nodes.csv"` or `splits`.
            `mdw train --help` explains them. `nodes` and `graphs` may be DataFrames.

    Returns: The dataset, with `len()`, `node_count`, `edges`, `targets`, `classes`, `notes`,
        `rejected`, `graph(i)`, `to_pyg()` and `table()`.

    >>> len(mdw.load_dataset("generated-hubs"))
    200
    """
    dataset = read(source, **how)
    if dataset.rejected and not isinstance(source, Dataset):
        first = dataset.rejected[0]
        warnings.warn(
            f"Left out {counted(len(dataset.rejected), 'row')} of {dataset.name}, such as line "
            f"{first.line} ({first.reason}). The dataset's `rejected` lists them.",
            stacklevel=2,
        )
    return dataset


def describe_dataset(source: Any, **how: Any) -> dict[str, Any]:
    """Count and audit a dataset.

    Parameters:
        source, how: As for `load_dataset`.

    Returns: What `mdw info --json` prints.

    >>> mdw.describe_dataset("karate")["nodes"]
    34
    """
    dataset = read(source, **how)
    return facts(dataset) | {"audit": audit(dataset)}


def save_dataset(dataset: Any, name: str, **how: Any) -> Dataset:
    """Keep a dataset, to be used by name. Keeping it again changes nothing.

    Parameters:
        dataset, how: As for `load_dataset`.
        name: One that no other dataset has.

    Returns: The dataset, under that name.

    >>> mdw.save_dataset("karate", "club").name
    'club'
    """
    return loading.save_dataset(load_dataset(dataset, **how), name)


def list_datasets() -> list[dict[str, Any]]:
    """List the datasets on this machine, without reading any.

    Returns: Each one's `name`, and unless it comes with MDW its `path` and `bytes`.

    >>> "karate" in [each["name"] for each in mdw.list_datasets()]
    True
    """
    return managing.listing()


def rename_dataset(old: str, new: str) -> str:
    """Give a dataset in the datasets folder another name.

    Parameters:
        old, new: Its name, and one that no other dataset has.

    Returns: The name that it is now listed by.

    >>> mdw.rename_dataset(mdw.save_dataset("karate", "club").name, "dojo")
    'dojo'
    """
    return managing.rename_dataset(old, new)


def delete_dataset(name: str) -> None:
    """Delete a dataset from the datasets folder. Its runs have their own copy, and stay.

    Parameters:
        name: As it is listed.

    >>> mdw.delete_dataset(mdw.save_dataset("karate", "club").name)
    """
    managing.delete_dataset(name)
