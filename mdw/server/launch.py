"""Start Streamlit on the dashboard, from wherever MDW is installed."""

import os
import socket
import webbrowser
from contextlib import suppress
from threading import Timer
from typing import NamedTuple

import click
import psutil
from streamlit.web import cli

from mdw.classroom.room import open_classroom
from mdw.errors import MDWError
from mdw.home import APP_FOLDER

LOOPBACK, EVERYWHERE, USUAL_PORT = "127.0.0.1", "0.0.0.0", 8501


class Endpoint(NamedTuple):
    """How browsers reach the server."""

    port: int | None = None
    base_path: str = ""  # such as "/mdw", if a proxy passes its prefix on
    hosts: tuple[str, ...] = ()  # the names that it answers to, besides loopback's

    def flags(self) -> list[str]:
        flags = [f"--server.port={self.port}"] if self.port else []
        flags += [f"--server.baseUrlPath={self.base_path.strip('/')}"] if self.base_path else []
        if self.hosts:
            flags += [f"--server.allowedHosts={h}" for h in (LOOPBACK, "localhost", *self.hosts)]
        # A proxy may call us by another name than the browser calls it by.
        return flags + [f"--server.corsAllowedOrigins=http://{host}" for host in self.hosts]


def serve(address: str, endpoint: Endpoint, *flags: str) -> None:
    command = ["run", str(APP_FOLDER / "app.py"), f"--server.address={address}"]
    with suppress(click.Abort):  # Ctrl-C is how one stops it, and no failure
        cli.main([*command, *endpoint.flags(), *flags], "streamlit", standalone_mode=False)


def launch(endpoint: Endpoint, browser: bool) -> None:
    serve(LOOPBACK, endpoint, *([] if browser else ["--server.headless=true"]))


def network_addresses() -> list[str]:
    """This machine's addresses, read from its interfaces without sending anything."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [a for name, each in psutil.net_if_addrs().items() if name in up for a in each]
    addresses = [a.address for a in found if a.family == socket.AF_INET]
    return [a for a in addresses if not a.startswith(("127.", "169.254."))] or [LOOPBACK]


def launch_classroom(
    address: str | None, endpoint: Endpoint, browser: bool, new_codes: bool
) -> None:
    port = endpoint.port or USUAL_PORT  # fixed, because the links below name it
    try:
        socket.create_server((address or EVERYWHERE, port)).close()
    except OSError as error:
        raise MDWError(f"Can't listen on port {port}: {error.strerror}.") from None
    room = open_classroom(new_codes)
    hosts = [address] if address and address != EVERYWHERE else network_addresses()
    own = LOOPBACK if address in (None, EVERYWHERE) else address
    teacher = f"http://{own}:{port}{endpoint.base_path}/?code={room.teacher_code}"
    print(f"Teacher (keep it private): {teacher}")
    for host in hosts:
        print(
            f"Students: http://{host}:{port}{endpoint.base_path}/?code={room.student_code}",
            flush=True,
        )
    os.environ["MDW_CLASSROOM"] = f"http://{hosts[0]}:{port}{endpoint.base_path}"
    if browser:
        Timer(2, webbrowser.open, [teacher]).start()
    # Any host name will do here: the codes are the guard.
    quiet = ("--server.headless=true", "--logger.hideWelcomeMessage=true")
    serve(address or EVERYWHERE, endpoint._replace(port=port), "--server.allowedHosts=*", *quiet)
