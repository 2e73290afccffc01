"""From a key in the address to a cookie, and from the cookie to a person."""

import asyncio
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from fairshot.errors import StorageFault
from fairshot.presentation.reports import pages
from fairshot.roles import Person
from fairshot.workspace import Workspace, address
from fairshot.workspace.people import keys

KEY_PAGE = "/key"
WRONG_GUESS_S = 0.5
PRIVATE = {"Cache-Control": "no-store"}
_MOST_WAITING = 20


class Door:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.one_guess_at_a_time, self.waiting = asyncio.Lock(), 0

    def cookie(self, request: HTTPConnection) -> str:
        return request.cookies.get(keys.cookie_name(self.workspace), "")

    async def answer_or_person(self, request: HTTPConnection) -> Response | Person:
        cookie, offered = self.cookie(request), request.query_params.get("key")
        held = keys.holder(self.workspace, cookie) if cookie else None
        person = held.person if held and held.kind != keys.INVITATION else None
        path, method = request.scope["path"], request.scope.get("method")
        if offered is not None and (given := keys.holder(self.workspace, key := offered.strip())):
            if given.kind == keys.INVITATION and method != ("POST" if path == address.JOIN else "GET"):
                # A messaging app fetches a link for its preview, which must not spend it.
                page = pages.render("join", title="Your invitation to Fairshot", role=given.person.role)
                return HTMLResponse(page, headers=PRIVATE)
            if given.person == person and given.kind != keys.INVITATION:
                return self._without_key(request)
            if ticket := await run_in_threadpool(self._ticket, key, given.kind):
                return self._without_key(request, ticket)
        if person is None:
            return await self._refusal(guessed=offered is not None or bool(cookie))
        if offered is not None:
            return self._without_key(request)
        return await run_in_threadpool(self._key_page, request, person) if path == KEY_PAGE else person

    def _ticket(self, key: str, kind: str) -> str | None:
        try:
            return keys.sign_in(self.workspace, key)
        except StorageFault:
            if kind == keys.INVITATION:
                raise
            return key  # on a full disk the analyst still sees what is stored

    def _key_page(self, request: HTTPConnection, person: Person) -> Response:
        """This browser stays signed in through a change, so a second click does no harm."""
        asked = request.query_params.get("do") if request.scope["method"] == "POST" else None
        if "origin" not in request.headers:  # not from our form
            asked = None
        if asked == "sign-out":
            keys.sign_out(self.workspace, self.cookie(request))
            response = RedirectResponse("/", 303, PRIVATE)
            response.delete_cookie(keys.cookie_name(self.workspace))
            return response
        key = keys.change(self.workspace.acting_as(person.id), self.cookie(request)) if asked == "change" else ""
        return HTMLResponse(pages.render("key", title="Your key", person=person, key=key), headers=PRIVATE)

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
        return HTMLResponse(pages.render("sign_in", title="Fairshot needs your key"), 401, PRIVATE)

    def _without_key(self, request: HTTPConnection, ticket: str = "") -> Response:
        """So that addresses copied from the browser do not hold it."""
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "key"])
        path = "/" if request.scope["path"] == address.JOIN else "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303, PRIVATE)
        secure = (
            request.scope["scheme"] == "https"
            or address.public_url(self.workspace) == f"https://{request.headers['host']}"
        )
        if ticket:
            name = keys.cookie_name(self.workspace)
            response.set_cookie(name, ticket, keys.BROWSER_S, httponly=True, samesite="lax", secure=secure)
        return response
