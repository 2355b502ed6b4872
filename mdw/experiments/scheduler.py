"""Hands folds to workers as they come free, and stores what comes back."""

import threading
import time
from bisect import insort
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Self

from mdw.config.limits import MAX_QUEUED_FOLDS
from mdw.custom.sources import vouched
from mdw.engines.compiled.cache import is_compiled
from mdw.errors import MDWError
from mdw.experiments import estimates, journal
from mdw.experiments.placement import check_device, device_for
from mdw.experiments.plan import Plan
from mdw.experiments.pool import Pool
from mdw.experiments.queue import Job, Queue, Request
from mdw.experiments.worker import Stopped
from mdw.store import marks
from mdw.store.locks import lock_for, take
from mdw.store.run import Run
from mdw.store.runs import set_up

Context = dict[str, Any] | None  # if given, the request is kept on disk with it until it is done
LOOK_EVERY = 0.2  # seconds between looks for cancels and for other processes' progress
MAX_TRIES = 3  # of one fold, whether its worker dies or what it stored is found damaged


class Scheduler:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.queue = Queue()
        self.jobs: dict[str, Job] = {}
        self.futures: dict[Future, tuple[Job, int]] = {}
        self.guard = threading.RLock()
        self.wake = threading.Event()
        self.ended = threading.Condition()  # told whenever a job is over
        self.looked = 0.0
        self.closing = False
        self.thread = threading.Thread(target=self.serve, name="mdw-scheduler", daemon=True)
        self.thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, plan: Plan, owner: str = "", context: Context = None) -> Request:
        """Make or find each run, and queue its missing folds."""
        self.admit(sum(spec.settings.folds for spec in plan.specs), {s.device for s in plan.specs})
        request = self.enqueue({spec.create(): spec.device for spec in plan.specs}, owner)
        if context is not None and not request.over:
            journal.remember([job.run for job in request.jobs], owner, context)
        return request

    def resume(self, runs: list[Run], device: str = "auto", owner: str = "") -> Request:
        """Finish stored runs, repairing what can be repaired from their own folders."""
        self.admit(0, {device})
        for run in runs:
            if run.is_earlier and run.problem:
                raise MDWError(run.problem)
        runs = [r if r.summary.done else set_up(r.folder, r.dataset, r.settings) for r in runs]
        return self.enqueue(dict.fromkeys(runs, device), owner)

    def admit(self, folds: int, devices: set[str]) -> None:
        self.pool.check()
        for device in devices:
            check_device(device, lambda: self.pool.hardware)
        if (total := folds + self.waiting()) > MAX_QUEUED_FOLDS:
            raise MDWError(f"That would queue {total:,} folds; the limit is {MAX_QUEUED_FOLDS:,}.")

    def enqueue(self, devices: dict[Run, str], owner: str) -> Request:
        jobs = [self.make_job(run, device) for run, device in devices.items()]  # any may be refused
        for job in jobs:
            marks.add_owner(job.run.folder, owner)
        with self.guard:
            request = Request([job if job.over else self.adopt(job) for job in jobs], owner)
            self.queue.requests.append(request)
        self.wake.set()
        return request

    def make_job(self, run: Run, device: str) -> Job:
        job = Job(run, lock_for(run.folder), over=run.summary.done)
        if not job.over:
            job.device = device_for(run, device, lambda: self.pool.hardware)
            job.sources = vouched(run.settings)
            job.seconds = estimates.seconds_a_fold(run, self.pool)
        return job

    def adopt(self, job: Job) -> Job:
        """A run that is under way keeps its job, and with it its device."""
        marks.allow_training(job.run.folder)
        job = self.jobs.setdefault(job.run.id, job)
        job.error = ""
        job.tries.clear()
        self.attempt(self.claim, job)
        return job

    def claim(self, job: Job) -> None:
        """Take charge of a run, unless another process has it; then we wait, and ask again."""
        newly = not job.lock.is_locked
        if newly and not take(job.lock):
            return
        summary = job.run.summary
        job.waiting = sorted(set(range(job.run.settings.folds)) - {*summary.scores, *job.training})
        if newly:
            marks.clear_leftovers(job.run.folder)
        if job.waiting and summary.device not in ("", job.device):  # the other process's choice
            job.device = device_for(job.run, "auto", lambda: self.pool.hardware)

    def estimate(self, plan: Plan, owner: str = "") -> float:
        """The seconds until these would be done, queue included; 0 if they add no training."""
        folds = estimates.fold_times(spec for spec in plan.specs if not self.has(spec.run))
        return self.wall_time([self.pool.pace * seconds for seconds in folds], owner, set())

    def progress(self, runs: list[Run], owner: str = "") -> tuple[float, float]:
        """The share of the work that is done, and the seconds left, queue included."""
        share, left = estimates.work_left(runs, self.pool)
        return share, self.wall_time(left, owner, set(runs))

    def wall_time(self, folds: list[float], owner: str, runs: set[Run]) -> float:
        if not folds:
            return 0.0
        with self.guard:
            others = self.queue.in_between(owner, folds, runs)
        return estimates.spread_over(folds, self.pool) + others / self.pool.size

    def waiting_note(self) -> str:
        """Why nothing seems to happen yet, or ""."""
        with self.guard:
            needed = any(job.run.settings.engine == "compiled" for job in self.jobs.values())
        note = "Compiling the engine first. That happens once, and can take half a minute."
        return note if needed and not is_compiled() else ""

    def waiting(self, owner: str | None = None) -> int:
        """How many folds are queued, in all or for one owner."""
        with self.guard:
            requests = [r for r in self.queue.requests if owner in (None, r.owner)]
            return sum(len(job.waiting) for job in {job for r in requests for job in r.jobs})

    def place(self, owner: str) -> int | None:
        with self.guard:
            return self.queue.place(owner)

    def owners(self, run: Run | None = None) -> set[str]:
        """Who is waiting for this run, or for any."""
        with self.guard:
            requests = [request for request in self.queue.requests if not request.over]
            return {r.owner for r in requests if run is None or self.jobs.get(run.id) in r.jobs}

    def has(self, run: Run) -> bool:
        """Is this run queued or training here?"""
        return run.id in self.jobs and not run.stopped

    def warm_up(self) -> None:
        with self.guard:
            self.pool.warm_up()

    def wait(self, request: Request, tick: Callable[[], None] = lambda: None) -> list[Run]:
        """Block until the request is over, and raise unless all its runs are whole."""
        while not request.over:
            tick()
            with self.ended:  # a tick reads every run
                self.ended.wait_for(lambda: request.over, 0.2 + len(request.jobs) / 50)
            if not self.thread.is_alive():
                raise MDWError("Training stopped unexpectedly. Ask again to resume it.")
        tick()
        for job in request.jobs:
            if job.run.status != "done":
                raise MDWError(job.error or job.run.problem or f"Run {job.run.id} was cancelled.")
        return [job.run for job in request.jobs]

    def serve(self) -> None:
        while not self.closing:
            self.wake.wait(LOOK_EVERY)
            self.wake.clear()
            if look := time.monotonic() - self.looked >= LOOK_EVERY:
                self.looked = time.monotonic()
                self.pool.tend()
            with self.guard:
                self.take_turn(look)

    def take_turn(self, look_at_all: bool) -> None:
        back = {future: self.futures.pop(future) for future in list(self.futures) if future.done()}
        if not any(future.exception() for future in back):
            self.fill_workers()  # first, so that they train while we write
        for future, (job, fold) in back.items():
            self.attempt(self.collect, job, fold, future)
        touched = {job for job, _ in back.values()}
        for job in list(self.jobs.values()):
            if look_at_all or job in touched:
                self.attempt(self.review, job)
        self.fill_workers()

    def fill_workers(self) -> None:
        while len(self.futures) < self.pool.size and not self.closing:
            if not (turn := self.queue.pop(self.pool.has_room)):
                return
            self.attempt(self.dispatch, *turn)

    def attempt(self, action: Callable[..., None], job: Job, *arguments: object) -> None:
        """Whatever goes wrong fails that run alone, with a sentence."""
        try:
            action(job, *arguments)
        except Exception as error:
            job.error = explain(error)
            job.waiting.clear()
            marks.fail(job.run.folder, job.error)

    def dispatch(self, job: Job, fold: int) -> None:
        if job.run.stopped:
            return self.review(job)
        if job.tries[fold] >= MAX_TRIES:
            raise MDWError(
                f"Fold {fold} was trained {MAX_TRIES} times, and its result could never be read "
                "back. The disk may be failing, or the data may hold numbers too large to score."
            )
        job.tries[fold] += 1
        future = self.pool.submit(job, fold)
        marks.show_live(job.run.folder, fold, marks.Live())
        self.futures[future] = job, fold
        job.training.add(fold)
        future.add_done_callback(lambda _: self.wake.set())

    def collect(self, job: Job, fold: int, future: Future) -> None:
        job.training.discard(fold)
        try:
            job.run.save(fold, result := future.result())
            job.seconds = result.scores.seconds
        except Stopped:
            job.tries[fold] -= 1
            insort(job.waiting, fold)  # it may have been resumed since
        except BrokenExecutor:
            if job.tries[fold] >= MAX_TRIES:
                raise
            insort(job.waiting, fold)
        finally:
            marks.show_live(job.run.folder, fold, None)

    def review(self, job: Job) -> None:
        """Notice cancels and other processes' progress, and let go of what is over."""
        halted = bool(job.error) or job.run.stopped
        if halted:
            job.waiting.clear()
        elif not job.lock.is_locked or not (job.waiting or job.training):
            self.claim(job)
        if not job.waiting and not job.training and (halted or job.lock.is_locked):
            job.lock.release()
            del self.jobs[job.run.id]
            job.over = True
            with self.ended:
                self.ended.notify_all()

    def close(self) -> None:
        """Stop the workers. Unfinished runs stay on disk as interrupted."""
        self.closing = True
        self.wake.set()
        self.thread.join()
        for future, (job, fold) in self.futures.items():
            if future.done() and not future.exception():
                self.attempt(self.collect, job, fold, future)
        self.pool.close()
        for job in self.jobs.values():
            for fold in job.training:
                marks.show_live(job.run.folder, fold, None)
            job.lock.release()


def explain(error: Exception) -> str:
    if isinstance(error, MDWError):
        return str(error)
    if isinstance(error, BrokenExecutor):
        return (
            f"A worker died {MAX_TRIES} times on one fold. It may have run out of memory, or "
            "code of your own may have crashed it."
        )
    if isinstance(error, OSError):
        return f"Results couldn't be stored: {error.strerror or error}. Finished folds are kept."
    return f"Training failed with {type(error).__name__}: {str(error)[:300]}"
