"""The kernels are compiled once and kept on disk. Asking about that doesn't load numba."""

from contextlib import suppress
from functools import cache

from mdw.engines.compiled.location import cache_folder


def is_compiled() -> bool:
    """Will the engine start on this processor without compiling?"""
    with suppress(OSError):
        return (cache_folder() / "complete").exists()
    return False


@cache
def compile_now() -> None:
    """Compile the kernels, or load them if that has been done. Many processes may call at once."""
    import mdw.engines.compiled.networks  # noqa: F401  (a kernel is compiled where it is defined)

    with suppress(OSError):
        (cache_folder() / "complete").touch()
