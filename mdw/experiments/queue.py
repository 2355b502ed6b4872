"""Whose fold is next: people take turns, and so do one person's requests.

People with little left pool their turns, for whichever of them came first. Otherwise the short runs
of a class would all end together, as late as the last of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, takewhile

from filelock import BaseFileLock

from mdw.config.models import BASELINES
from mdw.custom.sources import Source
from mdw.store.run import Run

LITTLE = 5  # seconds of one worker's time


@dataclass(eq=False)
class Job:
    """A run that somebody wants finished."""

    run: Run
    lock: BaseFileLock  # until we hold it, another process is training this run
    device: str = "cpu"  # the kind, for all its folds
    sources: list[Source] = field(default_factory=list)  # own code that may run on this machine
    seconds: float = 0.0  # expected of a fold
    waiting: list[int] = field(default_factory=list)
    training: set[int] = field(default_factory=set)
    tries: Counter[int] = field(default_factory=Counter)  # of each fold, cancelled ones apart
    error: str = ""
    over: bool = False


@dataclass(eq=False)
class Request:
    """One press of a button, or one command."""

    jobs: list[Job]
    owner: str
    served: int = 0

    @property
    def over(self) -> bool:
        return all(job.over for job in self.jobs)

    @property
    def waiting(self) -> int:
        return sum(len(job.waiting) for job in self.jobs)


def urgency(job: Job) -> tuple[bool, int]:
    """Models go before baselines, and first folds before second ones, so a sweep shows early."""
    return job.run.settings.model in BASELINES, job.waiting[0]


class Queue:
    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.turns = count(1)

    def in_order(self) -> list[Request]:
        """The requests that have folds waiting, the longest unserved first."""
        self.requests = [request for request in self.requests if not request.over]
        served: Counter[str] = Counter()
        for request in self.requests:
            served[request.owner] = max(served[request.owner], request.served)
        waiting = [request for request in self.requests if request.waiting]
        return sorted(waiting, key=lambda request: (served[request.owner], request.served))

    def nearly_done(self) -> list[str]:
        """The people who have little waiting, in the order in which they came."""
        left: defaultdict[str, float] = defaultdict(float)
        for request in self.requests:
            for job in request.jobs:
                if job.waiting:
                    left[request.owner] += job.seconds * len(job.waiting)
        return [owner for owner, seconds in left.items() if seconds < LITTLE]

    def pop(self, has_room: Callable[[str], bool]) -> tuple[Job, int] | None:
        """The next fold. A request's first turn is its own, so that it soon has a curve to show."""

        def ready(request: Request) -> list[Job]:
            return [job for job in request.jobs if job.waiting and has_room(job.device)]

        requests = self.in_order()
        if not (turn := next(filter(ready, requests), None)):
            return None
        pooled = self.nearly_done() if turn.served else []
        first = [r for r in requests if r.owner == pooled[0]] if turn.owner in pooled else []
        turn.served = next(self.turns)
        job = min(ready(next(filter(ready, first), turn)), key=urgency)
        return job, job.waiting.pop(0)

    def in_between(self, owner: str, folds: list[float], runs: set[Run]) -> float:
        """The seconds of other runs' folds that get a turn before these folds have had theirs."""
        own: list[float] = []
        others: defaultdict[str, list[float]] = defaultdict(list)
        counted = set(runs)
        for request in self.in_order():
            jobs = [job for job in request.jobs if job.run not in counted]
            counted.update(job.run for job in jobs)
            waiting = sorted((fold, job.seconds) for job in jobs for fold in job.waiting)
            if request.owner == owner:
                own += [seconds for _, seconds in waiting[: len(folds)]]
            else:
                others[request.owner] += [seconds for _, seconds in waiting]
        turns = dict.fromkeys(others, len(folds) + len(own))
        if sum(folds) + sum(own) < LITTLE:
            pooled = self.nearly_done()
            ahead = set(takewhile(owner.__ne__, pooled))
            turns |= {other: len(others[other]) * (other in ahead) for other in pooled}
        return sum(own) + sum(sum(others[other][:count]) for other, count in turns.items())

    def place(self, owner: str) -> int | None:
        """1 if this owner's fold is next, 2 if one other person's comes first, and so on."""
        owners = list(dict.fromkeys(request.owner for request in self.in_order()))
        if owner in (pooled := self.nearly_done()):  # who share their places out by who came first
            arrivals = iter(pooled)
            owners = [next(arrivals) if each in pooled else each for each in owners]
        return owners.index(owner) + 1 if owner in owners else None
