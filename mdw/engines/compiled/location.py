"""Where the compiled kernels are kept."""

import hashlib
import os
import sys
from functools import cache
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
