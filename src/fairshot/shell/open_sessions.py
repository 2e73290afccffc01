"""Open websockets: each ends when its person's access changes, and knows which pictures and downloads are theirs."""

import asyncio
import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fairshot.roles import NotAllowed, Person
from fairshot.workspace import Workspace
from fairshot.workspace.people import access, keys

LOOK_EVERY_S = 0.25
_MEDIA = re.compile(rb"/media/([0-9a-f]+)")


class OpenSessions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.media: dict[object, tuple[Person, set[bytes]]] = {}  # by websocket

    def were_sent(self, person: Person, path: str) -> bool:
        """Streamlit would serve a picture or a download to anyone who has its address."""
        asked = _MEDIA.search(path.encode(errors="replace"))
        return asked is not None and any(whose == person and asked[1] in sent for whose, sent in self.media.values())

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send, cookie: str) -> None:
        if (at_first := self._standing(cookie)) is None:
            return await send({"type": "websocket.close", "code": 1008})
        sent: set[bytes] = set()

        async def noting_media(message: Message) -> None:
            sent.update(_MEDIA.findall(message.get("bytes") or b""))
            await send(message)

        async def while_access_holds() -> Message:
            coming = asyncio.ensure_future(receive())
            try:
                while True:
                    await asyncio.wait([coming], timeout=LOOK_EVERY_S)
                    if coming.done() and coming.result()["type"] == "websocket.disconnect":
                        return coming.result()
                    if self._standing(cookie) != at_first:
                        await send({"type": "websocket.close", "code": 1008})
                        return {"type": "websocket.disconnect", "code": 1008}
                    if coming.done():
                        return coming.result()
            finally:
                coming.cancel()

        self.media[noting_media] = at_first[0], sent
        try:
            await app(scope, while_access_holds, noting_media)
        finally:
            del self.media[noting_media]

    def _standing(self, cookie: str) -> tuple[Person, set[str]] | None:
        if not (holder := keys.holder(self.workspace, cookie)):
            return None
        try:
            return holder.person, access.hidden_datasets(self.workspace.acting_as(holder.person.id))
        except NotAllowed:  # removed between the two looks
            return None
