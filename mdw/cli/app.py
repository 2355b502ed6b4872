"""The command that starts the dashboard."""

import gc
import os
import re

import click

from mdw.cli.options import pool_flags


def tidy_path(context: click.Context, flag: click.Parameter, path: str) -> str:
    if not re.fullmatch(r"[\w.@~/-]*", path):
        raise click.BadParameter("give only the path, such as /user/ada/mdw")
    return f"/{path.strip('/')}".rstrip("/")


def tidy_hosts(
    context: click.Context, flag: click.Parameter, hosts: tuple[str, ...]
) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[\w.-]+", host) for host in hosts):
        raise click.BadParameter("give only the name, such as hub.example.edu")
    return tuple(host.lower() for host in hosts)


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port to listen on.  [default: 8501]"
)
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
@click.option("--classroom", is_flag=True, help="Serve the local network, behind two codes.")
@click.option("--address", help="With --classroom: listen on this address only.")
@click.option("--new-codes", is_flag=True, help="With --classroom: make the old links useless.")
@click.option(
    "--base-path",
    default="",
    metavar="PATH",
    callback=tidy_path,
    help="Serve under this prefix, for a proxy that passes it on.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    callback=tidy_hosts,
    help="Also answer to this host name, such as a proxy's. May be repeated.",
)
@pool_flags
def app(
    port: int | None,
    browser: bool,
    classroom: bool,
    address: str | None,
    new_codes: bool,
    base_path: str,
    allow_host: tuple[str, ...],
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Start the dashboard."""
    gc.set_threshold(50_000)  # for good: imports and pages make many objects, and little garbage
    from mdw.experiments.connect import make_pool
    from mdw.ui.workers import recorder

    if (address or new_codes) and not classroom:
        raise click.UsageError("--address and --new-codes go with --classroom.")
    make_pool(workers, scheduler).close()  # a mistake shows here, as a sentence
    for name, value in {"MDW_WORKERS": workers, "MDW_SCHEDULER": scheduler}.items():
        if value:
            os.environ[name] = str(value)
    recorder().start()  # on another core, while this one loads Streamlit
    from mdw.server.launch import Door, launch, launch_classroom

    door = Door(port, base_path, allow_host)
    if classroom:
        launch_classroom(address, door, browser, new_codes)
    else:
        launch(door, browser)
