"""The bytes of a run's files, read and written. What has been read is kept until it changes."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import safe_open

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.disk import write_whole
from mdw.engines.results import FoldResult, Weights
from mdw.errors import MDWError
from mdw.store import format1
from mdw.store.checksums import BROKEN, Checksum, Stamp, check_seal, read_checked, sealed
from mdw.store.identity import identity
from mdw.store.record import DATASET, FORMAT_VERSION, FoldFile, Record
from mdw.tasks.encoding import Encoding

# A quicker fold isn't forced onto the disk. If a power cut tears it, its checksum shows that.
WORTH_SYNCING = 2  # seconds


class NewerFormat(MDWError):
    """A run that this version can't read, and must not overwrite."""


@lru_cache(maxsize=50_000)
def read_record(file: Stamp) -> Record:
    data, folder = file.path.read_bytes(), file.path.parent
    fields = json.loads(data)
    if fields["format"] == 1:
        return format1.record(fields, folder)
    if fields["format"] <= FORMAT_VERSION:
        check_seal(data)
    if fields["format"] > FORMAT_VERSION or set(fields["settings"]) - set(Settings.model_fields):
        raise NewerFormat(f"Run {folder.name} is from a newer MDW. Upgrade MDW to open it.")
    record = Record.model_validate(fields)
    if record.format == 2:  # whose identity held MDW's own sentences too
        with suppress(*BROKEN):  # the run is listed as damaged
            record.identity = identity_in(Content(folder / DATASET, record.files[DATASET], None))
    return record


@dataclass(frozen=True)
class Content:
    """A cache key that is equal for all copies of a file."""

    path: Path = field(compare=False)
    checksum: Checksum
    only_in: Path | None  # without a hash, equal sizes prove nothing


@lru_cache(maxsize=8)
def read_dataset(file: Content) -> Dataset:
    """Runs on one dataset share one object, and so all that is cached on it."""
    return Dataset.from_bytes(read_checked(file.path, file.checksum))


@lru_cache(maxsize=4096)
def identity_in(file: Content) -> str:
    return identity(read_dataset(file))


@lru_cache(maxsize=4096)
def read_fold(file: Stamp, format: int) -> FoldFile:
    data = file.path.read_bytes()
    if format == 1:
        return format1.fold_file(data)
    return FoldFile.model_validate_json(check_seal(data))


def under(arrays: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def read_result(path: Path, fold: FoldFile, record: Record) -> FoldResult:
    arrays = safetensors.numpy.load(read_checked(path, fold.arrays))
    if record.format == 1:
        arrays = format1.arrays(arrays, record.settings)
    encoding = Encoding.model_validate_json(arrays.pop("encoding").tobytes())
    predictions = arrays.pop("predictions")
    snapshots = {epoch: under(arrays, f"epoch-{epoch}/") for epoch in fold.scores.stored_epochs}
    weights = {name: array for name, array in arrays.items() if "/" not in name}
    return FoldResult(fold.scores, encoding, predictions, weights, snapshots)


@lru_cache(maxsize=128)
def read_predictions(file: Stamp, checksum: Checksum, format: int) -> np.ndarray:
    read_checked(file.path, checksum)
    with safe_open(file.path, "numpy") as arrays:
        return arrays.get_tensor("probabilities" if format == 1 else "predictions")


def write_result(path: Path, result: FoldResult) -> None:
    """`path` is that of the arrays. The JSON goes last: a fold is finished once it exists."""
    encoding = np.frombuffer(result.encoding.model_dump_json().encode(), dtype=np.uint8)
    arrays = result.weights | {"encoding": encoding, "predictions": result.predictions}
    for epoch, weights in result.snapshots.items():
        arrays |= {f"epoch-{epoch}/{name}": array for name, array in weights.items()}
    data = safetensors.numpy.save({name: np.asarray(a, order="C") for name, a in arrays.items()})
    durable = result.scores.seconds > WORTH_SYNCING
    write_whole(path, data, durable)
    fold = FoldFile(scores=result.scores, arrays=Checksum.of(data))
    write_whole(path.with_suffix(".json"), sealed(fold), durable)
