"""The server's memory over a long spell of clicking through graphs and pages."""

import os
import time
from itertools import count
from tempfile import TemporaryDirectory

import click

import mdw
from benchmarks.common import header, machine, row
from tests.browser.driver import Server, Tab, browser_session


@click.command(help=__doc__)
@click.option("--minutes", default=60.0)
@click.option("--pause", default=1.0, help="Seconds between clicks.")
def main(minutes: float, pause: float) -> None:
    print(machine())
    header("Minute", "Clicks", "Server, MB")
    with TemporaryDirectory() as home, browser_session() as browser:
        os.environ["MDW_HOME"] = home
        mdw.train("MUTAG")
        with Server(home) as server:
            tab, started, reported = Tab(browser, server), time.monotonic(), 0
            tab.open("inspect")
            for clicks in count(1):
                if clicks % 40 == 0:
                    for page in ("Train", "Datasets", "Inspect"):
                        tab.go(page)
                elif clicks % 4 == 0:
                    field = tab.page.get_by_role("spinbutton", name="Graph")
                    field.fill(str(clicks // 4 % 188))
                    field.press("Enter")
                else:
                    tab.click_node(clicks % 10)
                tab.settle()
                time.sleep(pause)
                if (minute := (time.monotonic() - started) / 60) >= (reported + 1) * minutes / 6:
                    row(f"{minute:.0f}", clicks, f"{server.process.memory_info().rss / 1e6:.0f}")
                    if (reported := reported + 1) == 6:
                        return tab.check_clean()


if __name__ == "__main__":
    main()
