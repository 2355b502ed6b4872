"""A load test on loopback: students join a classroom at once, and each plays and trains on MUTAG.

The students are simulated. Each speaks the browser's protocol, but draws nothing and fetches no
scripts. It turns each of the playground's knobs to a random place and waits for the new frames,
presses Train for a ten-fold run of MDW-GCN, and refreshes its curves as a browser would.
It fails on any error in a page or the server, and on any lost run.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.common import header, machine, memory, row
from mdw.config.settings import make_settings
from mdw.store.runs import list_runs
from mdw.teaching.playground.sample import LAYERS, POWERS
from tests.browser.client import Client
from tests.browser.driver import Server

LONGEST = 900  # seconds, after which a student gives up
USUAL = make_settings()
KNOBS = {  # the places that they can be turned to
    "Layers": [str(layers) for layers in LAYERS if layers != USUAL.layers],
    "Degree power": [f"{power:g}" for power in POWERS if power != USUAL.power],
    "Fusion": ["off"],
}


class Visit(NamedTuple):
    """Seconds since the class began to join."""

    joined: float
    played: float
    queued: float
    finished: float
    errors: list[str]


def frames(student: Client, began: float) -> object:
    while not student.given("animation"):
        assert not student.errors, student.errors
        assert time.perf_counter() - began < LONGEST
        student.tick()
    return student.given("animation")


def visit(server: Server, code: str, began: float, seed: int = 0) -> Visit:
    with Client(server, code) as student:
        student.open("", "dataset=MUTAG")
        seen, random = frames(student, began), Random(seed)
        joined = time.perf_counter() - began
        for knob, places in KNOBS.items():
            student.choose(knob, random.choice(places))
            before, seen = seen, frames(student, began)
            assert seen != before, f"{knob} changed nothing"
        played = time.perf_counter() - began
        student.open("train", "dataset=MUTAG&models=mdw-gcn")
        student.press("Train")
        queued = time.perf_counter() - began
        while student.has("progress"):
            assert time.perf_counter() - began < LONGEST
            student.tick()
        assert "runs=" in student.query, "The student's results are not on screen"
        return Visit(joined, played, queued, time.perf_counter() - began, student.errors)


@click.command(help=__doc__)
@click.option("--students", default=30, type=click.IntRange(1, 500))
def main(students: int) -> None:
    print(machine())
    with (
        TemporaryDirectory() as home,
        Server(home, "--classroom", "--address", "127.0.0.1") as server,
        ThreadPoolExecutor(students) as threads,
    ):
        os.environ["MDW_HOME"] = home
        teacher, code = server.codes()
        warm_up = visit(server, teacher, time.perf_counter())  # the teacher shows it first

        began = time.perf_counter()
        futures = [threads.submit(visit, server, code, began, 1 + i) for i in range(students)]
        peak = memory(server.process)
        while wait(futures, timeout=1).not_done:
            peak = max(peak, memory(server.process))
        visits = [future.result() for future in futures if not future.exception()]
        errors = [repr(future.exception()) for future in futures if future.exception()]
        errors += [error for each in (warm_up, *visits) for error in each.errors]
        errors += ["A traceback in the server's log"] * server.log.read_text().count("Traceback")
        runs = [run for run in list_runs() if run.settings.seed]
        errors += [f"A run is {run.status}" for run in runs if run.status != "done"]
        done = sum(run.status == "done" and run.settings.model == "mdw-gcn" for run in runs)

    header(f"{students} students, until each has", "Median, s", "Slowest, s")
    for what, seconds in {
        "the playground's first frames": [each.joined for each in visits],
        "turned its three knobs": [each.played for each in visits],
        "a run in the queue": [each.queued for each in visits],
        "its result on screen": [each.finished for each in visits],
    }.items():
        if seconds:
            row(what, f"{median(seconds):.1f}", f"{max(seconds):.1f}")
    print(f"\n{done} of {students} runs finished, with {len(errors)} errors.")
    print(f"The server and its workers took at most {peak:.0f} MB.")
    print("The targets are thirty students in 45 s, and a hundred in 180 s and under 3,000 MB.")
    if errors or done < students:
        raise click.ClickException("; ".join(dict.fromkeys(errors)) or "A run was lost.")


if __name__ == "__main__":
    main()
