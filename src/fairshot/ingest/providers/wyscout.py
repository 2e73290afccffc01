"""Wyscout's events, versions 2 and 3, through kloppy: one match with its details, or a list of many."""

import io
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import kloppy.wyscout

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.providers import opta, wyscout_v2, wyscout_v3
from fairshot.ingest.providers.game import Game, Move
from fairshot.ingest.providers.kloppy_plays import play_of
from fairshot.ingest.reading import Reading, from_rows

Json = dict[str, Any]

_PERIODS = {"1H": 1, "2H": 2, "E1": 3, "1E": 3, "E2": 4, "2E": 4, "P": tables.SHOOT_OUT}


def wyscout_games(parsed: Json | list[Json]) -> Iterator[Game]:
    details: Json = parsed if isinstance(parsed, dict) else {"events": parsed}
    by_match = defaultdict(list)
    stated = (details.get("match") or {}).get("wyId")
    for event in details["events"]:
        by_match[stated or event.get("matchId")].append(event)
    for match_id, events in by_match.items():
        yield _game(match_id and str(match_id), events, details if len(by_match) == 1 else {})


def read_names(records: list[Json]) -> Reading:
    """The lists of players, teams or matches that come with Wyscout's public data."""
    if "teamsData" in records[0]:
        return Reading("Wyscout matches", {"fixtures": from_rows("fixtures", map(_fixture, records))})
    table, key = ("known_as", "player_id") if "shortName" in records[0] else ("teams", "team_id")
    rows = ({key: f"wyscout:{record['wyId']}", "name": _name(record)} for record in records)
    return Reading("Wyscout names", {table: from_rows(table, rows)})


def _game(match_id: str | None, events: list[Json], details: Json) -> Game:
    version = wyscout_v3 if "type" in events[0] else wyscout_v2
    match = details.get("match") or {}
    sides = _sides(match)
    listed = {str(key): _name(team["team"]) for key, team in (details.get("teams") or {}).items() if team}
    acting = {team: name for team, name, _, _ in map(version.actors, events)}
    teams = {team: listed.get(team) or acting.get(team, "") for team in (*sides, *listed, *acting)}
    if len(teams) != 2:
        raise BadFile(f"has events of {len(teams)} team(s) in match {match_id}, and a match has two.")
    squad = [
        entry["player"]
        for entries in (details.get("players") or {}).values()
        for entry in entries or ()
        if entry and entry.get("player")
    ]
    game = Game(
        "wyscout",
        match_id,
        teams,
        [],
        len(events),
        version.UNRECORDED,
        _score(sides),
        opta.day_in(match.get("dateutc")),
        home_known=any(side.get("side") == "home" for side in sides.values()),
        names={player: name for _, _, player, name in map(version.actors, events)}
        | {str(p["wyId"]): _name(p) for p in squad},
        positions={
            str(p["wyId"]): role for p in squad if (role := (p.get("role") or {}).get("name")) in tables.POSITIONS
        },
    )
    _add_line_ups(game, sides, details.get("substitutions") or {})
    for event in events:
        if event["matchPeriod"] not in _PERIODS:
            raise BadFile(f"has an event in period {event['matchPeriod']!r}, which is none of {', '.join(_PERIODS)}.")
        event["period"] = _PERIODS[event["matchPeriod"]]
        event["period_s"] = version.period_s(event)
    events = sorted(events, key=lambda event: (event["period"], event["period_s"]))
    for event in _through_kloppy(events, teams, version):
        if raw := event.raw_event:
            play = play_of(event, raw["period"], raw["period_s"], pitch.WYSCOUT.point_m)
            game.plays += [found for found in version.plays(play, raw) if found.type]
    for event in events:
        team, _, player, _ = version.actors(event)
        game.whistles_s[event["period"]] = event["period_s"]
        if version.sent_off(event):
            game.moves.append(Move(event["period"], event["period_s"], team, player, False, sent_off=True))
    if version is wyscout_v2:
        wyscout_v2.check_goals(game)
    return game


def _through_kloppy(events: list[Json], teams: dict[str, str], version: Any) -> list[Any]:
    """kloppy fails on gaps in squads, on formations and on periods that it does not expect.

    None of these bears on what an event is, so it gets one plain half, between squads of whoever acts.
    """
    squads: dict[str, set[str]] = {team: set() for team in teams}
    for team, _, player, _ in map(version.actors, events):
        squads[team].add(player)
    feed = {
        "events": [version.for_kloppy(event) | {"matchPeriod": "1H"} for event in events],
        "teams": {team: {"team": {"officialName": name}} for team, name in teams.items()},
        "players": {
            team: [{"player": {"wyId": player, "firstName": "", "lastName": ""}} for player in squad]
            for team, squad in squads.items()
        },
        "formations": {team: {"1H": {"0": {"4-4-2": {"players": []}}}} for team in teams},
        "match": {
            "teamsData": {
                team: {
                    "formation": {"lineup": [], "bench": [{"playerId": player, "shirtNumber": 0} for player in squad]}
                }
                for team, squad in squads.items()
            }
        },
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Invalid shot zone")
        content = io.BytesIO(json.dumps(feed).encode())
        return list(kloppy.wyscout.load(content, coordinates="wyscout", data_version=version.NAME).events)


def _add_line_ups(game: Game, sides: dict[str, Json], timed: Json) -> None:
    for team, side in sides.items():
        formation = side.get("formation") or {}
        game.starters |= {str(player["playerId"]): team for player in formation.get("lineup") or () if player}
        if timed.get(team):
            game.moves += [
                Move(_PERIODS[period], float(second), team, str(player["playerId"]), way == "in")
                for period, changes in timed[team].items()
                for second, change in changes.items()
                for way in ("in", "out")
                for player in change.get(way, ())
            ]
        elif isinstance(changes := formation.get("substitutions"), list):
            for change in changes:
                extra_time = bool(side.get("scoreET")) and change["minute"] > 90
                period = (3 if change["minute"] <= 105 else 4) if extra_time else 1 if change["minute"] <= 45 else 2
                at_s = 60.0 * (change["minute"] - tables.KICK_OFF_MINUTE[period])
                game.moves += [
                    Move(period, at_s, team, str(change[f"player{way}"]), way == "In") for way in ("In", "Out")
                ]


def _sides(match: Json) -> dict[str, Json]:
    """The home side first."""
    return dict(sorted((match.get("teamsData") or {}).items(), key=lambda side: side[1].get("side") != "home"))


def _score(sides: dict[str, Json]) -> tuple[int, int] | None:
    """`scoreET` is the score after extra time, and zero without it."""
    if len(sides) != 2 or any(side.get("score") is None for side in sides.values()):
        return None
    home, away = (max(int(side["score"]), int(side.get("scoreET") or 0)) for side in sides.values())
    return home, away


def _fixture(match: Json) -> Json:
    sides = _sides(match)
    (home, away), (home_score, away_score) = sides, _score(sides) or (None, None)
    day = opta.day_in(match.get("dateutc"))
    return {
        "match_id": f"wyscout:{match['wyId']}",
        "date": day and datetime.combine(day, time()),
        "home_id": f"wyscout:{home}",
        "away_id": f"wyscout:{away}",
        "home_score": home_score,
        "away_score": away_score,
    }


def _name(record: Json) -> str:
    """The public data escapes its accents twice."""
    name = record.get("shortName") or record.get("name") or record.get("officialName") or record.get("lastName") or ""
    return re.sub(r"\\u(0[0-9a-fA-F]{3})", lambda code: chr(int(code[1], 16)), name)
