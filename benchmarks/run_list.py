"""How long listing takes with many stored runs: python -m benchmarks.run_list [RUNS]

One ten-fold run is trained. The others are made for other seeds and given links to its folds, so
their scores mean nothing, but their files are as many and as large as real ones.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import mdw
from benchmarks.common import header, machine, row
from mdw.experiments.spec import resolve
from mdw.store.listing import run_table
from mdw.store.runs import list_runs


def fill(count: int) -> None:
    first = mdw.train("generated-hubs")
    folds = list(first.folder.glob("fold-*"))
    runs = [resolve(first.dataset, seed=seed).create() for seed in range(1, count)]
    for run in runs:
        for path in folds:
            (run.folder / path.name).hardlink_to(path)
    assert all(run.status == "done" for run in runs)  # as the scheduler asks when a run ends


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "mdw", *words], check=True, stdout=subprocess.DEVNULL)


def timed(title: str, action: Callable[[], object]) -> None:
    started = time.perf_counter()
    action()
    row(title, f"{time.perf_counter() - started:.2f}")


def main(count: int = 5000) -> None:
    print(machine())
    with TemporaryDirectory() as home:
        os.environ["MDW_HOME"] = home
        fill(count)
        header(f"With {count:,} runs", "Seconds")
        timed("`mdw runs`", lambda: command("runs"))
        timed("`mdw runs --json`", lambda: command("runs", "--json"))
        timed("`mdw runs --last 20`", lambda: command("runs", "--last=20"))
        timed("In a server: all runs, newest first", list_runs)
        timed("And a table of the newest 200", lambda: run_table(list_runs()[:200]))
        timed("And the status of all", lambda: [run.status for run in list_runs()])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
