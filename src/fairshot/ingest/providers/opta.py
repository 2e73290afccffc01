"""Opta's F24 with its F7, and Stats Perform's MA3 with its MA1, through kloppy's parsers."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kloppy.exceptions import KloppyError
from kloppy.infra.serializers.event.statsperform.parsers import OptaParser, get_parser

from fairshot.ingest.assembly import labels
from fairshot.ingest.providers import opta_events, xml
from fairshot.ingest.providers.game import Game
from fairshot.ingest.providers.seasons import day_in

# kloppy refuses formations that it does not know, and positions are taken from the events.
_ANY_FORMATION = "442"


@contextmanager
def _kloppy_errors() -> Iterator[None]:
    try:
        yield
    except KloppyError as error:
        raise ValueError(error) from error


@_kloppy_errors()
def opta_game(f24: bytes, f7: bytes) -> Game:
    events, facts = xml.parse(f24), xml.parse(f7)
    for side in facts.iter("TeamData"):
        side.set("Formation", _ANY_FORMATION)
    f7_parser = get_parser(io.BytesIO(xml.written(facts)), "F7", "XML")
    score = f7_parser.extract_score()
    game = _game("opta", f7_parser, score and (int(score.home), int(score.away)))
    header = events.find("Game").attrib
    stated = {stat.get("Type"): stat.text for stat in facts.iterfind("SoccerDocument/Competition/Stat")}
    game.id = header.get("id") or facts.find("SoccerDocument").get("uID", "").lstrip("f") or None
    game.day = day_in(facts.findtext(".//MatchInfo/Date"))
    game.competition = facts.findtext("SoccerDocument/Competition/Name") or header.get("competition_name")
    game.season = _season(stated.get("season_name") or header.get("season_name"))
    game.names |= {
        known.getparent().getparent().get("uID", "").lstrip("p"): known.text
        for known in facts.iterfind(".//Player/PersonName/Known")
        if known.text
    }
    return opta_events.with_events(game, get_parser(io.BytesIO(xml.written(events)), "F24", "XML").extract_events())


@_kloppy_errors()
def stats_perform_game(ma3: bytes, ma1: bytes) -> Game:
    game = _game("statsperform", _ma_parser(ma1, "MA1"), _ma_score(ma1))
    info = match_info(ma1)
    game.id, game.day = info["id"], day_in(info.get("localDate") or info.get("date"))
    game.competition = info.get("competition", {}).get("name")
    game.season = _season(info.get("tournamentCalendar", {}).get("name"))
    return opta_events.with_events(game, _ma_parser(ma3, "MA3").extract_events())


def match_info(feed: bytes) -> dict[str, Any]:
    """What heads every Stats Perform feed, be it JSON or XML."""
    if not is_xml(feed):
        return dict(json.loads(feed)["matchInfo"])
    info = xml.parse(feed).find(".//{*}matchInfo")
    named = {
        name: {"name": part.get("name") or part.text}
        for name in ("competition", "tournamentCalendar")
        if (part := info.find(f"{{*}}{name}")) is not None
    }
    return dict(info.attrib) | named


def _ma_score(ma1: bytes) -> tuple[int, int] | None:
    if is_xml(ma1):
        element = xml.parse(ma1).find(".//{*}matchDetails/{*}scores/{*}total")
        total = {} if element is None else dict(element.attrib)
    else:
        total = json.loads(ma1)["liveData"].get("matchDetails", {}).get("scores", {}).get("total", {})
    return None if total.get("home") is None else (int(total["home"]), int(total["away"]))


def _ma_parser(feed: bytes, code: str) -> OptaParser:
    if is_xml(feed):
        root = xml.parse(feed)
        for line_up in root.iter("{*}lineUp"):
            line_up.set("formationUsed", _ANY_FORMATION)
        return get_parser(io.BytesIO(xml.written(root)), code, "XML")
    parsed = json.loads(feed)
    for event in parsed["liveData"].get("event", ()):
        event.setdefault("qualifier", [])
    for side in parsed["liveData"].get("lineUp", ()):
        side["formationUsed"] = _ANY_FORMATION
    return get_parser(io.BytesIO(json.dumps(parsed).encode()), code, "JSON")


def is_xml(feed: bytes) -> bool:
    return feed.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \r\n\t").startswith(b"<")


def _game(provider: str, facts: OptaParser, score: tuple[int, int] | None) -> Game:
    teams = facts.extract_lineups()
    players = [player for team in teams for player in team.players]
    return Game(
        provider,
        None,
        {team.team_id: team.name for team in teams},
        [],
        0,
        opta_events.UNRECORDED,
        score,
        names={p.player_id: " ".join(filter(None, (p.first_name, p.last_name))) or p.name for p in players},
        starters={player.player_id: player.team.team_id for player in players if player.starting},
    )


def _season(name: str | None) -> str | None:
    """ "Season 2018/2019" is 2018/2019."""
    return name and (labels.season_from(name.replace("/", "-")) or re.sub(r"^Season ", "", name))
