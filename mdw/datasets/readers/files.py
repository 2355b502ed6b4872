"""The files of a folder or a zip, read in place. Nothing is ever unpacked onto the disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple
from unicodedata import normalize

from mdw.config.limits import MAX_NODES, MAX_STORED_BYTES, MAX_UNLISTED_NODES, MAX_UNPACKED_BYTES
from mdw.datasets.options import ChoiceNeeded
from mdw.errors import MDWError

UTF8_NAME = 0x800  # a zip member's flag
PIECE = 2**20


class File(NamedTuple):
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    encoding: str = "utf-8"
    kind: str = ""  # "nodes" or "graphs", if the user said which table it is

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        try:
            text = self.read().decode(self.encoding).removeprefix("\ufeff")
        except UnicodeError:
            text = "\0"
        except OSError as error:
            raise MDWError(f"{self.name} can't be read: {error}.") from None
        if "\0" in text:
            raise ChoiceNeeded(
                f"{self.name} is not {self.encoding.upper()} text. Choose its encoding{{}}. Excel "
                "saves gbk in China, cp1252 in western Europe and America, and utf-16 as Unicode "
                "Text.",
                "encoding",
            )
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def encoded_as(self, encoding: str) -> "File":
        """The same file, with its text in this encoding, and its name too if that isn't UTF-8."""
        name = str(self.path)
        if not name.isprintable():
            name = name.encode("utf-8", "surrogateescape").decode(encoding, "backslashreplace")
        return self._replace(path=PurePosixPath(normalize("NFC", name)), encoding=encoding)


def pieces(text: str) -> Iterator[str]:
    """Runs of whole lines, so that a large text is never split up all at once."""
    start = 0
    while (end := text.find("\n", start + PIECE)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def lines_of(text: str) -> Iterator[str]:
    return (line for piece in pieces(text) for line in piece.split("\n"))


def gunzipped(file: File, room: int) -> File:
    """A gzip doesn't reliably declare its size, so it is read only until `room` runs out."""
    data = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(file.read())) as stream:
            while data.tell() <= room and data.write(stream.read(PIECE)):
                pass
    except (OSError, EOFError, zlib.error):
        raise MDWError(f"{file.name} is not a gzip file, or it is damaged.") from None
    if data.tell() > room:
        raise MDWError(f"{file.name} unpacks past the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB.")
    return in_memory(str(file.path.with_suffix("")), data.getvalue())._replace(kind=file.kind)


def list_files(path: Path) -> list[File]:
    """The files in a zip, or in a folder and up to two folders below it."""
    return tidy(folder_files(path) if path.is_dir() else zip_files(path, path.name))


def tidy(files: list[File]) -> list[File]:
    return [file for file in files if not any(map(is_clutter, file.path.parts))]


def in_memory(name: str, data: bytes) -> File:
    return File(PurePosixPath(name), len(data), lambda: data)


def single_file(path: Path) -> File:
    file = File(PurePosixPath(path.name), path.stat().st_size, path.read_bytes)
    check_size(path.name, [file], MAX_STORED_BYTES if path.suffix == ".safetensors" else None)
    return file


def is_clutter(name: str) -> bool:
    """What operating systems and editors add to a folder."""
    return (name.startswith((".", "~$")) and name != "..") or name == "__MACOSX"


def folder_files(folder: Path) -> list[File]:
    found = (path for depth in ("*", "*/*", "*/*/*") for path in sorted(folder.glob(depth)))
    return [
        File(PurePosixPath(*path.relative_to(folder).parts), path.stat().st_size, path.read_bytes)
        for path in found
        if path.is_file()
    ]


def zip_files(source: Path | BinaryIO, name: str) -> list[File]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise MDWError(f"{name} is not a zip archive, or it is damaged.") from None
    # zipfile never gives more than a member's declared size, so the declared sizes can be trusted.
    files = [
        File(member_path(m), m.file_size, partial(unpack, archive, m))
        for m in archive.infolist()
        if not m.is_dir()
    ]
    check_size(name, files)
    return files


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """macOS writes UTF-8 names without saying so, and zipfile then takes them for cp437."""
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        name = name.encode("cp437", "replace").decode("utf-8", "surrogateescape")
    return PurePosixPath(name.replace("\\", "/"))


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two are unpacked a piece at a time; others could swell past their declared size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise MDWError(f"{member.filename} is compressed in an unusual way. Make an ordinary zip.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise MDWError(f"{member.filename} can't be unpacked: {error}.") from None


def check_size(name: str, files: list[File], limit: int | None = None) -> None:
    check_bytes(name, sum(file.size for file in files), limit or MAX_UNPACKED_BYTES)


def check_bytes(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise MDWError(
            f"{name} holds {size / 1e6:,.0f} MB of data; the limit is {limit / 1e6:,.0f} MB."
        )


@contextmanager
def within_memory(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise MDWError(
            f"There is not enough memory to read {name}. Close other programs, or use a part of it."
        ) from None


@contextmanager
def parsed_as(name: str, form: str) -> Iterator[None]:
    """A library's reader passes on whatever its parsers raise. This makes a sentence of it."""
    try:
        yield
    except (MDWError, MemoryError):
        raise
    except Exception as error:
        raise MDWError(f"{name} can't be read as {form}: {str(error).rstrip('.')}.") from None


def check_declared_nodes(count: int, size: int) -> None:
    """A few bytes may declare more nodes than there is memory for."""
    if count > (limit := min(MAX_NODES, size + MAX_UNLISTED_NODES)):
        raise ValueError(f"it declares {count:,} nodes; the limit for its size is {limit:,}")
