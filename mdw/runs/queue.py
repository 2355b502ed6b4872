"""Whose fold is next: people take turns, and so do one person's requests."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from filelock import BaseFileLock

from mdw.runs.run import Run


@dataclass(eq=False)
class Job:
    """A run that somebody wants finished."""

    run: Run
    device: str
    lock: BaseFileLock  # until we hold it, another process is training this run
    waiting: list[int] = field(default_factory=list)
    training: set[int] = field(default_factory=set)
    crashes: Counter[int] = field(default_factory=Counter)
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

    def pop(self) -> tuple[Job, int] | None:
        """The next fold. Every run's first goes before any second, so a sweep shows early."""
        for request in self.in_order():
            request.served = next(self.turns)
            job = min((job for job in request.jobs if job.waiting), key=lambda job: job.waiting[0])
            return job, job.waiting.pop(0)
        return None

    def place(self, owner: str) -> int | None:
        """1 if this owner's fold is next, 2 if one other person's comes first, and so on."""
        owners = list(dict.fromkeys(request.owner for request in self.in_order()))
        return owners.index(owner) + 1 if owner in owners else None
