"""SPADL tables, as socceraction writes them: by ids or by names, and turned left to right or not."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.providers.game import Game, Play
from fairshot.ingest.providers.game_tables import as_reading
from fairshot.ingest.reading import Reading
from fairshot.ingest.sheets import cells, delimited

_NEEDED = ("game_id", "period_id", "time_seconds", "team_id", "player_id", "start_x", "start_y", "end_x", "end_y")
_CLOCK = {"gameid", "periodid", "timeseconds"}
# In the order of their ids.
_VOCABULARIES = {
    "type": (
        *("pass", "cross", "throw_in", "freekick_crossed", "freekick_short", "corner_crossed", "corner_short"),
        *("take_on", "foul", "tackle", "interception", "shot", "shot_penalty", "shot_freekick", "keeper_save"),
        *(
            "keeper_claim",
            "keeper_punch",
            "keeper_pick_up",
            "clearance",
            "bad_touch",
            "non_action",
            "dribble",
            "goalkick",
        ),
    ),
    "result": ("fail", "success", "offside", "owngoal", "yellow_card", "red_card"),
    "bodypart": ("foot", "head", "other", "head/other", "foot_left", "foot_right"),
}
_BODY_PARTS = {"head/other": "head", "foot_left": "left_foot", "foot_right": "right_foot"}
_OPTIONAL = (
    "action_id",
    "team_name",
    "player_name",
    *(f"{name}_{form}" for name in _VOCABULARIES for form in ("id", "name")),
)
_UNRECORDED = ("pressure", "block", "recovery", "card")  # it has the cards for fouls only
_AT_OWN_END = ("goalkick", "keeper_save", "keeper_claim", "keeper_punch", "keeper_pick_up", "clearance")
_AT_FAR_END = (*tables.SHOT_TYPES, "cross", "corner_crossed", "corner_short")
_SIZES = {"x": pitch.LENGTH_M, "y": pitch.WIDTH_M}


def read_spadl(text: str, path: str) -> Reading | None:
    if delimited.find_header(text, _names_actions) is None:
        return None
    if delimited.find_header(text, {*_CLOCK, "startx"}.issubset) is None:
        raise BadFile(
            "is atomic SPADL, which does not give each action's result. Export the actions before convert_to_atomic."
        )
    sheet = delimited.find_sheet(text, _NEEDED + _OPTIONAL, at_least=4)
    assert sheet is not None
    delimited.require(
        sheet,
        [*_NEEDED, *(f"{name}_id" for name in ("type", "result") if f"{name}_name" not in sheet)],
        "a SPADL table",
    )
    return as_reading("SPADL actions", _games(_actions(sheet.reindex(columns=_NEEDED + _OPTIONAL).astype("str"))), path)


def read_json(parsed: Any, path: str) -> Reading | None:
    """The table in any of the shapes that pandas writes: by records, by columns, by rows, split, or with a schema."""
    headings = None
    if isinstance(parsed, dict) and ("data" in parsed or "actions" in parsed):
        parsed, headings = parsed.get("data", parsed.get("actions")), parsed.get("columns")
    try:
        table = pd.DataFrame(parsed, columns=headings)
    except (ValueError, TypeError, AttributeError):  # it is no table
        return None
    for turned in (table, table.T):
        if _names_actions({delimited.column_key(str(heading)) for heading in turned.columns}):
            return read_spadl(turned.to_csv(index=False), path)
    return None


def _names_actions(keys: set[str]) -> bool:
    return keys >= _CLOCK and ("startx" in keys or {"dx", "dy"} <= keys)


def _actions(sheet: pd.DataFrame) -> pd.DataFrame:
    actions = pd.DataFrame(
        {
            "game": cells.ids(cells.filled(sheet["game_id"])),
            "team": cells.ids(cells.filled(sheet["team_id"])),
            "player": cells.ids(sheet["player_id"]),
            "number": cells.whole_numbers(sheet["action_id"]),
            "period": cells.whole_numbers(cells.filled(sheet["period_id"]), most=tables.SHOOT_OUT).astype(int),
            "period_s": cells.decimals(cells.filled(sheet["time_seconds"])).clip(lower=0),
            **sheet[["team_name", "player_name"]].fillna(""),
        }
    )
    for name, vocabulary in _VOCABULARIES.items():
        codes = cells.ids(sheet[f"{name}_name"].fillna(sheet[f"{name}_id"]))
        meanings = {word: word for word in vocabulary} | {str(number): word for number, word in enumerate(vocabulary)}
        actions[name] = cells.words(codes if name == "bodypart" else cells.filled(codes), meanings)
    for column in _NEEDED[-4:]:
        values, size = cells.decimals(sheet[column]), _SIZES[column[-1]]
        cells.refuse(
            sheet[column], (values < -2) | (values > size + 2), "beyond SPADL's 105 x 68 pitch. Correct the row."
        )
        actions[column] = values.clip(0, size)
    actions = actions[(actions["type"] != "non_action") & ~(actions["number"].notna() & actions.duplicated())]
    actions = actions.sort_values(["game", "period", "period_s", "number"], kind="stable")
    leftward = _leftward(actions)
    for column in _NEEDED[-4:]:
        actions[column] = actions[column].mask(leftward, _SIZES[column[-1]] - actions[column])
    return actions.assign(leftward=leftward, number=actions["number"].fillna(actions.groupby("game").cumcount()))


def _leftward(actions: pd.DataFrame) -> pd.Series:
    """SPADL has the away side attack to the left, unless the table was turned. Where a team shoots and saves tells."""
    expected_end = actions["type"].isin(_AT_FAR_END).astype(int) - actions["type"].isin(_AT_OWN_END)
    votes = expected_end.mask(actions["result"] == "owngoal", -1) * np.sign(actions["start_x"] - pitch.LENGTH_M / 2)
    votes = votes.mask(actions["period"] == tables.SHOOT_OUT, 0)
    team = [actions["game"], actions["team"]]
    forwards = (actions["end_x"] - actions["start_x"]).groupby(team).transform("sum")
    vote = votes.groupby(team).transform("sum")
    return vote.where(vote != 0, forwards) < 0


def _games(actions: pd.DataFrame) -> Iterator[Game]:
    carries = bool((actions["type"] == "dribble").any())
    for game_id, own in actions.groupby("game"):
        teams = own.sort_values("leftward", kind="stable").groupby("team", sort=False)["team_name"].max().to_dict()
        names = own.groupby("player")["player_name"].max().to_dict()
        absent = set(tables.ACTION_TYPES) - set(own["type"]) if len(own) < 500 else set()  # a filtered table
        unrecorded = tuple(sorted({*_UNRECORDED, *absent}))
        yield Game(
            "spadl",
            game_id,
            teams,
            list(_plays(own)),
            len(own),
            unrecorded,
            names=names,
            carries_recorded=carries,
            home_known=False,
        )


def _plays(actions: pd.DataFrame) -> Iterator[Play]:
    for row in actions.assign(following=actions["type"].shift(-1)).itertuples():
        start, end = (
            (x, y) if pd.notna(x + y) else None for x, y in ((row.start_x, row.start_y), (row.end_x, row.end_y))
        )
        kind = "bad_touch" if row.result == "owngoal" else row.type
        player = row.player if pd.notna(row.player) else None
        play = Play(
            f"{row.game}-{row.number:.0f}", row.period, row.period_s, row.team, player, kind, row.result, start, end
        )
        play.body_part = _BODY_PARTS.get(row.bodypart, row.bodypart) if pd.notna(row.bodypart) else None
        play.body_part_known = row.bodypart != "head/other"
        if kind in tables.SHOT_TYPES:
            play.outcome = "goal" if row.result == "success" else "saved" if row.following == "keeper_save" else None
        yield play
        if row.result in ("yellow_card", "red_card"):
            yield Play(f"{play.id}-card", row.period, row.period_s, row.team, player, "card", row.result)
