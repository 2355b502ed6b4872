"""Recordings are made in a process of their own, and shared by everybody who asks.

So they wait behind no run, and the server neither trains in its threads nor loads numba. Quick
looks have a second process, started when one is first needed, so that no knob waits for them.
"""

import threading
from collections import OrderedDict
from concurrent.futures import BrokenExecutor, Future
from typing import Any, TypeVar

from mdw.config.settings import Settings
from mdw.engines.compiled.cache import compile_now
from mdw.errors import MDWError
from mdw.experiments.pool import LocalPool
from mdw.teaching.playground.evidence import STEPS, Point
from mdw.teaching.playground.quick_look import quick_points
from mdw.teaching.playground.recording import record
from mdw.teaching.playground.sample import Recording, Sample

T = TypeVar("T")

KEPT = 256  # results; a recording has some 30 kB
RECORDING, LOOKING = 0, 1  # the two processes
AHEAD = (
    2  # steps of a quick look that are queued, so that it stops soon after its last viewer leaves
)


class Recorder:
    def __init__(self, kept: int = KEPT) -> None:
        self.kept, self.pool, self.lock = kept, LocalPool(2), threading.Lock()
        self.futures: OrderedDict[object, Future] = OrderedDict()  # the latest last
        self.warm = False  # has the process loaded the engine?

    def start(self) -> None:
        """Have the process load the engine ahead of the first request."""
        with self.lock:
            self.pool.call(RECORDING, compile_now)

    def request(self, sample: Sample, settings: Settings) -> Future[Recording]:
        return self.shared((sample.key, settings), RECORDING, record, sample, settings)

    def quick_look(self, sample: Sample, usual: Settings) -> tuple[list[Point], Future | None]:
        """The points so far, and what to wait for before asking again, unless they are all."""
        points: list[Point] = []
        waiting: list[Future] = []
        for step in STEPS:
            key = sample.key, usual, step
            future = self.shared(key, LOOKING, quick_points, sample, usual, step)
            if future.done():
                points += self.result(future)
            else:
                waiting.append(future)
            if len(waiting) == AHEAD:
                break
        return points, next(iter(waiting), None)

    def shared(self, key: object, process: int, *call: Any) -> Future:
        """The same future for the same key, whether it is done yet or not."""
        with self.lock:
            if key not in self.futures:
                self.futures[key] = self.pool.call(process, *call)
            self.futures.move_to_end(key)
            if len(self.futures) > self.kept:
                self.futures.popitem(last=False)
            return self.futures[key]

    def result(self, future: Future[T]) -> T:
        """If the process has died, the next request starts another."""
        try:
            result = future.result()
        except (BrokenExecutor, MemoryError):
            with self.lock:
                self.futures = OrderedDict(i for i in self.futures.items() if i[1] is not future)
            raise MDWError("The playground's process stopped. Reload to try again.") from None
        self.warm = True
        return result

    def close(self) -> None:
        self.pool.close()
