"""The runs folder: make, find, list and delete runs."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import safetensors.numpy

from mdw.config.settings import Settings
from mdw.custom.sources import vouched
from mdw.datasets.dataset import Dataset
from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.home import runs_folder
from mdw.store import index, reuse
from mdw.store.aliases import folder_for
from mdw.store.checksums import BROKEN, Checksum, read_checked, read_sealed, sealed
from mdw.store.files import NewerFormat
from mdw.store.locks import lock_for
from mdw.store.record import (
    CODE,
    DATASET,
    RECORD,
    SPLITS,
    Record,
    make_record,
    run_id,
    training_key,
)
from mdw.store.run import Run
from mdw.store.summary import summary_of
from mdw.tasks.links import edge_roles
from mdw.tasks.splits import make_roles, repeat_notes, split_notes

T = TypeVar("T")


def find_run(dataset: Dataset, settings: Settings) -> Run:
    """The run with these resolved settings. Its folder need not exist yet."""
    return Run(folder_for(runs_folder() / run_id(dataset, settings)))


def set_up(folder: Path, dataset: Dataset, settings: Settings) -> Run:
    """Leave nothing missing from the folder but the folds that have to be trained."""
    if not is_set_up(Run(folder)):
        files = first_files(dataset, settings)
        try:
            with lock_for(folder, "creating"):
                if not is_set_up(Run(folder)):
                    write_run(folder, dataset, settings, files)
        except OSError as error:
            raise MDWError(f"Couldn't write to {folder.parent}: {error.strerror}.") from None
    run, key = Run(folder), training_key(dataset, settings)
    check_folds(run)
    reuse.take_over(run, key)
    reuse.register(run, key)
    return run


def first_files(dataset: Dataset, settings: Settings) -> dict[str, bytes]:
    if settings.task == "link":
        roles = edge_roles(dataset, settings.folds, settings.seed)
    else:
        roles = make_roles(dataset, settings)
    files = {SPLITS: safetensors.numpy.save({"roles": roles})}
    if code := {source.hash: source.text for source in vouched(settings)}:
        files[CODE] = json.dumps(code, indent=1).encode()
    return files


def write_run(folder: Path, dataset: Dataset, settings: Settings, files: dict[str, bytes]) -> None:
    # A new run is built aside, so that nobody lists it half-written.
    place = folder if folder.exists() else folder.with_name(f".new-{uuid.uuid4().hex}")
    try:
        place.mkdir(parents=True, exist_ok=True)
        checksums = {DATASET: reuse.place_dataset(dataset, place / DATASET)}
        for name, data in files.items():
            write_whole(place / name, data)
            checksums[name] = Checksum.of(data)
        notes = [] if settings.task == "link" else split_notes(dataset, settings.folds)
        notes += repeat_notes(dataset, settings.split)
        record = make_record(dataset, settings, notes, checksums)
        write_whole(place / RECORD, sealed(record, indent=1))
        if place != folder:
            place.rename(folder)
    finally:
        if place != folder:
            shutil.rmtree(place, ignore_errors=True)


def is_set_up(run: Run) -> bool:
    """Asking for a run reads all its files again, whatever was found before."""
    try:
        for name, checksum in run.record.files.items():
            read_checked(run.folder / name, checksum)
        read_sealed(run.folder / RECORD)
    except NewerFormat:
        raise
    except (MDWError, *BROKEN):
        return False
    return True


def check_folds(run: Run) -> None:
    """Read every stored fold again, so that a damaged one no longer counts as finished."""
    for fold in run.written():
        with suppress(MDWError, *BROKEN):
            read_sealed(run.folder / f"fold-{fold}.json")
            path = run.folder / f"fold-{fold}.safetensors"
            read_checked(path, run.fold_file(fold).arrays)
            if not np.isfinite(run.fold_predictions(fold)).all():  # MDW 0.2 scored such folds
                path.with_suffix(".json").unlink()


def folds_at_hand(dataset: Dataset, settings: Settings) -> int:
    """How many of this request's folds need no training, under this name or another."""
    runs = reuse.equal_runs(training_key(dataset, settings))
    return max(len(summary_of(run).scores) for run in [find_run(dataset, settings), *runs])


def run_names() -> list[str]:
    with suppress(OSError), os.scandir(runs_folder()) as entries:
        return [each.name for each in entries if each.name[0] != "." and each.is_dir()]
    return []


def list_runs() -> list[Run]:
    """Every run, newest first, damaged ones included."""
    folder = str(runs_folder())
    runs = [with_record(f"{folder}/{name}") for name in run_names()]
    return sorted(runs, key=lambda run: run.created, reverse=True)


def with_record(folder: str) -> Run:
    """Pages list all runs at every click, and pathlib would be most of the cost."""
    try:
        stat = os.stat(f"{folder}/{RECORD}")  # noqa: PTH116
        path, record = record_in(folder, stat.st_mtime_ns, stat.st_size)
    except (OSError, MDWError):
        return Run(Path(folder))
    run = Run(path)
    run.record = record
    return run


@lru_cache(maxsize=50_000)
def record_in(folder: str, modified: int, size: int) -> tuple[Path, Record]:
    """The file's time and size renew the cache."""
    run = Run(Path(folder))
    return run.folder, run.record


def list_lines(line_of: Callable[[Run], T], last: int | None = None) -> list[T]:
    """`line_of` each run, newest first. A line must follow from the run's files, and suit JSON."""
    return index.lines(runs_folder(), run_names(), line_of, last)


def load_run(prefix: str) -> Run:
    """The run with this id, or with the only id that starts this way."""
    if re.fullmatch("[0-9a-f]{12}", prefix) and (whole := runs_folder() / prefix).is_dir():
        return Run(whole)
    matches = [name for name in run_names() if prefix and name.startswith(prefix.lower())]
    matches = [prefix] if prefix in matches else matches
    if not matches:
        raise MDWError(f"There is no run {prefix!r}. It may have been deleted.")
    if len(matches) > 1:
        raise MDWError(f"{len(matches)} runs start with {prefix!r}. Give more of the id.")
    return Run(runs_folder() / matches[0])


def delete_run(run: Run) -> None:
    """Delete a run. If it is training, its workers notice and stop."""
    doomed = run.folder.with_name(f".deleted-{uuid.uuid4().hex}")
    try:
        with suppress(FileNotFoundError):
            run.folder.rename(doomed)
    except OSError as error:  # Windows refuses while any file in the folder is open
        raise MDWError(
            f"Run {run.id} can't be deleted: {error.strerror}. If it is training, cancel it; if "
            "another program has one of its files open, close that. Then try again."
        ) from None
    shutil.rmtree(doomed, ignore_errors=True)  # a worker may still be writing there
    reuse.drop_unused_datasets()
    index.forget(run.folder.parent, run.id)


def readable(runs: list[Run]) -> list[Run]:
    """Those that exist and can be opened."""
    return [run for run in runs if run.created]
