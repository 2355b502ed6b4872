"""The command that starts the dashboard."""

import os

import click

from mdw.cli.options import pool_flags
from mdw.home import APP_FOLDER


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
@pool_flags
def app(port: int | None, browser: bool, workers: int | None) -> None:
    """Start the dashboard."""
    from streamlit.web import cli as streamlit

    if workers is not None:
        os.environ["MDW_WORKERS"] = str(workers)
    flags = ["--server.address=127.0.0.1"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    streamlit.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
