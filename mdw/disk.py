"""Atomic writes: a file or a folder is whole or absent, and never goes over somebody's own."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mdw.errors import MDWError

SCRATCH = ".mdw-unfinished-"  # one that a killed process left behind doesn't block the retry


@contextmanager
def made_aside(path: Path) -> Iterator[Path]:
    """A scratch path beside `path`, which replaces it if the block ends without an error."""
    scratch = path.with_name(f".{path.name[:40]}.{uuid.uuid4().hex}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, durable: bool = True) -> None:
    with made_aside(path) as scratch, scratch.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_new(path: Path, data: bytes) -> None:
    """Refuse to overwrite. A failed write leaves no partial file to block the next attempt."""
    try:
        file = path.open("xb")
    except FileExistsError:
        raise MDWError(f"{path} exists already. Choose another name.") from None
    try:
        with file:
            file.write(data)
    except OSError:
        path.unlink()
        raise


def link_whole(path: Path, original: Path) -> None:
    """Make `path` a hard link, whether or not it exists."""
    with made_aside(path) as scratch:
        scratch.hardlink_to(original)


def files_in(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if not path.name.startswith(SCRATCH)}


def check_empty(folder: Path) -> None:
    if folder.is_file() or files_in(folder):
        raise MDWError(f"{folder} is not empty. Choose a new folder, so nothing is overwritten.")


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Everything is written aside first, and then moved into place, which needs no more room."""
    new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for leftover in folder.glob(f"{SCRATCH}*"):
            shutil.rmtree(leftover)
        with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=folder) as scratch:
            for name, data in files.items():
                (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            for path in list(Path(scratch).iterdir()):
                path.replace(folder / path.name)
    except OSError as error:
        raise MDWError(f"Couldn't write to {folder}: {error.strerror}. Nothing was kept.") from None
    finally:
        if new:
            with suppress(OSError):
                folder.rmdir()  # only if it is still empty
