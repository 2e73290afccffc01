"""Recipients, tags, possessions, phases and line-ups, on tiny matches."""

import io
import json

import pandas as pd
import pytest

from fairshot.features.kpis.analysis import kpis
from fairshot.ingest import formats
from fairshot.ingest.assembly.line_ups import line_ups
from fairshot.ingest.providers import pairs
from fairshot.ingest.providers.game import Game, Play
from fairshot.ingest.providers.game_tables import as_reading
from fairshot.shell import cli
from tests import flat_exports
from tests.inputs import HOME, Match, as_csv, named, person
from tests.provider_inputs import (
    PLAYERS,
    opta,
    opta_files,
    sportec_files,
    stats_perform_files,
    v2,
    v3,
    whoscored_files,
    wyscout_files,
    wyscout_list,
)


def read(files, provider=None):
    contents = list(files.values())
    reading = (
        pairs.read_pair(provider, *contents, "a") if provider else formats.read_file(contents[0], next(iter(files)))
    )
    return {name: table.to_pandas() for name, table in reading.tables.items()}


def played(*plays):
    """Each is (second, player, type, start, end), and then perhaps a result and tags. It has no carries added."""
    made = [
        Play(str(n), 1, at, str(player // 100), str(player), kind, next(iter(more), "success"), start, end)
        for n, (at, player, kind, start, end, *more) in enumerate(plays)
    ]
    for play, given in zip(made, plays, strict=True):
        play.tags = frozenset(given[6:])
    game = Game("opta", "1", {"1": "A", "2": "B"}, made, len(made), (), carries_recorded=True)
    return as_reading("", [game], "").tables["actions"].to_pandas()


def shirts(ids):
    return [None if pd.isna(one) else int(one[-3:]) for one in ids]


@pytest.mark.parametrize(
    ("action", "tags"),
    [
        (("pass", (40, 5), (40, 60)), "switch"),
        (("pass", (40, 20), (40, 50)), ""),
        (("dribble", (40, 5), (40, 60)), ""),
        (("cross", (103, 50), (94, 36), "fail"), "cutback"),
        (("cross", (103, 50), (94, 36), "fail", "high"), "high"),
        (("pass", (103, 38), (94, 36), "fail"), ""),
        (("pass", (65, 34), (75, 34)), "progressive"),
        (("pass", (65, 34), (74, 34)), ""),
        (("dribble", (87, 34), (89, 34)), "box_entry"),
        (("pass", (70, 34), (95, 34), "fail"), ""),
        (("pass", None, (95, 34)), ""),
        (("pass", (40, 20), (40, 30), "success", "switch", "key_pass"), ""),
        (("corner_crossed", (105, 0), (101, 28), "fail", "inswinging"), "inswinging|near_post"),
        (("corner_crossed", (105, 68), (101, 28), "fail"), "switch|far_post"),
        (("freekick_crossed", (75, 55), (97, 34)), "central"),
    ],
)
def test_a_tag_follows_from_the_coordinates_and_not_from_the_provider(action, tags):
    assert played((1, 105, *action))["tags"].tolist() == [tags]


def test_the_recipient_is_the_next_team_mate_on_the_ball_and_a_key_pass_leads_straight_to_a_shot():
    here, box = (60, 34), (95, 34)
    done = played(
        (1, 105, "pass", here, here),
        (2, 205, "tackle", here, None, "fail"),
        (3, 106, "pass", here, here, "fail"),
        (4, 107, "pass", here, here),
        (5, 108, "throw_in", here, here),
        (6, 109, "take_on", box, None),
        (7, 109, "shot", box, None, "fail"),
        (8, 110, "pass", box, box),
        (9, 204, "clearance", here, None),
        (10, 111, "shot", box, None, "fail"),
    )
    assert shirts(done["recipient_id"]) == [106, None, None, None, 109, None, None, None, None, None]
    assert done.index[done["tags"].str.contains("key_pass")].tolist() == [4]


def test_a_possession_outlasts_a_stray_touch_and_ends_at_control_a_restart_or_a_goal():
    at = (50, 34)
    done = played(
        (1, 105, "pass", at, at, "fail"),
        (2, 205, "pass", at, at, "fail"),
        (3, 106, "pass", at, at, "fail"),
        (4, 205, "pass", at, at),
        (5, 206, "pass", at, at),
        (30, 207, "throw_in", at, at),
        (31, 208, "shot", at, None),
        (90, 111, "pass", at, at, "fail"),
    )
    assert done["possession"].tolist() == [1, 1, 1, 2, 2, 3, 3, 4]
    assert "".join(done["possession_team_id"].str[-1]) == "11122221"


def test_the_phase_is_that_of_the_team_with_the_ball():
    done = played(
        (1, 101, "goalkick", (5, 34), (40, 34)),
        (5, 105, "pass", (40, 34), (80, 34)),
        (8, 204, "tackle", (25, 34), None),
        (30, 107, "corner_crossed", (105, 0), (99, 34)),
        (32, 111, "pass", (99, 34), (90, 34)),
        (50, 110, "pass", (90, 34), (85, 34), "fail"),
        (52, 204, "pass", (20, 34), (50, 34)),
        (55, 208, "pass", (50, 34), (90, 34)),
        (59, 211, "shot", (90, 34), None, "fail"),
    )
    assert done["phase"].tolist() == [
        *("build_up", "progression", "final_third", "set_piece", "set_piece", "final_third"),
        *["counter"] * 3,
    ]


@pytest.mark.parametrize(("seconds", "phase"), [(5, "counter"), (9, "progression")])
def test_a_counter_is_told_by_its_speed_even_if_it_stops_short_of_the_final_third(seconds, phase):
    done = played(
        (1, 101, "goalkick", (5, 34), (80, 34), "fail"),
        (10, 204, "pass", (20, 34), (35, 34)),
        (12, 206, "pass", (35, 34), (55, 34)),
        (10 + seconds, 208, "pass", (55, 34), (80, 34), "fail"),
    )
    assert done["phase"].iloc[-1] == phase


def statsbomb_match():
    match = Match()
    ball = {"end_location": [110, 40], "recipient": person(111), "height": named("High Pass"), "aerial_won": True}
    match.add("Duel", 204, at=10, location=[40, 70], duel={"type": named("Aerial Lost")})
    match.add("Pass", 109, at=10, location=[80, 10], under_pressure=True, position=named("Left Wing"), **{"pass": ball})
    match.shot(
        at=12,
        frame=[("keeper", [119, 40])],
        extra={"key_pass_id": match.events[-1]["id"]},
        position=named("Center Forward"),
    )
    corner = {"end_location": [114, 34], "type": named("Corner"), "technique": named("Inswinging")}
    missed = {"outcome": named("Incomplete"), "recipient": person(211), "height": named("High Pass")}
    match.add("Pass", 207, at=60, location=[120, 0], **{"pass": corner | missed})
    match.add("Foul Committed", 205, at=100, location=[60, 40], foul_committed={"card": named("Red Card")})
    match.add("Substitution", 109, at=200, position=named("Left Wing"), substitution={"replacement": person(112)})
    shifted = [{"player": person(112), "position": named("Right Wing Back")}]
    match.add("Tactical Shift", team=HOME, at=300, tactics={"formation": 352, "lineup": shifted})
    return match.add("Pressure", 112, at=350, location=[60, 70], position=named("Right Wing Back")).whistle(1, 400)


def test_the_command_prints_statsbombs_aerials_cards_substitutions_and_tags(capsys, tmp_path):
    (file := tmp_path / "1001.json").write_bytes(statsbomb_match().bytes())
    assert cli.main(["actions", str(file)]) == 0
    printed = capsys.readouterr().out
    assert printed.partition("\n")[0].strip() == (
        "action_id,match,period,minute,elapsed_s,possession,phase,team,player_id,player,recipient_id,"
        "type,result,body_part,x,y,end_x,end_y,tags"
    )
    rows = pd.read_csv(io.StringIO(printed), dtype="str").fillna("")
    assert rows[["minute", "player_id", "recipient_id", "type", "result", "tags"]].values.tolist() == [
        ["0", "204", "", "aerial", "fail", ""],
        ["0", "109", "", "aerial", "success", "under_pressure"],
        ["0", "109", "111", "pass", "success", "high|under_pressure|progressive|box_entry|key_pass"],
        ["0", "111", "", "shot", "fail", ""],
        ["1", "207", "", "corner_crossed", "fail", "high|inswinging|near_post"],
        ["1", "205", "", "foul", "red_card", ""],
        ["1", "205", "", "card", "red_card", ""],
        ["3", "109", "112", "substitution", "", ""],
        ["5", "112", "", "pressure", "", ""],
    ]
    assert rows["action_id"].is_unique


@pytest.mark.parametrize("flatten", [None, flat_exports.statsbombpy, flat_exports.statsbombr])
def test_line_ups_follow_substitutions_and_changes_of_shape(flatten):
    match = statsbomb_match()
    tables = read(flat_exports.files(flatten, match.events) if flatten else {"1001.json": match.bytes()})
    rows = line_ups(tables["appearances"], tables["shapes"]).sort_values("from_s")
    wide = rows[rows["player_id"].isin(["statsbomb:109", "statsbomb:112"])]
    assert wide[["from_s", "to_s", "formation", "position"]].values.tolist() == [
        [0, 200, "4-3-3", "LW"],
        [200, 300, "4-3-3", "LW"],
        [300, 400, "3-5-2", "RWB"],
    ]
    if not flatten:
        assert rows[rows["team_id"] == "statsbomb:2"].groupby("from_s").size().to_dict() == {0: 11, 100: 10}


@pytest.mark.parametrize(
    ("files", "provider"), [(opta_files, "opta"), (stats_perform_files, "statsperform"), (whoscored_files, None)]
)
def test_optas_slots_are_positions_and_its_qualifiers_tags(files, provider):
    slots = {30: ",".join(map(str, PLAYERS[1])), 131: "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0", 130: 8}
    events = [
        opta(34, 100, 0, marks=slots, period=16),
        opta(1, 105, 5, marks={155: "", 4: "", 140: 52, 141: 50}),
        opta(44, 204, 5, second=2),
        opta(44, 109, 5, second=2, outcome=0),
        opta(17, 204, 45, marks={31: ""}, period=10),
        *(opta(18, player, 60) for player in (111, 104)),
        opta(19, 112, 60, marks={145: 9}),
    ]
    tables = read(files(events), provider)
    done = tables["actions"]
    assert done["type"].tolist() == ["pass", "aerial", "aerial", "card", "substitution"]
    assert done["result"].tolist()[1:4] == ["success", "fail", "yellow_card"] and done["tags"][0] == "high|through_ball"
    assert shirts(done["recipient_id"]) == [109, None, None, None, 112] and shirts(done["player_id"])[-1] == 111
    rows = line_ups(tables["appearances"], tables["shapes"]).dropna(subset="formation")
    positions = dict(zip(shirts(rows["player_id"]), rows["position"], strict=True))
    assert (positions[111], positions[102], positions[112], set(rows["formation"])) == ("LW", "RB", "ST", {"4-2-3-1"})
    assert "under_pressure" in tables["matches"]["unrecorded_tags"][0]


def test_wyscout_2_takes_its_substitutions_from_the_list_and_its_aerials_and_cards_move_no_kpi(load):
    passes = [v2(85, 105 + 100 * (n % 2), 20 * n, tags=[1801], end=(60, 50)) for n in range(10)]
    more = [v2(10, 109, 3, tags=[703]), v2(10, 204, 3, tags=[701]), v2(24, 204, 25, tags=[1702])]
    plain = load(wyscout_files(passes) | wyscout_list(), "Plain")
    rich = load(wyscout_files(passes + more) | wyscout_list(changes=[(2, 110, 112)]))
    done = rich.actions
    assert done.query("type != 'pass'")[["order", "type", "player_id"]].values.tolist() == [
        [1, "aerial", "109"],
        [2, "aerial", "204"],
        [4, "card", "204"],
        [8, "substitution", "110"],
    ]
    assert done["recipient_id"].dropna().tolist() == ["109", "112"] and rich.matches["actions"][0] == len(done)
    assert "substitution" not in rich.matches["unrecorded"][0] and len(rich.table("line_ups")) == 33
    pd.testing.assert_frame_equal(*(kpis.kpis(it, kpis.KpiSettings("team")).totals for it in (plain, rich)))


def test_shots_with_cards_are_not_a_fully_recorded_match(load):
    cards = [opta(17, 204 + n, 10 + n, marks={31: ""}) for n in range(5)]
    assert load(whoscored_files([opta(13, 111, 5, 90), *cards])).fully_recorded().empty


def test_wyscout_3_names_its_recipients_and_marks_pressure():
    ball = {"accurate": True, "height": "high", "endLocation": {"x": 55, "y": 50}, "recipient": {"id": 108}}
    events = [
        v3("pass", 105, 1, secondary=["under_pressure", "through_pass"], **{"pass": ball}),
        v3("duel", 204, 2, secondary=["aerial_duel"], aerialDuel={"firstTouch": False}),
    ]
    done = read(wyscout_files(events))["actions"]
    assert (done["tags"][0], done["recipient_id"][0]) == ("high|through_ball|under_pressure", "wyscout:108")
    assert done.loc[1, ["type", "result"]].tolist() == ["aerial", "fail"]


def left_wing_passes():
    """Each as its provider draws a pass from the left wing, in the last quarter of the pitch."""
    sportec = '<Play Team="2" Player="209" Evaluation="successful" Recipient="210"><Pass/></Play>'
    spadl = {"game_id": 1, "period_id": 1, "time_seconds": 1, "result_name": "fail", "end_x": 0, "end_y": 34}
    away = spadl | {"team_id": 2, "player_id": 209, "type_name": "cross", "start_x": 15, "start_y": 6}
    home = spadl | {"team_id": 1, "player_id": 109, "type_name": "shot", "start_x": 95, "start_y": 34}
    statsbomb = Match().add("Pass", 209, location=[100, 8], **{"pass": {}})
    return {
        "StatsBomb": ({"1.json": json.dumps(statsbomb.events).encode()}, None),
        "Opta": (opta_files([opta(1, 209, 5, 85, 90)]), "opta"),
        "Stats Perform": (stats_perform_files([opta(1, 209, 5, 85, 90)]), "statsperform"),
        "WhoScored": (whoscored_files([opta(1, 209, 5, 85, 90)]), None),
        "Wyscout 2": (wyscout_files([v2(85, 209, 5, 85, 10)]), None),
        "Wyscout 3": (wyscout_files([v3("pass", 209, 5, 85, 10)]), None),
        "Sportec": (sportec_files([[(5, 15, 6, sportec)]]), "sportec"),
        "SPADL": ({"a.csv": as_csv([away, home])}, None),
    }


@pytest.mark.parametrize("provider", left_wing_passes())
def test_a_left_winger_is_on_the_left_in_every_format(provider):
    [action] = read(*left_wing_passes()[provider])["actions"].query("player_id.str.endswith('209')").itertuples()
    assert action.x > 80 and action.y > 58


@pytest.mark.parametrize("provider", ["wyscout", "opta"])
def test_how_the_ball_came_to_a_shot_and_no_timing_where_goals_are_stamped_late(provider):
    def shot_at(second):
        plays = [
            Play("0", 1, 1, "1", "101", "pass", "success", (20, 30), (60, 10)),
            Play("1", 1, 8, "1", "102", "pass", "success", (60, 10), (95, 10)),
            Play("2", 1, 10, "2", "201", "pressure", "success", (10, 58)),
            Play("3", 1, 11, "1", "103", "cross", "success", (95, 10), (95, 34), tags=frozenset({"high"})),
            Play("4", 1, second, "1", "104", "aerial", "success", (95, 34)),
            Play("5", 1, second, "1", "104", "shot", "fail", (95, 34), body_part="head"),
        ]
        game = Game(provider, "1", {"1": "A", "2": "B"}, plays, len(plays), (), carries_recorded=True)
        shots = as_reading("", [game], "").tables["shots"].to_pandas()
        return (
            shots.loc[0, ["pass_high", "contested", "advance_m", "pass_speed_mps", "since_pressure_s"]]
            .dropna()
            .tolist()
        )

    timed = provider == "wyscout"
    assert shot_at(13) == [1, 1, 35, *[12, 3] * timed]
    assert shot_at(14) == [1, 1, 35, *[8, 4] * timed]
