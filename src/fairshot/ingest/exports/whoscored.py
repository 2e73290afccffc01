"""WhoScored's events as a table, with or without their qualifiers, and its match page as a browser saves it."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.exports import columns, shot_formats, shot_matches, shot_sheets
from fairshot.ingest.providers import game_tables, opta_events
from fairshot.ingest.providers.game import Game, understood_as
from fairshot.ingest.providers.opta_events import OptaEvent
from fairshot.ingest.providers.whoscored import whoscored_game
from fairshot.ingest.reading import Reading
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.delimited import column_key
from fairshot.spelling import name_key
from fairshot.stats.folds import digest

FORMAT = "WhoScored events table"
PAGE_MARKER = re.compile(r"\bmatchCentreData\s*:\s*")


def _codes(listed: str) -> dict[str, int]:
    return {column_key(name): int(code) for name, code in re.findall(r"([A-Za-z]+)=(\d+)", listed)}


# Opta's numbers for WhoScored's names.
_TYPES = _codes(
    """Pass=1 OffsidePass=2 TakeOn=3 Foul=4 CornerAwarded=6 Tackle=7 Interception=8 Save=10 Claim=11 Clearance=12
    MissedShots=13 ShotOnPost=14 SavedShot=15 Goal=16 Card=17 SubstitutionOff=18 SubstitutionOn=19 End=30 Start=32
    FormationSet=34 FormationChange=40 Punch=41 Aerial=44 Challenge=45 BallRecovery=49 Dispossessed=50 Error=51
    KeeperPickup=52 CrossNotClaimed=53 Smother=54 OffsideProvoked=55 PenaltyFaced=58 KeeperSweeper=59 BallTouch=61
    BlockedPass=74"""
)
_MARKS = _codes(
    """Longball=1 Cross=2 HeadPass=3 Throughball=4 FreekickTaken=5 CornerTaken=6 Penalty=9 Head=15 RightFoot=20
    OtherBodyPart=21 FastBreak=23 SetPiece=24 FromCorner=25 DirectFreekick=26 OwnGoal=28 InvolvedPlayers=30 Yellow=31
    SecondYellow=32 Red=33 PlayerPosition=44 JerseyNumber=59 LeftFoot=72 Blocked=82 OutfielderBlock=94 GoalMouthY=102
    GoalMouthZ=103 ThrowIn=107 KeeperThrow=123 GoalKick=124 TeamFormation=130 TeamPlayerFormation=131 PassEndX=140
    PassEndY=141 FormationSlot=145 Chipped=155 LayOff=156 ThrowinSetPiece=160"""
)
_PLACES = {"end_x": "passendx", "end_y": "passendy", "mouth_y": "goalmouthy", "mouth_z": "goalmouthz"}
_HEADINGS = {
    **shot_formats.USUAL_HEADINGS,
    "id": "id",
    "type": "type.displayName type event_type type_name",
    "outcome": "outcome_type.displayName outcome_type outcome outcome_name",
    "qualifiers": "qualifiers",
    "card": "card_type.displayName card_type",
    **{f"end_{axis}": f"end_{axis}" for axis in "xy"},
    **{f"mouth_{axis}": f"goal_mouth_{axis}" for axis in "yz"},
}
_SIGNS = r"ball.?(recovery|touch)|keeper.?pickup|missed.?shots|saved.?shot|display.?name"
_OUTCOMES = {"Successful": "1", "Unsuccessful": "0", "1": "1", "0": "0", "True": "1", "False": "0"}
_KEEPERS_ONLY = ("claim", "punch", "keeperpickup", "smother", "keepersweeper", "penaltyfaced", "crossnotclaimed")
_SHOTS = tuple(map(column_key, shot_formats.OPTA_OUTCOMES))
# Every match has these, so a table without one of them has been filtered.
_IN_EVERY_MATCH = {
    **{kind: kind for kind in ("tackle", "interception", "clearance", "foul")},
    **{"takeon": "take_on", "ballrecovery": "recovery", "balltouch": "bad_touch", "blockedpass": "block"},
}
_ONLY_BY_QUALIFIERS = (*tables.PASS_TYPES[1:], "shot_freekick")
_HIGHEST_SHIRT = 99


def read_page(text: str, path: str) -> Reading | None:
    """The page's script holds the same JSON that scrapers save."""
    if not (marker := PAGE_MARKER.search(text)):
        return None
    with understood_as("a saved WhoScored page"):
        match = json.JSONDecoder().raw_decode(text, marker.end())[0]
        if not match:
            raise BadFile("is a WhoScored page without events. Save the Match Centre of a match that has been played.")
        number = re.search(r"\bmatchId\s*:\s*(\d+)", text)
        address = number and re.search(rf"(?i)/matches/{number[1]}/live/[\w-]+", text)
        page = {"matchId": number and number[1], "matchCentreData": {"url": address[0] if address else ""} | match}
        return game_tables.as_reading("WhoScored match", [whoscored_game(page, path)], path)


def read_table(text: str, path: str) -> Reading | None:
    """None unless it has both teams' passes, on Opta's pitch. Of any other table, `shot_sheets` takes the shots."""
    if not (columns.shows(text, _SIGNS) and columns.shows(text, r"\bpass\b")):
        return None
    table = columns.named_table(text, _HEADINGS, ("type", "outcome", "period", "minute", "x", "y"))
    if table is None:
        return None
    table = table.assign(team=columns.team_names(table), kind=table["type"].map(column_key, na_action="ignore"))
    table["team_id"] = columns.identifiers(table["team_id"]).fillna(table["team"].str.casefold())
    table = table.dropna(subset=["kind", "team_id"])
    match = columns.identifiers(table["match"]).fillna(table["label"]).fillna(table["date"]).fillna("")
    passers = table["team_id"].where(table["kind"] == "pass").groupby(match).nunique()
    x, y = cells.decimals(table["x"]), cells.decimals(table["y"])
    if passers.empty or passers.min() < 2 or x.quantile(0.99) > pitch.OPTA.length or y.max() <= pitch.STATSBOMB.width:
        return None
    halves = (table["kind"] == "start") & (columns.periods(table["period"]) == 1)
    if passers.max() > 2 or halves.groupby(match).sum().max() > 2:
        raise BadFile(
            "holds WhoScored's events of several matches, and nothing tells them apart. Add a game_id column."
        )
    table = _with_values(table.assign(x=x, y=y, **shot_matches.described(table, path)))
    with understood_as("a table of WhoScored's events"):
        reading = game_tables.as_reading(FORMAT, [_game(events) for _, events in table.groupby(match)], path)
    return reading if table["qualifiers"].count() else _without_guesses(reading)


def _with_values(table: pd.DataFrame) -> pd.DataFrame:
    player = columns.identifiers(table["player_id"])
    if player.count() and pd.to_numeric(player, errors="coerce").max() <= _HIGHEST_SHIRT:
        table = table.assign(player=table["player"].fillna(table["team"].fillna(table["team_id"]) + " " + player))
        player = table["team_id"] + "/" + player
    by_name = table["team_id"] + "/" + table["player"].map(name_key, na_action="ignore").astype("str")
    return table.assign(
        id=columns.identifiers(table["id"]),
        match=columns.identifiers(table["match"]),
        player_id=player.fillna(by_name),
        at_home=shot_matches.at_home(table),
        period=columns.periods(cells.filled(table["period"])),
        minute=cells.whole_numbers(cells.filled(table["minute"]), most=2**15),
        second=cells.decimals(table["second"]).fillna(0),
        outcome=cells.words(cells.ids(table["outcome"]), _OUTCOMES).astype(float),
        own_goal=columns.flags(table["own_goal"]),
        **{place: cells.decimals(table[place]) for place in _PLACES},
        qualifiers=columns.parsed(table["qualifiers"], list),
    )


def _game(events: pd.DataFrame) -> Game:
    sides = events.groupby("team_id")[["team", "at_home"]].first().sort_values("at_home", ascending=False)
    first, qualified = events.iloc[0], bool(events["qualifiers"].count())
    day = None if pd.isna(first["date"]) else first["date"].date()
    shots = events.loc[events["kind"].isin(_SHOTS), ["minute", "x", "y"]]
    stamp = digest(repr(sorted(shots.to_numpy().tolist())))[:6]
    match = first["match"] if pd.notna(first["match"]) else f"{' v '.join(sorted(sides.index))} {day or stamp}"
    kinds = set(events["kind"])
    filtered = [action for kind, action in _IN_EVERY_MATCH.items() if kind not in kinds]
    game = Game(
        "whoscored",
        match,
        sides["team"].fillna("").to_dict(),
        [],
        0,
        (*opta_events.UNRECORDED, *filtered, *(() if qualified else _ONLY_BY_QUALIFIERS)),
        day=day,
        competition=next(iter(events["competition"].dropna()), None),
        season=next(iter(events["season"].dropna()), None),
        names=events.dropna(subset=["player_id", "player"]).set_index("player_id")["player"].to_dict(),
        starters=_starters(events) if (qualified or events["card"].count()) and not filtered else {},
        home_known=bool(sides["at_home"].nunique() == 2),
    )
    inferred = {} if qualified else _inferred_marks(events)
    rows = events.astype(object).where(events.notna(), None).itertuples()
    return opta_events.with_events(game, [_event(row, match, at, inferred) for at, row in enumerate(rows, 1)])


def _starters(events: pd.DataFrame) -> dict[str, str]:
    """Those who did something without having come on, if they are eleven a side. A card can be shown on the bench."""
    came_on = events.loc[events["kind"] == "substitutionon", "player_id"]
    acted = events[(events["kind"] != "card") & ~events["player_id"].isin(came_on)]
    teams = acted.groupby("player_id")["team_id"].first()
    return teams.to_dict() if (teams.value_counts() == 11).all() else {}


def _inferred_marks(events: pd.DataFrame) -> dict[int, str]:
    """By row, the qualifiers that follow from the other columns. Opta files an outfield block as a save."""
    keeping = events[events["kind"].isin(_KEEPERS_ONLY)]
    block = (events["kind"] == "save") & events["team_id"].isin(keeping["team_id"])
    block &= ~events["player_id"].isin(keeping["player_id"]) & events["player_id"].notna()
    duels = events["kind"].isin([*_SHOTS, "save"])
    x, y = pitch.OPTA.x_m(events["x"]), pitch.OPTA.y_m(events["y"])
    own = events["own_goal"] == 1 if events["own_goal"].count() else x < shot_sheets.OWN_GOALS_WITHIN_M
    marks = pd.Series(index=events.index, dtype="str").case_when(
        [
            (block, "outfielderblock"),
            ((events["kind"] == "goal") & own, "owngoal"),
            (
                events["kind"].isin(_SHOTS) & (abs(x - pitch.PENALTY_SPOT[0]) + abs(y - pitch.CENTRE_Y) < 0.01),
                "penalty",
            ),
            ((events["kind"] == "savedshot") & (block[duels].shift(-1).reindex(events.index) == 1), "blocked"),
        ]
    )
    return marks.dropna().to_dict()


def _event(row: Any, match: str, number: int, inferred: Mapping[int, str]) -> OptaEvent:
    marks = dict(map(_mark, row.qualifiers or ()))
    for name in (inferred.get(row.Index), row.card, row.body_part, row.situation):
        marks.setdefault(_MARKS.get(column_key(name), 0) if name else 0, "")
    for place, name in _PLACES.items():
        if (value := getattr(row, place)) is not None:
            marks.setdefault(_MARKS[name], str(value))
    marks.pop(0, None)
    return OptaEvent(
        id=f"{match}-{row.id or f'n{number}'}",
        type_id=_TYPES.get(row.kind, 0),
        period_id=int(row.period),
        time_min=int(row.minute),
        time_sec=int(row.second),
        x=row.x,
        y=row.y,
        contestant_id=row.team_id,
        player_id=row.player_id,
        outcome=None if row.outcome is None else int(row.outcome),
        qualifiers=marks,
    )


def _mark(mark: dict[str, Any]) -> tuple[int, str]:
    """Its type is an object with Opta's number and WhoScored's name, or just the name."""
    kind = mark["type"] if isinstance(mark["type"], dict) else {"displayName": mark["type"]}
    return kind.get("value") or _MARKS.get(column_key(kind["displayName"]), 0), mark.get("value", "")


def _without_guesses(reading: Reading) -> Reading:
    """Without qualifiers a corner is a pass like any other, so how a shot came about is not known."""
    shots = reading.tables["shots"]
    blank = {name: pa.nulls(len(shots), shots.schema.field(name).type) for name in ("situation", "assist", "deflected")}
    told = pc.not_equal(shots["situation"], "open_play")
    for name, column in (blank | {"situation": pc.if_else(told, shots["situation"], blank["situation"])}).items():
        shots = shots.set_column(shots.column_names.index(name), name, column)
    return replace(reading, tables=reading.tables | {"shots": shots})
