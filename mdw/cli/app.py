"""The command that starts the dashboard."""

from typing import Any

import click

import mdw
from mdw.cli.options import pool_flags


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port to listen on.  [default: 8501]"
)
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
@click.option("--classroom", is_flag=True, help="Serve the local network, behind two codes.")
@click.option("--address", help="With --classroom: listen on this address only.")
@click.option("--new-codes", is_flag=True, help="With --classroom: start a new class.")
@click.option(
    "--base-path",
    default="",
    metavar="PATH",
    help="Serve under this prefix, for a proxy that passes it on.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Also answer to this host name, such as a proxy's. May be repeated.",
)
@pool_flags
def app(**flags: Any) -> None:
    """Start the dashboard."""
    mdw.serve(**flags)
