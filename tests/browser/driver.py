"""Start the real server and drive it with Chromium. The benchmarks and screenshots use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import psutil
from playwright.sync_api import TimeoutError, expect

from tests.support import wait_until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# On a deep link Streamlit first asks whether the page's own name is part of the server's prefix.
PREFIX_PROBE = re.compile(r"status of 404 .*/\w+/_stcore/(health|host-config)$")
LEGIBILITY = Path(__file__).with_name("legibility.js")
SMALLEST_TEXT = 14  # in pixels
expect.set_options(timeout=40_000)


def chromium_path():
    return os.environ.get("MDW_CHROMIUM") or shutil.which("chromium")


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, home, *flags, command=(sys.executable, "-m", "mdw"), port=None, env=None):
        self.home, self.port = Path(home), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / "server.log"
        with self.log.open("w") as log:
            self.process = psutil.Popen(
                [*command, "app", "--no-browser", "--port", str(self.port), *flags],
                env=(env or os.environ) | {"MDW_HOME": str(home)},
                cwd=home,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            wait_until(self.listening)
        except BaseException:
            self.__exit__()
            raise

    def listening(self):
        assert self.process.poll() is None, self.log.read_text()
        return is_listening(self.port)

    def codes(self):
        """A classroom's: the teacher's and the students'."""
        return re.findall(r"code=(\w+)", self.log.read_text())[:2]

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)


class Tab:
    """One person's browser tab, which notes every console error and every request."""

    def __init__(self, browser, server, theme="light", size=(1280, 720)):
        self.server, self.errors, self.requests = server, [], []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme=theme
        )
        self.context.add_init_script(path=LEGIBILITY)
        self.page = page = self.context.new_page()
        page.set_default_timeout(40_000)
        page.on(
            "console",
            lambda m: m.type == "error" and self.errors.append(f"{m.text} {m.location['url']}"),
        )
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))

    def open(self, path=""):
        self.page.goto(path if "://" in path else f"{self.server.url}/{path}")
        self.settle()

    def settle(self):
        """Wait until the page has been at rest for a moment."""
        self.page.wait_for_function(
            """() => {
                const find = (id) => document.querySelector(`[data-testid=${id}]`);
                const state = find('stApp')?.dataset.testScriptState;
                const busy = state !== 'notRunning' || find('stSkeleton');
                if (busy || !window.restingSince) window.restingSince = performance.now();
                const done = performance.now() - window.restingSince > 250;
                if (done) window.restingSince = 0;
                return done;
            }"""
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name).locator("visible=true").first

    def press(self, name):
        self.button(name).click()
        self.settle()

    def go(self, title):
        links = self.page.locator("[data-testid=stTopNavLink], [data-testid=stTopNavDropdownLink]")
        link = links.filter(has_text=title).locator("visible=true")
        if not link.count():
            self.page.get_by_test_id("stTopNavSection").locator("visible=true").first.click()
        link.first.click()
        self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        self.settle()

    def unfold(self, title):
        """Open an expander. While it slides open, a click may land beside its button."""
        box = self.page.locator("details").filter(has_text=title).first
        box.locator("summary").first.click()
        self.settle()
        box.evaluate("box => Promise.allSettled(box.getAnimations().map((a) => a.finished))")

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        self.settle()

    def type(self, label, text):
        """Type into a box without leaving it, so that the next click is what sends the text."""
        self.page.get_by_label(label, exact=True).locator("visible=true").first.fill(str(text))

    def slide(self, key):
        self.page.get_by_role("slider").first.press(key)
        self.settle()

    def tick_row(self, row):
        """Tick a row of the list of runs, or with None all rows."""
        table = self.page.get_by_test_id("stDataFrame").last
        # The grid is a canvas that loads after its frame, and a click before then is lost.
        table.locator("canvas td").first.wait_for(state="attached")
        table.click(position={"x": 16, "y": 17 if row is None else 50 + 28 * row}, delay=50)
        expect(self.button("Delete")).to_be_enabled()

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return Path(started.value.path())

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    @property
    def query(self):
        """A page writes its address last, so what it shows may be there before that is."""
        self.page.wait_for_selector("[data-test-script-state=notRunning]", state="attached")
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def drawing(self, which=0):
        canvas = self.page.locator(".mdw-graph").nth(which)
        wait_until(lambda: canvas.evaluate("el => el.view?.nodes.length"))
        return canvas

    def nodes(self, which=0):
        return {n["id"]: n for n in self.drawing(which).evaluate("el => el.view.nodes.get()")}

    def click_node(self, node, which=0):
        where = "(el, id) => el.view.network.canvasToDOM(el.view.network.getPosition(id))"
        self.drawing(which).click(position=self.drawing(which).evaluate(where, node))

    def click_point(self, key, x, y):
        """Click a plotly chart at data coordinates."""
        plot = self.page.locator(f"[class*=st-key-{key}] .js-plotly-plot").first
        plot.scroll_into_view_if_needed()
        at = plot.evaluate(
            """(el, [x, y]) => {
                const {xaxis, yaxis} = el._fullLayout, box = el.getBoundingClientRect();
                return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )
        self.page.mouse.move(*at, steps=3)
        # plotly clicks what it last saw hovered
        wait_until(
            lambda: self.page.mouse.move(*at) or plot.evaluate("el => el._hoverdata?.length")
        )
        self.page.wait_for_timeout(150)
        self.page.mouse.click(*at)
        self.settle()

    def small_text(self):
        """Visible text under 14 px, as (text, size), also in shadow roots, SVG and canvases."""
        return self.page.evaluate("floor => mdwSmallText(floor)", SMALLEST_TEXT)

    def overflow(self):
        """By how many pixels the page can be scrolled, down or sideways."""
        return self.page.evaluate("mdwOverflow()")

    def check_legible(self):
        """It fits the window, and can be read from a projector."""
        with suppress(TimeoutError):  # a progress bar or stale parts may not have gone yet
            self.page.wait_for_function("mdwOverflow() === 0")
        assert not (small := self.small_text()), small
        assert not (pixels := self.overflow()), f"The page scrolls by {pixels} px"

    def check_clean(self, host="127.0.0.1"):
        assert not [error for error in self.errors if not PREFIX_PROBE.search(error)], self.errors
        assert self.page.get_by_test_id("stException").count() == 0
        hosts = {
            urlsplit(url).hostname
            for url in self.requests
            if not url.startswith(("data:", "blob:"))
        }
        assert hosts == {host}
        assert "Traceback" not in self.server.log.read_text(), self.server.log.read_text()


@contextmanager
def browser_session():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright)
