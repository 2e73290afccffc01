"""Whole matches: WhoScored's tables and pages, Metrica, Impect and Opta's JSON."""

import json

import pandas as pd
import pytest
from lxml import etree

from fairshot.errors import BadFile
from fairshot.ingest.sheets.own.reader import BEFORE_EXPORTS
from tests.ingest.exports.test_shot_tables import read
from tests.ingest.test_providers import OPTA_MATCH
from tests.provider_inputs import opta_files, whoscored_files


def whoscored(kind, team, player, minute, x, y=50, marks=None, period="FirstHalf"):
    row = {"minute": minute, "second": 0, "team": team, "player_id": player, "x": x, "y": y, "period": period}
    row |= {"type": kind, "outcome_type": "Successful", "end_x": x + 5, "end_y": y}
    return row if marks is None else row | {"qualifiers": str([{"type": {"displayName": it}} for it in marks.split()])}


def test_whoscoreds_table_without_qualifiers():
    held = read(
        [
            whoscored("Pass", "Reds", 7, 1, 60, 90),
            whoscored("KeeperPickup", "Blues", 1, 2, 5),
            whoscored("Pass", "Blues", 7, 3, 40),
            *(whoscored("SavedShot", "Reds", 7, 4, 85), whoscored("Save", "Blues", 4, 4, 12)),
            *(whoscored("SavedShot", "Reds", 7, 5, 85), whoscored("Save", "Blues", 1, 5, 2)),
            whoscored("Goal", "Blues", 4, 6, 3),
            whoscored("Goal", "Blues", 7, 7, 88.5),
            whoscored("Goal", "Reds", 7, 120, 88.5, period="PenaltyShootout"),
        ]
    )
    shots = held["shots"].fillna({"situation": "?"})
    assert shots[["outcome", "situation"]].values.tolist() == [["blocked", "?"], ["saved", "?"], ["goal", "penalty"]]
    assert shots["player_id"].nunique() == 2 and held["actions"]["y"][0] > 60
    assert held["own_goals"]["team_id"].tolist() == ["whoscored:reds"]
    assert held["matches"]["shootout_kicks"][0] == 1 and "cross" in held["matches"]["unrecorded"][0]


def test_soccerdatas_table_gives_actions_unless_it_was_stored_before():
    match = {"game": "2026-10-03 Reds-Blues", "game_id": 5, "league": "ENG-Premier League", "season": 2627}
    events = [
        whoscored("Pass", "Blues", 701, 1, 60, 90, "ThrowIn"),
        whoscored("Pass", "Reds", 702, 2, 90, 95, "Cross"),
        whoscored("Goal", "Reds", 703, 2, 95, 50, "Head"),
        whoscored("Save", "Blues", 704, 9, 10, 50, "OutfielderBlock"),
    ]
    held = read(rows := [match | event for event in events])
    assert held["actions"]["type"].tolist() == ["throw_in", "cross", "shot", "block"]
    told = held["matches"].loc[0, ["match_id", "home_id", "competition", "season"]]
    assert told.tolist() == ["whoscored:5", "whoscored:reds", "Premier League", "2026/2027"]
    assert "actions" not in read(rows, BEFORE_EXPORTS)


def test_a_saved_whoscored_page_is_its_json():
    feed = json.loads(content := whoscored_files(OPTA_MATCH)["match.json"])
    page = "<!DOCTYPE html><script>args = {{\n matchId:5,\n matchCentreData: {},\n other: {{}} }};</script>"
    saved = read(page.format(json.dumps(feed.get("matchCentreData", feed))).encode(), name="page.html")
    pd.testing.assert_frame_equal(saved["actions"], read(content, name="match.json")["actions"])
    with pytest.raises(BadFile, match="without events"):
        read(page.format("null").encode())


def as_json(element):
    children = {}
    for child in element:
        children.setdefault(child.tag, []).append(as_json(child))
    if not children and not element.attrib:
        return element.text
    return {"@attributes": dict(element.attrib)} | {
        tag: own[0] if len(own) == 1 else own for tag, own in children.items()
    }


def test_optas_json_gives_what_its_xml_does(load):
    files = opta_files(OPTA_MATCH)
    f24, f7 = sorted(map(etree.fromstring, files.values()), key=lambda root: root.tag)
    feeds = json.dumps([{"data": {root.tag: as_json(root)}} for root in (f24, f7)]).encode()
    ours, theirs = load({"match.json": feeds}), load(files, "XML")
    for name in ("shots", "own_goals", "teams", "appearances"):
        pd.testing.assert_frame_equal(ours.table(name), theirs.table(name))
    shooter = theirs.table("shots")["player_id"][0]
    assert len({it.table("players").set_index("player_id")["name"][shooter] for it in (ours, theirs)}) == 1


METRICA = b"""\
Team,Type,Subtype,Period,Start Frame,Start Time [s],End Frame,End Time [s],From,To,Start X,Start Y,End X,End Y
Home,PASS,,1,1,1,2,2,Player11,Player9,0.7,0.1,0.9,0.5
Home,SHOT,HEAD-ON TARGET-GOAL,1,1,3,2,4,Player9,,0.9,0.5,1.01,0.5
Away,SHOT,BLOCKED,1,1,60,2,61,Player21,,0.2,0.75,0.1,0.6
Home,SET PIECE,CORNER KICK,2,1,3000,2,3000,Player11,,NaN,NaN,NaN,NaN
Home,PASS,CROSS,2,1,3000,2,3002,Player11,Player9,0,1,0.08,0.5
Home,SHOT,OFF TARGET-OUT,2,1,3002,2,3003,Player9,,0.08,0.5,-0.02,0.6
Home,BALL OUT,WOODWORK-GOAL,2,1,3100,2,3101,Player5,,0.97,0.48,1.01,0.54
"""


def test_metricas_teams_change_ends_and_its_left_winger_stays_on_the_left():
    held = read(METRICA)
    winger = held["actions"][held["actions"]["player_id"].str.endswith("player11")]
    assert winger[["type", "x", "y"]].values.tolist() == [["pass", 73.5, 61.2], ["corner_crossed", 105, 68]]
    assert held["shots"][["x", "y", "outcome", "minute"]].values.tolist() == [
        [94.5, 34, "goal", 0],
        [84, 51, "blocked", 0],
        [96.6, 34, "off_target", 45],
    ]
    assert held["own_goals"]["team_id"].tolist() == held["matches"]["away_id"].tolist()


def impect(number, kind, squad, at_s, x, y=0, **more):
    who = {"id": number, "squadId": squad, "player": {"id": 10 * squad}, "actionType": kind, "action": kind}
    return who | {"gameTime": {"gameTimeInSec": at_s}, "start": {"adjCoordinates": {"x": x, "y": y}}} | more


def test_impects_files_make_one_named_match(add, load):
    events = [
        impect(1, "SHOT", 1, 60, 36, 20, result="FAIL", shot={}),
        impect(2, "BLOCK", 2, 61, -40),
        impect(
            3, "SHOT", 1, 10_060, 41, action="PENALTY_KICK", result="SUCCESS", shot={"targetPoint": {"y": 3, "z": 1}}
        ),
        impect(4, "OWN_GOAL", 1, 12_700, -50),
    ]
    change = {
        "gameTime": {"gameTimeInSec": 10_600},
        "playerId": 11,
        "fromPosition": "BANK",
        "toPosition": "LEFT_WINGER",
    }
    home, away = (
        {"id": n, "players": [{"id": 10 * n}, {"id": 10 * n + 1}], "substitutions": [change] * (n == 1)}
        | {"startingPositions": [{"playerId": 10 * n, "position": "CENTER_FORWARD"}]}
        for n in (1, 2)
    )
    files = {
        "events_12345.json": events,
        "lineups_12345.json": {"id": 12345, "iterationId": 7, "squadHome": home, "squadAway": away},
        "players.json": [{"id": 10, "commonname": "Ada", "birthdate": "2001-02-03", "leg": "LEFT"}],
        "squads.json": [{"id": 1, "name": "Reds", "type": "CLUB", "countryId": 1, "idMappings": []}],
        "iterations.json": [{"id": 7, "season": "23/24", "competition": {"name": "Liga"}, "dataVersion": "V3"}],
    }
    dataset = load({name: json.dumps(content).encode() for name, content in files.items()})
    shots = dataset.shots
    assert shots[["x", "y", "minute", "outcome"]].values.tolist() == [[88.5, 54, 1, "blocked"], [94, 34, 46, "goal"]]
    assert shots.loc[1, ["player", "team", "competition", "season", "end_y"]].tolist() == [
        "Ada",
        "Reds",
        "Liga",
        "2023/2024",
        37,
    ]
    assert dataset.table("own_goals")["team_id"].tolist() == ["impect:2"]
    assert dataset.table("appearances")["on_s"].tolist() == [0, 661, 0]
    assert dataset.table("profiles").loc[0, ["born", "foot"]].tolist() == [pd.Timestamp("2001-02-03"), "left"]
    assert "Impect line-up file" in add({"events_12345.json": json.dumps(events).encode()}, "Alone").problems[0]
