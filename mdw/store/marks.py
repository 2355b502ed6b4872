"""The small files by which processes tell each other about a run. None holds a result."""

import json
from contextlib import suppress
from pathlib import Path

from mdw.disk import write_whole
from mdw.engines.results import History

CANCELLED, FAILED, OWNERS = "cancelled", "failed", "owners.jsonl"


class Live(History):
    """The curves so far of a fold in training."""

    candidate: int = 0  # which of a grid's; each starts its curves anew


def names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:
        return []


def live(folder: Path) -> dict[int, Live]:
    curves = {}
    for name in names_in(folder):
        if name.startswith("live-"):
            with suppress(OSError, ValueError):  # it may finish while we look
                curves[int(name[5:-5])] = Live.model_validate_json((folder / name).read_bytes())
    return curves


def any_live(folder: Path) -> bool:
    return any(name.startswith("live-") for name in names_in(folder))


def show_live(folder: Path, fold: int, curves: Live | None) -> None:
    path = folder / f"live-{fold}.json"
    with suppress(OSError):  # a live curve is not worth failing the fold for
        if curves is None:
            path.unlink()
        else:
            write_whole(path, curves.model_dump_json().encode(), durable=False)


def clear_leftovers(folder: Path) -> None:
    """Remove what a process left behind when it died in training."""
    for name in names_in(folder):
        if name.startswith(("live-", ".live-", ".fold-")):
            (folder / name).unlink(missing_ok=True)


def cancel(folder: Path) -> None:
    with suppress(FileNotFoundError):
        (folder / CANCELLED).touch()


def stopped(folder: Path) -> bool:
    return (folder / CANCELLED).exists() or not folder.exists()


def fail(folder: Path, message: str) -> None:
    with suppress(OSError):  # on a full disk the file stays empty, which `failure` explains
        (folder / FAILED).write_text(message, encoding="utf-8")


def failure(folder: Path) -> str:
    try:
        message = (folder / FAILED).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
    return message or "Results couldn't be written. The disk may be full."


def allow_training(folder: Path) -> None:
    for name in (CANCELLED, FAILED):
        (folder / name).unlink(missing_ok=True)


def owners(folder: Path) -> set[str]:
    found = set()
    with suppress(OSError):
        for line in (folder / OWNERS).read_bytes().splitlines():
            with suppress(ValueError):  # a torn line spoils no other
                found.add(str(json.loads(line)))
    return found


def add_owner(folder: Path, owner: str) -> None:
    if owner and owner not in owners(folder):
        # Appended, so that two people who ask at once both count.
        with suppress(OSError), (folder / OWNERS).open("ab") as file:
            file.write(f"\n{json.dumps(owner)}".encode())
