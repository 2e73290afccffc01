"""The gate in front of every page, websocket, upload and download.

The app always needs a key, since a tunnel or a proxy looks just like a local browser. Only links are open, and they are
answered here without ever reaching Streamlit.
"""

import logging
import re
import socket
from urllib.parse import urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fairshot.errors import StorageFault
from fairshot.features import declaration
from fairshot.presentation.reports import pages
from fairshot.roles import PERSON_HEADER, NotAllowed, Person, Right
from fairshot.shell import signing_in, video_routes
from fairshot.shell.open_sessions import OpenSessions
from fairshot.shell.share_routes import ShareRoutes
from fairshot.shell.signing_in import PRIVATE
from fairshot.workspace import Workspace, address, video_folders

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
    """Keys, roles and the public address are read for each request, so a change to any holds at once."""

    def __init__(self, app: ASGIApp, workspace: Workspace, listens_on: str) -> None:
        self.app, self.workspace, self.links = app, workspace, ShareRoutes(workspace)
        self.door, self.sessions = signing_in.Door(workspace), OpenSessions(workspace)
        machine = socket.gethostname().lower()
        self.names = (
            {"localhost"} if address.is_loopback(listens_on) else {"localhost", listens_on, machine, f"{machine}.local"}
        )
        self.rights = {f"/{page.file}": page.right for it in declaration.installed() for page in it.pages} | {
            video_folders.ROUTE: Right.READ
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            await self._admit(scope, receive, send)
        except StorageFault as error:
            logging.getLogger("fairshot").error(error)  # it names a folder, which is not for whoever holds a link
            sorry = pages.message("Fairshot cannot use its workspace", "The terminal that started it says why.")
            refusal = HTMLResponse(sorry, 503, PRIVATE) if scope["type"] == "http" else WebSocketClose(code=1011)
            await refusal(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        known_host = self._knows_host(request)
        if known_host and scope["type"] == "http" and (scope["path"] + "/").startswith("/s/"):
            return await self.links(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = (
            await self._answer_or_person(request)
            if known_host
            else PlainTextResponse("Fairshot is not known by that name. Start it with --public-url.", 400)
        )
        if isinstance(answer, Response):
            return await (answer if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, with_headers)
        # The origin has been checked. Streamlit would look an unfamiliar one up with an outside service.
        headers = [header for header in scope["headers"] if header[0] not in (b"origin", PERSON_HEADER.encode())]
        inner = {**scope, "headers": [*headers, (PERSON_HEADER.encode(), answer.id.encode())]}
        if scope["type"] == "websocket":
            return await self.sessions.serve(self.app, inner, receive, send, self.door.cookie(request))
        return await self.app(inner, receive, with_headers)

    def _knows_host(self, request: HTTPConnection) -> bool:
        """Another site can point its own name at this machine, but it cannot do that with a number."""
        host = re.sub(r":\d+$", "", request.headers.get("host", "").lower()).strip("[]")
        return (
            host in self.names
            or address.is_number(host)
            or host == urlsplit(address.public_url(self.workspace)).hostname
        )

    async def _answer_or_person(self, request: HTTPConnection) -> Response | Person:
        """A person is let through to the app."""
        origin, public = request.headers.get("origin"), address.public_url(self.workspace)
        if (
            origin is not None
            and origin.partition("://")[2] != request.headers.get("host")
            and origin != (public or None)
        ):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if isinstance(person := await self.door.answer_or_person(request), Response):
            return person
        path = "/" + request.scope["path"].strip("/")
        try:
            person.require(
                Right.EDIT if path.startswith("/_stcore/upload_file/") else self.rights.get(path, Right.ENTER)
            )
        except NotAllowed as refusal:
            return HTMLResponse(pages.render("not_allowed", title="Not for your role", why=str(refusal)), 403, PRIVATE)
        if path == video_folders.ROUTE:
            return await run_in_threadpool(video_routes.of_match, self.workspace.acting_as(person.id), request)
        if path.startswith("/media/") and not self.sessions.were_sent(person, path):
            return PlainTextResponse("That file is not on any page that you have open.", 404)
        return person
