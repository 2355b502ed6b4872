"""Runs of format 2 keep their ids, though the same request now hashes to another."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.store.folder import RunFolder
from mdw.store.identity import format_2_identity
from mdw.store.marks import names_in
from mdw.store.record import run_id

INDEX = Path(".aliases", "ids.json")  # today's id of each run that has been looked at


def folder_for(folder: Path) -> Path:
    """The folder of today's id, unless only an older run answers the same request."""
    if folder.exists() or not folder.parent.exists():
        return folder
    older = aliases(folder.parent, folder.parent.stat().st_mtime_ns).get(folder.name)
    return folder.with_name(older) if older and folder.with_name(older).exists() else folder


@lru_cache(maxsize=4)
def aliases(runs: Path, modified: int) -> dict[str, str]:
    """From today's ids to the folders' names. `modified` renews the cache when a run arrives."""
    known: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        known = dict(json.loads((runs / INDEX).read_bytes()))
    found = {}
    for name in names_in(runs):
        with suppress(MDWError):  # a damaged run is asked again the next time
            if not name.startswith("."):
                found[name] = known.get(name) or todays_id(RunFolder(runs / name))
    if found != known:
        with suppress(OSError):  # it only saves time
            (runs / INDEX).parent.mkdir(exist_ok=True)
            write_whole(runs / INDEX, json.dumps(found).encode(), durable=False)
    return {today: name for name, today in found.items()}


def todays_id(run: RunFolder) -> str:
    if run.record.format != 2:
        return run.id
    dataset, settings = run.dataset, run.settings
    same_method = run_id(dataset, settings, format_2_identity) == run.id
    return run_id(dataset, settings) if same_method else run.id
