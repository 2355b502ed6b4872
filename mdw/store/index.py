"""The lines that a command last listed, so that the next command need not open every run.

The index is never trusted alone. A line is used only while each file that it was made from has
the size and the time that it had then, and while MDW's own code is the same.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.home import PACKAGE
from mdw.store.checksums import BROKEN, check_seal, sealed
from mdw.store.record import CODE, DATASET, RECORD, SPLITS
from mdw.store.run import Listed, Run

FOLDER = ".index"
Entry = tuple[int, int, float, Any]  # a run's folds, its files' stamp, when it was made, its line


class Index(BaseModel):
    code: int = 0
    entries: dict[str, Entry] = {}  # by the run's id


@cache
def code_stamp() -> int:
    return hash(tuple(sorted(path.stat().st_mtime_ns for path in PACKAGE.rglob("*.py"))))


@cache
def file_names(folds: int) -> list[str]:
    each = [f"fold-{fold}.{kind}" for fold in range(folds) for kind in ("json", "safetensors")]
    return [RECORD, DATASET, SPLITS, *each]


def stamp_of(folder: str, folds: int) -> int:
    """Most of a long list's time goes here, and a fifth of that is saved by opening the folder."""
    if os.stat in os.supports_dir_fd:
        opened = os.open(folder, os.O_RDONLY)
        try:
            stats = [os.stat(name, dir_fd=opened) for name in file_names(folds)]
        finally:
            os.close(opened)
    else:
        stats = [Path(folder, name).stat() for name in file_names(folds)]
    return hash(tuple([(stat.st_size, stat.st_mtime_ns) for stat in stats]))


def still_holds(folder: str, entry: Entry) -> bool:
    try:
        return stamp_of(folder, entry[0]) == entry[1]
    except OSError:
        return False


def read(path: Path) -> Index:
    with suppress(*BROKEN):
        index = Index.model_validate_json(check_seal(path.read_bytes()))
        if index.code == code_stamp():
            return index
    return Index(code=code_stamp())


def write(path: Path, index: Index) -> None:
    with suppress(OSError):  # it only saves time, and the folder may be read-only
        path.parent.mkdir(exist_ok=True)
        write_whole(path, sealed(index), durable=False)


def entry_for(folder: Path, line_of: Callable[[Run], Any]) -> Entry | None:
    """Only a done run has one, and not one with own code, whose line says if that was edited."""
    with suppress(MDWError, OSError):
        folds = Run(folder).settings.folds
        stamp = stamp_of(str(folder), folds)  # first, so that a change meanwhile spoils it
        run = Listed(folder)
        if run.summary.done and CODE not in run.record.files:
            return folds, stamp, run.record.created, line_of(run)
    return None


def lines(runs: Path, names: list[str], line_of: Callable[[Run], Any], last: int | None) -> list:
    """Of the newest `last` of these runs. Each function `line_of` has an index of its own."""
    index = read(path := runs / FOLDER / f"{line_of.__name__}.json")
    known = index.entries
    kept = {n: known[n] for n in names if n in known and still_holds(f"{runs}/{n}", known[n])}
    created = {n: kept[n][2] if n in kept else Run(runs / n).created for n in names}
    newest = sorted(names, key=created.__getitem__, reverse=True)[:last]
    new = {n: entry for n in newest if n not in kept and (entry := entry_for(runs / n, line_of))}
    index.entries = entries = kept | new
    if new or len(kept) < len(known):
        write(path, index)
    return [entries[n][3] if n in entries else line_of(Listed(runs / n)) for n in newest]


def forget(runs: Path, name: str) -> None:
    """A deleted run must leave nothing of itself behind."""
    for path in (runs / FOLDER).glob("[!.]*"):
        index = read(path)
        if index.entries.pop(name, None) or not index.entries:
            write(path, index)
