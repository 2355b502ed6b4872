"""Home's three views.

python -m benchmarks.home            times them from `mdw app` in an empty home, and the knobs
python -m benchmarks.home --store    trains and stores their evidence, and the tour's on MUTAG
"""

import argparse
import json
import os
import time
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.common import header, machine, row
from mdw.api.evidence import evidence_of, plan_evidence
from mdw.api.planning import run_plan
from mdw.comparison.diagnosis import plan_remedies
from mdw.config.models import MAIN_MODELS, SMOOTHING
from mdw.config.settings import METHOD_VERSION
from mdw.datasets.dataset import Dataset
from mdw.datasets.generated import GENERATED
from mdw.datasets.loading import load_dataset
from mdw.engines.compiled.cache import compile_now
from mdw.experiments.plan import plan_sweep, plan_training
from mdw.paper import results
from mdw.store.scores import score_so_far
from mdw.teaching.playground.evidence import (
    FILE,
    IDEAS,
    PLAIN,
    Evidence,
    Gap,
    Point,
    Stored,
    stored_key,
)
from tests.browser.driver import Server, Tab, browser_session

# Each leads to settings that nobody has trained yet.
TURNS = (
    *(("Layers", "3"), ("Degree weights", "off"), ("Fusion", "off"), ("Layers", "6")),
    *(("Degree weights", "strong"), ("Fusion", "on"), ("Layers", "2")),
)
VIEWS = (
    ".weights .message",
    ".fusion .stack rect:not([width='0'])",
    ".depth .line",
)  # something drawn in each
STOPWATCH = """(box) => {
    const before = box.dataset.animation;
    window.took = null;
    addEventListener("pointerup", () => {
        const began = performance.now();
        const look = () => {
            if (box.dataset.animation === before) setTimeout(look, 5);
            else window.took = performance.now() - began;
        };
        look();
    }, { capture: true, once: true });
}"""


def start_time(browser: Browser) -> float:
    with TemporaryDirectory() as home:
        started = time.perf_counter()
        with Server(home) as server:
            tab = Tab(browser, server)
            tab.page.goto(server.url)
            for drawn in VIEWS:
                tab.page.locator(drawn).first.wait_for(state="attached")
            seconds = time.perf_counter() - started
            tab.context.close()
    return seconds


def knob_time(tab: Tab, knob: str, place: str) -> float:
    """From the click until the playground has painted the first frame of another training."""
    tab.page.locator(".playground[data-animation]").evaluate(STOPWATCH)
    tab.page.get_by_role("radiogroup", name=knob).get_by_text(place, exact=True).click()
    seconds = tab.page.wait_for_function("window.took", polling=50).json_value() / 1000
    tab.settle()
    return seconds


def time_home() -> None:
    compile_now()
    print(machine())
    header("What", "Seconds", "Target")
    with TemporaryDirectory() as home, browser_session() as browser:
        starts = [start_time(browser) for _ in range(5)]
        row("From `mdw app` to Home's three views, median of five", f"{median(starts):.2f}", 4)
        row("From `mdw app` to Home's three views, slowest", f"{max(starts):.2f}", "")
        with Server(home) as server:
            tab = Tab(browser, server)
            tab.open()
            time.sleep(15)  # the workers warm up
            knobs = [knob_time(tab, *turn) for turn in TURNS]
            row("From a knob to the first new frame, median", f"{median(knobs):.2f}", 1)
            row("From a knob to the first new frame, slowest", f"{max(knobs):.2f}", 1)


def evidence_on(dataset: Dataset, workers: int | None) -> Evidence:
    """With the controls that the cause of a fall needs."""
    runs = run_plan(plan_evidence(dataset), workers)
    run_plan(plan_sweep(dataset, [SMOOTHING]), workers)
    if (remedies := plan_remedies(plan_sweep(dataset, MAIN_MODELS).runs)).specs:
        run_plan(remedies, workers)
    return evidence_of(runs).model_copy(update={"source": "stored"})


def tour_points(workers: int | None) -> list[Point]:
    """GIN's run is the one on Home's chart."""
    runs = run_plan(plan_training(load_dataset("MUTAG"), [PLAIN, "counts", "majority"]), workers)
    scores = {run.settings: score_so_far(run) for run in runs}
    return [Point(each.model, each.layers, *score[:2]) for each, score in scores.items() if score]


def store(workers: int | None) -> None:
    suite = {}
    for idea, model in IDEAS.items():
        overall = results.stored().comparison([model, PLAIN]).across(model, PLAIN, 1)
        assert overall.difference
        suite[idea] = Gap(overall.difference.mean, overall.difference.half_width, overall.verdict)
    datasets = map(load_dataset, ["MUTAG", *GENERATED])
    found = {stored_key(dataset): evidence_on(dataset, workers) for dataset in datasets}
    whole = Stored(
        method=METHOD_VERSION,
        suite_size=overall.count,
        suite=suite,
        datasets=found,
        tour=tour_points(workers),
    )
    short = json.loads(whole.model_dump_json(), parse_float=lambda text: round(float(text), 6))
    FILE.write_text(json.dumps(short, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    with TemporaryDirectory() as empty:  # so that no run of an older engine is reused
        os.environ["MDW_HOME"] = empty
        store(arguments.workers) if arguments.store else time_home()
