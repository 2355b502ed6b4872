"""A load test on loopback: thirty browsers join a classroom, train on MUTAG and inspect.

It fails on any error in a browser or the server, and on any lost run. The browsers share this
machine's cores with the server, which in a real class they would not.
"""

import os
import re
import time
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.common import header, machine, memory, row
from benchmarks.responsiveness import click_time, says, timed
from mdw.runs.store import list_runs
from tests.browser.driver import Server, Tab, browser_session
from tests.support import wait_until


def report(what: str, seconds: list[float]) -> None:
    row(what, f"{median(seconds):.2f}", f"{max(seconds):.2f}")


@click.command(help=__doc__)
@click.option("--students", default=30, type=click.IntRange(1, 100))
def main(students: int) -> None:
    print(machine())
    header("What", "Median, s", "Slowest, s")
    with (
        TemporaryDirectory() as home,
        browser_session() as browser,
        Server(home, "--classroom", "--address", "127.0.0.1") as server,
    ):
        os.environ["MDW_HOME"] = home
        code = re.findall(r"code=(\w+)", server.log.read_text())[1]
        tabs = [Tab(browser, server) for _ in range(students)]
        joins = []
        for tab in tabs:
            started = time.perf_counter()
            tab.page.set_default_timeout(300_000)
            tab.open(f"train?dataset=MUTAG&models=mdw-gcn&code={code}")
            joins.append(time.perf_counter() - started)
        report("Joining", joins)

        started = time.perf_counter()
        for tab in tabs:  # without waiting for an answer, so all press within moments
            tab.button("Train").dispatch_event("click")
        wait_until(lambda: len(list_runs()) == students, 300)
        report("Until every run is queued", [time.perf_counter() - started])
        peak = memory(server.process)
        while any(run.active for run in list_runs()):
            assert time.perf_counter() - started < 900
            peak = max(peak, memory(server.process))
            time.sleep(1)
        report("Until every run has finished", [time.perf_counter() - started])

        for tab in tabs:
            tab.button("Inspect this run").wait_for()
        report(
            "Opening Inspect",
            [timed(t, t.button("Inspect this run").click, says("the truth is")) for t in tabs],
        )
        report("A node click", [click_time(tab, 3) for tab in tabs])

        assert [run.status for run in list_runs()] == ["done"] * students
        assert {tab.query["run"] for tab in tabs} == {run.id for run in list_runs()}
        for tab in tabs:
            tab.check_clean()
        peak = max(peak, memory(server.process))
        own = server.process.memory_info().rss / 1e6
        print(
            f"\n{students} runs, no errors. Peak {peak:.0f} MB with workers; the server alone "
            f"{own:.0f} MB."
        )


if __name__ == "__main__":
    main()
