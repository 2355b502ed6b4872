"""The kernels are compiled once and kept on disk. Asking about that doesn't load numba."""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

KERNELS = Path(__file__).resolve().parent / "kernels"


def processor() -> str:
    """What numba compiles for. One home may serve machines that differ in it."""
    from llvmlite import binding  # large, and only a process that asks needs it

    name = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = binding.get_host_cpu_features().flatten()
    return f"{binding.get_process_triple()} {name} {os.environ.get('NUMBA_CPU_FEATURES', features)}"


@cache
def cache_folder() -> Path:
    """Outside the install, which may be read-only, and named after all that the code depends on.

    numba itself notices a change only in a kernel's own file, not in the files that it calls.
    """
    digest = hashlib.sha256(f"{sys.version} {version('numba')} {processor()}".encode())
    for file in sorted(KERNELS.glob("*.py")):
        digest.update(file.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("mdw", appauthor=False)
    return Path(root) / f"kernels-{digest.hexdigest()[:16]}"


def is_compiled() -> bool:
    """Will the engine start on this processor without compiling?"""
    with suppress(OSError):
        return (cache_folder() / "complete").exists()
    return False


@cache
def compile_now() -> None:
    """Compile the kernels, or load them if that has been done. Many processes may call at once."""
    import_module("mdw.engines.compiled.learner")  # a kernel is compiled where it is defined
    with suppress(OSError):
        (cache_folder() / "complete").touch()
