"""Starting the dashboard, from the command line or from Python."""

import gc
import os
import re
from collections.abc import Sequence

from mdw.api.planning import make_pool
from mdw.errors import MDWError
from mdw.ui.workers import recorder


def serve(
    *,
    port: int | None = None,
    browser: bool = True,
    classroom: bool = False,
    address: str | None = None,
    new_codes: bool = False,
    base_path: str = "",
    allow_host: Sequence[str] = (),
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Serve the dashboard from a script's main thread, until Ctrl-C.

    Parameters:
        port, browser, classroom, address, new_codes, base_path, allow_host, workers, scheduler:
            The flags of `mdw app`, which its `--help` explains.

    >>> mdw.serve(new_codes=True)
    Traceback (most recent call last):
    mdw.errors.MDWError: --address and --new-codes go with --classroom.
    """
    if (address or new_codes) and not classroom:
        raise MDWError("--address and --new-codes go with --classroom.")
    if not re.fullmatch(r"[\w.@~/-]*", base_path):
        raise MDWError("--base-path takes only the path, such as /user/ada/mdw.")
    if not all(re.fullmatch(r"[\w.-]+", host) for host in allow_host):
        raise MDWError("--allow-host takes only the name, such as hub.example.edu.")
    gc.set_threshold(50_000)  # for good: imports and pages make many objects, and little garbage
    make_pool(workers, scheduler).close()  # a mistake shows here, as a sentence
    for name, value in {"MDW_WORKERS": workers, "MDW_SCHEDULER": scheduler}.items():
        if value:
            os.environ[name] = str(value)
    recorder().start()  # on another core, while this one loads Streamlit
    from mdw.server.launch import Endpoint, launch, launch_classroom

    endpoint = Endpoint(
        port, f"/{base_path.strip('/')}".rstrip("/"), tuple(map(str.lower, allow_host))
    )
    if classroom:
        launch_classroom(address, endpoint, browser, new_codes)
    else:
        launch(endpoint, browser)
