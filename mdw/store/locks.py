"""The locks that say who is training a run."""

import threading
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import BaseFileLock, FileLock, Timeout

# Testing a lock takes it for an instant. Threads take turns, or one would seem to be training.
LOOKING = threading.Lock()
# By this process, which then needn't test them. Every page of a class asks, many times.
TAKEN: WeakValueDictionary[str, BaseFileLock] = WeakValueDictionary()


def lock_path(folder: Path, purpose: str = "training") -> str:
    return str(folder.parent / ".locks" / f"{folder.name}.{purpose}")


def lock_for(folder: Path, purpose: str = "training") -> BaseFileLock:
    """The system releases such a lock when its holder dies, however it dies."""
    return FileLock(lock_path(folder, purpose), thread_local=False)


def take(lock: BaseFileLock) -> bool:
    try:
        with LOOKING:
            lock.acquire(blocking=False)
    except Timeout:
        return False
    TAKEN[lock.lock_file] = lock
    return True


def is_held(folder: Path) -> bool:
    """Is any process training this run?"""
    if (own := TAKEN.get(lock_path(folder))) and own.is_locked:
        return True
    lock = lock_for(folder)
    if not Path(lock.lock_file).exists():
        return False
    try:
        with LOOKING, lock.acquire(blocking=False):
            return False
    except OSError as error:  # Timeout if held; anything else means a folder we can't write to
        return isinstance(error, Timeout)
