"""A row of the table, and the clocks that fill it."""

import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import NamedTuple

import psutil

from benchmarks.common import memory
from mdw.experiments.pool import default_workers
from mdw.store.runs import list_runs

QUICK = 1.5  # seconds; what takes less is timed three times
TRAINING = "its folds' training alone"


class Time(NamedTuple):
    seconds: float
    megabytes: float = 0  # the peak of all its processes together, where that is known


class Row(NamedTuple):
    what: str
    door: str
    input: str
    yardstick: str
    measure: Callable[[], tuple[Time, float]]  # MDW's time, and the yardstick's seconds
    by_name: bool = False  # too slow to run unless it is asked for

    @property
    def name(self) -> str:
        return f"{self.what}, {self.door}, {self.input}"


def clocked(action: Callable[[], object]) -> Time:
    began = time.perf_counter()
    action()
    return Time(time.perf_counter() - began)


def typical(measure: Callable[[], Time]) -> Time:
    first = measure()
    return first if first.seconds > QUICK else sorted([first, measure(), measure()])[1]


def python(*words: object) -> Time:
    """A whole process, start-up included."""
    command, peak = [sys.executable, *map(str, words)], 0.0
    with ThreadPoolExecutor(1) as thread:
        began = time.perf_counter()
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        ended = thread.submit(process.communicate)
        while wait([ended], 0.1).not_done:
            peak = max(peak, memory(process))
        seconds = time.perf_counter() - began
    if process.returncode:
        raise RuntimeError(ended.result()[1].decode()[-500:])
    return Time(seconds, peak)


@cache
def script_seconds(*words: object) -> float:
    """A yardstick that several rows share is timed once."""
    return typical(lambda: python(*words)).seconds


def training_seconds(since: float) -> float:
    """What the workers spent in the folds of the runs made since then, if they shared it evenly."""
    runs = [run for run in list_runs() if run.record.created >= since]
    return sum(run.summary.seconds for run in runs) / default_workers()
