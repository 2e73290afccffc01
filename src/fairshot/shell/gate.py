"""The gate in front of every page, websocket, upload and download.

The app always needs its key, since a tunnel or a proxy looks just like a local browser. Only links are open, and
they are answered here without ever reaching Streamlit.
"""

import asyncio
import hashlib
import hmac
import logging
import re
import secrets
import socket
import time
from urllib.parse import quote, urlencode, urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fairshot.errors import StorageFault
from fairshot.presentation.reports import pages
from fairshot.shell import video_routes
from fairshot.shell.share_routes import ShareRoutes
from fairshot.workspace import Workspace, address, video_folders

KEY_PAGE = "/key"
WRONG_GUESS_S = 0.5
_DOUBLE_CLICK_S = 5
_MOST_WAITING = 20
_A_YEAR_S = 365 * 24 * 3600
_PRIVATE = {"Cache-Control": "no-store"}
_HEADERS = {
    # Whatever a page or a library might try, the browser fetches from this server alone. Only a video, whose address
    # the analyst has given, can come from another.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "media-src 'self' http: https:; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def middleware(workspace: Workspace) -> list[Middleware]:
    return [Middleware(Gate, workspace=workspace, listens_on=str(st.get_option("server.address")))]


class Gate:
    """The key and the public address are read for each request, so a change to either holds at once."""

    def __init__(self, app: ASGIApp, workspace: Workspace, listens_on: str) -> None:
        self.app, self.workspace, self.links = app, workspace, ShareRoutes(workspace)
        machine = socket.gethostname().lower()
        self.names = (
            {"localhost"} if address.is_loopback(listens_on) else {"localhost", listens_on, machine, f"{machine}.local"}
        )
        self.one_guess_at_a_time, self.waiting = asyncio.Lock(), 0
        self.changed_by, self.changed_at = "", 0.0  # the secret of the form that last changed the key, and when

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            await self._admit(scope, receive, send)
        except StorageFault as error:
            logging.getLogger("fairshot").error(error)  # it names a folder, which is not for whoever holds a link
            sorry = pages.message("Fairshot cannot use its workspace", "The terminal that started it says why.")
            refusal = HTMLResponse(sorry, 503, _PRIVATE) if scope["type"] == "http" else WebSocketClose(code=1011)
            await refusal(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        known_host = self._knows_host(request)
        if known_host and scope["type"] == "http" and (scope["path"] + "/").startswith("/s/"):
            return await self.links(scope, receive, send)

        key = self.workspace.key
        answer = (
            await self._own_answer(request, key)
            if known_host
            else PlainTextResponse("Fairshot is not known by that name. Start it with --public-url.", 400)
        )
        if answer and scope["type"] == "websocket":
            return await WebSocketClose(code=1008)(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def while_the_key_holds() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and self.workspace.key != key:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        # The origin has been checked. Streamlit would look an unfamiliar one up with an outside service.
        inner = {**scope, "headers": [header for header in scope["headers"] if header[0] != b"origin"]}
        return await (answer or self.app)(inner, while_the_key_holds, with_headers)

    def _knows_host(self, request: HTTPConnection) -> bool:
        """Another site can point its own name at this machine, but it cannot do that with a number."""
        host = re.sub(r":\d+$", "", request.headers.get("host", "").lower()).strip("[]")
        return (
            host in self.names
            or address.is_number(host)
            or host == urlsplit(address.public_url(self.workspace)).hostname
        )

    async def _own_answer(self, request: HTTPConnection, key: str) -> Response | None:
        """None lets the request through."""
        origin, public = request.headers.get("origin"), address.public_url(self.workspace)
        if (
            origin is not None
            and origin.partition("://")[2] != request.headers.get("host")
            and origin != (public or None)
        ):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        form = request.query_params.get("form", "") if request.scope.get("method") == "POST" and origin else ""
        if form and _same(form, self.changed_by) and time.monotonic() < self.changed_at + _DOUBLE_CLICK_S:
            return self._signed_in(request, key)  # the browser has dropped the answer to the first click
        name, ticket = _cookie(key)
        offered, held = request.query_params.get("key"), request.cookies.get(name)
        if offered is not None and _same(offered.strip(), key):
            return self._signed_in(request, key)
        if held is None or not _same(held, ticket):
            return await self._refusal(guessed=offered is not None or held is not None)
        if request.scope["path"] == video_folders.ROUTE:
            return await run_in_threadpool(video_routes.of_match, self.workspace, request)
        if request.scope["path"] != KEY_PAGE:
            return None
        if request.scope.get("method") == "POST" and origin:
            self.changed_by, self.changed_at = form, time.monotonic()
            return self._signed_in(request, self.workspace.change_key())
        page = pages.render("key", title="The analyst's key", key=key, form=secrets.token_urlsafe())
        return HTMLResponse(page, headers=_PRIVATE)

    async def _refusal(self, guessed: bool) -> Response:
        """Wrong guesses queue, whoever makes them. The right key never waits, so guessing cannot lock anyone out."""
        if guessed:
            if self.waiting >= _MOST_WAITING:
                return PlainTextResponse("Too many wrong keys. Try again shortly.", 429, {"Retry-After": "10"})
            self.waiting += 1
            try:
                async with self.one_guess_at_a_time:
                    await asyncio.sleep(WRONG_GUESS_S)
            finally:
                self.waiting -= 1
        return HTMLResponse(pages.render("sign_in", title="Fairshot needs its key"), 401, _PRIVATE)

    def _signed_in(self, request: HTTPConnection, key: str) -> Response:
        """Swaps the key for a cookie, so that addresses copied from the browser do not hold it."""
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] not in ("key", "form")])
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303, _PRIVATE)
        secure = (
            request.scope["scheme"] == "https"
            or address.public_url(self.workspace) == f"https://{request.headers['host']}"
        )
        response.set_cookie(*_cookie(key), _A_YEAR_S, httponly=True, samesite="lax", secure=secure)
        return response


def _cookie(key: str) -> tuple[str, str]:
    """Its name and value. Browsers share cookies between ports, so each workspace's has a name of its own."""
    return f"fairshot-{hashlib.sha256(key.encode()).hexdigest()[:8]}", hmac.new(
        key.encode(), b"signed in", "sha256"
    ).hexdigest()


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())
