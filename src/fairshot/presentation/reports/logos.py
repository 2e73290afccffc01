"""The club's logo and each provider's, kept once in the workspace for every report."""

import base64
import io
from collections.abc import Sequence

from PIL import Image

from fairshot import tables
from fairshot.errors import FairshotError
from fairshot.workspace import Workspace
from fairshot.workspace.records import deleted

CLUB = "Club"
_SIZE = (480, 240)
_MOST_PIXELS = 40_000_000


def owners(providers: Sequence[str]) -> list[str]:
    return [CLUB, *(tables.PROVIDERS[provider] for provider in providers if provider != tables.SIMULATED)]


def stored(workspace: Workspace, owner: str) -> bytes:
    return base64.b64decode(workspace.setting(f"logo {owner}") or "")


def store(workspace: Workspace, owner: str, upload: bytes) -> None:
    """It is drawn again as a small PNG, so nothing else in the file reaches a report."""
    workspace.store_setting(f"logo {owner}", base64.b64encode(_redrawn(upload)).decode())


def delete(workspace: Workspace, owner: str) -> None:
    deleted.delete_setting(workspace, f"logo {owner}", f"the {owner} logo")


def _redrawn(upload: bytes) -> bytes:
    try:
        with Image.open(io.BytesIO(upload), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError("too large")
            small = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise FairshotError("A logo must be a PNG, JPEG, WebP or GIF picture of at most 40 megapixels.") from error
    small.thumbnail(_SIZE)
    small.info.clear()
    png = io.BytesIO()
    small.quantize(256).save(png, "PNG", optimize=True)
    return png.getvalue()
