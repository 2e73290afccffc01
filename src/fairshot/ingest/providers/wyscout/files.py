"""Wyscout's files: the events of one match or of many, and the lists of matches, teams and players."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from types import ModuleType
from typing import Any

import msgspec
import pandas as pd

from fairshot import tables
from fairshot.errors import BadFile
from fairshot.ingest.providers import game_tables, seasons
from fairshot.ingest.providers.game import Game, Move, Shape, understood_as
from fairshot.ingest.providers.wyscout import terms, v2, v3
from fairshot.ingest.providers.wyscout.terms import PERIODS
from fairshot.ingest.reading import Reading, from_rows

Json = dict[str, Any]

# Its files give a competition as an id alone. These are the ones in its public data.
_LEAGUES = {364: "Premier League", 412: "Ligue 1", 426: "Bundesliga", 524: "Serie A", 795: "La Liga"}
_TOURNAMENTS = {28: "World Cup", 102: "Euro"}


def read_events(content: bytes | str, path: str) -> Reading | None:
    """Straight from the bytes, skipping what is not needed. None if they do not fit, and need a closer look."""
    for version in (v2, v3):
        try:
            parsed = msgspec.json.decode(content, type=_shape(version.Event), strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            continue
        details = {"events": parsed} if isinstance(parsed, list) else msgspec.structs.asdict(parsed)
        with understood_as("a Wyscout file"):
            return game_tables.as_reading("Wyscout events", _games(version, details), path)
    return None


@functools.cache
def _shape(event: Any) -> Any:
    """A list of events, alone or with the match's details."""
    details = [(name, Any, None) for name in ("match", "teams", "players", "formations", "substitutions")]
    return list[event] | msgspec.defstruct("Feed", [("events", list[event]), *details])


def wyscout_games(parsed: Json | list[Json]) -> Iterator[Game]:
    details: Json = parsed if isinstance(parsed, dict) else {"events": parsed}
    version: Any = v3 if "type" in details["events"][0] else v2
    return _games(version, details | {"events": msgspec.convert(details["events"], list[version.Event], strict=False)})


def _games(version: ModuleType, details: Json) -> Iterator[Game]:
    by_match = defaultdict(list)
    stated = (details.get("match") or {}).get("wyId")
    for event in details["events"]:
        by_match[stated or event.match_id].append(event)
    for match_id, events in by_match.items():
        own_id = match_id and str(match_id).removesuffix(".0")
        yield _game(version, own_id, events, details if len(by_match) == 1 else {})


def read_names(records: list[Json]) -> Reading:
    """One of the lists. `wyscout_lists` joins them with the events, which may come before or after."""
    if "teamsData" in records[0]:
        line_ups = (row | {"match_id": _id(match["wyId"])} for match in records for row in _line_ups(match))
        listed = {"fixtures": map(_fixture, records), "team_sheets": line_ups}
        return Reading("Wyscout matches", {name: from_rows(name, rows) for name, rows in listed.items()})
    if "shortName" in records[0]:
        players = [{"player_id": _id(one["wyId"]), "name": _name(one), "position": _role(one)} for one in records]
        named = {name: from_rows(name, players) for name in ("known_as", "roles")}
        return Reading("Wyscout names", named | {"profiles": from_rows("profiles", map(_profile, records))})
    teams = ({"team_id": _id(team["wyId"]), "name": _name(team)} for team in records)
    return Reading("Wyscout names", {"teams": from_rows("teams", teams)})


def _game(version: ModuleType, match_id: str | None, events: list[Any], details: Json) -> Game:
    match = details.get("match") or {}
    sides = _sides(match)
    listed = {str(key): _name(team["team"]) for key, team in (details.get("teams") or {}).items() if team}
    squad = [
        entry["player"]
        for entries in (details.get("players") or {}).values()
        for entry in entries or ()
        if entry and entry.get("player")
    ]
    game = Game(
        "wyscout",
        match_id,
        dict.fromkeys(sides, "") | listed,
        [],
        len(events),
        version.UNRECORDED,
        _score(match),
        seasons.day_in(match.get("dateutc")),
        *_competition_and_season(match),
        names={str(player["wyId"]): _name(player) for player in squad},
        positions={str(player["wyId"]): _role(player) for player in squad},
        home_known=any(side.get("side") == "home" for side in sides.values()),
        recorded=version.RECORDED,
    )
    version.add_events(game, events)
    if len(game.teams) != 2:
        raise BadFile(f"has events of {len(game.teams)} team(s) in match {match_id}, and a match has two.")
    if game.moves:  # a red card is now and then put down to someone who plays on
        last_played = {it.player: (it.period, it.period_s) for it in game.plays if it.type in tables.PASS_TYPES}
        game.moves = [card for card in game.moves if last_played.get(card.player, ()) <= (card.period, card.period_s)]
        sent_off = {card.player for card in game.moves}
        game.plays = [play for play in game.plays if play.result != "red_card" or play.player in sent_off]
    game.shapes = list(_shapes(details.get("formations") or {})) or game.shapes
    timed = details.get("substitutions")
    if timed and all(timed.get(team) or not _listed(side, "substitutions") for team, side in sides.items()):
        _add_timed_line_ups(game, sides, timed)
    else:
        game.line_ups = list(_line_ups(match))
    return game


def _shapes(formations: Json) -> Iterator[Shape]:
    """By team, period, second and name. The first is put at the kick-off, though it may be given a second later."""
    for team, periods in formations.items():
        listed = [
            (PERIODS[period], float(second), name, formation)
            for period, changes in (periods or {}).items()
            for second, named in changes.items()
            for name, formation in named.items()
        ]
        for nth, (period, second, name, formation) in enumerate(sorted(listed, key=lambda it: it[:2])):
            players = (player for entry in formation.get("players") or () for player in entry.values())
            positions = {str(player["playerId"]): terms.position(player.get("position")) for player in players}
            yield Shape(period, second if nth else 0, str(team), name, positions)


def _add_timed_line_ups(game: Game, sides: dict[str, Json], timed: Json) -> None:
    game.recorded += ("substitution",)
    for team, side in sides.items():
        game.starters |= {str(player["playerId"]): team for player in _listed(side, "lineup")}
        replaced = {str(change["playerIn"]): str(change["playerOut"]) for change in _listed(side, "substitutions")}
        game.moves += [
            Move(PERIODS[period], float(second), team, player, way == "in", replaces=replaced.get(player))
            for period, changes in (timed.get(team) or {}).items()
            for second, change in changes.items()
            for way in ("out", "in")
            for player in (str(entry["playerId"]) for entry in change.get(way, ()))
        ]


def _line_ups(match: Json) -> Iterator[Json]:
    """Whoever played, with the minutes in which they came on, went off or were sent off."""
    for team, side in _sides(match).items():
        starters, changes = _listed(side, "lineup"), _listed(side, "substitutions")
        on, off = ({change[way]: change["minute"] for change in changes} for way in ("playerIn", "playerOut"))
        replaced = {change["playerIn"]: _id(change["playerOut"]) for change in changes if change["playerOut"]}
        cards = {player["playerId"]: str(player.get("redCards")) for player in (*starters, *_listed(side, "bench"))}
        entered = on | {player["playerId"]: None for player in starters} if starters else {}
        for player in filter(None, entered):
            card = cards.get(player, "")
            yield {
                "team_id": _id(team),
                "player_id": _id(player),
                "replaces_id": replaced.get(player),
                "on_minute": entered[player],
                "off_minute": off.get(player),
                "red_minute": (int(card) or None) if card.isdigit() else None,
            }


def _listed(side: Json, part: str) -> list[Json]:
    """The public data writes the word "null" for a list that is empty."""
    entries = (side.get("formation") or {}).get(part)
    return list(filter(None, entries)) if isinstance(entries, list) else []


def _sides(match: Json) -> dict[str, Json]:
    """The home side first."""
    return dict(sorted((match.get("teamsData") or {}).items(), key=lambda side: side[1].get("side") != "home"))


def _score(match: Json) -> tuple[int, int] | None:
    """`scoreET` is the score after extra time, and zero without it. A match that is yet to come is listed as 0-0."""
    sides = _sides(match).values()
    if len(sides) != 2 or any(side.get("score") is None for side in sides) or match.get("status") == "Fixture":
        return None
    home, away = (max(int(side["score"]), int(side.get("scoreET") or 0)) for side in sides)
    return home, away


def knows_competition(own_id: int) -> bool:
    return own_id in _LEAGUES | _TOURNAMENTS


def _competition_and_season(match: Json) -> tuple[str | None, str | None]:
    competition, day = match.get("competitionId"), seasons.day_in(match.get("dateutc"))
    if competition in _LEAGUES:
        return _LEAGUES[competition], seasons.european_season(day) if day else None
    if competition in _TOURNAMENTS:
        return _TOURNAMENTS[competition], str(day.year) if day else None
    return None, None


def _fixture(match: Json) -> Json:
    (home, away), (home_score, away_score) = _sides(match), _score(match) or (None, None)
    day, (competition, season) = seasons.day_in(match.get("dateutc")), _competition_and_season(match)
    return {
        "match_id": _id(match["wyId"]),
        "competition": competition,
        "season": season,
        "date": day and datetime.combine(day, time()),
        "home_id": _id(home),
        "away_id": _id(away),
        "home_score": home_score,
        "away_score": away_score,
    }


def _id(own_id: int | str) -> str:
    return f"wyscout:{own_id}"


def _role(player: Json) -> str | None:
    role = (player.get("role") or {}).get("name")
    return role if role in tables.POSITIONS else None


def _name(record: Json) -> str:
    """The public data escapes its accents twice."""
    name = record.get("shortName") or record.get("name") or record.get("officialName") or record.get("lastName") or ""
    return re.sub(r"\\u(0[0-9a-fA-F]{3})", lambda code: chr(int(code[1], 16)), name)


def _profile(player: Json) -> Json:
    """The list writes a height that is not known as 0, and a foot as "null"."""
    born = pd.to_datetime(player.get("birthDate"), format="%Y-%m-%d", errors="coerce")
    return {
        "player_id": _id(player["wyId"]),
        "name": _name(player),
        "born": born if pd.notna(born) else None,
        "foot": player.get("foot") if player.get("foot") in ("left", "right", "both") else None,
        "height_cm": player.get("height") or None,
    }
