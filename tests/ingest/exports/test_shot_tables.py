"""Providers' tables of shots, as sites and scrapers write them."""

import json
import re

import pytest

from fairshot import match_clock
from fairshot.errors import BadFile
from fairshot.features.data.analysis import export
from fairshot.features.data.analysis.contents import contents
from fairshot.ingest import formats
from fairshot.ingest.sheets.own.mapping import from_json
from fairshot.ingest.sheets.own.reader import BEFORE_EXPORTS, NeedsMapping
from tests.inputs import as_csv, understat_row


def read(content, *mappings, name="shots.csv"):
    content = content if isinstance(content, bytes) else as_csv(content)
    return {name: table.to_pandas() for name, table in formats.read_file(content, name, mappings).tables.items()}


def fotmob(number, **changes):
    return {
        **{"id": 2700000000 + number, "eventType": "AttemptSaved", "teamId": 8, "playerId": 80, "playerName": "Ada"},
        **{"x": 92.5, "y": 45.0, "min": 18, "minAdded": "", "isBlocked": False, "isOnTarget": True},
        **{"goalCrossedY": 36.0, "goalCrossedZ": 1.0, "shotType": "LeftFoot", "situation": "RegularPlay"},
        **{"period": "FirstHalf", "isOwnGoal": False, "match_id": 45},
    } | changes


FOTMOB = [
    fotmob(1),
    fotmob(2, isBlocked=True, min=45, minAdded=2, y=30),
    fotmob(3, eventType="Goal", teamId=9, playerId=90, x=6, y=33, isOwnGoal=True, min=50, period="SecondHalf"),
    fotmob(4, eventType="Goal", teamId=9, playerId=91, x=94, y=34, situation="Penalty", min=90, period="SecondHalf"),
    fotmob(5, eventType="Goal", x=94, y=34, situation="Penalty", min=121, period="PenaltyShootout"),
]


@pytest.mark.parametrize("spelt", [str, lambda key: re.sub("([A-Z])", r"_\1", key).lower()])
def test_fotmobs_blocks_own_goals_and_shoot_outs(spelt):
    held = read([{spelt(key): value for key, value in row.items()} for row in FOTMOB])
    shots = held["shots"]
    assert shots["outcome"].tolist() == ["saved", "blocked", "goal"]
    assert shots["end_y"].isna().tolist() == [False, True, False] and shots["y"][0] == 45
    assert match_clock.minute_labels(shots).tolist() == ["18", "45+2", "90"]
    assert held["own_goals"][["team_id", "player_id"]].values.tolist() == [["fotmob:8", "fotmob:90"]]
    assert held["matches"][["match_id", "home_known", "shootout_kicks"]].values.tolist() == [["fotmob:45", False, 1]]


def test_columns_that_were_left_out_are_not_guessed():
    kept = ("eventType", "playerName", "x", "y", "goalCrossedY")
    held = read([{key: row[key] for key in kept} for row in FOTMOB[:4]])
    shots = held["shots"].fillna({"outcome": "?", "situation": "?"})
    assert shots[["outcome", "situation"]].values.tolist() == [["?", "?"], ["?", "?"], ["goal", "penalty"]]
    assert len(held["own_goals"]) == 1 and shots[["end_y", "body_part"]].isna().all(axis=None)


def test_coordinates_that_someone_rescaled_are_asked_about():
    with pytest.raises(NeedsMapping):
        read([fotmob(n, x=86 + n % 5, y=44 + n) for n in range(12)])


def test_a_mapping_goes_before_the_format():
    mapping = from_json('{"coordinates": {"system": "metres"}, "columns": {"event": null}}')
    rows = [{"eventType": "AttemptSaved", "x": 92, "y": 30 + n} for n in range(3)]
    assert read(rows, mapping)["matches"]["provider"].tolist() == ["sheet"]
    assert read(rows)["matches"]["provider"].tolist() == ["fotmob"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"eventType": "Hoofed"}, "row 7.*Hoofed"), ({"id": "2.7E+09"}, "rounded"), ({"teamId": 7}, "third in its match")],
)
def test_a_wrong_cell_is_named(changes, message):
    with pytest.raises(BadFile, match=message):
        read([*FOTMOB, fotmob(6, **changes)])


def sofascore(name, at_home, kind, x, y, **more):
    place = {"playerCoordinates": {"x": x, "y": y}, "goalMouthCoordinates": {"y": 53.6, "z": 19}}
    return (
        {"player": {"name": name}, "isHome": at_home, "shotType": kind, "situation": "assisted", "time": 20}
        | place
        | more
    )


SOFASCORE = [
    sofascore("Left Winger", True, "save", 17, 21.1),
    sofascore("Taker", False, "goal", 11.5, 50, situation="penalty"),
    sofascore("Unlucky", True, "goal", 4, 50, goalType="own"),
]


@pytest.mark.parametrize("content", [json.dumps({"shotmap": SOFASCORE}).encode(), None])
def test_sofascore_measures_from_the_goal_line_and_has_two_teams(content):
    held = read(content or [{"goalType": ""} | row for row in SOFASCORE])
    shots, [match] = held["shots"], held["matches"].itertuples()
    assert shots[["x", "y"]].round(2).values.tolist() == [[88.5, 54.16], [94, 34]]
    assert shots["team_id"].tolist() == [match.home_id, match.away_id] and match.home_known
    assert (shots["end_y"][0] > 34, shots["end_z"][0]) == (True, 1.22)
    assert held["own_goals"]["team_id"].tolist() == [match.home_id]


def test_without_its_goal_type_sofascores_own_goal_is_the_shot_without_xg():
    rows = [
        {key: row[key] for key in SOFASCORE[0]} | {"xg": xg} for row, xg in zip(SOFASCORE, (0.1, 0.8, ""), strict=True)
    ]
    assert read(rows)["own_goals"]["player_id"].tolist() == ["sofascore:unlucky"]


@pytest.mark.parametrize("missed", ["Saved shot", "Attempt saved", "Miss"])
def test_an_own_sheet_in_plain_words_is_no_providers(missed):
    rows = [{"Display name": "Ada", "Type": kind, "Result": kind, "x": 0.9, "y": 0.5} for kind in ("Goal", missed)]
    for scale in (1, 100):
        with pytest.raises(NeedsMapping):
            read([row | {"x": row["x"] * scale, "y": row["y"] * scale} for row in rows])


def test_sofascores_home_sides_are_not_one_team():
    first, second = (read(SOFASCORE[:count])["matches"]["home_id"][0] for count in (1, 2))
    assert first != second
    with pytest.raises(BadFile, match="match_id"):
        read([*SOFASCORE[:2], sofascore("Taker", True, "miss", 20, 40)])


def test_flat_wyscout_shots_run_from_the_left():
    shot = {"name": "Ada", "foot": "head/body", "goal": False, "time": 65, "match_id": 7, "period": "2H", "team_id": 1}
    zones = [("gtl", 19), ("otr", 50), ("", 60)]
    shots = read([shot | {"shot_loc": zone, "x1": 84, "y1": y} for zone, y in zones])["shots"]
    assert shots["outcome"].tolist() == ["saved", "off_target", "blocked"]
    assert shots.loc[0, ["x", "y", "minute", "body_part"]].tolist() == [88.5, 54.16, 46, "head"]
    assert shots["end_y"][0] > 34 > shots["end_y"][1]


def test_wyscouts_events_as_a_table_give_their_shots():
    def event(name, *tags):
        tagged = {"tags": str([{"id": tag} for tag in tags]), "positions": str([{"y": 19, "x": 84}, {"y": 0, "x": 0}])}
        return {"subEventName": name, "matchId": 7, "matchPeriod": "1H", "eventSec": 5, "teamId": 1} | tagged

    shots = read([event("Shot", 101, 401, 1201), event("Save attempt", 101), event("Shot", 2101, 402)])["shots"]
    assert shots[["outcome", "body_part", "y"]].values.tolist() == [
        ["goal", "left_foot", 54.16],
        ["blocked", "right_foot", 54.16],
    ]


def test_whoscored_shots_stretched_to_metres_meet_an_opponent_twice():
    shot = {"type": "SavedShot", "x": 83 * 1.05, "teamName": "Reds", "name": "Ada", "period": "FirstHalf"}
    rows = [
        shot | {"oppositionTeamName": rival, "minute": 5 * n, "y": y * 0.68}
        for rival in ("Blues", "Greens", "Blues")
        for n, y in enumerate((78.9, 50, 45, 40, 55))
    ]
    held = read(rows)
    assert held["shots"].loc[0, ["x", "y"]].tolist() == [88.5, 54.16]
    assert held["shots"]["match_id"].value_counts().tolist() == [5, 5, 5]


def test_the_goals_of_a_team_whose_shots_are_not_in_the_file_are_blank(load):
    shot = {"type": "Goal", "x": 90, "y": 50, "teamName": "Reds", "oppositionTeamName": "Blues"}
    listed = export.match_table(contents(load({"a.csv": as_csv([shot, shot | {"type": "SavedShot"}])})))
    assert listed[["home", "home_goals", "away_goals"]].fillna(-1).values.tolist() == [["Blues", -1, 1]]


def test_understats_columns_under_other_names():
    rows = [understat_row(1), understat_row(2, X=0.885, Y=0.5, situation="Penalty", h_a="a", player_id=9, player="Bo")]
    names = {"X": "location_x", "Y": "location_y", "h_a": "side", "player": "player_name", "result": "shot_result"}
    renamed, usual = read([{names.get(key, key): value for key, value in row.items()} for row in rows]), read(rows)
    told = ["shot_id", "match_id", "team_id", "player_id", "x", "y", "outcome", "situation", "assist", "minute"]
    assert renamed["shots"][told].round(4).equals(usual["shots"][told].round(4))
    told = ["home_id", "away_id", "season", "date", "home_score"]
    assert renamed["matches"][told].equals(usual["matches"][told])


TAGGED = [
    {"home": "Reds", "away": "Blues", "teamFor": side, "x": x, "y": y, "situation": "Free Kick", "outcome": "Saved"}
    for side, x, y in (("home", 103.2, 32), ("away", 80, 36), ("home", 97, 28))
]


def test_a_tagged_sheet_with_team_for_has_two_teams():
    shots = read(TAGGED)["shots"]
    assert shots["team_id"].tolist() == ["sheet:reds", "sheet:blues", "sheet:reds"]
    assert shots["situation"].tolist() == ["set_piece", "free_kick", "set_piece"]
    with pytest.raises(NeedsMapping, match="metres or 0-100"):
        read([row | {"x": 88, "y": 50} for row in TAGGED])


def test_what_was_stored_before_keeps_its_ids():
    metres = from_json('{"coordinates": {"system": "metres"}}')
    assert set(read(TAGGED, metres, BEFORE_EXPORTS)["shots"]["team_id"]) == {"sheet:unnamed team"}
    assert len(read(FOTMOB, BEFORE_EXPORTS)["shots"]) == 3  # it could not be read then
