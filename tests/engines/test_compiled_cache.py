"""The kernels are compiled once, outside the install, and the engine needs no large library."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from mdw.home import PACKAGE

TRAIN = """
import json, sys
from mdw.engines.compiled.cache import is_compiled
before = is_compiled()
from mdw.engines.cost import fold_seconds
from mdw.config.settings import make_settings
from mdw.datasets.generated import hubs
from mdw.tasks.splits import Split, stratified_roles
data, settings = hubs(), make_settings(epochs=3, engine="compiled", metric="accuracy")
fold_seconds(data, settings)
early = "numba" in sys.modules

from mdw.engines.fold import train_fold
result = train_fold(data, settings, Split.from_roles(stratified_roles(data.targets, 1, 0)[0]), 0)
kernels = {
    each for name, module in list(sys.modules.items()) if ".kernels." in name
    for each in vars(module).values() if type(each).__name__ == "CPUDispatcher" and each.signatures
}
print(json.dumps({
    "ready": [before, is_compiled()],
    "numba before training": early,
    "large": sorted({"torch", "pandas", "sklearn"} & sys.modules.keys()),
    "kernels": len(kernels),
    "compiled": sum(len(each.stats.cache_misses) for each in kernels),
    "predictions": result.predictions.tolist(),
}))
"""
# Permissions don't stop root, so every write to the cache is refused here instead.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    writes = event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event == "os.utime") and os.environ["NUMBA_CACHE_DIR"] in str(arguments[0]):
        raise PermissionError(13, "Permission denied")
sys.addaudithook(refuse)
"""
ASK = "from mdw.engines.compiled.cache import is_compiled; print(int(is_compiled()))"
ONE_KERNEL = """
import numpy as np
from mdw.engines.compiled.kernels.adam import squared_length
print(squared_length(np.ones((2, 32), np.float32)))
"""


def start(code, install, cache, **variables):
    variables |= {"PYTHONPATH": str(install), "NUMBA_CACHE_DIR": str(cache)}
    variables["PYTHONDONTWRITEBYTECODE"] = "1"
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, cwd=install, env=os.environ | variables, stdout=subprocess.PIPE
    )


def answer(process):
    printed, _ = process.communicate(timeout=280)
    assert process.returncode == 0
    return json.loads(printed)


@pytest.fixture
def install(tmp_path):
    folder = tmp_path / "install"
    shutil.copytree(PACKAGE, folder / "mdw", ignore=shutil.ignore_patterns("__pycache__"))
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    yield folder
    for path in paths:
        path.chmod(0o755)


def test_workers_that_start_at_once_compile_each_kernel_once(install, tmp_path):
    cache, files = tmp_path / "cache", set(install.rglob("*"))
    assert not answer(start(ASK, install, cache))
    starters = list(map(answer, [start(TRAIN, install, cache) for _ in range(3)]))
    later = answer(start(TRAIN, install, cache))

    assert sum(each["compiled"] for each in starters) == later["kernels"] > 20
    assert later["compiled"] == 0
    assert later["ready"] == [True, True]
    assert all(each["predictions"] == later["predictions"] for each in starters)
    assert later["large"] == []
    assert not later["numba before training"]
    assert set(install.rglob("*")) == files  # which holds even for root, who may write anywhere

    unchecked = answer(start(TRAIN, install, cache, MDW_CHECK_KERNELS=""))
    assert unchecked["predictions"] == later["predictions"]

    stored = {path: path.stat().st_mtime_ns for path in cache.rglob("*")}
    reader = answer(start(READ_ONLY + TRAIN, install, cache))
    assert reader["compiled"] == 0
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("*")} == stored
    assert not answer(start(ASK, install, cache, NUMBA_CPU_NAME="generic"))

    called = install / "mdw" / "engines" / "compiled" / "kernels" / "lanes.py"
    called.chmod(0o755)
    called.write_bytes(called.read_bytes() + b"# changed\n")
    assert not answer(start(ASK, install, cache))


def test_kernels_work_without_anywhere_to_keep_them(install, tmp_path):
    (blocked := tmp_path / "a file").touch()
    assert answer(start(ONE_KERNEL, install, blocked)) == 64
    assert not answer(start(ASK, install, blocked))
