"""A season of a Wyscout account, through version 3 of its API. Corrections come from its list of updated objects."""

import hashlib
import itertools
import re
import threading
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Raw, Struct

from fairshot.errors import FairshotError
from fairshot.features.feeds.records import Feed
from fairshot.features.feeds.sources.accounts import Account, zipped
from fairshot.features.feeds.sources.offers import Listing, Offer
from fairshot.ingest.assembly import labels
from fairshot.ingest.fetching import Refused
from fairshot.ingest.providers.wyscout import files

GAP_S = 0.1  # between requests; it allows twelve a second
_PAGE, _MOST_PAGES = 100, 1_000
_REMEMBERS_S, _MARGIN_S = 168 * 3600, 3 * 3600  # its list of updates goes back a week, by a clock that may not be UTC
_WITH_EVENTS = "teams,players,match,formations,substitutions"
_turn = threading.Lock()


class _Named(Struct, rename="camel"):
    wy_id: int = 0
    name: str = ""


class _Competition(_Named):
    area: _Named | None = None


class _Season(_Named):
    competition: _Competition = msgspec.field(default_factory=_Competition)


class _Match(Struct, rename="camel"):
    match_id: int
    status: str = ""
    label: str = ""  # it has the score
    dateutc: str | None = None


def seasons(account: Account, country: str) -> dict[str, str]:
    """Each one's title, by its place. `country` is a code of three letters."""
    if not re.fullmatch("[A-Za-z]{3}", country.strip()):
        raise FairshotError("Give the country as Wyscout's three letters, such as ENG, ESP or DEU.")
    competitions = _items(account, "competitions", "competitions", _Named, areaId=country.strip().upper())
    return {
        str(it["season"]["wyId"]): f"{competition.name} {it['season']['name']}"
        for competition in competitions
        for it in _items(account, f"competitions/{competition.wy_id}/seasons", "seasons", dict[str, Any])
        if it.get("season")
    }


def title(account: Account, place: str) -> str:
    season = _season(account, place)
    return f"{season.competition.name} {season.name}"


def listing(account: Account, feed: Feed) -> Listing:
    season, matches = _season(account, feed.place), _items(account, f"seasons/{feed.place}/matches", "matches", _Match)
    played = sorted((it for it in matches if it.status == "Played"), key=lambda it: it.match_id)

    def events(match_id: int, file: Path) -> Path | None:
        try:
            content = _get(account, f"matches/{match_id}/events", fetch=_WITH_EVENTS)
        except Refused as error:
            if error.status in (400, 404):  # a match is played some hours before it is tagged
                return None
            raise
        tagged = account.decoded(content, dict[str, Raw], "events").get("events", b"")
        return zipped(file, {f"{match_id}.json": content}) if b"{" in bytes(tagged)[:1024] else None

    def lists(file: Path) -> Path | None:
        players = _items(account, f"seasons/{feed.place}/players", "players", dict[str, Any], limit=_PAGE)
        members = {"players.json": msgspec.json.encode(players)} if players else {}
        if not files.knows_competition(season.competition.wy_id):  # the events have only its number
            area = season.competition.area
            called = season.competition.name + (f" ({area.name})" if area else ""), season.name
            members["labels.json"] = labels.file_for({f"wyscout:{it.match_id}": called for it in played})
        return zipped(file, members) if members else None

    offers = [Offer(_name(it.match_id), f"{it.label} {it.dateutc}", partial(events, it.match_id)) for it in played]
    stamp = hashlib.sha256(repr([it.match_id for it in played]).encode()).hexdigest()
    if time.time() - feed.complete_at > _REMEMBERS_S - 2 * _MARGIN_S:
        changed = {it.name for it in offers}
    else:
        changed = set(map(_name, _updated(account, feed.complete_at - _MARGIN_S)))
    return Listing([*[Offer(f"Wyscout/lists of {feed.place}.zip", stamp, lists)] * bool(played), *offers], changed)


def _name(match_id: object) -> str:
    return f"Wyscout/match {match_id}.zip"


def _season(account: Account, place: str) -> _Season:
    season: _Season = account.decoded(
        _get(account, f"seasons/{quote(place, '')}", details="competition"), _Season, "season"
    )
    return season


def _updated(account: Account, since: float) -> list[object]:
    """The ids of the matches whose events have changed."""
    when = f"{datetime.fromtimestamp(since, UTC):%Y-%m-%d %H:%M:%S}"
    asked = {"updated_since": when, "type": "matchevents", "emptyPayload": "true"}
    listed = _items(account, "updatedobjects", "matchevents", Any, **asked)
    return [it.get("matchId") or it.get("wyId") if isinstance(it, dict) else it for it in listed]


def _items(account: Account, path: str, key: str, item: Any, **asked: object) -> list[Any]:
    """From every page. Of a list that comes as an object, they are its keys."""
    shape = msgspec.defstruct("Page", [(key, list[item] | dict[str, Any]), ("meta", Any, None)])
    items: list[Any] = []
    for number in itertools.count(1):
        page = account.decoded(_get(account, path, **asked, **({"page": number} if number > 1 else {})), shape, key)
        items += getattr(page, key)
        pages = int(page.meta.get("page_count") or 1) if isinstance(page.meta, dict) else 1
        if number >= min(pages, _MOST_PAGES):
            break
    return items


def _get(account: Account, path: str, **asked: object) -> bytes:
    return account.get(f"v3/{path}?{urlencode(asked)}".rstrip("?"), wait_turn=_wait_turn, status_in=_status_in)


def _wait_turn() -> None:
    with _turn:
        time.sleep(GAP_S)


def _status_in(content: bytes) -> int | None:
    """Its errors have their own code, which need not be the response's."""
    stated = re.match(rb'\s*\{\s*"error"\s*:\s*\{[^{}]*?"code"\s*:\s*"?([45]\d\d)\b', content)
    return int(stated[1]) if stated else None
