"""The gate in front of every page, websocket, upload and download.

The app always needs its key, since a tunnel or a proxy looks just like a local browser.
"""

import hashlib
import hmac
import ipaddress
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fairshot.workspace import Workspace

_A_YEAR_S = 365 * 24 * 3600
_HEADERS = {
    # Whatever a page or a library might try, the browser fetches from this server alone.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SIGN_IN = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Fairshot</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 16px/1.5 system-ui; max-width: 30rem; margin: 15vh auto; padding: 1rem">
<h1>Fairshot needs its key</h1>
<p>Open the address that Fairshot printed when it started, or paste the key from the end of that address.</p>
<form><input name="key" type="password" aria-label="Key" size="32" autofocus> <button>Sign in</button></form>"""


def middleware() -> list[Middleware]:
    address = str(st.get_option("server.address"))
    # On a network the machine has names that cannot be known here. The key's cookie is bound to its own host.
    hosts = ["localhost", "127.0.0.1", "[::1]", address] if is_loopback(address) else ["*"]
    return [
        Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
        Middleware(Gate, workspace=Workspace.open()),
    ]


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self.app = app
        self.key = workspace.key.encode()
        # Browsers share cookies between ports, so each workspace has a cookie of its own.
        self.cookie = f"fairshot-{hashlib.sha256(self.key).hexdigest()[:8]}"
        self.pass_ = hmac.new(self.key, b"signed in", "sha256").hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._own_answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            return await WebSocketClose(code=1008)(scope, receive, send)
        return await (answer or self.app)(scope, receive, with_headers)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """None lets the request through."""
        # Streamlit would accept other local ports, and ask an outside service about any other origin.
        origin = request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != request.headers.get("host"):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        offered = request.query_params.get("key")
        if offered is not None and hmac.compare_digest(offered.strip().encode(), self.key):
            return self._signed_in(request)
        if hmac.compare_digest(request.cookies.get(self.cookie, "").encode(), self.pass_.encode()):
            return None
        return HTMLResponse(_SIGN_IN, 401, headers={"Cache-Control": "no-store"})

    def _signed_in(self, request: HTTPConnection) -> Response:
        """Swaps the key for a cookie, so that addresses copied from the browser do not hold it."""
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "key"])
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303, headers={"Cache-Control": "no-store"})
        secure = request.scope["scheme"] == "https"
        response.set_cookie(self.cookie, self.pass_, _A_YEAR_S, httponly=True, samesite="lax", secure=secure)
        return response
