"""WhoScored's match centre, which is Opta's events under other keys."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from fairshot.ingest.assembly import labels
from fairshot.ingest.providers import game_tables, opta_events, seasons
from fairshot.ingest.providers.game import Game, understood_as
from fairshot.ingest.providers.opta_events import OptaEvent
from fairshot.ingest.reading import Reading

_BIG_FIVE = ("England", "France", "Germany", "Italy", "Spain")


class _Code(Struct, gc=False):
    value: int


class _Outcome(Struct, gc=False):
    value: int | None = None


class _Qualifier(Struct, gc=False):
    type: _Code
    value: Any = None


class _Event(Struct, gc=False, kw_only=True, rename="camel"):
    id: int | float | None = None
    minute: int
    second: int | None = None
    team_id: int | str | None = None
    player_id: int | float | None = None
    x: float | None = None
    y: float | None = None
    period: _Code
    type: _Code
    outcome_type: _Outcome | None = None
    qualifiers: tuple[_Qualifier, ...] | None = None
    marks: Any = msgspec.field(default=None, name="_marks")

    def __post_init__(self) -> None:
        """The qualifiers are most of a file. Dropped at once, they leave the rest small enough for the CPU's cache."""
        self.marks, self.qualifiers = {mark.type.value: mark.value for mark in self.qualifiers or ()}, None


class _Player(Struct, rename="camel"):
    player_id: int | str
    name: Any
    is_first_eleven: Any = False


class _Side(Struct, rename="camel"):
    team_id: int | str
    name: Any
    players: list[_Player]
    country_name: str | None = None


class _Match(Struct, rename="camel"):
    home: _Side
    away: _Side
    events: list[_Event]
    url: str | None = None
    match_id: Any = None
    game_id: Any = msgspec.field(default=None, name="game_id")
    et_score: str | None = None
    ft_score: str | None = None
    start_date: str | None = None


class _Page(Struct, rename="camel"):
    match_centre_data: _Match
    match_id: Any = None


def read_match(content: bytes | str, path: str) -> Reading | None:
    """Straight from the bytes, skipping what is not needed. None if they do not fit, and need a closer look."""
    for shape in (_Match, _Page):
        try:
            page: Any = msgspec.json.decode(content, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            continue
        with understood_as("a WhoScored match"):
            game = _game(getattr(page, "match_centre_data", page), page.match_id, path)
            return game_tables.as_reading("WhoScored match", [game], path)
    return None


def whoscored_game(parsed: dict[str, Any], path: str) -> Game:
    match = msgspec.convert(parsed.get("matchCentreData", parsed), _Match, strict=False)
    return _game(match, parsed.get("matchId"), path)


def _game(match: _Match, stated_id: Any, path: str) -> Game:
    sides, address = [match.home, match.away], match.url or ""
    players = [(player, side) for side in sides for player in side.players]
    in_name = re.findall(r"(?<!\d)\d{6,7}(?!\d)", PurePosixPath(path).stem)
    match_id = stated_id or match.game_id or next(iter(in_name), None)
    score = re.findall(r"\d+", match.et_score or match.ft_score or "")
    day = seasons.day_in(match.start_date)
    game = Game(
        "whoscored",
        match_id and str(match_id),
        {str(side.team_id): str(side.name) for side in sides},
        [],
        0,
        opta_events.UNRECORDED,
        (int(score[0]), int(score[1])) if score else None,
        day,
        labels.competition_from(address),
        labels.season_from(address) or labels.season_from(path) or _season(match, day),
        names={str(player.player_id): str(player.name) for player, _ in players},
        starters={str(player.player_id): str(side.team_id) for player, side in players if player.is_first_eleven},
    )
    # Its event ids repeat from match to match.
    return opta_events.with_events(game, _events(match.events, game.id or f"{game.day}-{'-'.join(game.teams)}"))


def _season(match: _Match, day: date | None) -> str | None:
    """The file names no season, but that of two clubs from one of the big five countries follows from the day."""
    home, away = match.home.country_name, match.away.country_name
    return seasons.european_season(day) if day and home == away and home in _BIG_FIVE else None


def _events(events: list[_Event], prefix: str) -> list[OptaEvent]:
    teams = {team: str(team) for team in {event.team_id for event in events}}
    players = {who: str(int(who)) if who else None for who in {event.player_id for event in events}}
    return [
        OptaEvent(
            f"{prefix}-n{number}" if event.id is None else f"{prefix}-{int(event.id)}",
            event.type.value,
            event.period.value,
            event.minute,
            event.second or 0,
            event.x,
            event.y,
            teams[event.team_id],
            players[event.player_id],
            event.outcome_type.value if event.outcome_type else None,
            event.marks,
        )
        for number, event in enumerate(events, 1)
    ]
