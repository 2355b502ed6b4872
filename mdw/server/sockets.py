"""An option for the server's socket, which Streamlit makes and offers no setting for."""

import socket
from contextlib import suppress

import psutil


def send_without_delay() -> None:
    """Nagle's algorithm holds a page's last messages back, which adds 40 ms to every click.

    Connections inherit the option from the listening socket. Windows names no descriptor for it.
    """
    with suppress(psutil.Error, OSError):
        for each in psutil.Process().net_connections("tcp"):
            if each.status == psutil.CONN_LISTEN and each.fd >= 0:
                with socket.fromfd(each.fd, each.family, each.type) as listener:
                    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
