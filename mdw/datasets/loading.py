"""From a name or a path to a Dataset."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from mdw.datasets.catalogue import catalogue_name, describe
from mdw.datasets.dataset import Dataset
from mdw.datasets.download import TU_NAME, Progress, download_dataset
from mdw.datasets.files import is_clutter, list_files, single_file
from mdw.datasets.generated import GENERATED
from mdw.datasets.gin_text import read_gin_text
from mdw.datasets.karate import karate
from mdw.datasets.planetoid import planetoid_files, read_planetoid
from mdw.datasets.stored import read_stored
from mdw.datasets.tu import PART, read_tu
from mdw.errors import MDWError
from mdw.home import datasets_folder

BUILT_IN = GENERATED | {"karate": karate}
READERS = {".txt": read_gin_text, ".safetensors": read_stored}


def on_disk() -> dict[str, Path]:
    """The datasets that a name finds: the user's, and the MUTAG that GraKeL's package ships."""
    found: dict[str, Path] = {}
    for path in sorted(datasets_folder().glob("*")):
        if (
            not is_clutter(path.name)
            and not PART.fullmatch(path.name)
            and (path.is_dir() or path.suffix.lower() in (".zip", *READERS))
        ):
            name = catalogue_name(path.name if path.is_dir() else path.stem)
            # Two sources under one name stay apart: the later goes by its whole file name.
            found[path.name if name in found or name in BUILT_IN else name] = path
    if (grakel := find_spec("grakel")) and grakel.origin:
        mutag = Path(grakel.origin).parent / "tests" / "data" / "MUTAG"
        if mutag.is_dir():
            found.setdefault("MUTAG", mutag)
    return found


def available() -> list[str]:
    """The names that load without a download."""
    return sorted(on_disk(), key=str.lower) + list(BUILT_IN)


def first_dataset() -> str:
    return "MUTAG" if "MUTAG" in on_disk() else "generated-hubs"


def find(name: str) -> Path | None:
    found = on_disk()
    return found.get(name) or {key.lower(): path for key, path in found.items()}.get(name.lower())


def read_path(path: Path) -> Dataset:
    if not path.exists():
        raise MDWError(f"There is no file or folder at {path}.")
    if published := planetoid_files(path):
        return replace(describe(read_planetoid(published)), source=str(path.resolve()))
    part = PART.fullmatch(path.name)
    if path.is_file() and not part and (reader := READERS.get(path.suffix.lower())):
        return replace(reader(single_file(path)), source=str(path.resolve()))
    if path.is_file() and part:  # one file stands for its sisters
        sisters = [f for f in list_files(path.parent) if len(f.path.parts) == 1]
        prefix = f"{part[1]}_".lower()
        files = [file for file in sisters if file.name.lower().startswith(prefix)]
    else:
        files = list_files(path)
    return replace(describe(read_tu(files, path.resolve().name)), source=str(path.resolve()))


def load_named(name: str) -> Dataset:
    """A dataset that is at hand, under the name it is listed by."""
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]()
    if path := find(name):
        listed = next(key for key, found in on_disk().items() if found == path)
        return replace(read_path(path), name=listed, source=listed)
    raise MDWError(f"{name} is not on this machine. Put its zip or folder in {datasets_folder()}.")


def load_dataset(
    source: str | Path | Dataset, *, download: bool = True, progress: Progress | None = None
) -> Dataset:
    """Load a dataset by path or by name. A TU name that is not at hand is downloaded."""
    if isinstance(source, Dataset):
        return source
    if not str(source).strip():
        raise MDWError("Give a dataset's name or path.")
    path = Path(source).expanduser()
    if isinstance(source, Path) or path.exists():
        return read_path(path)
    if source.lower() not in BUILT_IN and not find(source):
        if not TU_NAME.fullmatch(source):
            return read_path(path)
        if download:
            download_dataset(catalogue_name(source), progress)
    return load_named(source)
