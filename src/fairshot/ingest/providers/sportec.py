"""Sportec's events with their match information."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from lxml import etree

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.providers import places, seasons, xml
from fairshot.ingest.providers.game import Game, Move, Play, Shape

Parts = dict[str, dict[str, str]]  # an event and the elements in it, with their attributes

_UNRECORDED = ("pressure", "block")  # it has blocks of shots only
# By the first letters of the German code. The rest, such as HL and HR (left and right of centre), are in midfield.
_LINES = {
    "TW": "Goalkeeper",
    **dict.fromkeys(("IV", "LV", "RV"), "Defender"),
    **dict.fromkeys(("ST", "HS", "LA", "RA"), "Forward"),
}
_POSITIONS = {
    **{"TW": "GK", "RV": "RB", "IVR": "RCB", "IVZ": "CB", "IVL": "LCB", "LV": "LB"},
    **{"DMR": "RDM", "DRM": "RDM", "DMZ": "CDM", "DML": "LDM", "DLM": "LDM", "HR": "RCM", "HL": "LCM"},
    **{"RM": "RM", "ORM": "RM", "LM": "LM", "OLM": "LM", "ZO": "CAM", "RA": "RW", "LA": "LW"},
    **{"STR": "RCF", "STZ": "ST", "STL": "LCF", "HST": "SS"},
}
_CARDS = {"yellow": "yellow_card", "yellowRed": "red_card", "red": "red_card"}
_SWINGS = {"towardsGoal": "inswinging", "awayFromGoal": "outswinging"}
_KICK_OFFS = ("KickOff", "Kickoff", "KickoffWhistle")  # by season
_OUTCOMES = {
    "SuccessfulShot": "goal",
    "SavedShot": "saved",
    "BlockedShot": "blocked",
    "ShotWoodWork": "post",
    "ShotWide": "off_target",
}
_BODY_PARTS = {"head": "head", "leftLeg": "left_foot", "rightLeg": "right_foot"}
_BALL_WAS_OUT = {"ThrowIn": "throw_in", "GoalKick": "goalkick", "CornerKick": "corner_short"}


def sportec_game(events: bytes, information: bytes) -> Game:
    facts = xml.parse(information)
    general = facts.find("MatchInformation/General").attrib
    sides = sorted(facts.iterfind("MatchInformation/Teams/Team"), key=lambda side: side.get("Role") != "home")
    players = {player.attrib["PersonId"]: (player, side) for side in sides for player in side.iter("Player")}
    home, _, away = general.get("Result", "").partition(":")
    feed = _in_order(xml.parse(events))
    game = Game(
        "sportec",
        general["MatchId"],
        {side.attrib["TeamId"]: side.attrib["TeamName"] for side in sides},
        [],
        len(feed),
        _UNRECORDED,
        (int(home), int(away)) if away else None,
        seasons.day_in(general.get("KickoffTime")),
        general.get("CompetitionName"),
        general.get("Season"),
        names={key: f"{p.get('FirstName', '')} {p.get('LastName', '')}".strip() for key, (p, _) in players.items()},
        starters={key: side.attrib["TeamId"] for key, (p, side) in players.items() if p.get("Starting") == "true"},
        positions={key: _line(player.get("PlayingPosition")) for key, (player, _) in players.items()},
        shapes=[_shape(side) for side in sides],
        recorded=(*tables.CONTEXT_TYPES, "high", "through_ball"),
    )
    on_the_left: dict[int, str] = {}
    for (period, period_s, parts), (_, _, following) in pairwise([*_timed(feed), (0, 0.0, {})]):
        stated = {name: value for part in reversed(parts.values()) for name, value in part.items()}
        if "TeamLeft" in stated:
            on_the_left.setdefault(period, stated["TeamLeft"])
        play = Play(stated["EventId"], period, period_s, stated.get("Team", ""), stated.get("Player"), "", "success")
        play.start = _place(parts, "Position")
        game.plays += _plays(play, parts, following, list(game.teams))
        if "FinalWhistle" in parts:
            game.whistles_s[period] = period_s
        elif change := parts.get("Substitution"):
            leaver, newcomer = change["PlayerOut"], change["PlayerIn"]
            place = _POSITIONS.get(change.get("PlayingPosition", ""))
            game.moves += [
                Move(period, period_s, play.team, who, who == newcomer, position=place) for who in (leaver, newcomer)
            ]
            game.positions[newcomer] = _line(change.get("PlayingPosition")) or game.positions.get(leaver)
        elif play.player and _card(parts) == "red_card":
            game.moves.append(Move(period, period_s, play.team, play.player, False, sent_off=True))
    _turn(game, on_the_left)
    return game


def _shape(side: etree._Element) -> Shape:
    """Its `LineUp` is such as "4-3-3 Double-6"."""
    named = re.match(r"\d(-\d)+", side.get("LineUp", ""))
    starters = (player for player in side.iter("Player") if player.get("Starting") == "true")
    positions = {player.attrib["PersonId"]: _POSITIONS.get(player.get("PlayingPosition")) for player in starters}
    return Shape(1, 0, side.attrib["TeamId"], named[0] if named else None, positions)


def _card(parts: Parts) -> str | None:
    return _CARDS.get(parts.get("Caution", {}).get("CardColor", ""))


def _in_order(feed: etree._Element) -> list[Parts]:
    """Corrections are appended to the feed."""
    events = [{part.tag: dict(part.attrib) for part in event.iter()} for event in feed.iterchildren("Event")]
    return sorted((parts for parts in events if "Delete" not in parts), key=_time)


def _time(parts: Parts) -> datetime:
    return datetime.fromisoformat(parts["Event"]["EventTime"])


def _timed(feed: list[Parts]) -> Iterator[tuple[int, float, Parts]]:
    """Each event's period and time in it. A period starts at the first kick-off or whistle that names it."""
    starts: dict[str, datetime] = {}
    over = False
    for parts in feed:
        section = next(filter(None, (parts.get(tag, {}).get("GameSection") for tag in _KICK_OFFS)), None)
        if section and section not in starts:
            starts[section], over = _time(parts), False
        if not starts:
            continue
        section, start = next(reversed(starts.items()))
        shoot_out = "penalt" in section.casefold() or (over and len(starts) > 1 and "Penalty" in parts)
        yield tables.SHOOT_OUT if shoot_out else len(starts), (_time(parts) - start).total_seconds(), parts
        over = over or "FinalWhistle" in parts
    if not starts:
        raise BadFile("has no kick-off that starts a half. Upload the events of a whole match.")


def _plays(play: Play, parts: Parts, following: Parts, teams: list[str]) -> Iterator[Play]:
    """With the opponent's block or save, which is written inside a shot."""
    if "OwnGoal" in parts:
        yield replace(play, type="bad_touch", result="owngoal")
    elif "ShotAtGoal" in parts:
        yield _shot(play, parts)
        for part, who, kind in (("BlockedShot", "Player", "block"), ("SavedShot", "GoalKeeper", "keeper_save")):
            if player := parts.get(part, {}).get(who):
                rival = next(team for team in teams if team != play.team)
                yield Play(f"{play.id}-{kind}", play.period, play.period_s, rival, player, kind, "success")
    elif "Play" in parts:
        yield _pass(play, parts, following)
    elif "TacklingGame" in parts:
        yield from _duel(play, parts["TacklingGame"])
    elif foul := parts.get("Foul"):
        yield replace(play, type="foul", result="fail", team=foul["TeamFouler"], player=foul.get("Fouler"))
    elif play.player and _card(parts):
        yield replace(play, type="card", result=_card(parts), start=None)
    elif claim := parts.get("BallClaiming"):
        yield replace(play, type="interception" if claim.get("Type") == "InterceptedBall" else "recovery")
    elif parts.get("OtherBallAction", {}).get("DefensiveClearance") == "true":
        yield replace(play, type="clearance")


def _shot(play: Play, parts: Parts) -> Play:
    shot = parts["ShotAtGoal"]
    play.type = "shot_penalty" if "Penalty" in parts else "shot_freekick" if "FreeKick" in parts else "shot"
    play.outcome = next((outcome for tag, outcome in _OUTCOMES.items() if tag in parts), None)
    play.result = "success" if play.outcome == "goal" else "fail"
    play.body_part = _BODY_PARTS.get(shot.get("TypeOfShot", ""))
    play.xg = float(shot["xG"]) if shot.get("xG") else None
    play.situation = "corner" if "CornerKick" in parts else "counter" if shot.get("CounterAttack") == "true" else None
    return play


def _pass(play: Play, parts: Parts, following: Parts) -> Play:
    """It does not say where a pass went. A completed one ends where the next event starts."""
    restarts = _BALL_WAS_OUT | {"FreeKick": "freekick_short"}
    play.type = next((kind for tag, kind in restarts.items() if tag in parts), "cross" if "Cross" in parts else "pass")
    marks = ["high"] * (parts["Play"].get("Height") == "high")
    marks += filter(None, (_SWINGS.get(part.get("Rotation", "")) for part in parts.values()))
    play.recipient, play.tags = parts["Play"].get("Recipient"), frozenset(marks)
    if "Cross" in parts or parts["Play"].get("Height") == "high":
        play.assist, play.type = "high_pass", play.type.replace("_short", "_crossed")
    if parts.get("Pass", {}).get("Direction") == "throughBall":
        play.assist, play.tags = "through_ball", play.tags | {"through_ball"}
    if not parts["Play"].get("Evaluation", "").startswith("successful") or following.keys() & _BALL_WAS_OUT:
        play.result = "fail"
    elif following:
        play.end = _place(following, "Source-Position") or _place(following, "Position")
    play.result = "offside" if "Offside" in following else play.result
    return play


def _duel(play: Play, duel: dict[str, str]) -> Iterator[Play]:
    """On the ground, the player without the ball makes a tackle, won or lost, unless they are dribbled round."""
    sides = {
        duel.get(f"{side}Role"): replace(play, team=duel[f"{side}Team"], player=duel.get(side), result=result)
        for side, result in (("Winner", "success"), ("Loser", "fail"))
        if f"{side}Team" in duel
    }
    if duel.get("Type") == "air" and duel.get("WinnerResult") != "fouled":
        for side, result in (("Winner", "success"), ("Loser", "fail")):
            if team := duel.get(f"{side}Team"):
                yield replace(
                    play, id=f"{play.id}-{side.lower()}", team=team, player=duel.get(side), type="aerial", result=result
                )
    holder, tackler = sides.get("withBallControl"), sides.get("withoutBallControl")
    if duel.get("Type") != "ground" or duel.get("WinnerResult") == "fouled" or not (holder and tackler):
        return
    if duel.get("WinnerResult") == "dribbledAround":
        yield replace(holder, type="take_on")
        return
    if "DribbleEvaluation" in duel:
        yield replace(holder, id=f"{play.id}-take_on", type="take_on")
    yield replace(tackler, type="tackle")


def _place(parts: Parts, name: str) -> places.Point | None:
    """On 105 x 68 whatever the real pitch, as the stand sees it."""
    event = parts["Event"]
    x, y = event.get(f"X-{name}"), event.get(f"Y-{name}")
    return places.METRES.point_m(event["EventId"], float(x), float(y)) if x and y else None


def _turn(game: Game, on_the_left: dict[int, str]) -> None:
    """Teams change ends at half-time. Where no kick-off says who began on the left, their shots and goal kicks do."""
    home, away = game.teams
    for first, second in ((1, 2), (3, 4)):
        votes = sum(
            (play.start[0] - pitch.LENGTH_M / 2)
            * (-1) ** ((play.team == away) + (play.period == second) + (play.type == "goalkick"))
            for play in game.plays
            if play.start and play.period in (first, second) and play.type in (*tables.SHOT_TYPES, "goalkick")
        )
        on_the_left.setdefault(first, home if votes >= 0 else away)
        on_the_left.setdefault(second, away if on_the_left[first] == home else home)
    for play in game.plays:
        if play.team != on_the_left.get(play.period):
            play.start, play.end = (
                at and (pitch.LENGTH_M - at[0], pitch.WIDTH_M - at[1]) for at in (play.start, play.end)
            )


def _line(code: str | None) -> str | None:
    return _LINES.get(code[:2], "Midfielder") if code else None
