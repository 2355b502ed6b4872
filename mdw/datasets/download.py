"""Fetch a TU archive into the datasets folder, whole or not at all."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from mdw.config import MAX_UNPACKED_BYTES
from mdw.datasets.files import list_files
from mdw.datasets.tu import read_tu
from mdw.errors import MDWError
from mdw.home import datasets_folder

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
TU_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,80}", re.ASCII)
TIMEOUT_SECONDS = 15

Progress = Callable[[int, int], object]  # bytes so far, and in all (0 if the server doesn't say)


class Meter:
    """Stands in for the tqdm bar that pooch reports to."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress, self.done, self.total = progress, 0, 0

    def update(self, size: int) -> None:
        self.done += size
        if max(self.done, self.total) > MAX_UNPACKED_BYTES:
            raise MDWError(f"The download is over the limit of {MAX_UNPACKED_BYTES / 1e9:.0f} GB.")
        if self.progress:
            self.progress(min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def fetch(url: str, path: Path, progress: Progress | None) -> None:
    import pooch

    meter = Meter(progress)
    pooch.HTTPDownloader(meter, chunk_size=2**16, timeout=TIMEOUT_SECONDS)(url, path, None)


def download_tu(name: str, progress: Progress | None = None) -> Path:
    if not TU_NAME.fullmatch(name):
        raise MDWError(f"{name!r} is not a TU name: those have only letters, digits, - and _.")
    url = f"{os.environ.get('MDW_TU_URL', TU_URL).rstrip('/')}/{name}.zip"
    target = datasets_folder() / f"{name}.zip"
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".download-") as scratch:
        archive = Path(scratch) / target.name
        by_hand = f"Fetch {url} on a machine that is online and put it in {target.parent}."
        try:
            fetch(url, archive, progress)
        except OSError as error:  # the errors of requests are OSErrors too
            if getattr(getattr(error, "response", None), "status_code", None) == 404:
                raise MDWError(
                    f"There is no file, folder or TU dataset called {name} (letter case counts). "
                    f"If you have its zip, put it in {target.parent}."
                ) from None
            cause = error.strerror or "no connection, or it broke off"
            raise MDWError(f"Couldn't download {name}: {cause}. {by_hand}") from None
        try:
            read_tu(list_files(archive), archive.name)
        except MDWError as error:  # a wifi login page, say
            raise MDWError(f"The download of {name} is unusable: {error} {by_hand}") from None
        archive.replace(target)
    return target
