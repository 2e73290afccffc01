import json

import pandas as pd
import pytest

from fairshot.analysis import editing, kpis
from fairshot.analysis.contents import contents
from fairshot.analysis.dataset import open_dataset
from fairshot.views import data
from tests.inputs import as_csv, zipped
from tests.provider_inputs import (
    opta,
    opta_files,
    sportec_files,
    stats_perform_files,
    v2,
    v3,
    whoscored_files,
    wyscout_files,
)

OPTA_MATCH = [
    opta(1, 107, 10, 80, 5, {2: "", 140: 94, 141: 50}),
    opta(16, 111, 10, 94.2, 50, {15: "", 102: 54.8, 103: 19}, second=2),
    opta(15, 211, 20, 88.5, 78.9, {82: "", 72: ""}),
    opta(10, 103, 20, 9, 30, {94: ""}, second=1),
    opta(16, 102, 46, 4, 50, {28: ""}, period=1),
    opta(43, 111, 50, 90, 50),
    opta(18, 110, 60),
    opta(19, 112, 60, marks={44: "Forward"}),
    opta(17, 204, 75, marks={33: ""}),
    opta(16, 211, 76, 86, 52, {9: ""}),
    opta(16, 111, 121, 88.5, 50, {9: ""}, period=5),
]
OPTA_FAMILY = pytest.mark.parametrize("files", [opta_files, stats_perform_files, whoscored_files])


def actions(dataset):
    return pd.concat(dataset.actions())


@OPTA_FAMILY
def test_opta_own_goals_blocks_and_shoot_outs_are_not_shots(load, files):
    dataset = load(files(OPTA_MATCH, score=(1, 2)))
    held = contents(dataset)
    assert (held.shots, held.goals, held.own_goals, held.matches["agree"].all()) == (3, 2, 1, True)
    assert held.matches["shootout_kicks"].sum() == 1
    assert actions(dataset).query("type != 'dribble'")["type"].tolist() == [
        "cross",
        "shot",
        "shot",
        "block",
        "bad_touch",
        "shot_penalty",
    ]


@OPTA_FAMILY
def test_opta_shots_are_placed_by_landmarks_and_know_their_assists(load, files):
    header, blocked, penalty = load(files(OPTA_MATCH)).table("shots").itertuples()
    assert (header.x, header.y, header.end_y, header.end_z) == pytest.approx((99.5, 34, 37.66, 1.22))
    assert (header.body_part, header.assist, header.assist_player_id[-3:]) == ("head", "cross", "107")
    assert (blocked.x, blocked.y, blocked.outcome) == (pytest.approx(94), pytest.approx(54.16), "blocked")
    assert (penalty.x, penalty.y, penalty.situation) == (94, 34, "penalty")


@OPTA_FAMILY
def test_opta_minutes_run_on_one_clock_and_end_at_a_sending_off(load, files):
    spells = load(files(OPTA_MATCH)).table("appearances")
    minutes = ((spells["off_s"] - spells["on_s"]) / 60).set_axis(spells["player_id"].str[-3:])
    assert minutes[["101", "110", "112", "204"]].tolist() == [95, 62, 33, 77]
    assert spells["position"].value_counts()["Forward"] == 5


def test_what_a_provider_does_not_record_is_missing_from_the_kpis(load):
    passes = [opta(1, 100 * (1 + n % 2) + 5, n, marks={140: 60, 141: 50}) for n in range(40)]
    dataset = load(opta_files([*passes, *OPTA_MATCH]))
    found = kpis.kpis(dataset, kpis.KpiSettings("team"))
    assert "pressures" not in [kpi.key for kpi in found.kpis]
    assert found.totals["pressures"].isna().all() and found.totals["blocks"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("files", "missing"),
    [
        (opta_files(OPTA_MATCH), ["F7", "F24"]),
        (stats_perform_files(OPTA_MATCH), ["MA1", "MA3"]),
        (sportec_files([[]]), ["match information", "event"]),
    ],
)
def test_half_a_pair_names_its_partner(add, files, missing):
    for (name, content), partner in zip(files.items(), missing, strict=True):
        [problem] = add({name: content}).problems
        assert problem.startswith(name) and partner in problem.partition("needs")[2]


def test_pairs_find_each_other_across_archives_and_a_corrected_half_needs_no_partner(add, runner):
    first, second = opta_files(OPTA_MATCH, (1, 2), match=1), opta_files(OPTA_MATCH[:2], (1, 0), match=2)
    both = first | second
    halves = {
        f"{kind}.zip": zipped({name: both[name] for name in both if kind in name}) for kind in ("events", "facts")
    }
    assert add(halves).new_matches == 2
    assert contents(open_dataset(runner, "Test")).matches["agree"].all()
    assert add({"again.xml": opta_files(OPTA_MATCH[:3], match=2)["events-2.xml"]}).problems == []
    dataset = open_dataset(runner, "Test")
    assert dataset.table("shots")["match_id"].value_counts().to_dict() == {"opta:1": 3, "opta:2": 2}
    editing.set_undone(dataset, editing.history(dataset)[-1].number, True)
    assert len(open_dataset(runner, "Test").table("shots")) == 4


def test_one_bad_match_among_many_is_reported_and_the_rest_are_read(add):
    files = {name: content for match in range(1, 13) for name, content in opta_files(OPTA_MATCH, match=match).items()}
    files["events-7.xml"] = files["events-7.xml"].replace(b' min="10"', b"")
    report = add({"season.zip": zipped(files)})
    assert report.new_matches == 11
    assert len(report.problems) == 1 and "events-7.xml" in report.problems[0] and "'min'" in report.problems[0]


def test_xml_resolves_no_entities(add, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words")
    files = opta_files(OPTA_MATCH)
    doctype = f'<!DOCTYPE SoccerFeed [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    files["facts-77.xml"] = doctype + files["facts-77.xml"].replace(b"Team 1", b"&e;")
    report = add(files)
    assert not report.files_read and "DOCTYPE" in str(report.problems) and "hidden words" not in str(report)


def test_wyscout_v2_counts_a_goal_once_and_not_a_miss_that_has_its_tag(load):
    events = [
        v2(100, 111, 60, 90, 19, [101, 402, 1208, 1801]),
        v2(91, 201, 61, 0, 0, [101, 1208, 1802], end=(10, 81)),
        v2(85, 211, 120, tags=[1801], end=(40, 50)),
        v2(100, 111, 300, 85, 50, [101, 1214, 1802]),
        v2(34, 201, 330, 5, 50, [1801], end=(60, 50)),
        v2(72, 203, 400, 3, 50, [102]),
    ]
    for score in (None, (2, 0)):
        dataset = load(wyscout_files(events, score), name=str(score))
        goal, miss = dataset.table("shots").itertuples()
        assert (goal.goal, miss.goal, miss.outcome, len(dataset.table("own_goals"))) == (1, 0, "off_target", 1)
    assert contents(dataset).matches["agree"].all()
    assert (goal.x, goal.y) == pytest.approx((94, 54.16))  # level with the spot, at the left side of the box
    assert (goal.end_y, goal.end_z) == pytest.approx((34 + 2.44, 2.44 * 5 / 6))  # and not its end point of (0, 0)
    [has] = [
        block
        for block in data.what_was_read(contents(dataset)).every_block
        if getattr(block, "title", "") == "What it has"
    ]
    assert "coarse" in has.caption


def test_wyscout_v2_on_target_with_the_goal_tag_is_checked_against_the_score(load):
    events = [v2(100, 111, 60, 90, 50, [101, 1203, 1801]), v2(85, 201, 65, 5, 50, [1801], end=(20, 50))]
    assert [load(wyscout_files(events, score), str(score)).table("shots")["goal"][0] for score in ((0, 0), (1, 0))] == [
        0,
        1,
    ]


def test_wyscout_v2_reads_extra_time_a_shoot_out_and_a_last_shot(load):
    events = [
        v2(100, 111, 60, 90, 50, [1203]),
        v2(12, 205, 62, 10, 50, [1401]),  # kloppy would delete the shot before it
        v2(100, 211, 60, 90, 50, [1203], "E1"),
        v2(100, 111, 70, 90, 50, [1203], "E2"),
        v2(35, 211, 5, 89, 50, [101, 1203], "P"),
    ]
    dataset = load(wyscout_files(events))
    assert dataset.table("shots")[["period", "minute"]].values.tolist() == [[1, 1], [3, 91], [4, 106]]
    assert contents(dataset).goals == 0 and dataset.table("matches")["shootout_kicks"][0] == 1


def test_wyscout_public_data_is_lists_of_events_matches_teams_and_players(load):
    events = [
        event | {"matchId": match, "id": 10 * match + n}
        for match in (1, 2)
        for n, event in enumerate([v2(100, 111, 9, 90, 50, [1203]), v2(85, 201, 20)])
    ]
    sides = {2: {"side": "home", "score": 0}, 1: {"side": "away", "score": 0}}
    lists = {
        "events": events,
        "matches": [{"wyId": 1, "dateutc": "2018-05-13 14:00:00", "teamsData": sides}],
        "teams": [{"wyId": team, "officialName": "x", "name": f"Club {team}"} for team in (1, 3)],
        "players": [{"wyId": 111, "shortName": "S. Ag\\u00fcero"}],
    }
    dataset = load({f"{name}.json": json.dumps(records).encode() for name, records in lists.items()})
    assert dataset.table("matches")["home_id"].tolist() == ["wyscout:2", "wyscout:1"]
    assert dataset.table("teams")["name"].tolist() == ["Club 1", "Team 2"]
    assert dataset.table("players")["name"].tolist() == ["S. Agüero"]


def test_wyscout_v3_set_pieces_are_shots_by_their_secondary_type(load):
    shot = {"bodyPart": "left_foot", "isGoal": False, "onTarget": False, "goalZone": "pr", "xg": 0.05}
    ball = {"pass": {"accurate": True, "endLocation": {"x": 94, "y": 50}, "recipient": None}}
    events = [
        v3("corner", 107, 1, 100, 0, ["shot"], shot=shot),
        v3("corner", 107, 2, 100, 0, ["cross"], **ball),
        v3("free_kick", 208, 3, 75, 50, ["free_kick_shot"], shot=shot),
        v3("free_kick", 208, 4, 75, 50, ["shot"], shot=shot),
        v3("penalty", 111, 50, 89, 51, ["goal"], "2H", shot=shot | {"isGoal": True, "goalZone": "gc"}),
        v3("own_goal", 103, 60, 5, 50, period="2H"),
    ]
    dataset = load(wyscout_files(events, (1, 1)))
    shots = dataset.table("shots")
    assert shots["situation"].tolist() == ["corner", "free_kick", "free_kick", "penalty"]
    assert shots["outcome"].tolist() == ["post", "post", "post", "goal"] and set(shots["body_part"]) == {"left_foot"}
    assert contents(dataset).matches["agree"].all()


def test_sportec_teams_attack_the_same_goal_in_both_halves(load):
    def shot(team, ending="<ShotWide/>"):
        return f'<ShotAtGoal Team="{team}" Player="{team}11" TypeOfShot="head">{ending}</ShotAtGoal>'

    first = [(5, 95, 44, shot(1)), (6, 10, 24, shot(2, '<BlockedShot Player="103"/>'))]
    second = [
        (5, 10, 24, shot(1)),
        (6, 95, 44, shot(2, "<SuccessfulShot/>")),
        (7, 12, 35, f'<Penalty Team="1">{shot(1, "<SuccessfulShot/>")}</Penalty>'),
        (8, 2, 34, '<OwnGoal Team="2" Player="203"/>'),
        (15, 0, 0, '<Substitution Team="1" PlayerOut="110" PlayerIn="112"/>'),
    ]
    dataset = load(sportec_files([first, second], (2, 1)))
    assert dataset.table("shots")[["x", "y"]].values.tolist() == [[95, 44]] * 4 + [[94, 34]]
    assert contents(dataset).matches["agree"].all()
    assert actions(dataset).query("type == 'block'")["player_id"].tolist() == ["sportec:103"]
    assert dataset.table("appearances").set_index("player_id")["on_s"]["sportec:112"] == 62 * 60


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("by_name", [False, True])
def test_spadl_is_read_by_ids_or_names_and_turned_or_not(load, turned, by_name):
    def row(team, kind, result, x, y, period=1):
        x, y = (x, y) if turned or team == 1 else (105 - x, 68 - y)
        form = "name" if by_name else "id"
        what = {
            f"type_{form}": kind[by_name],
            f"result_{form}": result[by_name],
            f"bodypart_{form}": ("head/other" if by_name else 3),
        }
        return (
            {"game_id": 4, "period_id": period, "time_seconds": x, "team_id": team, "player_id": f"{team}1.0"}
            | what
            | {"start_x": x, "start_y": y, "end_x": x, "end_y": y}
        )

    shot, goal = (11, "shot"), (1, "success")
    rows = [
        row(1, shot, goal, 95, 40),
        row(2, shot, (0, "fail"), 95, 40, 2),
        row(2, shot, (3, "owngoal"), 3, 34),
        row(2, (12, "shot_penalty"), goal, 94, 34, 5),
    ]
    dataset = load({"actions.csv": as_csv(rows)})
    assert dataset.table("shots")[["x", "y", "goal", "body_part", "player_id"]].values.tolist() == [
        [95, 40, 1, "head", "spadl:11"],
        [95, 40, 0, "head", "spadl:21"],
    ]
    assert dataset.table("own_goals")["team_id"].tolist() == ["spadl:1"]
