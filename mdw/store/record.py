"""What identifies a run: the contents of run.json, and the id that follows from them."""

import json
import platform
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel, field_validator

from mdw import __version__
from mdw.config.settings import METHOD_VERSION, Settings, StoredSettings
from mdw.custom.signatures import unread_edge_features
from mdw.datasets.dataset import Dataset
from mdw.engines.results import FoldScores, Score
from mdw.store.checksums import Checksum, sha256
from mdw.store.identity import identity
from mdw.tasks.defaults import data_defaults, usual_epochs
from mdw.tasks.metrics import METRICS
from mdw.tasks.splits import split_source
from mdw.tasks.targets import target_of

FORMAT_VERSION = 3
RECORD = "run.json"
DATASET = "dataset.safetensors"
SPLITS = "splits.safetensors"
CODE = "code.json"


class Record(BaseModel):
    format: int
    method: int
    settings: StoredSettings
    dataset: str
    source: str  # the name or path that loaded the dataset
    identity: str  # of the dataset as people see it: this decides who may see the run
    fingerprint: str  # of the dataset as training sees it
    protocol: str
    usual: dict[str, Any]  # the settings that the data would have chosen
    majority_rate: float | None  # of classes
    trivial_name: str  # what has learned nothing, such as the majority class
    trivial_score: Score  # its score in the run's metric
    created: float
    versions: dict[str, str]
    notes: list[str]
    unread: list[str] = []  # the edge features that an own layer doesn't take, by their settings
    files: dict[str, Checksum]  # those that the run has from the start

    @field_validator("files")
    @classmethod
    def own_files_only(cls, files: dict[str, Checksum]) -> dict[str, Checksum]:
        """A run from elsewhere must not point outside its folder."""
        if files.keys() - {CODE} != {DATASET, SPLITS}:
            raise ValueError("these are not a run's files")
        return files


class FoldFile(BaseModel):
    """The contents of fold-N.json."""

    scores: FoldScores
    arrays: Checksum  # of fold-N.safetensors


def code_version() -> str:
    return f"{__version__} (method {METHOD_VERSION})"


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("torch", "numba", "numpy", "scikit-learn")}


def make_record(
    dataset: Dataset, settings: Settings, notes: list[str], files: dict[str, Checksum]
) -> Record:
    target = target_of(dataset, settings.task)
    return Record(
        format=FORMAT_VERSION,
        method=METHOD_VERSION,
        settings=settings,
        dataset=dataset.name,
        source=dataset.origin.source,
        identity=identity(dataset),
        fingerprint=dataset.fingerprint,
        protocol=protocol(dataset, settings),
        usual=data_defaults(dataset, settings.task) | usual_epochs(dataset),
        majority_rate=dataset.majority_rate if target.exclusive else None,
        trivial_name=target.trivial_name,
        trivial_score=target.trivial_score(METRICS[settings.metric]),
        created=time.time(),
        versions={"mdw": __version__, "python": platform.python_version(), **library_versions()},
        notes=notes,
        unread=unread_edge_features(settings),
        files=files,
    )


def protocol(dataset: Dataset, settings: Settings) -> str:
    """Equal for runs that, given the same data and seed, are tested on the same folds."""
    how = f"{settings.task} {settings.split} {settings.folds}".encode()
    return sha256(how + split_source(dataset, settings))[:12]


def training_key(dataset: Dataset, settings: Settings) -> str:
    """Equal for runs whose folds come out the same, whatever their data is called."""
    request = [METHOD_VERSION, dataset.fingerprint, settings.departures()]
    if settings.model == "forest":
        request.append(dataset.smiles)  # it reads the molecules themselves, not their graphs
    if settings.metric == "macro_f1":
        request.append(2)  # its version: MDW 0.2's left out some classes, and chose other epochs
    text = json.dumps(request, sort_keys=True).encode()
    return sha256(text + split_source(dataset, settings))[:24]


def run_id(
    dataset: Dataset, settings: Settings, known_as: Callable[[Dataset], str] = identity
) -> str:
    return sha256((training_key(dataset, settings) + known_as(dataset)).encode())[:12]
