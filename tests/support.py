import os
import threading
import time
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import strategies as st

from mdw.custom.references import load_functions, load_model
from mdw.datasets.assembly import assemble
from mdw.engines import fold
from mdw.engines.choice import engine_for
from mdw.experiments.plan import Plan
from mdw.experiments.spec import resolve
from mdw.tasks.defaults import for_data

ROOT = Path(__file__).parent.parent
TOY = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
    "graph_indicator": "1\n1\n1\n2\n2\n3\n",
    "graph_labels": "1\n-1\n1\n",
    "node_labels": "0\n1\n0\n2\n2\n1\n",
    "node_attributes": "0.5, 1\n1.5, 2\n2.5, 3\n3.5, 4\n4.5, 5\n5.5, 6\n",
}


def missing(what):
    (pytest.fail if os.environ.get("MDW_TEST_STRICT") else pytest.skip)(f"needs {what}")


def write_tu(folder, name="TOY", **changes):
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in (TOY | changes).items():
        if text is not None:
            (folder / f"{name}_{part}.txt").write_bytes(
                text if isinstance(text, bytes) else text.encode()
            )
    return folder


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return value


def alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def same_results(a, b):
    for number in range(a.settings.folds):
        x, y = a.result(number), b.result(number)
        assert x.scores.history == y.scores.history
        np.testing.assert_equal(x.weights, y.weights)


@st.composite
def small_datasets(draw, min_graphs=1):
    sizes = draw(st.lists(st.integers(1, 6), min_size=min_graphs, max_size=5))
    edges = []
    for size, first in zip(sizes, np.cumsum([0, *sizes])):
        node = st.integers(int(first), int(first) + size - 1)
        edges += draw(st.lists(st.tuples(node, node), max_size=10))
    types = draw(st.lists(st.sampled_from("012"), min_size=sum(sizes), max_size=sum(sizes)))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    classes = ["ab"[i % 2] for i in range(len(sizes))]
    return assemble("drawn", owners, np.array(edges, dtype=int).reshape(-1, 2), classes, [types])


@contextmanager
def serving(handler, monkeypatch, variable="MDW_TU_URL"):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv(variable, f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def spec(dataset, settings, device="auto"):
    """The RunSpec for settings that a test has made."""
    return resolve(dataset, device=device, **settings.model_dump())


def plan_of(wanted, device="auto"):
    return Plan([spec(dataset, settings, device) for dataset, settings in wanted])


def resolved(dataset, settings):
    return spec(dataset, settings).settings


def create_run(dataset, settings):
    return spec(dataset, settings).create()


def train_fold(dataset, settings, *arguments, **options):
    """One fold in this process, with the defaults filled in but no check of the data."""
    settled = for_data(dataset, settings).but(engine=engine_for(settings))
    return fold.train_fold(dataset, settled, *arguments, **options)


def with_own_code(values):
    """Settings in which files, classes and functions have become their references."""
    return load_functions(values) | (
        {"model": load_model(values["model"])} if "model" in values else {}
    )
