"""Where a run stands, from its files, its marks and its lock."""

from typing import Literal

from mdw.store import marks
from mdw.store.folder import RunFolder
from mdw.store.locks import is_held, lock_for
from mdw.store.summary import summary_of

Status = Literal["done", "training", "queued", "cancelled", "failed", "interrupted", "damaged"]


def status_of(run: RunFolder) -> Status:
    if summary_of(run).done:
        return "done"
    if is_held(lock_for(run.folder)) and not run.stopped and not marks.failure(run.folder):
        return "training" if marks.any_live(run.folder) else "queued"
    summary = summary_of(run)  # again, since the lock is released after the last fold
    if summary.done or summary.damage:
        return "done" if summary.done else "damaged"
    if run.stopped:
        return "cancelled"
    return "failed" if marks.failure(run.folder) else "interrupted"


def problem_of(run: RunFolder) -> str:
    summary = summary_of(run)
    if summary.done:
        return ""
    if not summary.damage and run.is_earlier:
        return (
            f"Run {run.id} was begun by MDW {run.record.versions['mdw']}, whose method differs, "
            "so it can't be resumed. Its finished folds open; train anew for the rest."
        )
    return marks.failure(run.folder) or summary.damage
