"""Where the app can be reached, which links are built on."""

import ipaddress
import re
from urllib.parse import urlsplit

from fairshot.errors import FairshotError
from fairshot.workspace.catalogue import Workspace
from fairshot.workspace.people import access

_PUBLIC, _SERVED, _LISTENS = "public url", "served at", "listens on"
JOIN = "/join"  # where an invitation waits for a click
_USUAL = "http://127.0.0.1:8501"


def public_url(workspace: Workspace) -> str:
    return workspace.setting(_PUBLIC) or ""


def set_public_url(workspace: Workspace, url: str) -> None:
    """Kept as a browser writes an origin. An empty one is forgotten."""
    url = url.strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[1-9][0-9]{0,4})?", url):
        raise FairshotError(
            f"{url} cannot be the public address. Write it as https://fairshot.club.example, with no path."
        )
    url = url.removesuffix(":443" if url.startswith("https") else ":80")
    access.change_setting(workspace, _PUBLIC, url, f"set the public address to {url or 'none'}")


def record_start(workspace: Workspace, served_at: str, listens_on: str) -> None:
    workspace.store_setting(_SERVED, served_at)
    workspace.store_setting(_LISTENS, listens_on)


def base_url(workspace: Workspace) -> str:
    """The public address, or else where the app was last started."""
    return public_url(workspace) or workspace.setting(_SERVED) or _USUAL


def link_url(workspace: Workspace, token: str) -> str:
    return f"{base_url(workspace)}/s/{token}"


def reach(workspace: Workspace) -> str:
    """What stands between a link and a coach's phone, if anything."""
    if is_loopback(urlsplit(base_url(workspace)).hostname or ""):
        first = "clear the public address, and start" if public_url(workspace) else "start"
        return (
            "Links work on this computer only. Send the report as a file, or open them to the club's network: "
            f"{first} Fairshot with “fairshot --host 0.0.0.0”."
        )
    if is_loopback(workspace.setting(_LISTENS) or "127.0.0.1"):
        return (
            "Fairshot listens on this computer only, so links work only while a proxy passes "
            f"{base_url(workspace)} on to it."
        )
    return ""


def is_loopback(host: str) -> bool:
    return host == "localhost" or (is_number(host) and ipaddress.ip_address(host).is_loopback)


def is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
