"""What MDW adds to Streamlit's web server: two scripts, the gate, and starting and stopping."""

import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import plotly
import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mdw.figures.scripts import vis_library
from mdw.server.gate import Gate
from mdw.server.sockets import send_without_delay
from mdw.ui.workers import scheduler, stop_scheduler


def plotly_library() -> Path:
    return Path(plotly.__file__).parent / "package_data" / "plotly.min.js"


# The browser's libraries come with their Python packages, so no page needs the internet.
SCRIPTS = {"mdw-vis-network.js": vis_library, "mdw-plotly.js": plotly_library}
LOADING = Lock()


@cache
def packed(name: str) -> bytes:
    """Compressed once, and not again for each of thirty students."""
    return gzip.compress(SCRIPTS[name]().read_bytes(), compresslevel=4)


def send_script(request: Request) -> Response:
    headers = {"Cache-Control": "private, max-age=86400", "Content-Encoding": "gzip"}
    script = packed(request.url.path.rpartition("/")[2])
    return Response(script, headers=headers, media_type="text/javascript")


def load_first_page() -> None:
    """The server does this while the browser loads Streamlit, and a page waits for it to end."""
    with LOADING:
        import scipy.optimize  # noqa: F401  (it lays graphs out)

        from mdw.ui import frame, playground  # noqa: F401


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    send_without_delay()
    scheduler()
    Thread(target=load_first_page, daemon=True).start()
    try:
        yield
    finally:
        stop_scheduler()


def app_options() -> dict[str, Any]:
    # A page asks for a script beside itself, which may be under any prefix.
    paths = [f"{prefix}/{name}" for name in SCRIPTS for prefix in ("", "/{prefix:path}")]
    routes = [Route(path, send_script) for path in paths]
    return {"lifespan": lifespan, "routes": routes, "middleware": [Middleware(Gate)]}
