"""Keeping what is made of finished runs, since a page asks for it again at every click."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, wraps
from typing import Any, TypeVar

from mdw.api.runs import Run

T = TypeVar("T")


def once_finished(make: Callable[..., T]) -> Callable[..., T]:
    """For `make(runs, *options)`. All people share what it gives, so nobody may change that."""

    @lru_cache(maxsize=32)
    def kept(runs: tuple[Run, ...], stamps: Any, *options: Hashable) -> T:
        return make(list(runs), *options)

    @wraps(make)
    def made(runs: Sequence[Run], *options: Hashable) -> T:
        summaries = [run.summary for run in runs]
        if not all(summary.done for summary in summaries):
            return make(list(runs), *options)
        return kept(tuple(runs), tuple(summary.stamp for summary in summaries), *options)

    return made
