"""How a worker process starts, and how small jobs are shared among processes or threads."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Job = TypeVar("Job")
Result = TypeVar("Result")
# One thread each: results then don't depend on the number of cores, and small products run faster.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
BATCH = 100  # items that go through each step together, which keeps its code in the cache
MAX_HELPERS = 3  # beside the first core. A process takes 0.2 s to start, and 80 MB


def start_worker(parent: int) -> None:
    """Workers keep the usual priority: with a lower one, a busy browser starves them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    threading.Thread(target=die_with, args=(parent,), daemon=True).start()


def die_with(pid: int) -> None:
    import psutil  # which only a worker needs

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)
    os._exit(1)


def in_batches(
    function: Callable[[Sequence[Item]], Result], items: Sequence[Item], worth_a_worker: int
) -> Iterator[Result]:
    """The result for each batch, in order. There is a batch even if there is no item."""
    batches = [items[at : at + BATCH] for at in range(0, len(items) or 1, BATCH)]
    wanted = min(len(items) // worth_a_worker, MAX_HELPERS)
    if workers := wanted and min(wanted, spare_cores()):
        return shared_map(function, batches, workers)
    return map(function, batches)


def in_threads(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """For work in numpy, scipy or a kernel, which let other threads run meanwhile."""
    with ThreadPoolExecutor(min(1 + MAX_HELPERS, os.cpu_count() or 1)) as threads:
        return list(threads.map(function, jobs))


def spare_cores() -> int:
    """A daemon, such as a worker of the caller's own pool, may start no processes."""
    import loky  # which a short list doesn't need

    return 0 if multiprocessing.current_process().daemon else loky.cpu_count() - 1


def shared_map(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> Iterator[Result]:
    """As `map`. This process takes each job that no worker has, so it never waits for their start.

    These are loky's workers. Python's own would re-run a script that has no `__main__` guard.
    """
    import loky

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
