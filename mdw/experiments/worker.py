"""What happens inside a worker process."""

import gc
import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from mdw.config.settings import Settings, make_settings
from mdw.custom.sources import Source, install
from mdw.datasets.dataset import Dataset
from mdw.datasets.generated import hubs
from mdw.engines.cost import fold_seconds
from mdw.engines.fold import train_fold
from mdw.engines.results import FoldResult, History, Watch
from mdw.errors import MDWError
from mdw.store import marks
from mdw.store.folder import RunFolder
from mdw.tasks.defaults import for_data
from mdw.tasks.splits import Split, stratified_roles

LOOK_EVERY = 0.2  # seconds between looks at the outside world
PACED_FOLDS = 3


class Hardware(NamedTuple):
    """What the workers have besides their processors."""

    gpus: tuple[str, ...] = ()  # the kinds that can be asked for
    best: str = "cpu"  # the one that "auto" may take
    cards: int = 0


class FoldAssignment(NamedTuple):
    """What a worker is told, besides the run."""

    fold: int
    device: str  # the kind
    worker: int  # its number, which chooses among several cards
    sources: list[Source]  # the only own code that it may run


class Stopped(Exception):
    """The run was cancelled or deleted while this fold trained."""


class Watcher:
    """Now and then, publishes the curves so far and asks whether to stop."""

    def __init__(self, publish: Callable[[marks.Live], None], stopped: Callable[[], bool]) -> None:
        self.publish, self.stopped = publish, stopped
        self.looked = time.monotonic()
        self.history: History | None = None
        self.candidate = -1
        self.published = 0, 0

    def __call__(self, history: History) -> None:
        if history is not self.history:
            self.history, self.candidate = history, self.candidate + 1
        if time.monotonic() - self.looked < LOOK_EVERY:
            return
        if self.stopped():
            raise Stopped
        if (reached := (self.candidate, len(history.train_loss))) != self.published:
            self.publish(marks.Live.model_construct(candidate=self.candidate, **vars(history)))
        self.looked, self.published = time.monotonic(), reached


def hardware() -> Hardware:
    if version("torch").endswith("+cpu"):  # no need to load it, then
        return Hardware()
    from mdw.engines.pytorch.devices import accelerators, best_device, card_count

    return Hardware(tuple(accelerators()), best_device(), card_count())


def measure_pace() -> float:
    """Load the compiled engine, and say how many times slower than the reference this core is."""
    dataset = hubs()
    settings = for_data(dataset, make_settings(epochs=20, engine="compiled"))
    split = Split.from_roles(stratified_roles(dataset.targets, 1, 0)[0])
    train_fold(dataset, settings, split, 0)
    # By the processor's clock: whatever else runs just now would inflate every later estimate.
    started = time.process_time()
    for _ in range(PACED_FOLDS):
        train_fold(dataset, settings, split, 0)
    return (time.process_time() - started) / PACED_FOLDS / fold_seconds(dataset, settings)


@cache
def freeze_garbage_collector(engine: str) -> None:
    """Once for each engine, hide its many objects from the garbage collector, which they slow."""
    gc.freeze()


@cache
def build_once(model: str) -> None:
    """PyG generates code when it first meets a kind of layer, which is no part of a fold's time."""
    from mdw.engines.pytorch.builder import build_network

    with suppress(MDWError):  # the fold itself will tell of a fault in own code
        build_network(make_settings(model=model, layers=1), features=1, outputs=1)


def train_on_torch(
    dataset: Dataset, settings: Settings, split: Split, assignment: FoldAssignment, watch: Watch
) -> FoldResult:
    import torch

    from mdw.engines.pytorch.devices import card_for, memory_of, repeatable

    torch.set_num_threads(1)
    install(assignment.sources)
    build_once(settings.model)
    card = card_for(assignment.device, assignment.worker)
    with memory_of(card), repeatable(card):
        return train_fold(dataset, settings, split, assignment.fold, card, watch)


def train(
    dataset: Dataset, settings: Settings, split: Split, assignment: FoldAssignment, watch: Watch
) -> FoldResult:
    """Any error leaves as an MDWError, since the scheduler may not be able to unpickle others."""
    try:
        if settings.engine == "torch":
            return train_on_torch(dataset, settings, split, assignment, watch)
        return train_fold(dataset, settings, split, assignment.fold, "cpu", watch)
    except Stopped:
        raise
    except MDWError as error:
        raise MDWError(str(error)) from None
    except MemoryError:
        raise MDWError(
            "A worker ran out of memory. Try fewer workers, or a smaller batch size or width."
        ) from None
    except (Exception, SystemExit) as error:
        raise MDWError(f"Training failed with {type(error).__name__}: {error!s:.300}") from error


class ByFile:
    """A result that goes home through a file, and is itself again once it is unpickled.

    A large one would fill the executor's pipe, and if its worker were killed then, the executor
    would wait for the rest for ever.
    """

    def __init__(self, result: FoldResult) -> None:
        with NamedTemporaryFile(prefix="mdw-fold-", delete=False) as file:
            pickle.dump(result, file)
        self.path = Path(file.name)

    def __reduce__(self) -> tuple[object, ...]:
        return take_file, (self.path,)


def take_file(path: Path) -> FoldResult:
    content = path.read_bytes()
    path.unlink()
    return pickle.loads(content)


def train_run(run: RunFolder, assignment: FoldAssignment) -> FoldResult:
    fold = assignment.fold
    watch = Watcher(lambda curves: marks.show_live(run.folder, fold, curves), lambda: run.stopped)
    return train(run.dataset, run.settings, run.split(fold), assignment, watch)


def train_stored(folder: Path, assignment: FoldAssignment) -> ByFile:
    result = train_run(run := RunFolder(folder), assignment)
    freeze_garbage_collector(run.settings.engine)
    return ByFile(result)
