"""The command that starts the dashboard."""

import os

import click

from mdw.cli.options import pool_flags


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
@pool_flags
def app(port: int | None, browser: bool, workers: int | None) -> None:
    """Start the dashboard."""
    from mdw.ui.launch import launch

    if workers is not None:
        os.environ["MDW_WORKERS"] = str(workers)
    launch(port, browser)
