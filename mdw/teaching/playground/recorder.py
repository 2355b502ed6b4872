"""Recordings are made in a process of their own, and shared by everybody who asks.

So they wait behind no run, and the server neither trains in its threads nor loads numba.
"""

import threading
from collections import OrderedDict
from concurrent.futures import BrokenExecutor, Future

from mdw.config.settings import Settings
from mdw.engines.compiled.cache import compile_now
from mdw.errors import MDWError
from mdw.experiments.pool import LocalPool
from mdw.teaching.playground.recording import record
from mdw.teaching.playground.sample import Recording, Sample

KEPT = 128  # recordings, of some 150 kB each


class Recorder:
    def __init__(self, kept: int = KEPT) -> None:
        self.kept, self.pool, self.lock = kept, LocalPool(1), threading.Lock()
        self.futures: OrderedDict[object, Future[Recording]] = OrderedDict()  # the latest last
        self.warm = False  # has the process loaded the engine?

    def start(self) -> None:
        """Have the process load the engine ahead of the first request."""
        with self.lock:
            self.pool.call(0, compile_now)

    def request(self, sample: Sample, settings: Settings) -> Future[Recording]:
        """The same future for the same request, whether it is done yet or not."""
        key = sample.key, settings
        with self.lock:
            if key not in self.futures:
                self.futures[key] = self.pool.call(0, record, sample, settings)
            self.futures.move_to_end(key)
            if len(self.futures) > self.kept:
                self.futures.popitem(last=False)
            return self.futures[key]

    def result(self, future: Future[Recording]) -> Recording:
        """If the process has died, the next request starts another."""
        try:
            recording = future.result()
        except (BrokenExecutor, MemoryError):
            with self.lock:
                self.futures = OrderedDict(i for i in self.futures.items() if i[1] is not future)
            raise MDWError("The playground's process stopped. Reload to try again.") from None
        self.warm = True
        return recording

    def close(self) -> None:
        self.pool.close()
