"""kloppy's event datasets as Fairshot's."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
from kloppy import domain

from fairshot import pitch, tables
from fairshot.api.datasets import of_bytes
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.ingest.providers import game
from fairshot.ingest.providers.game import Game, Move, Play
from fairshot.presentation.commands import note

_TYPES = {
    **{"TAKE_ON": "take_on", "CARRY": "dribble", "CLEARANCE": "clearance", "INTERCEPTION": "interception"},
    **{"RECOVERY": "recovery", "MISCONTROL": "bad_touch", "FOUL_COMMITTED": "foul", "PRESSURE": "pressure"},
    "CARD": "card",
}
_KEEPING = {"SAVE": "keeper_save", "CLAIM": "keeper_claim", "PUNCH": "keeper_punch", "PICK_UP": "keeper_pick_up"}
_RESTARTS = {"GOAL_KICK": "goalkick", "THROW_IN": "throw_in", "CORNER_KICK": "corner", "FREE_KICK": "freekick"}
_RESULTS = dict.fromkeys(("COMPLETE", "GOAL", "SUCCESS", "WON"), "success") | {
    "OFFSIDE": "offside",
    "OWN_GOAL": "owngoal",
}
_BODY_PARTS = {"RIGHT_FOOT": "right_foot", "LEFT_FOOT": "left_foot", "HEAD": "head", "HEAD_OTHER": "head"}
_ASSISTS = {"THROUGH_BALL": "through_ball", "CROSS": "cross", "HEAD_PASS": "headed_pass", "HIGH_PASS": "high_pass"}
_TAGS = {**dict.fromkeys(("HIGH_PASS", "CHIPPED_PASS", "LAUNCH"), "high"), "THROUGH_BALL": "through_ball"}
_LINES = {"Goalkeeper": "Goalkeeper", "Back": "Defender", "Defender": "Defender", "Midfield": "Midfielder"}
_MOST_DROPPED = 5  # of a StatsBomb match's events, by kloppy itself
_CORNERS = {(x, y) for x in (0, pitch.LENGTH_M) for y in (0, pitch.WIDTH_M)}
_METRES = domain.CustomCoordinateSystem(
    domain.Origin.BOTTOM_LEFT,
    domain.VerticalOrientation.BOTTOM_TO_TOP,
    domain.MetricPitchDimensions(
        domain.Dimension(0, pitch.LENGTH_M),
        domain.Dimension(0, pitch.WIDTH_M),
        pitch_length=pitch.LENGTH_M,
        pitch_width=pitch.WIDTH_M,
        standardized=False,
    ),
)


def from_kloppy(*matches: domain.EventDataset | Iterable[domain.EventDataset]) -> Dataset:
    """A dataset of kloppy's event datasets, one for each match, in any coordinates and orientation.

    StatsBomb's are read from the raw events that kloppy keeps, so they give what their files give. Of other providers
    only what kloppy's model holds is read, which is less than `load` gets from their files.
    """
    files: dict[str, bytes] = {}
    listed = (it if isinstance(it, list | tuple | Iterator) else [it] for it in matches)
    for number, match in enumerate((match for several in listed for match in several), start=1):
        if not isinstance(match, domain.EventDataset):
            raise FairshotError(f"from_kloppy takes event datasets, and not a {type(match).__name__}.")
        if not match.events:
            raise FairshotError(f"Match {number} of those given to from_kloppy has no events.")
        if match.metadata.provider == domain.Provider.STATSBOMB and all(event.raw_event for event in match.events):
            files |= _statsbomb_file(match, number)
        else:
            files[f"match {number}.json"] = game.to_file(_game(match))
    if not files:
        raise FairshotError("Give from_kloppy at least one event dataset.")
    return of_bytes(files)


def _statsbomb_file(match: domain.EventDataset, number: int) -> dict[str, bytes]:
    """Filtered events go as a table, whose reader takes what is absent as unknown and not as zero."""
    raw = sorted({it.raw_event["id"]: it.raw_event for it in match.events}.values(), key=lambda event: event["index"])
    own_id = match.metadata.game_id if str(match.metadata.game_id).isdigit() else None
    if raw[-1]["index"] - len(raw) <= _MOST_DROPPED:
        return {f"{own_id or f'match {number}'}.json": json.dumps(raw).encode()}
    table = pd.json_normalize(raw).assign(**{"match_id": own_id} if own_id else {})
    table["shot.outcome.name"] = table.get("shot.outcome.name")  # the reader wants it, even without shots
    return {f"match {number}.csv": table.to_csv(index=False).encode()}


def _game(match: domain.EventDataset) -> Game:
    about = match.metadata
    if about.orientation == domain.Orientation.NOT_SET:
        raise FairshotError("The kloppy dataset has no orientation, so which way each team attacks is not known.")
    if about.provider == domain.Provider.SPORTEC and about.pitch_dimensions.pitch_length != pitch.LENGTH_M:
        raise FairshotError(
            "kloppy misplaces Sportec's events on a pitch that is not 105 m long. Give the files to load."
        )
    events = (
        match.filter(lambda event: event.team is not None)
        .transform(to_orientation=domain.Orientation.ACTION_EXECUTING_TEAM, to_coordinate_system=_METRES)
        .events
    )
    plays, players = [play for event in events if (play := _play(event))], [p for it in about.teams for p in it.players]
    if not any(play.type in tables.PASS_TYPES for play in plays):
        note("A kloppy match has no passes, so its shots count as unassisted, and none as from a corner. Keep them in.")
    return Game(
        about.provider.value if about.provider and about.provider.value in tables.PROVIDERS else "kloppy",
        about.game_id and str(about.game_id),
        {str(team.team_id): team.name for team in sorted(about.teams, key=lambda it: it.ground != domain.Ground.HOME)},
        plays,
        len(events),
        tuple(sorted(set(tables.PLAY_TYPES) - {play.type for play in plays} - _may_not_occur(plays))),
        about.score and (int(about.score.home), int(about.score.away)),
        about.date and about.date.date(),
        names={str(player.player_id): player.full_name for player in players},
        starters={str(player.player_id): str(player.team.team_id) for player in players if player.starting},
        positions={str(player.player_id): _line(player.starting_position) for player in players},
        moves=[move for event in events for move in _moves(event)],
        carries_recorded=any(play.type == "dribble" for play in plays),
    )


def _may_not_occur(plays: list[Play]) -> set[str]:
    """A whole match can go without these. Any other type that is absent was not recorded, or was filtered out."""
    kinds = {play.type for play in plays}
    families = [tables.PASS_TYPES, tables.SHOT_TYPES, tuple(_KEEPING.values()), ("dribble", "pass")]
    return {kind for family in families if kinds & set(family) for kind in family}


def _play(event: Any) -> Play | None:
    words = {qualifier.value.name for qualifier in event.qualifiers or () if hasattr(qualifier.value, "name")}
    result = event.result.name if event.result else None
    if not (kind := _kind(event.event_type.name, words, result)):
        return None
    end = getattr(event, "receiver_coordinates", None) or getattr(event, "end_coordinates", None)
    play = Play(*_moment(event), kind, start=_point(event.coordinates), end=_point(end))
    unstated = (
        "fail"
        if kind in ("foul", "bad_touch", *tables.SHOT_TYPES)
        else None
        if kind in tables.PASS_TYPES
        else "success"
    )
    play.result = _RESULTS.get(result, "fail") if result else unstated
    if play.start in _CORNERS and not kind.startswith("corner"):  # Wyscout's way to say that it is not known
        play.start = None
    other = "other" if words & {part.name for part in domain.BodyPart} else None
    play.body_part, play.body_part_known = _first(_BODY_PARTS, words) or other, "HEAD_OTHER" not in words
    play.assist = _first(_ASSISTS, words) or "pass"
    play.tags = frozenset(_TAGS[word] for word in words & _TAGS.keys())
    play.recipient = str(receiver.player_id) if (receiver := getattr(event, "receiver_player", None)) else None
    if kind == "card":
        play.result = "yellow_card" if event.card_type == domain.CardType.FIRST_YELLOW else "red_card"
        play.start = None
    if kind in tables.SHOT_TYPES:
        play.outcome = result and result.lower()
        play.situation = "counter" if event.get_qualifier_value(domain.CounterAttackQualifier) else None
        play.xg = next((it.value for it in event.statistics if isinstance(it, domain.ExpectedGoals)), None)
    return play


def _kind(event: str, words: set[str], result: str | None) -> str | None:
    if event == "SHOT":
        return (
            "bad_touch"
            if result == "OWN_GOAL"
            else _first({"PENALTY": "shot_penalty", "FREE_KICK": "shot_freekick"}, words) or "shot"
        )
    if event == "PASS":
        restart, crossed = _first(_RESTARTS, words), bool(words & {"CROSS", "HIGH_PASS", "CHIPPED_PASS"})
        if restart in ("corner", "freekick"):
            return f"{restart}_{'crossed' if crossed else 'short'}"
        return restart or ("cross" if "CROSS" in words else "pass")
    if event == "DUEL":
        return "tackle" if words & {"TACKLE", "SLIDING_TACKLE"} else "aerial" if "AERIAL" in words else None
    return _first(_KEEPING, words) if event == "GOALKEEPER" else _TYPES.get(event)


def _moves(event: Any) -> Iterator[Move]:
    _, period, period_s, team, player = _moment(event)
    kind = event.event_type.name
    sent_off = kind == "CARD" and event.card_type in (domain.CardType.RED, domain.CardType.SECOND_YELLOW)
    if player and (kind == "SUBSTITUTION" or sent_off):
        yield Move(period, period_s, team, player, False, sent_off)
    if kind == "SUBSTITUTION" and event.replacement_player:
        yield Move(period, period_s, team, str(event.replacement_player.player_id), True)


def _moment(event: Any) -> tuple[str, int, float, str, str | None]:
    player = event.player and str(event.player.player_id)
    return (
        str(event.event_id),
        event.period.id,
        max(event.timestamp.total_seconds(), 0),
        str(event.team.team_id),
        player,
    )


def _point(place: Any) -> tuple[float, float] | None:
    if place is None or place.x is None or place.y is None:
        return None
    return min(max(round(place.x, 3), 0), pitch.LENGTH_M), min(max(round(place.y, 3), 0), pitch.WIDTH_M)


def _line(position: Any) -> str | None:
    if position in (None, domain.PositionType.Unknown):
        return None
    return next((line for word, line in _LINES.items() if word in position.name), "Forward")


def _first(meanings: dict[str, str], words: set[str]) -> str | None:
    return next((meaning for word, meaning in meanings.items() if word in words), None)
