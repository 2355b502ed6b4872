"""A load test on loopback: students join a classroom at once, and each plays and trains on MUTAG.

The students are simulated. Each speaks the browser's protocol, but draws nothing and fetches no
scripts. It turns each of the playground's knobs to a random place and waits for the new frames,
presses Train for a ten-fold run of MDW-GCN, and refreshes its curves as a browser would.
It fails on any error in a page or the server, and on any lost run.

The yardstick is the same runs on the same workers, with no server and no students.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

import mdw
from benchmarks.common import header, machine, memory, row
from benchmarks.rows.inputs import at_home
from mdw.classroom.rules import Person
from mdw.config.settings import make_settings
from mdw.experiments.plan import Plan
from mdw.experiments.pool import LocalPool
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.spec import resolve
from mdw.store.runs import list_runs
from mdw.teaching.playground.sample import LAYERS, POWERS
from tests.browser.client import Client
from tests.browser.driver import Server

LONGEST = 900  # seconds, after which a student gives up
WARMING = 8  # seconds for which the teacher talks, while the server loads what it loads late
Step = Callable[[], None]


def until(student: Client, done: Callable[[], object]) -> None:
    began = time.perf_counter()
    while not done():
        assert not student.errors, student.errors
        assert time.perf_counter() - began < LONGEST
        student.tick()


def playing(student: Client, seed: int) -> Iterator[Step]:
    """Open Home, then turn each knob. This is all that the benchmarks know of Home's controls."""
    usual, random = make_settings(), Random(seed)
    knobs = {
        "play-layers": [i for i, layers in enumerate(LAYERS) if layers != usual.layers],
        "play-power": [i for i, power in enumerate(POWERS) if power != usual.power],
        "play-fusion": [1],
    }

    def until_new_frames(action: Step) -> None:
        before = student.given("animation")
        action()
        until(student, lambda: student.given("animation"))
        assert student.given("animation") != before, "A knob changed nothing"

    yield partial(until_new_frames, partial(student.open, "", "dataset=MUTAG"))
    for knob, places in knobs.items():
        yield partial(until_new_frames, partial(student.choose, knob, random.choice(places)))


def training(student: Client) -> Iterator[Step]:
    """On the Train page: press its button, then wait for the results."""
    yield partial(student.press, "Train")
    yield partial(until, student, lambda: not student.has("progress"))
    assert "runs=" in student.query, "The student's results are not on screen"


class Visit(NamedTuple):
    """Seconds since the class began to join."""

    joined: float
    played: float
    queued: float
    finished: float
    errors: list[str]


def visit(server: Server, code: str, began: float, seed: int = 0) -> Visit:
    def ended(step: Step) -> float:
        step()
        return time.perf_counter() - began

    with Client(server, code) as student:
        joined, *_, played = map(ended, playing(student, seed))
        student.open("train", "dataset=MUTAG&models=mdw-gcn")
        queued, finished = map(ended, training(student))
        return Visit(joined, played, queued, finished, student.errors)


class Held(NamedTuple):
    visits: list[Visit]
    errors: list[str]
    megabytes: float  # the peak of the server and its workers
    server_cpu: float  # seconds, without the workers
    students_cpu: float

    @property
    def seconds(self) -> float:
        return max(each.finished for each in self.visits)


def hold_class(students: int) -> Held:
    with (
        TemporaryDirectory() as home,
        at_home(Path(home)),
        Server(home, "--classroom", "--address", "127.0.0.1") as server,
        ThreadPoolExecutor(students) as threads,
    ):
        teacher, code = server.codes()
        warm_up = visit(server, teacher, time.perf_counter())  # the teacher shows it first
        time.sleep(WARMING)

        def cpu() -> tuple[float, float]:
            return sum(server.process.cpu_times()[:2]), time.process_time()

        before, began = cpu(), time.perf_counter()
        futures = [threads.submit(visit, server, code, began, 1 + i) for i in range(students)]
        peak = memory(server.process)
        while wait(futures, timeout=1).not_done:
            peak = max(peak, memory(server.process))
        server_cpu, students_cpu = (now - then for now, then in zip(cpu(), before))
        visits = [future.result() for future in futures if not future.exception()]
        errors = [repr(future.exception()) for future in futures if future.exception()]
        errors += [error for each in (warm_up, *visits) for error in each.errors]
        errors += ["A traceback in the server's log"] * server.log.read_text().count("Traceback")
        runs = [run for run in list_runs() if run.settings.seed]
        errors += [f"A run is {run.status}" for run in runs if run.status != "done"]
        errors += ["A run was lost"] * (students - sum(r.settings.model == "mdw-gcn" for r in runs))
    return Held(visits, errors, peak, server_cpu, students_cpu)


def training_alone(students: int) -> float:
    with TemporaryDirectory() as home, at_home(Path(home)), Scheduler(LocalPool()) as scheduler:
        data = mdw.load_dataset("MUTAG")
        warm_up, *specs = (resolve(data, seed=Person(seat).seed) for seat in range(1 + students))
        scheduler.wait(scheduler.start(Plan([warm_up])))
        began = time.perf_counter()
        for request in [scheduler.start(Plan([spec])) for spec in specs]:
            scheduler.wait(request)
        return time.perf_counter() - began


@click.command(help=__doc__)
@click.option("--students", default=30, type=click.IntRange(1, 500))
def main(students: int) -> None:
    print(machine())
    held = hold_class(students)
    if held.errors:
        raise click.ClickException("; ".join(dict.fromkeys(held.errors)))
    header(f"{students} students, until each has", "Median, s", "Slowest, s")
    for what, seconds in {
        "the playground's first frames": [each.joined for each in held.visits],
        "turned its three knobs": [each.played for each in held.visits],
        "a run in the queue": [each.queued for each in held.visits],
        "its result on screen": [each.finished for each in held.visits],
    }.items():
        row(what, f"{median(seconds):.1f}", f"{max(seconds):.1f}")
    print(f"\nEvery run finished. The server and its workers took at most {held.megabytes:.0f} MB.")
    print(f"CPU seconds: the server {held.server_cpu:.1f}, the students {held.students_cpu:.1f}.")
    alone = training_alone(students)
    print(
        f"The training alone takes {alone:.1f} s, and the class {held.seconds / alone:.2f}× that."
    )


if __name__ == "__main__":
    main()
