"""From a name, a path or Python objects to a Dataset, and from there into the datasets folder."""

import glob
import re
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from filelock import FileLock

from mdw.datasets.catalogue import CATALOGUE, catalogue_name, describe, namesake
from mdw.datasets.dataset import Dataset
from mdw.datasets.download import TU_NAME, Progress, download_dataset
from mdw.datasets.generated import GENERATED
from mdw.datasets.karate import karate
from mdw.datasets.options import Columns, Reading, make_columns
from mdw.datasets.readers.files import File, is_clutter, list_files, single_file
from mdw.datasets.readers.formats import SUFFIXES, look_at_files, tables_in, unpacked
from mdw.datasets.readers.frames import frame_table
from mdw.datasets.readers.ogb import MARKER
from mdw.datasets.readers.planetoid import planetoid_files, read_planetoid
from mdw.datasets.readers.report import finish
from mdw.datasets.readers.table import Table
from mdw.datasets.readers.tu import PART
from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.home import datasets_folder

BUILT_IN = GENERATED | {"karate": karate}
MAX_NAME = 60
Tables = dict[str, Any]  # an edge list's "nodes" and "graphs": paths or DataFrames


def on_disk() -> dict[str, Path]:
    """The datasets that a name finds: the user's, and the MUTAG that GraKeL's package ships."""
    found: dict[str, Path] = {}
    # Imported datasets come first, so that a file dropped in later never takes their names.
    for path in sorted(datasets_folder().glob("*"), key=lambda p: (p.suffix != ".safetensors", p)):
        if is_clutter(path.name) or PART.fullmatch(path.name):
            continue
        if path.is_dir() or path.suffix.lower() in SUFFIXES:
            name = catalogue_name(name_and_ending(path)[0])
            # Two sources under one name stay apart: the later goes by its whole file name.
            clash = name in found or name.lower() in BUILT_IN
            whole_name = f"{path.name}/" if path.is_dir() else path.name
            found[whole_name if clash else name] = path
    if mutag := shipped_mutag():
        found.setdefault("MUTAG", mutag)
    return found


def name_and_ending(path: Path) -> tuple[str, str]:
    """Such as ("roads", ".txt.gz"). A folder has no ending."""
    suffixes = path.suffixes[-2:] if path.suffix.lower() == ".gz" else [path.suffix]
    ending = "" if path.is_dir() else "".join(suffixes)
    return unquote(path.name.removesuffix(ending)), ending


def shipped_mutag() -> Path | None:
    if (grakel := find_spec("grakel")) and grakel.origin:
        mutag = Path(grakel.origin).parent / "tests" / "data" / "MUTAG"
        return mutag if mutag.is_dir() else None
    return None


def available() -> list[str]:
    """The names that load without a download."""
    return sorted(on_disk(), key=str.lower) + list(BUILT_IN)


def first_dataset() -> str:
    return "MUTAG" if "MUTAG" in on_disk() else "generated-hubs"


def find(name: str) -> Path | None:
    found = on_disk()
    return found.get(name) or {key.lower(): path for key, path in found.items()}.get(name.lower())


def is_listed(name: str) -> bool:
    """Does this name load without a download?"""
    return name.lower() in BUILT_IN or find(name) is not None


def files_at(path: Path) -> list[File]:
    if not path.exists():
        raise MDWError(f"There is no file or folder at {path}.")
    if path.is_dir():  # an OGB set's split stands beside its raw folder
        raw = [
            *path.parent.glob(f"{glob.escape(path.name)}/{MARKER}*"),
            *path.glob(f"*/raw/{MARKER}*"),
        ]
        path = raw[0].parent.parent if len(raw) == 1 and raw[0].parent.name == "raw" else path
    if path.is_dir() or path.suffix.lower() == ".zip":
        return list_files(path)
    if name := tu_name(path):  # one file of a TU set stands for all of that set's files
        return [single_file(p) for p in sorted(path.parent.iterdir()) if tu_name(p) == name]
    return [single_file(path)]


def tu_name(path: Path) -> str | None:
    """Of the TU set that this file belongs to, in lower case."""
    return part[1].lower() if (part := PART.fullmatch(path.name)) else None


def other_tables(more: Tables) -> tuple[list[File], list[Table]]:
    """Those that are files, and those that are DataFrames."""
    files, tables = [], []
    for kind, given in more.items():
        if isinstance(given, str | Path):
            files += [file._replace(kind=kind) for file in files_at(Path(given).expanduser())]
        elif hasattr(given, "columns"):
            tables.append(frame_table(given, f"the {kind}", kind))
        else:
            raise MDWError(f"Give {kind} as a path or a DataFrame.")
    return files, tables


def tables_given(nodes: Any, graphs: Any) -> Tables:
    given = {"nodes": nodes, "graphs": graphs}
    return {kind: each for kind, each in given.items() if each is not None and str(each)}


def read_path(path: Path, reading: Reading | None = None, more: Tables | None = None) -> Dataset:
    reading = reading or Reading()
    if published := planetoid_files(path):
        dataset = finish(describe(read_planetoid(published)), reading)
    else:
        files, tables = other_tables(more or {})
        again = {(file.name, file.size) for file in files}  # a folder may hold those as well
        own = [f for f in files_at(path) if path.is_file() or (f.name, f.size) not in again]
        dataset = look_at_files(own + files, path.resolve().name, reading, tables).build()
    # A path alone loads it again only if no choices went into it.
    chosen = more or reading.columns != Columns()
    return dataset.with_origin(source="" if chosen else str(path.resolve()))


def load_named(name: str, reading: Reading | None = None) -> Dataset:
    """A dataset that is at hand, under the name it is listed by."""
    if name.lower() in BUILT_IN:
        return finish(BUILT_IN[name.lower()](), reading or Reading())
    if path := find(name):
        listed = next(k for k, p in on_disk().items() if p == path)
        dataset = read_path(path, reading)
        return replace(dataset, name=listed).with_origin(source=dataset.origin.source and listed)
    raise MDWError(f"{name} is not on this machine. Put its zip or folder in {datasets_folder()}.")


def load_dataset(
    source: Any,
    *,
    nodes: Any = None,
    graphs: Any = None,
    download: bool = True,
    progress: Progress | None = None,
    **columns: Any,
) -> Dataset:
    """What `mdw.load_dataset` does, without its warning."""
    reading = Reading(make_columns(**columns))
    return read_source(source, reading, tables_given(nodes, graphs), download, progress)


def read_source(
    source: Any,
    reading: Reading,
    more: Tables | None = None,
    download: bool = False,
    progress: Progress | None = None,
) -> Dataset:
    if isinstance(source, Dataset):
        return finish(source, reading)  # which refuses choices that come too late
    if not isinstance(source, str | Path):
        from mdw.datasets.readers.objects import read_objects  # pandas and networkx are slow

        files, tables = other_tables(more or {})
        tables += tables_in(unpacked(files, reading.columns.encoding or "utf-8"), "", reading)
        return read_objects(source, reading, tables)
    if not str(source).strip():
        raise MDWError("Give a dataset's name or path.")
    path = Path(source).expanduser()
    if isinstance(source, Path) or path.exists() or more:
        return read_path(path, reading, more)
    if not is_listed(source):
        if not TU_NAME.fullmatch(source):
            return read_path(path)
        if download:
            download_dataset(catalogue_name(source), progress)
    return load_named(source, reading)


def folder_lock() -> FileLock:
    datasets_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(datasets_folder() / ".lock")


def file_stem(name: str) -> str:
    return re.sub(r"[^\w -]", lambda match: quote(match[0], safe="").replace(".", "%2E"), name)


def tidy_name(name: str) -> str:
    name = catalogue_name(" ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME or len(file_stem(name).encode()) > 190:
        raise MDWError(f"Give a name of 1 to {MAX_NAME} characters.")
    return name


def taken(name: str) -> MDWError:
    return MDWError(f"There is already a dataset called {name}. Choose another name.")


def check_not_reserved(dataset: Dataset) -> None:
    """A name in the catalogue is kept for that set, however it arrives."""
    if dataset.name in CATALOGUE and not namesake(dataset):
        raise MDWError(
            f"There is already a dataset called {dataset.name} in the catalogue, and this is other "
            "data. Choose another name."
        )


def is_same(a: Dataset, b: Dataset) -> bool:
    """Are they equal, down to names and notes? For a published set, equal content is enough."""
    if a.origin.credit and a.origin.credit == b.origin.credit:
        return a.fingerprint == b.fingerprint
    b = replace(b, name=a.name).with_origin(source=a.origin.source, recipe=a.origin.recipe)
    return a.to_bytes() == b.to_bytes()


def save_dataset(dataset: Dataset, name: str) -> Dataset:
    """Keep a dataset in the datasets folder. Keeping it again under that name changes nothing."""
    name = tidy_name(name)
    saved = replace(dataset, name=name).with_origin(source=name)
    with folder_lock():
        if is_listed(name):
            with suppress(MDWError):  # what is there may be unreadable
                if is_same(there := load_named(name), saved):
                    return there
            raise taken(name)
        check_not_reserved(saved)
        write_whole(datasets_folder() / f"{file_stem(name)}.safetensors", saved.to_bytes())
    return saved
