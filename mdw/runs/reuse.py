"""What runs share: one copy of a dataset, and the folds that were trained on equal data.

Both are shared by hard links, so every run's folder is still complete in itself.
"""

from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from mdw.datasets.dataset import Dataset
from mdw.datasets.recipe import Recipe
from mdw.disk import link_whole, write_whole
from mdw.errors import MDWError
from mdw.home import runs_folder
from mdw.runs.checksums import Checksum, is_intact, read_checked, stamp
from mdw.runs.marks import names_in
from mdw.runs.run import Run

CHECKSUMS: WeakKeyDictionary[Dataset, Checksum] = WeakKeyDictionary()


def stored_bytes(dataset: Dataset) -> bytes:
    """Without the recipe: it is no part of the identity, so a run may be another person's too."""
    return dataset.with_origin(recipe=Recipe()).to_bytes()


def place_dataset(dataset: Dataset, path: Path) -> Checksum:
    """Store a dataset, if possible as a link to the copy that other runs have."""
    if dataset not in CHECKSUMS:
        CHECKSUMS[dataset] = Checksum.of(stored_bytes(dataset))
    checksum = CHECKSUMS[dataset]
    shared = runs_folder() / ".datasets" / checksum.sha256
    with suppress(OSError):  # there is none yet, or this disk has no hard links
        if not is_intact(stamp(shared), checksum):
            restore(shared, stored_bytes(dataset))
        link_whole(path, shared)
        return checksum
    write_whole(path, stored_bytes(dataset))
    with suppress(OSError):
        shared.parent.mkdir(exist_ok=True)
        link_whole(shared, path)
    return checksum


def restore(shared: Path, data: bytes) -> None:
    """In place, since damage to the shared file has reached every run that links to it."""
    with shared.open("r+b") as file:
        file.write(data)
        file.truncate()


def drop_unused_datasets() -> None:
    """Deleting the last run on a dataset must leave none of its data behind."""
    for shared in (runs_folder() / ".datasets").glob("*"):
        with suppress(OSError):
            if shared.stat().st_nlink == 1:
                shared.unlink()


def register(run: Run, key: str) -> None:
    """Note a run under its training key, so that equal runs are found without listing all."""
    folder = runs_folder() / ".trainings" / key
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / run.id).touch()


def equal_runs(key: str) -> list[Run]:
    """The runs with this training key, the furthest along first."""
    names = sorted(names_in(runs_folder() / ".trainings" / key))
    runs = [Run(runs_folder() / name) for name in names if (runs_folder() / name).is_dir()]
    return sorted(runs, key=lambda run: -len(run.summary.scores))


def take_over(run: Run, key: str) -> None:
    """Give a run the folds that it lacks and that an equal run has. They hold no names."""
    for other in equal_runs(key):
        own, theirs = run.summary, other.summary
        if own.device in ("", theirs.device):
            for fold in theirs.scores.keys() - own.scores.keys():
                with suppress(MDWError, OSError, ValueError):  # then it is trained instead
                    copy_fold(other, run, fold)


def copy_fold(source: Run, target: Run, fold: int) -> None:
    arrays, scores = f"fold-{fold}.safetensors", f"fold-{fold}.json"
    data = read_checked(source.folder / arrays, source.fold_file(fold).arrays)
    try:
        link_whole(target.folder / arrays, source.folder / arrays)
    except OSError:
        write_whole(target.folder / arrays, data)
    write_whole(target.folder / scores, (source.folder / scores).read_bytes(), durable=False)
