"""Fetch a dataset into the datasets folder, whole or not at all."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from mdw.config import MAX_UNPACKED_BYTES
from mdw.datasets.files import list_files
from mdw.datasets.planetoid import PLANETOID, file_names, read_planetoid
from mdw.datasets.tu import read_tu
from mdw.errors import MDWError
from mdw.home import datasets_folder

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
PLANETOID_URL = "https://github.com/kimiyoung/planetoid/raw/master/data"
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


def download_dataset(name: str, progress: Progress | None = None) -> None:
    """A TU archive or a Planetoid set. It gets its place only once it has been read whole."""
    if not TU_NAME.fullmatch(name):
        raise MDWError(f"{name!r} is not a TU name: those have only letters, digits, - and _.")
    folder = datasets_folder()
    if name in PLANETOID:
        base, files, place = (
            os.environ.get("MDW_PLANETOID_URL", PLANETOID_URL),
            file_names(name),
            f"{name}/raw",
        )
        by_hand = (
            f"Fetch the files ind.{name.lower()}.* from {base} and put them in {folder / place}."
        )
    else:
        base, files, place = os.environ.get("MDW_TU_URL", TU_URL), [f"{name}.zip"], ""
        by_hand = f"Fetch {base}/{name}.zip on a machine that is online and put it in {folder}."
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        paths = [Path(scratch) / place / file for file in files]
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        try:
            for path in paths:
                fetch(f"{base.rstrip('/')}/{path.name}", path, progress)
        except OSError as error:  # the errors of requests are OSErrors too
            if not place and getattr(getattr(error, "response", None), "status_code", None) == 404:
                raise MDWError(
                    f"There is no file, folder or TU dataset called {name} (letter case counts). "
                    f"If you have its zip, put it in {folder}."
                ) from None
            cause = error.strerror or "no connection, or it broke off"
            raise MDWError(f"Couldn't download {name}: {cause}. {by_hand}") from None
        try:
            read_planetoid(paths) if place else read_tu(list_files(paths[0]), paths[0].name)
        except MDWError as error:  # a wifi login page, say
            raise MDWError(f"The download of {name} is unusable: {error} {by_hand}") from None
        (whole,) = Path(scratch).iterdir()
        whole.replace(folder / whole.name)
