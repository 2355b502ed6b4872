"""Finding and deleting stored runs, and all that commands and pages may read of one."""
# ruff: noqa: F401  (the faces reach the store only through these names)

from mdw.store import runs
from mdw.store.identity import format_2_identity, identity
from mdw.store.listing import TITLES, all_metrics, listed_cells, optimistic_sentence, run_table
from mdw.store.mistakes import item_names, only_first, predictions
from mdw.store.naming import (
    changed_settings,
    describe,
    notes_of,
    short_names,
    split_name,
    unusual,
)
from mdw.store.run import Run
from mdw.store.runs import list_lines, readable
from mdw.store.scores import (
    chance,
    fold_table,
    same_folds,
    score_sentence,
    score_so_far,
    target_lines,
    target_table,
)


def list_runs() -> list[Run]:
    """List the stored runs.

    Returns: Every run, newest first, damaged ones included.

    >>> run in mdw.list_runs()
    True
    """
    return runs.list_runs()


def load_run(run: Run | str) -> Run:
    """Open a stored run.

    Parameters:
        run: Its id, or enough of the id's start to be unique.

    Returns: The run.

    >>> mdw.load_run(run.id[:6]) == run
    True
    """
    return runs.load_run(run) if isinstance(run, str) else run


def delete_run(run: Run | str) -> None:
    """Delete a run. If it is training, its workers notice and stop.

    Parameters:
        run: A run or its id.

    >>> mdw.delete_run(run)
    """
    runs.delete_run(load_run(run))
