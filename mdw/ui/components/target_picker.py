"""Choosing which of several targets to look at."""

from typing import Any

from mdw.tasks.targets import Target
from mdw.ui import view


def target_picker(target: Target, **more: Any) -> int:
    """The target's column. There is no control unless there is a choice."""
    if len(target.questions) <= 1:
        return 0
    return view.choose(
        "Target",
        "target",
        range(target.width),
        format_func=target.names.__getitem__,
        width=200,
        help="A model predicts all of them at once. This chooses the one to look at.",
        **more,
    )
