"""How quickly the dashboard answers in Chromium, on MUTAG."""

import os
import time
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.common import header, machine, row
from mdw.engines.compiled.cache import compile_now
from mdw.store.runs import list_runs
from tests.browser.driver import Server, Tab, browser_session
from tests.support import wait_until

# Each leads to settings that nobody has trained yet.
TURNS = (
    *(("Layers", "3"), ("Degree power", "0"), ("Fusion", "off"), ("Layers", "6")),
    *(("Degree power", "2"), ("Fusion", "on"), ("Layers", "2")),
)


def timed(tab: Tab, action: Callable[[], object], done: str) -> float:
    """Seconds from the browser's input event until the JavaScript condition `done` holds."""
    tab.page.evaluate(
        """(done) => {
            window.took = null;
            const holds = new Function(`return ${done}`);
            const start = () => {
                const began = performance.now();
                const stop = () => (window.took = performance.now() - began);
                const look = () => (holds() ? stop() : setTimeout(look, 5));
                look();
            };
            const once = () => {
                types.forEach((type) => removeEventListener(type, once, true));
                start();
            };
            const types = ["pointerup", "keydown"];
            types.forEach((type) => addEventListener(type, once, true));
        }""",
        done,
    )
    action()
    return tab.page.wait_for_function("window.took", polling=50, timeout=25_000).json_value() / 1000


def says(text: str) -> str:
    return f"document.querySelector('[data-testid=stMain]').textContent.includes({text!r})"


def click_time(tab: Tab, node: int) -> float:
    return timed(tab, lambda: tab.click_node(node), says(f"Node {node} ("))


def inspect_times(tab: Tab) -> tuple[float, float]:
    clicks, layers = [], []
    for turn in range(11):
        clicks.append(click_time(tab, 1 + turn))
        tab.settle()
    for layer in [1, 2] * 5:
        button = tab.page.get_by_role("button", name=f"Layer {layer}", exact=True)
        layers.append(timed(tab, button.click, says(f"in layer {layer}")))
        tab.settle()
    return median(clicks), median(layers)


def knob_time(tab: Tab, knob: str, place: str) -> float:
    """From the click until the playground has painted the first frame of another training."""
    tab.page.locator(".playground[data-animation]").evaluate("box => (window.playground = box)")
    animation = "window.playground.dataset.animation"
    button = tab.page.get_by_role("radiogroup", name=knob).get_by_text(place, exact=True)
    seconds = timed(tab, button.click, f"{animation} !== {tab.page.evaluate(animation)!r}")
    tab.settle()
    return seconds


def home_time(tab: Tab) -> float:
    """From Home's button until the Train page shows its three models finished."""
    text = "document.querySelector('[data-testid=stMain]').textContent"
    whole = f"{text}.includes('Accuracy on MUTAG: ')"  # the first line, once all have finished
    return timed(tab, tab.button("Train GCN, GIN and MDW-GCN").click, whole)


def start_times(browser: Browser) -> tuple[float, float]:
    """From `mdw app` in a new home until its graph is drawn, and until the playground plays."""
    with TemporaryDirectory() as home:
        started = time.perf_counter()
        with Server(home) as server:
            tab = Tab(browser, server)
            tab.page.goto(server.url)
            tab.drawing()
            drawn = time.perf_counter() - started
            tab.page.locator(".playground[data-animation]").wait_for()
            playing = time.perf_counter() - started
            tab.context.close()
    return drawn, playing


def main() -> None:
    compile_now()
    print(machine())
    header("What", "Seconds", "Target")
    with TemporaryDirectory() as home, browser_session() as browser:
        os.environ["MDW_HOME"] = home
        drawn, playing = zip(*(start_times(browser) for _ in range(5)))
        row("From `mdw app` to the home page's graph, median of five", f"{median(drawn):.2f}", 4)
        row("From `mdw app` to the home page's graph, slowest", f"{max(drawn):.2f}", "")
        row("From `mdw app` to the playground's first frame, median", f"{median(playing):.2f}", "")
        with Server(home) as server:
            tab = Tab(browser, server)
            tab.open()
            time.sleep(15)  # the workers warm up
            knobs = [knob_time(tab, *turn) for turn in TURNS]
            row("From a knob to the first new frame, median", f"{median(knobs):.2f}", 1)
            row("From a knob to the first new frame, slowest", f"{max(knobs):.2f}", 1)
            row("Home's three models, with warm workers", f"{home_time(tab):.2f}", 4)
            tab.open("train?seed=1&epochs=1000&folds=2")  # long enough to be seen growing
            time.sleep(4)  # the browser fetches plotly
            point = "document.querySelector('[class*=-live] .js-plotly-plot .js-line')"
            row(
                "From Train to the first point of the loss curve",
                f"{timed(tab, tab.button('Train').click, point):.2f}",
                2,
            )
            wait_until(lambda: not any(run.active for run in list_runs()))
            tab.go("Inspect")
            for what, seconds in zip(("Node click", "Layer change"), inspect_times(tab)):
                row(f"{what}, median", f"{seconds:.2f}", 0.3)

            sweeper = Tab(browser, server)
            sweeper.open("depth?depths=8,12,16&epochs=400&engine=torch")
            sweeper.button("Run the sweep").click()
            sweeper.sees("folds done")
            for what, seconds in zip(("Node click", "Layer change"), inspect_times(tab)):
                row(f"{what} while a sweep trains, median", f"{seconds:.2f}", 1)
            row(
                "From Cancel until the page says so",
                f"{timed(sweeper, sweeper.button('Cancel').click, says('was cancelled')):.2f}",
                2,
            )
            tab.check_clean()


if __name__ == "__main__":
    main()
