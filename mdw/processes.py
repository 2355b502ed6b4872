"""Worker processes: how one starts, and how a long list of small jobs is shared with some."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import TypeVar

import loky
import psutil

Job = TypeVar("Job")
Result = TypeVar("Result")
# One thread each: results then don't depend on the number of cores, and small products run faster.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def start_worker(parent: int) -> None:
    """Workers keep the usual priority: with a lower one, a busy browser starves them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    threading.Thread(target=die_with, args=(parent,), daemon=True).start()


def die_with(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)
    os._exit(1)


def spare_cores() -> int:
    """A daemon, such as a worker of the caller's own pool, may start no processes."""
    return 0 if multiprocessing.current_process().daemon else loky.cpu_count() - 1


def shared_map(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> Iterator[Result]:
    """As `map`. This process takes each job that no worker has, so it never waits for their start.

    These are loky's workers. Python's own would re-run a script that has no `__main__` guard.
    """
    executor = loky.ProcessPoolExecutor(
        workers, initializer=start_worker, initargs=(os.getpid(),), env=ONE_THREAD
    )

    def result(job: Job, future: Future) -> Result:
        try:
            return future.result()
        except BrokenExecutor:  # its worker was killed
            return function(job)

    try:
        waiting, begun = deque(jobs), deque[tuple[Job, Future]]()
        while waiting:
            with suppress(BrokenExecutor):
                # Each worker has a few jobs in store, and the last is left for us.
                while len(waiting) > 1 and sum(not each.done() for _, each in begun) < 4 * workers:
                    begun.append((waiting[0], executor.submit(function, waiting[0])))
                    waiting.popleft()
            (own := Future[Result]()).set_result(function(waiting[0]))
            begun.append((waiting.popleft(), own))
            while begun and begun[0][1].done():
                yield result(*begun.popleft())
        yield from (result(*each) for each in begun)
    finally:
        executor.shutdown(kill_workers=True)
