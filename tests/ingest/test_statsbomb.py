import json
import random

import pandas as pd
import pytest

from fairshot.errors import BadFile
from fairshot.features.data.analysis import export
from fairshot.features.data.analysis.contents import contents
from fairshot.ingest import formats
from fairshot.methods.kpi.ball_in_play import seconds_in_play
from tests.inputs import AWAY, HOME, Match, fixtures, named, person


def read(match, table="shots"):
    return formats.read_file(match.bytes(), "1001.json").tables[table].to_pandas()


def test_own_goal_is_two_events_one_goal_and_no_shot(load):
    match = Match().shot(outcome="Goal").add("Own Goal For", team=AWAY).add("Own Goal Against", 102, location=[3, 40])
    held = contents(load({"1001.json": match.bytes(), "matches.json": fixtures((1001, 1, 1))}))
    assert (held.shots, held.goals, held.own_goals) == (1, 1, 1)
    assert held.matches[["home_goals", "away_goals", "agree"]].values.tolist() == [[1, 1, True]]
    assert read(match, "actions")["result"].tolist() == ["success", "owngoal"]


def test_shoot_out_is_neither_shots_nor_score_nor_minutes(load):
    match = Match().shot().whistle(1, 2700).shot(outcome="Goal", kind="Penalty", period=5, at=100)
    held = contents(load({"1001.json": match.bytes(), "matches.json": fixtures((1001, 0, 0))}))
    assert (held.shots, held.goals) == (1, 0)
    assert held.matches[["agree", "shootout_kicks", "length_s"]].values.tolist() == [[True, 1, 2700]]


def test_left_wing_shot_has_a_high_y_and_a_penalty_is_eleven_metres_out():
    shots = read(Match().shot(location=(102, 18)).shot(kind="Penalty"))
    assert shots[["x", "y"]].values.tolist() == [pytest.approx([88.5, 54.16]), pytest.approx([94, 34])]
    assert shots["situation"].tolist() == ["open_play", "penalty"]


def test_events_belong_to_the_acting_team_whoever_has_possession():
    match = Match().shot(211, location=(114, 40), possession_team=HOME)
    match.add(
        "Duel", 202, location=[12, 40], possession_team=HOME, duel={"type": named("Tackle"), "outcome": named("Won")}
    )
    assert read(match)[["team_id", "opponent_id", "x"]].values.tolist() == [["statsbomb:2", "statsbomb:1", 99.5]]
    tackle = read(match, "actions").iloc[1]
    assert tackle[["type", "team_id", "possession_team_id", "x"]].tolist() == [
        "tackle",
        "statsbomb:2",
        "statsbomb:1",
        11,
    ]


def test_minutes_run_on_one_clock_and_end_at_a_sending_off():
    match = (
        Match().add("Foul Committed", 202, at=46 * 60, foul_committed={"card": named("Red Card")}).whistle(1, 48 * 60)
    )
    match.add(
        "Substitution", 111, period=2, at=60, substitution={"replacement": person(112)}, position=named("Left Wing")
    )
    match.add("Bad Behaviour", 111, period=2, at=600, bad_behaviour={"card": named("Red Card")})  # on the bench by now
    match.whistle(2, 50 * 60).whistle(3, 15 * 60).whistle(4, 16 * 60)
    spells = read(match, "appearances").set_index("player_id")
    minutes = (spells["off_s"] - spells["on_s"]) / 60
    assert minutes[[f"statsbomb:{n}" for n in (101, 111, 112, 202)]].tolist() == [129, 49, 80, 46]
    assert spells.index[spells["sent_off"]].tolist() == ["statsbomb:202"]
    assert spells.loc["statsbomb:112", ["position", "starter"]].tolist() == ["Forward", False]


def test_missing_stays_missing():
    match = Match().shot(location=None).shot(frame=[("defender", [110, 40])]).add("Block", 203)
    assert read(match)["x"].isna().tolist() == [True, False]
    assert read(match, "freeze_frames")["keeper"].tolist() == [False]
    assert read(match, "actions").iloc[-1][["x", "end_x"]].isna().all()


def test_the_build_up_is_read_from_the_events_before():
    match = Match().add("Pass", 109, at=590, location=[102, 18], **{"pass": {"cross": True, "end_location": [110, 40]}})
    match.shot(at=592, extra={"key_pass_id": match.events[-1]["id"]}).shot(110, at=594)
    match.add("Dribble", 110, at=700).add("Carry", 110, at=700, location=[102, 40], carry={"end_location": [108, 40]})
    shots = read(match.shot(110, at=702))
    assert shots["assist"].tolist() == ["cross", "none", "none"]
    assert shots["lead_up"].tolist() == ["none", "rebound", "take_on"]
    assert shots["carry_m"].tolist() == pytest.approx([0, 0, 5.5])
    assert shots.loc[0, ["assist_player_id", "assist_x"]].tolist() == ["statsbomb:109", 88.5]


def test_a_corner_is_open_play_again_after_fifteen_seconds():
    corner = {"play_pattern": named("From Corner")}
    match = Match().add("Pass", 109, at=600, **{"pass": {"type": named("Corner")}}, **corner)
    assert read(match.shot(at=603, **corner).shot(at=640, **corner))["situation"].tolist() == ["corner", "open_play"]


def test_match_and_line_up_files_add_dates_and_usual_names_whenever_they_come(load):
    first = export.shot_table(load({"premier-league-2015-16/1001.json": Match().shot().bytes()})).iloc[0]
    assert first[["competition", "season", "player"]].tolist() == ["Premier League", "2015/2016", "Player 111"]
    assert pd.isna(first["date"])
    lineup = json.dumps([{"team_id": 1, "lineup": [{"player_id": 111, "player_nickname": "Kun"}]}]).encode()
    later = export.shot_table(load({"27.json": fixtures((1001, 0, 0), (1002, 5, 5)), "1001.json": lineup}))
    assert later[["competition", "date", "player", "match"]].values.tolist() == [
        ["Test League", "2024-03-02", "Kun", "1001"]
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_saved_by_windows_reads_the_same(encoding):
    match = Match(home={"id": 1, "name": "Málaga"}).shot()
    saved = json.dumps(match.events, indent=2, ensure_ascii=False).encode(encoding)
    assert formats.read_file(saved, "1001.json") == formats.read_file(match.bytes(), "1001.json")


def test_the_order_of_events_in_the_file_does_not_matter():
    match = Match().shot(at=10).shot(211, at=12).shot(at=900, period=2)
    expected = read(match)
    match.events.reverse()
    pd.testing.assert_frame_equal(read(match), expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (Match().shot().bytes()[:-30], "JSON is broken"),
        (Match().shot(location=(1080, 400)).bytes(), "location"),
        (Match().shot(outcome="Gaol").bytes(), "'Gaol'"),
        (Match().shot(timestamp="noon").bytes(), "timestamp"),
        (json.dumps(Match("a").events + Match("b").events).encode(), "several matches"),
        (Match().shot(kind="PENALTY").bytes(), "'PENALTY'"),
        (Match().shot(type=named("SHOT")).bytes(), "'SHOT'"),
        (b'{"timestamp": 1, "period": 1, "type": 1}', "no format"),
        (b"[]", "no events"),
        (b"", "empty"),
        (b"<html>404</html>", "does not hold JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_their_cause(content, cause):
    with pytest.raises(BadFile, match=cause):
        formats.read_file(content, "1001.json")


def test_any_damaged_field_gives_a_result_or_a_message():
    rng, outcomes = random.Random(0), set()
    whole = (
        Match().shot(frame=[("keeper", [119, 40])]).add("Substitution", 111, substitution={"replacement": person(112)})
    )
    for _ in range(400):
        events = json.loads(whole.bytes())
        target = rng.choice(events)
        while isinstance(inner := target[key := rng.choice(list(target))], dict) and rng.random() < 0.7:
            target = inner
        target[key] = rng.choice([None, -1, 10**30, 1e300, "", "x", [], {}, [None], True])
        try:
            outcomes.add(formats.read_file(json.dumps(events).encode(), "1001.json").format)
        except BadFile:
            outcomes.add("refused")
    assert outcomes == {"StatsBomb events", "refused"}


def test_a_pass_that_wins_the_ball_is_also_an_interception_or_a_recovery(load):
    def won(kind):
        return {"location": [60, 40], "duration": 2.0, "pass": {"type": named(kind), "end_location": [70, 40]}}

    match = Match().add("Pass", 105, at=10, **won("Interception")).add("Pass", 106, at=14, **won("Recovery"))
    done = pd.concat(load({"1001.json": match.bytes()}).action_parts())
    assert done["type"].tolist() == ["interception", "pass", "recovery", "pass"]
    assert done["action_id"].is_unique and done["order"].is_unique and done["possession"].nunique() == 1
    assert done["action_id"][1] == f"statsbomb:{match.events[2]['id']}"
    assert seconds_in_play(done).tolist() == [0, 4, 0, 2]


def test_a_set_piece_ends_when_the_other_side_has_the_ball(load):
    match, corner = Match(), {"play_pattern": named("From Corner"), "possession_team": HOME}
    for at, reply, shooter in ((100, "Clearance", 111), (200, "Carry", 111), (300, "Clearance", 211)):
        match.add("Pass", 107, at=at, **corner, **{"pass": {"type": named("Corner")}})
        match.add(reply, 204, at=at + 2, **corner).shot(shooter, at=at + 9, **corner)
    situations = load({"1001.json": match.bytes()}).table("shots")["situation"]
    assert situations.tolist() == ["corner", "open_play", "open_play"]


def test_a_shot_well_beyond_the_touchline_is_named(add):
    match = Match().shot(location=(100, 110))
    assert f"event {match.events[-1]['id']} the location (100, 110)" in add({"1001.json": match.bytes()}).problems[0]
