"""A link to the moment of a shot in its match's video."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlencode, urlsplit

import pandas as pd

from fairshot.errors import FairshotError

_RUN_UP_S = 8
_PERIOD_STARTS = (0, 45, 90, 105)


def checked_address(address: str) -> str:
    address = address.strip()
    if not re.fullmatch(r"(?i)https?://[\w.-]+(:\d{1,5})?([/?#]\S*)?", address):
        raise FairshotError("A video's address must start with https:// or http://, and have no spaces.")
    return address


def seconds(clock: str) -> int | None:
    """From 2:05 or 1:03:20. Empty is unknown."""
    if not clock.strip():
        return None
    if not re.fullmatch(r"[0-9]{1,3}(:[0-5][0-9]){1,2}", clock.strip()):
        raise FairshotError(f"{clock} is not a time in the video. Write it as 2:05 or 1:03:20.")
    return sum(int(part) * 60**place for place, part in enumerate(reversed(clock.strip().split(":"))))


def link(address: str, kick_offs_s: Sequence[int | None], shot: pd.Series) -> str | None:
    """None if that period's kick-off is not known. Without a period, minute 45 and later is the second half."""
    if pd.isna(shot["minute"]):
        return None
    period = int(shot["period"]) if pd.notna(shot["period"]) else 1 + int(shot["minute"] >= 45)
    if period > len(kick_offs_s) or (kick_off := kick_offs_s[period - 1]) is None:
        return None
    into_period = shot["period_s"] if pd.notna(shot["period_s"]) else 60 * (shot["minute"] - _PERIOD_STARTS[period - 1])
    at = max(int(kick_off + into_period) - _RUN_UP_S, 0)
    parts = urlsplit(address)
    if re.search(r"(^|\.)(youtube\.com|youtu\.be)$", parts.hostname or ""):
        query = [pair for pair in parse_qsl(parts.query) if pair[0] != "t"]
        return parts._replace(query=urlencode([*query, ("t", f"{at}s")])).geturl()
    return parts._replace(fragment=f"t={at}").geturl()
