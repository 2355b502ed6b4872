"""Whose fold is next: people take turns, and so do one person's requests."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from filelock import BaseFileLock

from mdw.config.models import BASELINES
from mdw.custom.sources import Source
from mdw.runs.run import Run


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

    def pop(self, has_room: Callable[[str], bool]) -> tuple[Job, int] | None:
        """The next fold, of the request whose turn it is."""
        for request in self.in_order():
            if ready := [job for job in request.jobs if job.waiting and has_room(job.device)]:
                request.served = next(self.turns)
                job = min(ready, key=urgency)
                return job, job.waiting.pop(0)
        return None

    def in_between(self, owner: str, folds: int, runs: set[Run]) -> float:
        """The seconds of other runs' folds that get a turn while these runs get `folds` turns."""
        own: list[float] = []
        others: defaultdict[str, list[float]] = defaultdict(list)
        counted = set(runs)
        for request in self.in_order():
            jobs = [job for job in request.jobs if job.run not in counted]
            counted.update(job.run for job in jobs)
            waiting = sorted((fold, job.seconds) for job in jobs for fold in job.waiting)
            if request.owner == owner:
                own += [seconds for _, seconds in waiting[:folds]]
            else:
                others[request.owner] += [seconds for _, seconds in waiting]
        turns = folds + len(own)
        return sum(own) + sum(sum(seconds[:turns]) for seconds in others.values())

    def place(self, owner: str) -> int | None:
        """1 if this owner's fold is next, 2 if one other person's comes first, and so on."""
        owners = list(dict.fromkeys(request.owner for request in self.in_order()))
        return owners.index(owner) + 1 if owner in owners else None
