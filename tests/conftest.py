import json
import os
import signal
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from mdw.cli import main
from mdw.datasets.loading import find, load_dataset
from mdw.experiments.plan import Plan
from mdw.experiments.pool import ONE_THREAD, LocalPool
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.spec import resolve
from tests.browser.driver import Server, Tab, browser_session, chromium_path
from tests.support import missing

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# As in the workers, so that what a test computes itself is rounded as theirs is.
os.environ.update(ONE_THREAD)
os.environ["MDW_CHECK_KERNELS"] = "1"  # before any is loaded

# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def no_internet(tmp_path_factory):
    os.environ["MDW_TU_URL"] = os.environ["MDW_PLANETOID_URL"] = "http://127.0.0.1:9"
    os.environ["MDW_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("MDW_TEST_DATA", "no-such-folder"))
    if not (folder / "tu").is_dir():
        missing("the real datasets: set MDW_TEST_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def mutag():
    if not find("MUTAG"):
        missing("MUTAG, which comes with GraKeL")
    return load_dataset("MUTAG")


@pytest.fixture(scope="session")
def hubs():
    return load_dataset("generated-hubs")


@pytest.fixture(scope="session")
def scheduler():
    """Two warm workers for all tests; starting them is most of a small run's time."""
    with Scheduler(LocalPool(2)) as shared:
        yield shared


@pytest.fixture(scope="session")
def train(scheduler):
    def train(dataset, **values):
        spec = resolve(dataset, **{"epochs": 3, "folds": 3, "layers": 2} | values)
        return scheduler.wait(scheduler.start(Plan([spec])))[0]

    return train


@pytest.fixture
def cli(scheduler, monkeypatch):
    """Run a command on the warm workers. With --json, gives the value; with fails, the message."""
    for module in ("planning", "training"):
        monkeypatch.setattr(f"mdw.api.{module}.Scheduler", lambda pool: nullcontext(scheduler))

    def cli(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        if fails:
            return result.stderr
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return cli


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        missing("Chromium: install it, or set MDW_CHROMIUM")
    with browser_session() as launched:
        yield launched


@pytest.fixture
def tab(browser, home):
    """A browser tab on a new server. The test fails if the console or the server logs an error."""
    with Server(home) as server:
        opened = Tab(browser, server)
        yield opened
        opened.check_clean()
        opened.context.close()
