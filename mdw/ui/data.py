"""The datasets that this person may see, read once and cached."""

import json
from contextlib import suppress
from pathlib import Path

import streamlit as st

from mdw.api.runs import Run
from mdw.classroom.rules import DatasetCard, NotShared, card_of
from mdw.datasets.catalogue import KNOWN, catalogue_name
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import (
    BUILT_IN,
    available,
    find,
    first_dataset,
    is_listed,
    load_named,
    read_path,
)
from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.home import home
from mdw.ui import access, view

MOST_PATHS = 30


def listed() -> list[str]:
    """The names, and for the teacher the paths, that open without a download."""
    person = access.person()
    if person.is_teacher:
        return available() + opened_paths()
    names = filter(person.may_name, available())
    # A published name gives nothing away, and reading every such set would be slow.
    return [name for name in names if name in KNOWN or name in BUILT_IN or identity_of(name)]


def paths_file() -> Path:
    return home() / "opened-paths.json"


def opened_paths() -> list[str]:
    """The files and folders that were opened by their path, and are still there."""
    with suppress(OSError, ValueError):
        return [path for path in json.loads(paths_file().read_bytes()) if Path(path).exists()]
    return []


def keep_listed(path: str) -> None:
    if path not in (known := opened_paths()):
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            write_whole(paths_file(), json.dumps([*known, path][-MOST_PATHS:]).encode())


def is_here(source: str) -> bool:
    return is_listed(source) or Path(source).is_absolute()


@st.cache_resource(max_entries=32, show_spinner="Reading the dataset…")
def read(source: str, stamp: object) -> Dataset:
    # A listed name comes first: a name may look like a path.
    return load_named(source) if is_listed(source) else read_path(Path(source))


def stamp_of(source: str) -> list[tuple[str, int, int]]:
    """It changes whenever the dataset's files do."""
    path = find(source) or Path(source)
    if not path.is_absolute():
        return []
    files = [path, *path.glob("*"), *path.glob("*/*"), *path.glob("*/*/*")]
    return [(str(f), f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.exists()]


def load(source: str) -> Dataset:
    """By name, or for the teacher by absolute path too."""
    person = access.person()
    if person.is_teacher:
        dataset = read(source, stamp_of(source)) if is_here(source) else load_named(source)
        if not is_listed(source):
            keep_listed(source)
        return dataset
    if person.may_name(source) and is_listed(source):
        stamp = stamp_of(source)
        if (card := read_card(source, stamp)) and person.may_open(card):
            return read(source, stamp)
    raise NotShared(source)


@st.cache_resource(max_entries=1024, show_spinner=False)
def read_card(source: str, stamp: object) -> DatasetCard | None:
    with suppress(MDWError, OSError):  # a reader's complaint would quote the file
        return card_of(source, read(source, stamp))
    return None


def card_named(source: str) -> DatasetCard | None:
    """For the rules to judge, so it asks nobody's leave. Cards outlive the datasets' own cache."""
    with suppress(OSError):
        return read_card(source, stamp_of(source)) if is_here(source) else None
    return None


def identity_of(source: str) -> str | None:
    """None unless this person can open it."""
    person = access.person()
    card = card_named(source) if person.may_name(source) else None
    return card.identity if card and person.may_open(card) else None


def chosen_source() -> str:
    source = catalogue_name(view.get("dataset") or first_dataset())
    view.pin(dataset=source)
    return source


def source_of(run: Run) -> str | None:
    """What selects the run's dataset. Students are never told a path on the server."""
    record = run.record
    if identity_of(record.dataset) == record.identity:
        return record.dataset
    return (record.source or None) if access.is_teacher() else None
