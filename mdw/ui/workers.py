"""The one scheduler and the one recorder that all people share, while the server lives."""

import gc
import os
import threading
import time
from functools import cache

from mdw.api.planning import Scheduler, make_pool
from mdw.teaching.playground.recorder import Recorder

STARTING = threading.Lock()


@cache
def the_scheduler() -> Scheduler:
    workers = os.environ.get("MDW_WORKERS")
    return Scheduler(make_pool(int(workers) if workers else None, os.environ.get("MDW_SCHEDULER")))


def scheduler() -> Scheduler:
    with STARTING:
        return the_scheduler()


@cache
def the_recorder() -> Recorder:
    return Recorder()


def recorder() -> Recorder:
    with STARTING:
        return the_recorder()


def stop_scheduler() -> None:
    """And the playground's process."""
    recorder().close()
    the_recorder.cache_clear()
    scheduler().close()
    the_scheduler.cache_clear()


def load_pyg() -> None:
    """Two threads that enter PyG by different modules fail on its circular imports.

    So pages enter by the one that the warm-up loads, and wait there if it is under way.
    """
    import mdw.models  # noqa: F401


@cache
def warm_up() -> None:
    """Start the workers and load torch, once, and only after a page has been painted."""

    def load() -> None:
        time.sleep(2)  # the browser is still drawing, perhaps on these very cores
        scheduler().warm_up()
        load_pyg()
        gc.freeze()  # torch's many objects would slow every collection

    threading.Thread(target=load, daemon=True).start()
