"""Video, a piece at a time from where it lies: a match's for the analyst, and a link's clips for the coach."""

import re
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from fairshot.errors import FairshotError, StorageFault
from fairshot.workspace import Workspace, video_folders
from fairshot.workspace.people import access

_PIECE_BYTES = 4 * 2**20


class InPieces(FileResponse):
    """A browser asks for all the rest of a file, and drops the answer when it seeks. It is sent one piece."""

    def __init__(self, file: Path, media_type: str) -> None:
        super().__init__(file, headers={"Cache-Control": "no-store"}, media_type=media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        def bounded(name: bytes, value: bytes) -> bytes:
            start = name == b"range" and re.fullmatch(rb"bytes=(\d{1,15})-", value)
            return value + b"%d" % (int(start[1]) + _PIECE_BYTES - 1) if start else value

        headers = [(name, bounded(name, value)) for name, value in scope["headers"]]
        await super().__call__({**scope, "headers": headers}, receive, send)


def of_match(workspace: Workspace, request: HTTPConnection) -> Response:
    """The request names a match and never a file. The folders are checked each time, so one can be taken back."""
    from fairshot.datasets import videos  # which brings pandas, and the gate starts without

    asked = request.query_params
    video = videos.attached(workspace, asked.get("dataset", "")).get(asked.get("match", ""))
    if (
        not video
        or asked["dataset"] in access.hidden_datasets(workspace)
        or asked.get("period") not in ("1", "2", "3", "4")
    ):
        return PlainTextResponse("That match has no video.", 404)
    try:
        file = video_folders.readable(workspace, videos.reel(video, int(asked["period"])).source)
    except StorageFault:
        raise
    except FairshotError as error:
        return PlainTextResponse(str(error), 404)
    return InPieces(file, video_folders.TYPES[file.suffix.lower()])
