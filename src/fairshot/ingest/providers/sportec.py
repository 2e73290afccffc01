"""Sportec's events with their match information, through kloppy."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

import kloppy.sportec
import numpy as np
from kloppy import domain as k
from lxml import etree

from fairshot import pitch
from fairshot.ingest.providers import xml
from fairshot.ingest.providers.game import Game, Move, Play
from fairshot.ingest.providers.kloppy_plays import play_of

_UNRECORDED = ("pressure", "block")  # it has blocks of shots only
_LINES = {
    "TW": "Goalkeeper",
    "IV": "Defender",
    "LV": "Defender",
    "RV": "Defender",
    "ST": "Forward",
    "HS": "Forward",
    "HL": "Forward",
    "HR": "Forward",
    "LA": "Forward",
    "RA": "Forward",
}


def sportec_game(events: bytes, information: bytes) -> Game:
    feed, facts = _in_order(xml.parse(events)), xml.parse(information)
    loaded = kloppy.sportec.load_event(
        io.BytesIO(xml.written(feed)), io.BytesIO(xml.written(facts)), coordinates="sportec"
    )
    teams, general = loaded.metadata.teams, facts.find("MatchInformation/General").attrib
    elements = {element.get("EventId"): element for element in feed.iterchildren("Event")}
    rightward = _attacking_right(feed, [team.team_id for team in teams])
    players = [player for team in teams for player in team.players]
    game = Game(
        "sportec",
        loaded.metadata.game_id,
        {team.team_id: team.name for team in teams},
        [],
        len(elements),
        _UNRECORDED,
        (loaded.metadata.score.home, loaded.metadata.score.away),
        loaded.metadata.date.date(),
        general.get("CompetitionName"),
        general.get("Season"),
        names={player.player_id: f"{player.first_name} {player.last_name}".strip() for player in players},
        starters={player.player_id: player.team.team_id for player in players if player.starting},
        positions={player.get("PersonId"): _line(player) for player in facts.iter("Player")},
        whistles_s={p.id: p.duration.total_seconds() for p in loaded.metadata.periods if p.end_timestamp},
    )
    for event in loaded.events:
        if (element := elements.get(event.event_id)) is None:  # one that kloppy made up
            continue
        period, at_s = event.period.id, event.timestamp.total_seconds()
        play = play_of(event, period, at_s, lambda x, y: (x, y))
        turn = partial(_seen_by, rightward=rightward[period])
        game.plays += [turn(found) for found in _plays(play, element, list(game.teams)) if found.type]
        if event.event_type == k.EventType.SUBSTITUTION and play.player and event.replacement_player:
            newcomer = event.replacement_player.player_id
            game.moves += [
                Move(period, at_s, play.team, play.player, False),
                Move(period, at_s, play.team, newcomer, True),
            ]
            game.positions[newcomer] = _line(element[0]) or game.positions.get(play.player)
        elif event.event_type == k.EventType.CARD and play.player and event.card_type != k.CardType.FIRST_YELLOW:
            game.moves.append(Move(period, at_s, play.team, play.player, False, sent_off=True))
    return game


def _in_order(feed: etree._Element) -> etree._Element:
    """Corrections are appended to the feed, and kloppy takes it to be in order."""
    kept = [event for event in feed.iterchildren("Event") if event.find("Delete") is None]
    feed[:] = sorted(kept, key=lambda event: datetime.fromisoformat(event.get("EventTime")))
    for restart in feed.iter("ThrowIn", "GoalKick", "CornerKick"):
        restart.set("DecisionTimestamp", restart.getparent().get("EventTime"))
    return feed


def _attacking_right(feed: etree._Element, teams: list[str]) -> dict[int, str]:
    """By period. The team on the left is named at the first kick-off, and again wherever it is not a plain swap."""
    found: dict[int, str] = {}
    for period, kick_off in enumerate(feed.iterfind("Event/KickOff[@GameSection]"), start=1):
        found[period] = kick_off.get("TeamLeft") or next(team for team in teams if team != found[period - 1])
    return found


def _plays(play: Play, event: etree._Element, teams: list[str]) -> Iterator[Play]:
    """The play, with its details, and the opponent's block or save that is written inside a shot."""
    parts = {part.tag: part.attrib for part in event.iterdescendants()}
    if play.type.startswith("shot"):
        shot = parts.get("ShotAtGoal", {})
        play.xg = float(shot["xG"]) if shot.get("xG") else None
        play.situation = "counter" if shot.get("CounterAttack") == "true" else play.situation
    elif "Cross" in parts or parts.get("Play", {}).get("Height") == "high":
        play.assist, play.type = "high_pass", play.type.replace("_short", "_crossed")
        play.type = "cross" if play.type == "pass" and "Cross" in parts else play.type
    if parts.get("Pass", {}).get("Direction") == "throughBall":
        play.assist = "through_ball"
    if parts.get("BallClaiming", {}).get("Type") == "InterceptedBall":
        play.type = "interception"
    if parts.get("OtherBallAction", {}).get("DefensiveClearance") == "true":
        play.type = "clearance"
    if (duel := parts.get("TacklingGame", {})).get("Type") == "ground":
        for side, result in (("Winner", "success"), ("Loser", "fail")):
            if duel.get(f"{side}Role") == "withoutBallControl" and duel.get("PossessionChange") == "true":
                play = replace(play, type="tackle", team=duel[f"{side}Team"], player=duel[side], result=result)
    yield play
    for part, who, kind in (("BlockedShot", "Player", "block"), ("SavedShot", "GoalKeeper", "keeper_save")):
        if player := parts.get(part, {}).get(who):
            rival = next(team for team in teams if team != play.team)
            yield Play(f"{play.id}-{kind}", play.period, play.period_s, rival, player, kind, "success")


def _seen_by(play: Play, rightward: str) -> Play:
    """Positions are on 105 x 68 whatever the real pitch, as the stand sees it."""

    def turned(point: tuple[float, float] | None) -> tuple[float, float] | None:
        if point is None:
            return None
        size = np.array([pitch.LENGTH_M, pitch.WIDTH_M])
        x, y = np.clip(point if play.team == rightward else size - point, 0, size).tolist()
        return x, y

    return replace(play, start=turned(play.start), end=turned(play.end))


def _line(player: etree._Element) -> str | None:
    """Of the German codes, those that are not listed are all in midfield."""
    code = player.get("PlayingPosition")
    return _LINES.get(code[:2], "Midfielder") if code else None
