"""A season of a StatsBomb account, asked for as statsbombpy does. Its lists come whole, and date each match's data."""

import hashlib
import re
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from fairshot.errors import FairshotError
from fairshot.features.feeds.records import Feed
from fairshot.features.feeds.sources.accounts import Account, zipped
from fairshot.features.feeds.sources.offers import Listing, Offer
from fairshot.ingest.fetching import Refused

_VERSIONS = {"competitions": 4, "matches": 6, "lineups": 5, "events": 11}  # unless the service names its own


class _Season(Struct):
    competition_id: int
    season_id: int
    competition_name: str
    season_name: str
    country_name: str = ""


class _Match(Struct):
    match_id: int
    match_status: str | None = None
    last_updated: str | None = None
    match_date: str | None = None
    home_score: int | None = None
    away_score: int | None = None


def seasons(account: Account) -> dict[str, str]:
    """Those that the account may have: each one's title, by its place."""
    content = account.get(f"{_routes(account)['competitions']}")
    return {
        f"{it.competition_id}/{it.season_id}": f"{it.competition_name} {it.season_name}"
        + f" ({it.country_name})" * bool(it.country_name)
        for it in account.decoded(content, list[_Season], "list of competitions")
    }


def title(account: Account, place: str) -> str:
    if place not in (offered := seasons(account)):
        known = "; ".join(f"{ids} for {name}" for ids, name in offered.items()) or "none"
        raise FairshotError(f"The StatsBomb account has no season {place}. It has: {known}.")
    return offered[place]


def listing(account: Account, feed: Feed) -> Listing:
    routes, (competition, season) = _routes(account), feed.place.split("/")
    content = account.get(f"{routes['matches']}/{competition}/seasons/{season}/matches")
    matches = sorted(account.decoded(content, list[_Match], "list of matches"), key=lambda it: it.match_id)

    def fetch(match_id: int, file: Path) -> Path:
        parts = {f"{it}/{match_id}.json": account.get(f"{routes[it]}/{match_id}") for it in ("events", "lineups")}
        return zipped(file, parts)

    offers = [
        Offer(f"StatsBomb/match {it.match_id}.zip", it.last_updated or "", partial(fetch, it.match_id))
        for it in matches
        if it.match_status == "available"
    ]
    # The list also changes in ways that are nothing to us, such as when 360 frames are added.
    facts = repr([(it.match_id, it.match_date, it.home_score, it.away_score) for it in matches])
    stamp, name = hashlib.sha256(facts.encode()).hexdigest(), f"StatsBomb/matches of {competition}.{season}.zip"
    listed = Offer(name, stamp, partial(zipped, members={"matches.json": content}))
    return Listing([*[listed] * bool(matches), *offers])


def _routes(account: Account) -> dict[str, str]:
    try:
        live = account.decoded(account.get("api/endpoint-versions"), dict[str, Any], "list of versions")
    except Refused:
        live = {}
    versions = {
        name: stated if re.fullmatch(r"\d+", stated := str(live.get(f"api_{name}"))) else usual
        for name, usual in _VERSIONS.items()
    }
    return {name: f"api/v{it}/{'competitions' if name == 'matches' else name}" for name, it in versions.items()}
