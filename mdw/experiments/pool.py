"""Where folds train: warm, single-threaded worker processes on this machine, or a cluster's."""

import os
import warnings
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Protocol

import loky

from mdw.config.limits import MAX_WORKERS
from mdw.errors import MDWError
from mdw.experiments import worker
from mdw.experiments.queue import Job
from mdw.experiments.worker import Hardware
from mdw.processes import ONE_THREAD, start_worker

# loky replaces a worker whose memory has grown, and needn't warn of it. The limit is raised so that
# merely loading torch doesn't count.
BLOATED = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while", module="loky")
WORKERS_A_CARD = 2  # each holds its own copy of the data, and its own CUDA context


class Pool(Protocol):
    """Somewhere to train folds. A worker's death shows as a BrokenExecutor in its future."""

    pace: float  # seconds here for each second on the reference machine

    @property
    def size(self) -> int: ...

    @property
    def hardware(self) -> Hardware: ...

    def check(self) -> None:
        """Raise if the workers can't train."""

    def has_room(self, device: str) -> bool:
        """May a free worker start a fold on this kind of device?"""

    def warm_up(self) -> None: ...

    def tend(self) -> None:
        """Called several times a second."""

    def submit(self, job: Job, fold: int) -> Future: ...

    def close(self) -> None: ...


def default_workers() -> int:
    return min(loky.cpu_count(only_physical_cores=True), 10)  # on torch, each takes some 400 MB


class LocalPool:
    """One executor for each worker, so that a crash fails only the fold it was training.

    These are loky's executors. Python's own would re-run the caller's script in every worker,
    unless it had a `__main__` guard.
    """

    def __init__(self, workers: int | None = None) -> None:
        self.size = default_workers() if workers is None else workers
        if not 1 <= self.size <= MAX_WORKERS:
            raise MDWError(f"workers can't be {workers}: choose from 1 to {MAX_WORKERS}.")
        self.pace = 1.0
        self.executors: dict[int, loky.ProcessPoolExecutor] = {}
        self.training: dict[int, Future] = {}

    @cached_property
    def hardware(self) -> Hardware:
        return worker.hardware()

    def check(self) -> None:
        pass

    def free_slots(self, device: str) -> list[int]:
        """Only the first few workers ever use a card. Folds for the CPU take those last."""
        if device == "cpu":
            slots = range(self.size)[::-1]
        else:
            slots = range(min(self.size, WORKERS_A_CARD * self.hardware.cards))
        return [i for i in slots if i not in self.training or self.training[i].done()]

    def has_room(self, device: str) -> bool:
        return bool(self.free_slots(device))

    def call(self, slot: int, function: Any, *arguments: Any) -> Future:
        if slot in self.executors:
            try:
                return self.executors[slot].submit(function, *arguments)
            except BrokenExecutor:
                self.executors[slot].shutdown(wait=False)
        self.executors[slot] = loky.ProcessPoolExecutor(
            1, initializer=start_worker, initargs=(os.getpid(),), env=ONE_THREAD | BLOATED
        )
        return self.executors[slot].submit(function, *arguments)

    def warm_up(self) -> None:
        for slot in set(range(self.size)) - set(self.executors):
            self.call(slot, worker.measure_pace).add_done_callback(self.note_pace)

    def tend(self) -> None:
        pass  # these workers look at the run's folder themselves

    def note_pace(self, future: Future) -> None:
        if not future.cancelled() and not future.exception():
            self.pace = future.result()

    def submit(self, job: Job, fold: int) -> Future:
        slot = self.free_slots(job.device)[0]
        assignment = worker.FoldAssignment(fold, job.device, slot, job.sources)
        self.training[slot] = self.call(slot, worker.train_stored, job.run.folder, assignment)
        return self.training[slot]

    def close(self) -> None:
        for executor in self.executors.values():
            executor.shutdown(kill_workers=True)


class InProcessPool(LocalPool):
    """One thread of this process, for compiled folds that take less time than workers to start."""

    def __init__(self) -> None:
        super().__init__(1)
        self.thread = ThreadPoolExecutor(1)

    def submit(self, job: Job, fold: int) -> Future:
        return self.thread.submit(
            worker.train_run, job.run, worker.FoldAssignment(fold, "cpu", 0, [])
        )

    def close(self) -> None:
        self.thread.shutdown()


def make_pool(workers: int | None = None, scheduler: str | None = None) -> Pool:
    if not scheduler:
        return LocalPool(workers)
    if not find_spec("distributed"):
        raise MDWError("A cluster needs Dask. In MDW's folder, run: pip install '.[cluster]'")
    from mdw.experiments.cluster import ClusterPool  # which needs Dask

    return ClusterPool(scheduler)
