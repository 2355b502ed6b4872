"""Retake the pictures in the docs, from runs trained for the purpose."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import mdw
from mdw.config.models import MAIN_MODELS
from tests.browser.driver import Server, Tab, browser_session

FOLDER = Path(__file__).parent.parent / "docs" / "images"
VIEWS = {
    "inspect": "inspect?dataset=MUTAG&graph=0&node=12&layer=2",
    "train": "train?dataset=MUTAG",
    "compare": "compare?dataset=MUTAG",
    "paper": "paper",
    "learn": "learn?tour=louder",
}


def main() -> None:
    with TemporaryDirectory() as home, browser_session() as browser:
        os.environ["MDW_HOME"] = home
        mdw.compare("MUTAG", MAIN_MODELS)
        with Server(home) as server:
            tab = Tab(browser, server)
            for name, view in VIEWS.items():
                tab.open(view)
                tab.page.wait_for_timeout(2500)  # for the charts to finish drawing
                tab.page.screenshot(path=FOLDER / f"{name}.png")
            tab.check_clean()


if __name__ == "__main__":
    main()
