"""WhoScored's match centre, which is Opta's events under other keys."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Any

from fairshot.ingest.assembly import labels
from fairshot.ingest.providers import opta_events, seasons
from fairshot.ingest.providers.game import Game
from fairshot.ingest.providers.opta_events import OptaEvent

_BIG_FIVE = ("England", "France", "Germany", "Italy", "Spain")


def whoscored_game(parsed: dict[str, Any], path: str) -> Game:
    match = parsed.get("matchCentreData", parsed)
    sides = [match["home"], match["away"]]
    players = [(player, side) for side in sides for player in side["players"]]
    address = match.get("url", "")
    in_name = re.findall(r"(?<!\d)\d{6,7}(?!\d)", PurePosixPath(path).stem)
    match_id = parsed.get("matchId") or match.get("game_id") or next(iter(in_name), None)
    score = re.findall(r"\d+", match.get("etScore") or match.get("ftScore") or "")
    day = seasons.day_in(match.get("startDate"))
    game = Game(
        "whoscored",
        match_id and str(match_id),
        {str(side["teamId"]): str(side["name"]) for side in sides},
        [],
        0,
        opta_events.UNRECORDED,
        (int(score[0]), int(score[1])) if score else None,
        day,
        labels.competition_from(address),
        labels.season_from(address) or labels.season_from(path) or _season(sides, day),
        names={str(player["playerId"]): str(player["name"]) for player, _ in players},
        starters={
            str(player["playerId"]): str(side["teamId"]) for player, side in players if player.get("isFirstEleven")
        },
    )
    # Its event ids repeat from match to match.
    prefix = game.id or f"{game.day}-{'-'.join(game.teams)}"
    return opta_events.with_events(game, [_event(event, prefix, at) for at, event in enumerate(match["events"], 1)])


def _season(sides: list[dict[str, Any]], day: date | None) -> str | None:
    """The file names no season, but that of two clubs from one of the big five countries follows from the day."""
    home, away = (side.get("countryName") for side in sides)
    return seasons.european_season(day) if day and home == away and home in _BIG_FIVE else None


def _event(event: dict[str, Any], prefix: str, number: int) -> OptaEvent:
    x, y = (None if event.get(axis) is None else float(event[axis]) for axis in "xy")
    return OptaEvent(
        id=f"{prefix}-n{number}" if event.get("id") is None else f"{prefix}-{int(event['id'])}",
        type_id=event["type"]["value"],
        period_id=event["period"]["value"],
        time_min=event["minute"],
        time_sec=event.get("second") or 0,
        x=x,
        y=y,
        contestant_id=str(event.get("teamId")),
        player_id=str(int(event["playerId"])) if event.get("playerId") else None,
        outcome=(event.get("outcomeType") or {}).get("value"),
        qualifiers={mark["type"]["value"]: mark.get("value") for mark in event.get("qualifiers") or ()},
    )
