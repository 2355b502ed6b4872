"""The text of the user's code, and whether it may run here. Nothing in this file executes it."""

import hashlib
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from pydantic import BaseModel

from mdw.config.models import OWN_FUNCTION
from mdw.config.settings import Settings
from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.home import code_folder, models_folder

MAX_BYTES = 10**6


class Source(BaseModel):
    """One self-contained Python module."""

    text: str
    origin: str  # the file's path; for a class or function given in Python, its name
    places: list[tuple[int, str, int]]  # from this line of the text on: this file, from this line

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    def place(self, line: int) -> str:
        """Where the user wrote a line of the text."""
        start, file, first = max([self.places[0], *(p for p in self.places if p[0] <= line)])
        return f"{file}, line {first + max(line - start, 0)}"


class NotInPlace(MDWError):
    """A run names code that the user has not given to this MDW."""


SENT: dict[str, Source] = {}  # in a worker: what the scheduler has vouched for


def references(settings: Settings) -> list[tuple[str, str]]:
    """The name and hash of each piece of own code that these settings need."""
    values = settings.model, settings.degree_weight, settings.similarity
    return [(found["name"], found["hash"]) for found in map(OWN_FUNCTION.search, values) if found]


def read_source(path: Path) -> Source:
    if path.stat().st_size > MAX_BYTES:
        raise MDWError(f"{path.name} is over the limit of 1 MB for code.")
    try:
        text = decode_source(path.read_bytes())
    except (SyntaxError, UnicodeDecodeError):
        raise MDWError(f"{path.name} is not UTF-8 text.") from None
    return Source(text=text, origin=str(path.resolve()), places=[(1, path.name, 1)])


def model_files() -> list[Path]:
    return sorted(models_folder().glob("[!._]*.py"))


def keep(source: Source) -> None:
    """Note that the user gave this code. Its runs then stay open after the file is edited."""
    code_folder().mkdir(parents=True, exist_ok=True)
    write_whole(code_folder() / f"{source.hash}.json", source.model_dump_json().encode())


def kept(digest: str) -> Source | None:
    with suppress(OSError, ValueError):
        source = Source.model_validate_json((code_folder() / f"{digest}.json").read_bytes())
        return source if source.hash == digest else None
    return None


def file_of(digest: str) -> str:
    """The name of the file that this code was given in, if that is known."""
    return source.places[-1][1] if (source := kept(digest)) else ""


def source_of(name: str, digest: str) -> Source:
    """The code with this hash, if the user has put it in place. A run's own copy never counts."""
    if source := SENT.get(digest) or kept(digest):
        return source
    for path in model_files():
        with suppress(MDWError, OSError):
            if (source := read_source(path)).hash == digest:
                return source
    raise NotInPlace(
        f"This needs the code of {name}, which is not in place here, and MDW never runs code that "
        "only came with a run. Read the copy in the run's export; if you trust it, put it "
        "unchanged in the models folder of MDW_HOME."
    )


def vouched(settings: Settings) -> list[Source]:
    """The code to train these settings with, for the run's folder and for its workers."""
    sources = {digest: source_of(name, digest) for name, digest in references(settings)}
    for digest, source in sources.items():
        if not kept(digest):
            keep(source)
    return list(sources.values())


def install(sources: list[Source]) -> None:
    """In a worker, which may be on another machine."""
    SENT.update({source.hash: source for source in sources})


def is_superseded(digest: str) -> bool:
    """Has the user edited this code since they gave it?"""
    if (source := kept(digest)) is None:
        return False
    if (path := Path(source.origin)).is_absolute():
        with suppress(MDWError, OSError):
            return read_source(path).hash != digest
        return False
    newest_first = sorted(code_folder().glob("*.json"), key=lambda file: -file.stat().st_mtime_ns)
    versions = filter(None, (kept(file.stem) for file in newest_first))
    return next(each for each in versions if each.origin == source.origin).hash != digest


def is_earlier_version(settings: Settings) -> bool:
    return any(is_superseded(digest) for _, digest in references(settings))
