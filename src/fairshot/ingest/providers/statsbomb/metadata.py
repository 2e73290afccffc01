"""Match files, which give dates and score sheets, and line-up files, which give the names players go by."""

from datetime import date, datetime, time

from msgspec import Struct

from fairshot.ingest.providers.statsbomb.schema import Small, decode, qualified
from fairshot.ingest.reading import Reading, from_rows


class _Competition(Struct):
    competition_name: str


class _Season(Struct):
    season_name: str


class _Home(Struct):
    home_team_id: int


class _Away(Struct):
    away_team_id: int


class _Match(Struct):
    match_id: int
    home_team: _Home
    away_team: _Away
    competition: _Competition | None = None
    season: _Season | None = None
    match_date: date | None = None
    home_score: Small | None = None
    away_score: Small | None = None


class _Player(Struct):
    player_id: int
    player_nickname: str | None = None


class _Squad(Struct):
    lineup: list[_Player]


def read_matches(content: bytes | str, path: str) -> Reading:
    fixtures = (
        {
            "match_id": qualified(match.match_id),
            "competition": match.competition and match.competition.competition_name,
            "season": match.season and match.season.season_name,
            "date": match.match_date and datetime.combine(match.match_date, time()),
            "home_id": qualified(match.home_team.home_team_id),
            "away_id": qualified(match.away_team.away_team_id),
            "home_score": match.home_score,
            "away_score": match.away_score,
        }
        for match in decode(content, list[_Match], "a StatsBomb match file")
    )
    return Reading("StatsBomb matches", {"fixtures": from_rows("fixtures", fixtures)})


def read_lineups(content: bytes | str, path: str) -> Reading:
    names = (
        {"player_id": qualified(player.player_id), "name": player.player_nickname}
        for squad in decode(content, list[_Squad], "a StatsBomb line-up file")
        for player in squad.lineup
        if player.player_nickname
    )
    return Reading("StatsBomb line-ups", {"known_as": from_rows("known_as", names)})
