"""How a function becomes a kernel: its annotations say which types to compile it for."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from inspect import signature
from typing import Annotated, Any, TypeVar

import numba
import numpy as np
from filelock import FileLock
from numba import types
from numba.core import caching
from numba.core.runtime import rtsys

from mdw.engines.compiled.location import cache_folder

Function = TypeVar("Function", bound=Callable)
njit: Any = numba.njit

Vector = Annotated[np.ndarray, types.float32[::1]]
Matrix = Annotated[np.ndarray, types.float32[:, ::1]]
Stack = Annotated[np.ndarray, types.float32[:, :, ::1]]
Places = Annotated[np.ndarray, types.uint32[::1]]  # unsigned, so that no index is checked for < 0
PlaceTable = Annotated[np.ndarray, types.uint32[:, ::1]]
Integers = Annotated[np.ndarray, types.int32[::1]]
Words = Annotated[np.ndarray, types.int64[::1]]
Draws = Annotated[np.ndarray, types.uint16[::1]]
SCALARS = {int: types.int64, float: types.float32, bool: types.boolean}

# Of fastmath, only the fused multiply-add: the rest assumes that nothing is ever NaN or infinite.
OPTIONS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy"}
ZERO, ONE = np.float32(0), np.float32(1)  # a plain 0 or 1 would turn float32 into float64
NEXT = np.uint32(1)  # and an unsigned index into a signed one, which is checked for < 0

# Checking the types of a group of arrays at each call is a tenth of a small step. They don't
# depend on the data, so for a kernel that takes a group it is left to the tests.
CHECKED = bool(os.environ.get("MDW_CHECK_KERNELS"))
KEPT: list[Any] = []  # those kernels' dispatchers, which own their code


def numba_type(annotation: Any) -> types.Type:
    if hasattr(annotation, "_fields"):
        fields = [numba_type(each.annotation) for each in signature(annotation).parameters.values()]
        return types.BaseTuple.from_types(fields, annotation)
    return SCALARS.get(annotation) or annotation.__metadata__[0]


class Locator(caching.UserProvidedCacheLocator):
    """Keeps numba's files in our folder. Its own locators give up on one that is read-only."""

    @classmethod
    def from_function(cls, function: Callable, file: str) -> "Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return cache_folder().name  # not the file's time, which an image or a copy may change


class CacheFormat(caching.CompileResultCacheImpl):
    _locator_classes = (Locator,)  # type: ignore[assignment]


class Cache(caching.FunctionCache):
    _impl_class = CacheFormat

    def load_overload(self, arguments: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, which takes longer than all the loading."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(arguments, context)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):  # then each process compiles for itself
            super().save_overload(*arguments)


def kernel(function: Function) -> Function:
    """Compile now, or load from the cache. Of several processes one compiles and the rest wait."""
    arguments = tuple(numba_type(p.annotation) for p in signature(function).parameters.values())
    compiled = njit(nogil=True, **OPTIONS)(function)
    compiled._cache = Cache(function)  # as cache=True does
    with ExitStack() as turn:
        with suppress(OSError):  # where nobody can write, nobody has to wait
            turn.enter_context(FileLock(cache_folder() / "lock"))
        compiled.compile(arguments)
    compiled.disable_compile()
    if CHECKED or not any(isinstance(each, types.BaseTuple) for each in arguments):
        return compiled
    KEPT.append(compiled)
    return compiled.get_overload(arguments)


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled with it."""
    return njit(inline="always", **OPTIONS)(function)
