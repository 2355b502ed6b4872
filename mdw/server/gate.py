"""Every request passes here. In a classroom no page or socket gets past without a code."""

import logging
from fnmatch import fnmatchcase
from urllib.parse import quote, urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from mdw.classroom.room import COOKIE, REFUSAL, Classroom, classroom

Answer = Response | WebSocketClose
HINT = "MDW doesn't answer to the host name {0!r}. If that is yours, start it with --allow-host {0}"


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else turn_back(HTTPConnection(scope))
        await (answer or self.app)(scope, receive, send)


def turn_back(request: HTTPConnection) -> Answer | None:
    """The answer to give at once, or None to let the request in."""
    if (stranger := unknown_host(request)) is not None:
        hint = HINT.format(quote(stranger[:100], safe=":"))
        if is_socket(request):  # a socket can't show it
            logging.getLogger("mdw").warning(hint)
        return refusal(request, hint)
    room = classroom()
    return check_pass(request, room) if room else None


def is_socket(request: HTTPConnection) -> bool:
    return request.scope["type"] == "websocket"


def refusal(request: HTTPConnection, sentence: str) -> Answer:
    return WebSocketClose(1008) if is_socket(request) else PlainTextResponse(sentence, 403)


def host_name(address: str) -> str:
    try:
        return (urlsplit(address).hostname or "").rstrip(".")
    except ValueError:
        return ""


def unknown_host(request: HTTPConnection) -> str | None:
    """The name that the server was called by, or of the site calling it, if it is not allowed."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    name = host_name(f"//{host}")
    if not any(fnmatchcase(name, p.lower()) for p in st.get_option("server.allowedHosts") or "*"):
        return name
    # Streamlit would judge another site's socket by asking the internet for our public address.
    if is_socket(request) and origin and origin.partition("://")[2] != host:
        proxies = map(host_name, st.get_option("server.corsAllowedOrigins"))
        return None if host_name(origin) in filter(None, proxies) else host_name(origin)
    return None


def check_pass(request: HTTPConnection, room: Classroom) -> Answer | None:
    seat = room.seat_of(request.cookies.get(COOKIE, ""))
    code = "" if is_socket(request) else request.query_params.get("code", "")
    if code and (seat := room.admit(code, seat)) is not None:
        return hand_out_pass(request, room.pass_for(seat))
    return refusal(request, REFUSAL) if seat is None else None


def hand_out_pass(request: HTTPConnection, signed: str) -> Response:
    """The code leaves the address bar, so a projector or a copied link never shows it.

    Only the browser knows a proxy's prefix. So the address is relative, and the cookie has no path,
    which keeps it to the page's own folder.
    """
    page, query = request.url.path.rpartition("/")[2], request.url.remove_query_params("code").query
    answer = RedirectResponse(f"./{page}?{query}".removesuffix("?"), 303)
    answer.set_cookie(COOKIE, signed, max_age=90 * 86400, httponly=True, path=None)
    return answer
