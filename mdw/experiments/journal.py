"""What somebody asked for together, kept on disk until it is done, to survive a restart."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mdw.disk import write_whole
from mdw.home import runs_folder
from mdw.store.checksums import BROKEN, check_seal, sealed, sha256
from mdw.store.run import Run


def folder_of(owner: str) -> Path:
    return runs_folder() / ".requests" / sha256(owner.encode())[:16]


class SavedRequest(BaseModel):
    owner: str
    ids: list[str]
    context: dict[str, Any]  # the caller's own, such as the page and its URL
    created: float

    @property
    def path(self) -> Path:
        """Asking for the same runs again replaces the request."""
        return folder_of(self.owner) / f"{sha256(' '.join(sorted(self.ids)).encode())[:16]}.json"

    @property
    def runs(self) -> list[Run]:
        """Those that have not been deleted."""
        folders = (runs_folder() / name for name in self.ids)
        return [Run(folder) for folder in folders if folder.is_dir()]

    def forget(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def remember(runs: list[Run], owner: str, context: dict[str, Any]) -> None:
    unfinished(owner)  # which clears the finished ones away
    ids = [run.id for run in runs]
    saved = SavedRequest(owner=owner, ids=ids, context=context, created=time.time())
    with suppress(OSError):  # training doesn't depend on it
        saved.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(saved.path, sealed(saved), durable=False)


def unfinished(owner: str) -> list[SavedRequest]:
    """This owner's requests that have a run which is not done, newest first."""
    found = []
    for path in folder_of(owner).glob("[!.]*.json"):
        with suppress(*BROKEN):
            saved = SavedRequest.model_validate_json(check_seal(path.read_bytes()))
            if all(run.summary.done for run in saved.runs):
                saved.forget()
            else:
                found.append(saved)
    return sorted(found, key=lambda saved: saved.created, reverse=True)
