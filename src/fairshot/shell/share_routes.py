"""Everything under /s/. A token opens its own stored page and clips, and sends answers to its own review. No more."""

import asyncio
import gzip
from collections import Counter
from contextlib import suppress
from urllib.parse import parse_qsl

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.types import Receive, Scope, Send

from fairshot.errors import FairshotError, StorageFault
from fairshot.presentation.reports import pages
from fairshot.presentation.reports.review_form import ReviewForm
from fairshot.roles import stand_in
from fairshot.shell.video_routes import InPieces
from fairshot.workspace import Workspace
from fairshot.workspace.records import links, reviews
from fairshot.workspace.records.links import Opened

_MOST_FORM_BYTES = 300_000
_COUNT_EVERY_S = 0.2
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; img-src data:; media-src 'self'; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
}


class ShareRoutes:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.uncounted: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive), scope["path"].removeprefix("/s/").removesuffix("/"))
        except ClientDisconnect:
            return
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _answer(self, request: Request, token: str) -> Response:
        # One indexed read, which no writer can block: quicker here than in a thread.
        clip, readable = request.query_params.get("clip"), token.isascii()
        if readable and clip and clip.isascii() and (file := links.open_clip(self.workspace, token, clip)):
            return InPieces(file, "video/mp4")
        link = links.open_link(self.workspace, token) if readable and clip is None else None
        if link and request.method in ("GET", "HEAD"):
            response = self._page(link, "gzip" in request.headers.get("accept-encoding", ""))
            response.background = BackgroundTask(self._count, token) if request.method == "GET" else None
            return response
        if link and request.method == "POST" and link.kind != links.REPORT:
            body = b""
            async for chunk in request.stream():
                if len(body := body + chunk) > _MOST_FORM_BYTES:
                    return HTMLResponse(pages.message("That is too long", "Go back, and shorten the comments."), 413)
            return await run_in_threadpool(
                self._take_answers, token, link, dict(parse_qsl(body.decode(errors="replace")))
            )
        return HTMLResponse(
            pages.message(
                "This link is not available", "It may have expired. Please ask whoever sent it for a new one."
            ),
            404,
        )

    def _page(self, link: Opened, takes_gzip: bool) -> Response:
        if link.kind != links.REPORT:
            return HTMLResponse(ReviewForm.from_json(gzip.decompress(link.gzipped)).html())
        return (
            HTMLResponse(link.gzipped, headers={"Content-Encoding": "gzip"})
            if takes_gzip
            else HTMLResponse(gzip.decompress(link.gzipped))
        )

    def _take_answers(self, token: str, link: Opened, given: dict[str, str]) -> Response:
        form = ReviewForm.from_json(gzip.decompress(link.gzipped))
        try:
            reviewer, answers = reviews.checked_name(given.get("reviewer", "")), form.answers(given)
            links.check_room_for_reply(self.workspace, token)
            by_link = self.workspace.acting_as(stand_in(f"{reviewer}, by a link"))
            if reviews.enter(by_link, link.dataset_id, reviewer, answers, form.seen):
                links.count_reply(self.workspace, token)
        except StorageFault:
            return HTMLResponse(
                form.html(given, "Your answers could not be stored. Please send them again later."), 503
            )
        except FairshotError as error:
            return HTMLResponse(form.html(given, str(error)), 400)
        return HTMLResponse(pages.message("Thank you", "Your answers have reached the analyst."))

    async def _count(self, token: str) -> None:
        """Views that come together are written together, after their pages have gone out."""
        first = not self.uncounted
        self.uncounted[token] += 1
        if first:
            await asyncio.sleep(_COUNT_EVERY_S)
            views, self.uncounted = self.uncounted, Counter()
            with suppress(StorageFault):  # a count is not worth an error
                await run_in_threadpool(links.count_views, self.workspace, views)
