"""Fetch a dataset into the datasets folder, whole or not at all."""

import os
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mdw.config.limits import MAX_UNPACKED_BYTES
from mdw.datasets.options import Reading
from mdw.datasets.published import GRAPH_SETS
from mdw.datasets.readers.files import list_files
from mdw.datasets.readers.planetoid import PLANETOID, file_names, read_planetoid
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.tu import read_tu
from mdw.errors import MDWError
from mdw.home import datasets_folder

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
PLANETOID_URL = "https://github.com/kimiyoung/planetoid/raw/master/data"
TU_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,80}", re.ASCII)
TIMEOUT_SECONDS = 15
WAITS = (0.5, 1.5)  # in seconds, before the second attempt and the third

Progress = Callable[[int, int], object]  # bytes so far, and in all (0 if the server doesn't say)


class DownloadError(MDWError):
    def __init__(self, message: str, temporary: bool = False, status: int | None = None) -> None:
        super().__init__(message)
        self.temporary = temporary  # worth another attempt
        self.status = status  # of the server's answer, if there was one


def failure_of(error: OSError) -> DownloadError:
    from http.client import responses  # these are slow to import

    from requests import exceptions
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    if not isinstance(error, exceptions.RequestException):  # a full disk, say
        return DownloadError(error.strerror or str(error))
    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        status = error.response.status_code
        cause = f"the server answered {status} {responses.get(status, '')}".strip()
        return DownloadError(cause, status >= 500 or status in (408, 429), status)
    inner = error.args[0] if error.args else None
    if isinstance(error, exceptions.Timeout) or isinstance(inner, ReadTimeoutError):
        return DownloadError(f"it timed out after {TIMEOUT_SECONDS} s of silence", temporary=True)
    if isinstance(inner, ProtocolError):
        return DownloadError("the connection broke off", temporary=True)
    if isinstance(error, exceptions.SSLError):
        return DownloadError("the secure connection failed, as it does behind a wifi login page")
    if isinstance(error, exceptions.ConnectionError):
        return DownloadError("there is no connection to the server", temporary=True)
    return DownloadError(str(error).rstrip("."))


def stream(url: str, path: Path, progress: Progress | None) -> None:
    import requests  # a tenth of a second, which only a download needs

    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as answer, path.open("wb") as file:
        answer.raise_for_status()
        length = answer.headers.get("content-length", "")
        total = int(length) if length.isdecimal() else 0
        for chunk in answer.iter_content(2**16):
            file.write(chunk)
            if max(file.tell(), total) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES / 1e6
                raise MDWError(f"The download is over the limit of {limit:.0f} MB.")
            if progress:
                progress(min(file.tell(), total or file.tell()), total)


def fetch(url: str, path: Path, progress: Progress | None) -> DownloadError | None:
    """Download one file, trying again after a temporary failure. Gives None if it worked."""
    for wait in (0, *WAITS):
        time.sleep(wait)
        try:
            stream(url, path, progress)
            return None
        except OSError as error:  # the errors of requests are OSErrors too
            if not (failure := failure_of(error)).temporary:
                break
    return failure


class Remote(NamedTuple):
    base: str  # the address of the folder that holds the files
    files: dict[str, list[str]]  # each file's name here, and the names it may have there
    place: str  # where they go, within the datasets folder
    by_hand: str  # what to do if the download fails


def remote(name: str) -> Remote:
    folder = datasets_folder()
    if name in PLANETOID:
        base = os.environ.get("MDW_PLANETOID_URL", PLANETOID_URL)
        place = f"{name}/raw"
        by_hand = (
            f"Fetch the files ind.{name.lower()}.* from {base} and put them in {folder / place}."
        )
        files = {file: [file] for file in file_names(name)}
        return Remote(base, files, place, by_hand)
    base = os.environ.get("MDW_TU_URL", TU_URL)
    file = f"{name}.zip"
    archive = GRAPH_SETS[name].archive if name in GRAPH_SETS else ""
    there = [f"{archive}.zip", file] if archive else [file]
    by_hand = f"Fetch {base}/{there[0]} on a machine that is online and put it in {folder}."
    return Remote(base, {file: there}, "", by_hand)


def explain(failure: DownloadError, name: str) -> str:
    if failure.status == 404 and name not in PLANETOID and name not in GRAPH_SETS:
        return (
            f"There is no file, folder or TU dataset called {name} (letter case counts). "
            f"If you have its zip, put it in {datasets_folder()}."
        )
    tried = f" (tried {len(WAITS) + 1} times)" if failure.temporary else ""
    return f"Couldn't download {name}: {failure}{tried}. {remote(name).by_hand}"


def download_dataset(name: str, progress: Progress | None = None) -> None:
    """A TU archive or a Planetoid set. It is moved into place only once it has been read whole."""
    if not TU_NAME.fullmatch(name):
        raise MDWError(f"{name!r} is not a TU name: those have only letters, digits, - and _.")
    folder = datasets_folder()
    source = remote(name)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        paths = [Path(scratch) / source.place / file for file in source.files]
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path in paths:
            for there in source.files[path.name]:
                failure = fetch(f"{source.base.rstrip('/')}/{there}", path, progress)
                if not failure or failure.status != 404:
                    break
            if failure:
                raise DownloadError(explain(failure, name), status=failure.status)
        try:
            if name in PLANETOID:
                read_planetoid(paths)
            else:
                read_tu(list_files(paths[0]), paths[0].name, Reading(), Report())
        except MDWError as error:  # a wifi login page, say
            raise DownloadError(
                f"The download of {name} is unusable: {error} {source.by_hand}"
            ) from None
        (whole,) = Path(scratch).iterdir()
        whole.replace(folder / whole.name)


def download_several(
    names: list[str], progress: Callable[[str, int, int], object] = lambda *_: None
) -> list[DownloadError]:
    """Gives the failures. It goes on after a server's refusal, but stops at any other failure."""
    failures = []
    for name in names:
        try:
            progress(name, 0, 0)
            download_dataset(name, partial(progress, name))
        except DownloadError as error:
            failures.append(error)
            if error.status is None:
                break
    return failures
