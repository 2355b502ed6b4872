"""Train folds on a Dask cluster. No disk is shared: data goes out and comes back by value."""

import threading
import time
import uuid
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from functools import cached_property, partial

from distributed import Client, Event, KilledWorker, get_worker

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import FoldResult
from mdw.errors import MDWError
from mdw.experiments import worker
from mdw.experiments.queue import Job
from mdw.experiments.worker import Hardware
from mdw.store import marks
from mdw.store.record import code_version
from mdw.store.run import Run
from mdw.tasks.splits import Split

KEPT_DATASETS = 16
ONE_AT_A_TIME = threading.Lock()  # threads of one process would share torch's random generator


def check_version(theirs: str, ours: str) -> None:
    if theirs != ours:
        raise MDWError(f"A worker runs MDW {theirs}, but this is {ours}. Install the same on all.")


def train_remotely(
    settings: Settings,
    split: Split,
    assignment: worker.FoldAssignment,
    tag: tuple[str, str, str],
    dataset: Dataset,
) -> FoldResult:
    topic, name, version = tag
    check_version(code_version(), version)  # here too, for a worker that joined late
    here = get_worker()
    watch = worker.Watcher(
        lambda curves: here.log_event(topic, [name, curves.model_dump_json()]),
        lambda: Event(name).is_set(),
    )
    with ONE_AT_A_TIME:
        number = here.name if isinstance(here.name, int) else 0
        return worker.train(dataset, settings, split, assignment._replace(worker=number), watch)


class ClusterPool:
    pace = 1.0

    def __init__(self, address: str) -> None:
        try:
            self.client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError):
            raise MDWError(f"No Dask scheduler answers at {address}.") from None
        self.topic = f"mdw-{uuid.uuid4().hex}"
        self.sent: dict[str, Future] = {}
        self.training: dict[str, tuple[Run, int]] = {}
        self.told_to_stop: set[str] = set()
        self.workers, self.counted = 0, 0.0
        try:
            self.check()
        except MDWError:
            self.client.close()
            raise
        self.client.subscribe_topic(self.topic, self.show_live)

    @property
    def size(self) -> int:
        return max(self.workers, 1)  # with none left, one fold waits for a worker to return

    @cached_property
    def hardware(self) -> Hardware:
        """What every worker has, since a run's folds may go to any of them."""
        self.check()
        first, *others = self.client.run(worker.hardware).values()
        gpus = tuple(gpu for gpu in first.gpus if all(gpu in other.gpus for other in others))
        return Hardware(gpus, first.best if all(o.best == first.best for o in others) else "cpu")

    def has_room(self, device: str) -> bool:
        return True  # whoever started the workers has shared out the cards

    def check(self) -> None:
        try:
            versions = self.client.run(code_version)
        except Exception as error:  # Dask passes on whatever a worker raised
            raise MDWError(
                f"The cluster can't run MDW. Is it installed on every machine? ({error})"
            ) from None
        if not versions:
            raise MDWError("The cluster has no workers. Start some with `dask worker ADDRESS`.")
        for version in versions.values():
            check_version(version, code_version())
        self.workers = len(versions)

    def warm_up(self) -> None:
        pass

    def tend(self) -> None:
        """Pass cancels on, since the workers can't see our disk, and count the workers."""
        with suppress(Exception):  # a lost scheduler shows in the futures
            for name, (run, _) in list(self.training.items()):
                if run.stopped and name not in self.told_to_stop:
                    self.told_to_stop.add(name)
                    Event(name, self.client).set()
            if self.training and time.monotonic() - self.counted > 2:
                self.workers = len(self.client.nthreads())
                self.counted = time.monotonic()

    def show_live(self, event: tuple[float, list[str]]) -> None:
        name, history = event[1]
        if found := self.training.get(name):
            marks.show_live(found[0].folder, found[1], marks.Live.model_validate_json(history))

    def send(self, run: Run) -> Future:
        """The dataset goes to each worker once, and again only if all its copies are lost."""
        key = run.record.identity
        data = self.sent.pop(key, None)
        if data is None or getattr(data, "status", "") != "finished":
            (data,) = self.client.scatter([run.dataset], broadcast=True, hash=False, timeout=30)
        self.sent = dict([*self.sent.items(), (key, data)][-KEPT_DATASETS:])
        return data

    def submit(self, job: Job, fold: int) -> Future:
        run, name = job.run, f"fold-{uuid.uuid4().hex}"
        outcome = Future[FoldResult]()
        assignment = worker.FoldAssignment(fold, job.device, 0, job.sources)
        arguments = run.settings, run.split(fold), assignment, (self.topic, name, code_version())
        # Bound beforehand, so that Dask doesn't take the tuples apart.
        task = self.client.submit(partial(train_remotely, *arguments), self.send(run), key=name)
        self.training[name] = run, fold
        task.add_done_callback(partial(self.finish, outcome))
        return outcome

    def finish(self, outcome: Future, task: Future) -> None:
        self.training.pop(name := getattr(task, "key", ""), None)
        self.told_to_stop.discard(name)
        try:
            outcome.set_result(task.result())
        except (KilledWorker, CancelledError):
            outcome.set_exception(BrokenExecutor())
        except Exception as error:
            outcome.set_exception(error)

    def close(self) -> None:
        with suppress(Exception):
            for name in list(self.training):
                Event(name, self.client).set()
        self.training.clear()
        self.client.close()
