"""WhoScored's match centre, which is Opta's events under other keys."""

import re
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from kloppy.infra.serializers.event.statsperform.parsers import OptaEvent

from fairshot.ingest import labels
from fairshot.ingest.providers import opta, opta_events
from fairshot.ingest.providers.game import Game


def whoscored_game(parsed: dict[str, Any], path: str) -> Game:
    match = parsed.get("matchCentreData", parsed)
    sides = [match["home"], match["away"]]
    players = [(player, side) for side in sides for player in side["players"]]
    address = match.get("url", "")
    in_name = re.findall(r"(?<!\d)\d{6,7}(?!\d)", PurePosixPath(path).stem)
    match_id = parsed.get("matchId") or match.get("game_id") or next(iter(in_name), None)
    score = re.findall(r"\d+", match.get("etScore") or match.get("ftScore") or "")
    game = Game(
        "whoscored",
        match_id and str(match_id),
        {str(side["teamId"]): str(side["name"]) for side in sides},
        [],
        0,
        opta_events.UNRECORDED,
        (int(score[0]), int(score[1])) if score else None,
        opta.day_in(match.get("startDate")),
        labels.competition_from(address),
        labels.season_from(address),
        names={str(player["playerId"]): str(player["name"]) for player, _ in players},
        starters={
            str(player["playerId"]): str(side["teamId"]) for player, side in players if player.get("isFirstEleven")
        },
    )
    # Its event ids repeat from match to match.
    prefix = game.id or f"{game.day}-{'-'.join(game.teams)}"
    return opta_events.with_events(game, [_event(event, prefix) for event in match["events"]])


def _event(event: dict[str, Any], prefix: str) -> OptaEvent:
    return OptaEvent(
        id=f"{prefix}-{int(event['id'])}",
        event_id=event.get("eventId", 0),
        type_id=event["type"]["value"],
        period_id=event["period"]["value"],
        time_min=event["minute"],
        time_sec=event.get("second", 0),
        x=float(event["x"]),
        y=float(event["y"]),
        timestamp=datetime.min,
        last_modified=datetime.min,
        contestant_id=str(event["teamId"]),
        player_id=str(int(event["playerId"])) if event.get("playerId") else None,
        outcome=event["outcomeType"]["value"],
        qualifiers={mark["type"]["value"]: mark.get("value") for mark in event.get("qualifiers", ())},
    )
