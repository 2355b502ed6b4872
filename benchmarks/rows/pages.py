"""The dashboard. Pages are asked for by their addresses, so their words and layout may change.

A paint is timed in Chromium. A rerun is timed over the browser's protocol, and is the server's part
of every click.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Browser

from benchmarks import classroom
from benchmarks.common import memory
from benchmarks.rows.commands import MANY_RUNS
from benchmarks.rows.inputs import LARGE, SMALL, SMILES, Inputs, epochs_for
from benchmarks.rows.timing import TRAINING, Row, Time, clocked, training_seconds, typical
from tests.browser.client import Client
from tests.browser.driver import Server, Tab, browser_session

PLAIN = "a plain Streamlit page"
# Server adds "app --no-browser --port N" to this.
PLAIN_SERVER = f"""import sys
from streamlit.web.cli import main
main(["run", {str(Path(__file__).with_name("plain_page.py"))!r}, "--server.port", sys.argv[-1],
    "--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false",
    "--server.fileWatcherType=none", "--runner.postScriptGC=false"])"""
RESTING = 0.25  # seconds for which Tab.settle waits after the page has come to rest
WARMING = 10  # seconds for a new server to start its workers and load what it loads late
NETWORKS = {SMALL: "karate", LARGE: "Cora"}
ON_DATA = ("home", "datasets", "train", "inspect", "depth", "compare", "predict", "nodes")
SOAK = 600


def address(page: str, name: str) -> tuple[str, str]:
    """The page's path and query, at which it has stored runs to show."""
    query = {
        "nodes": {"network": NETWORKS[name]},
        "depth": {"dataset": name, "depths": "1,2"},
        "predict": {"dataset": name, "smiles": SMILES},
    }.get(page, {"dataset": name})
    return "" if page == "home" else page, urlencode(query | epochs_for(name))


def rerun_time(server: Server, path: str = "", query: str = "") -> Time:
    with Client(server) as client:
        client.open(path, query)
        seconds = median(clocked(client.rerun).seconds for _ in range(7))
        assert not client.errors, client.errors
    return Time(seconds)


class Dashboard:
    """The servers and the browser, which start when a row first needs them."""

    def __init__(self, inputs: Inputs, stack: ExitStack) -> None:
        self.inputs, self.stack = inputs, stack

    @cached_property
    def browser(self) -> Browser:
        return self.stack.enter_context(browser_session())

    @cached_property
    def server(self) -> Server:
        home = self.stack.enter_context(self.inputs.new_home(*dict.fromkeys(self.inputs.for_pages)))
        server = self.stack.enter_context(Server(home))
        rerun_time(server)
        time.sleep(WARMING)
        return server

    def plain_server(self) -> Server:
        return Server(self.inputs.folder / "plain", command=(sys.executable, "-c", PLAIN_SERVER))

    @cached_property
    def plain_rerun(self) -> float:
        with self.plain_server() as server:
            rerun_time(server)  # its first visit sets the socket up for later ones
            return rerun_time(server).seconds

    @cached_property
    def plain_paint(self) -> float:
        with self.plain_server() as server:
            rerun_time(server)
            return typical(lambda: self.paint_time(server)).seconds

    def paint_time(self, server: Server, path: str = "", query: str = "") -> Time:
        """In a tab that has fetched nothing yet, until the page is at rest."""
        tab = Tab(self.browser, server)
        seconds = clocked(lambda: tab.open(f"{path}?{query}")).seconds - RESTING
        tab.check_clean()
        tab.context.close()
        return Time(seconds)

    def start_time(self, start: Callable[[], Server]) -> Time:
        assert self.browser  # which is running before the clock is
        began = time.perf_counter()
        with start() as server:
            listening = time.perf_counter() - began
            return Time(listening + self.paint_time(server).seconds, memory(server.process))

    def start(self) -> tuple[Time, float]:
        with self.inputs.new_home() as home:
            ours = self.start_time(lambda: Server(home))
        return ours, self.start_time(self.plain_server).seconds

    def paint(self, page: str, name: str) -> tuple[Time, float]:
        return self.paint_time(self.server, *address(page, name)), self.plain_paint

    def rerun(self, page: str, name: str) -> tuple[Time, float]:
        return rerun_time(self.server, *address(page, name)), self.plain_rerun

    def knob(self) -> tuple[Time, float]:
        """Each turn leads to settings that nobody has trained yet."""
        with Client(self.server) as client:
            turns = [clocked(turn).seconds for turn in classroom.playing(client, seed=0)]
        return Time(median(turns[1:])), self.plain_rerun

    def train(self) -> tuple[Time, float]:
        with Client(self.server) as client:
            client.open("train", f"dataset={SMALL}&seed=1")
            began = time.time()
            ours = clocked(lambda: [step() for step in classroom.training(client)])
        return ours, training_seconds(began)

    def among_many(self, page: str, query: str) -> tuple[Time, float]:
        def with_runs(count: int) -> Time:
            with Server(self.inputs.home_with_runs(count)) as server:
                rerun_time(server, page, query)
                time.sleep(WARMING)
                return rerun_time(server, page, query)

        return with_runs(MANY_RUNS), with_runs(10).seconds

    def soak(self) -> tuple[Time, float]:
        """Does a server grow slower or larger with use?"""
        with Client(self.server) as client:

            def load(turn: int) -> None:
                page = ("inspect", "datasets", "inspect", "train")[turn % 4]
                client.open(page, f"dataset={SMALL}&graph={turn % 187}&page={turn % 15 + 1}")

            times = [clocked(partial(load, turn)).seconds for turn in range(SOAK)]
            assert not client.errors, client.errors
        return Time(sum(times[-100:]), memory(self.server.process)), sum(times[:100])


def lesson(students: int) -> tuple[Time, float]:
    held = classroom.hold_class(students)
    assert not held.errors, held.errors
    return Time(held.seconds, held.megabytes), classroom.training_alone(students)


def rows(inputs: Inputs, stack: ExitStack) -> Iterator[Row]:
    board = Dashboard(inputs, stack)
    yield Row("from mdw app to the first paint", "page", SMALL, PLAIN, board.start)
    shown = [(page, name) for page in ON_DATA for name in (SMALL, LARGE)]
    for page, name in [*shown, ("learn", SMALL), ("paper", SMALL)]:
        input = NETWORKS[name] if page == "nodes" else name if page in ON_DATA else ""
        yield Row(f"{page}: first paint", "page", input, PLAIN, partial(board.paint, page, name))
        yield Row(f"{page}: idle rerun", "page", input, PLAIN, partial(board.rerun, page, name))
    yield Row("home: a knob, until new frames", "page", SMALL, PLAIN, board.knob)
    yield Row("train: the button, until the scores", "page", SMALL, TRAINING, board.train)
    for page, query in {"train": "results=all", "inspect": ""}.items():
        many, same = partial(board.among_many, page, query), "the same with 10"
        yield Row(f"{page}: idle rerun", "page", f"{MANY_RUNS:,} runs", same, many)
    yield Row(f"the last 100 of {SOAK} loads", "page", SMALL, "the first 100", board.soak, True)
    for students in (30, 100):
        what, alone = "a class, until each has a result", "the training alone"
        yield Row(what, "page", f"{students} students", alone, partial(lesson, students), True)
