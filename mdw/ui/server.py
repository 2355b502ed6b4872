"""What lives as long as the server: the scheduler, its workers, and the one extra route."""

import gc
import os
import threading
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Route

from mdw.figures.drawing import vis_library
from mdw.runs.connect import make_pool
from mdw.runs.scheduler import Scheduler
from mdw.ui import view
from mdw.ui.gate import Gate
from mdw.ui.sharing import share_button
from mdw.ui.widgets import ASSETS, mistakes_as_sentences

STARTING = threading.Lock()


@cache
def the_scheduler() -> Scheduler:
    workers = os.environ.get("MDW_WORKERS")
    return Scheduler(make_pool(int(workers) if workers else None, os.environ.get("MDW_SCHEDULER")))


def scheduler() -> Scheduler:
    with STARTING:
        return the_scheduler()


def stop_scheduler() -> None:
    scheduler().close()
    the_scheduler.cache_clear()


@cache
def warm_up() -> None:
    """Start the workers and load torch, once, and only after a page has been painted."""

    def load() -> None:
        time.sleep(2)  # the browser is still drawing, perhaps on these very cores
        scheduler().warm_up()
        import_module("mdw.analysis.inspection")
        gc.freeze()  # torch's many objects would slow every collection

    threading.Thread(target=load, daemon=True).start()


def run_page(pages: list[st.Page]) -> None:
    icon = str(ASSETS / "icon.svg")
    # Before the navigation, which would otherwise fetch the page's icon from Google.
    st.set_page_config(page_icon=icon, layout="wide")
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · MDW")
    st.logo(icon)
    view.enter(page.url_path)
    with mistakes_as_sentences():
        page.run()
    view.publish()
    share_button(page.url_path, view.state().url)
    if st.context.url:  # a real browser, not a test's script runner
        warm_up()


async def send_vis(request: Request) -> FileResponse:
    return FileResponse(vis_library(), headers={"Cache-Control": "private, max-age=604800"})


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    scheduler()
    try:
        yield
    finally:
        stop_scheduler()


async def send_page(request: Request) -> HTMLResponse:
    """Streamlit's own page, told where the server is. Left to guess, it logs two failed tries."""
    html = (Path(st.__file__).parent / "static" / "index.html").read_text("utf-8")
    hint = "<script>window.__streamlit = {BACKEND_BASE_URL: location.origin}</script>"
    return HTMLResponse(
        html.replace("<head>", f"<head>{hint}"), headers={"Cache-Control": "no-cache"}
    )


def app_options(pages: Iterable[str]) -> dict[str, Any]:
    routes = [Route(f"/{page}", send_page) for page in pages]
    routes.append(Route("/mdw-vis-network.js", send_vis))
    return {"lifespan": lifespan, "routes": routes, "middleware": [Middleware(Gate)]}
