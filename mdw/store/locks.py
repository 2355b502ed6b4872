"""The locks that say who is training a run."""

import threading
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

# Testing a lock takes it for an instant. Threads take turns, or one would seem to be training.
LOOKING = threading.Lock()


def lock_for(folder: Path, purpose: str = "training") -> BaseFileLock:
    """The system releases such a lock when its holder dies, however it dies."""
    return FileLock(folder.parent / ".locks" / f"{folder.name}.{purpose}", thread_local=False)


def take(lock: BaseFileLock) -> bool:
    try:
        with LOOKING:
            lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def is_held(lock: BaseFileLock) -> bool:
    if not Path(lock.lock_file).exists():
        return False
    try:
        with LOOKING, lock.acquire(blocking=False):
            return False
    except OSError as error:  # Timeout if held; anything else means a folder we can't write to
        return isinstance(error, Timeout)
