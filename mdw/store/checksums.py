"""Noticing that a stored file has changed. A ValueError means that it has."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import safetensors.numpy
from pydantic import BaseModel
from safetensors import SafetensorError

# Every way in which reading a broken file fails.
BROKEN = (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError)
SEAL = b'{"sha256": "%s",'
SEAL_LENGTH = len(SEAL % (b"0" * 64))


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Checksum(NamedTuple):
    size: int
    sha256: str = ""  # format 1 has none

    @staticmethod
    def of(data: bytes) -> "Checksum":
        return Checksum(len(data), sha256(data))

    def check(self, data: bytes) -> bytes:
        if len(data) != self.size or (self.sha256 and sha256(data) != self.sha256):
            raise ValueError
        if not self.sha256:
            safetensors.numpy.load(data)  # it must at least make sense
        return data


def sealed(model: BaseModel, indent: int | None = None) -> bytes:
    """JSON whose first field is the checksum of all the bytes after that field."""
    rest = model.model_dump_json(indent=indent).encode()[1:]
    return SEAL % sha256(rest).encode() + rest


def check_seal(data: bytes) -> bytes:
    if data[:SEAL_LENGTH] != SEAL % sha256(data[SEAL_LENGTH:]).encode():
        raise ValueError
    return data


@dataclass(frozen=True)
class Stamp:
    """A cache key that changes when the file does. Hard links to one file have equal stamps."""

    path: Path = field(compare=False)
    file: tuple[int, int] | Path
    modified: int
    size: int


def stamp(path: Path) -> Stamp:
    stat = path.stat()
    file = (stat.st_dev, stat.st_ino) if stat.st_ino and stat.st_nlink > 1 else path
    return Stamp(path, file, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=16384)
def is_intact(file: Stamp, checksum: Checksum) -> bool:
    """The content is read once for each stamp."""
    try:
        checksum.check(file.path.read_bytes())
    except (ValueError, SafetensorError):
        return False
    return True


@contextmanager
def touched_if_damaged(path: Path) -> Iterator[None]:
    """A file can decay without a new time stamp. Touching it makes every process check again."""
    try:
        yield
    except (ValueError, SafetensorError):
        with suppress(OSError):
            os.utime(path)
        raise


def read_checked(path: Path, checksum: Checksum) -> bytes:
    """Check the content, whatever was found before."""
    with touched_if_damaged(path):
        return checksum.check(path.read_bytes())


def read_sealed(path: Path) -> bytes:
    with touched_if_damaged(path):
        return check_seal(path.read_bytes())
