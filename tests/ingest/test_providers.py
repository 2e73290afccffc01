import json

import pandas as pd
import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import editing
from fairshot.features.data.analysis.contents import contents
from fairshot.features.data.views import data
from fairshot.features.kpis.analysis import kpis
from tests.inputs import as_csv, zipped
from tests.provider_inputs import (
    opta,
    opta_files,
    sportec_files,
    stats_perform_files,
    stats_perform_xml_files,
    v2,
    v3,
    whoscored_files,
    wyscout_files,
    wyscout_list,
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
OPTA_FAMILY = pytest.mark.parametrize(
    "files", [opta_files, stats_perform_files, stats_perform_xml_files, whoscored_files]
)


def actions(dataset):
    return pd.concat(dataset.action_parts())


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
        "substitution",
        "card",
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
        v2(12, 205, 62, 10, 50, [1401]),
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
        "players": [{"wyId": 111, "shortName": "S. Ag\\u00fcero", "birthDate": "1988-06-02", "height": 0}],
    }
    dataset = load({f"{name}.json": json.dumps(records).encode() for name, records in lists.items()})
    assert dataset.table("matches")["home_id"].tolist() == ["wyscout:2", "wyscout:1"]
    assert dataset.table("teams")["name"].tolist() == ["Club 1", "Team 2"]
    assert dataset.table("players")["name"].tolist() == ["S. Agüero"]
    [profile] = dataset.table("profiles").itertuples()
    assert f"{profile.born:%F}" == "1988-06-02" and pd.isna(profile.height_cm)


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


def minutes(dataset):
    spells = dataset.table("appearances")
    return ((spells["off_s"] - spells["on_s"]) / 60).set_axis(spells["player_id"].str[-3:].astype(int))


@OPTA_FAMILY
def test_opta_a_hurt_player_who_returns_plays_on_and_a_change_in_the_interval_counts(load, files):
    hurt = [opta(20, 104, 10), opta(21, 104, 13), opta(20, 205, 20), opta(21, 205, 22), opta(20, 205, 30)]
    change = [opta(18, 110, 45, period=10), opta(19, 112, 45, period=10)]
    played = minutes(load(files([opta(1, 107, 5), *hurt, *change])))
    assert played[[104, 205, 110, 112]].tolist() == [95, 30, 47, 48]


@OPTA_FAMILY
def test_opta_a_deflected_pass_is_complete_only_if_it_reaches_a_team_mate(load, files):
    def deflected(minute, player, marks=None):
        ball = opta(1, 107, minute, marks={140: 52, 141: 50}, outcome=0)
        return [ball, opta(61, 204, minute, second=1), opta(1, player, minute, 83, 50, marks, second=2)]

    events = [*deflected(1, 108), *deflected(2, 205), *deflected(3, 108, {107: ""})]
    passes = actions(load(files(events))).query("player_id.str.endswith('107')")
    assert passes["result"].tolist() == ["success", "fail", "fail"]
    assert passes["end_x"].iloc[0] == pytest.approx(88.5)


def test_whoscored_reads_events_without_an_id_or_an_outcome_and_dates_its_season(load):
    feed = json.loads(whoscored_files(OPTA_MATCH)["match.json"])
    match = feed["matchCentreData"]
    del match["events"][0]["id"], match["events"][2]["id"], match["events"][2]["outcomeType"]
    match["home"]["countryName"] = match["away"]["countryName"] = "England"
    dataset = load({"match.json": json.dumps(feed).encode()})
    assert actions(dataset)["result"].isna().tolist()[:2] == [True, False]
    assert dataset.table("shots")["shot_id"][0] == "whoscored:5-4"
    assert dataset.table("matches")["season"][0] == "2023/2024"


def one_shot(provider, x):
    """With the id that its file gives the shot."""
    shot = '<ShotAtGoal Team="1" Player="111"><ShotWide/></ShotAtGoal>'
    return {
        "opta": (opta_files([opta(13, 111, 5, x)]), "77003"),
        "whoscored": (whoscored_files([opta(13, 111, 5, x)]), "5-3"),
        "v2": (wyscout_files([v2(100, 111, 5, x)]), "1"),
        "v3": (wyscout_files([v3("shot", 111, 5, x)]), "1"),
        "sportec": (sportec_files([[(5, 1.05 * x, 34, shot)]]), "1"),
    }[provider]


@pytest.mark.parametrize("provider", ["opta", "whoscored", "v2", "v3", "sportec"])
def test_a_shot_just_over_the_line_is_put_on_it_and_one_well_off_is_named(add, load, provider):
    assert load(one_shot(provider, 101.5)[0]).table("shots")["x"].tolist() == [105]
    for x in (250, float("inf"), float("nan")):
        files, event = one_shot(provider, x)
        [problem] = add(files, "Other").problems
        assert f"event {event} the location" in problem and "well off" in problem


def test_a_set_piece_ends_when_the_other_side_has_the_ball(load):
    def corner(second, reply):
        return [v2(30, 107, second, 100, 0, [1802]), reply, v2(100, 111, second + 8, 88, 50, [1203])]

    events = [
        *corner(100, v2(71, 204, 102, 5)),
        *corner(200, v2(82, 204, 202, 5, tags=[1802])),
        *corner(300, v2(85, 204, 302, 5, tags=[1801])),
    ]
    assert load(wyscout_files(events)).table("shots")["situation"].tolist() == ["corner", "corner", "open_play"]


def test_wyscout_v2_goals_off_the_post_and_straight_from_a_corner(load):
    events = [
        v2(100, 111, 60, 90, 50, [101, 1218, 1802]),
        v2(30, 107, 300, 100, 100, [101, 1802]),
        v2(91, 201, 303, 0, 0, [101, 1802]),
        v2(85, 211, 360, 30, 40, [1801]),  # the kick-off was lost in a replay
    ]
    shots = load(wyscout_files(events)).table("shots")
    assert shots[["outcome", "goal", "situation"]].values.tolist() == [["goal", 1, "open_play"], ["goal", 1, "corner"]]


@pytest.mark.parametrize("list_first", [False, True])
@pytest.mark.parametrize(("score", "outcomes"), [(0, ["off_target", "saved"]), (2, ["goal", "goal"])])
def test_wyscout_a_score_sheet_settles_doubtful_goals_whenever_it_comes(load, list_first, score, outcomes):
    events = wyscout_files([v2(100, 111, 60, 90, 50, [101, 1214, 1802]), v2(100, 111, 99, 90, 50, [101, 1203, 1801])])
    for files in [events, wyscout_list((score, 0))][:: -1 if list_first else 1]:
        dataset = load(files)
    assert dataset.table("shots")["outcome"].tolist() == outcomes and contents(dataset).matches["agree"].all()
    assert (actions(dataset)["result"] == "success").sum() == score


def test_wyscout_v2_only_real_fouls_are_fouls_and_a_goal_kick_can_be_lost(load):
    fouls = [v2(kind, 100 + kind - 19, kind) for kind in range(20, 28)]
    kicks = [v2(34, 101, 50), v2(85, 205, 53), v2(34, 101, 90), v2(85, 105, 93)]
    done = actions(load(wyscout_files([*fouls, *kicks])))
    assert done.query("type == 'foul'")["player_id"].str[-1].tolist() == ["1", "2", "6", "8"]
    assert done.query("type == 'goalkick'")["result"].tolist() == ["fail", "success"]


@pytest.mark.parametrize("list_first", [False, True])
def test_wyscout_lists_give_minutes_positions_and_the_season(load, list_first):
    events = [
        v2(20, 203, 46 * 60, tags=[1701]),
        v2(85, 105, 47 * 60),
        v2(20, 204, 60, tags=[1703], period="2H"),  # by mistake, since he plays on
        v2(85, 204, 49 * 60, period="2H"),
    ]
    players = [{"wyId": 112, "shortName": "Late", "role": {"name": "Forward"}}]
    changes = [(46, 110, 113), (93, 109, 112), (61, 210, 212)]
    lists = wyscout_list(changes=changes, red_cards={203: 47, 205: 81, 210: 70})
    lists["players.json"] = json.dumps(players).encode()
    for files in [wyscout_files(events), lists][:: -1 if list_first else 1]:
        dataset = load(files)
    played, spells = minutes(dataset), dataset.table("appearances").set_index("player_id")
    assert played[[101, 110, 113, 112, 203, 204, 205, 210]].tolist() == [96, 47, 49, 1.5, 46, 96, 82.5, 62.5]
    assert played[played.index < 200].sum() == 11 * 96 and spells["sent_off"].sum() == 2
    assert spells.loc["wyscout:112", ["position", "starter"]].tolist() == ["Forward", False]
    assert "Late" in set(dataset.table("players")["name"])
    assert dataset.table("matches")[["competition", "season"]].values.tolist() == [["Premier League", "2017/2018"]]


def test_wyscout_a_change_in_extra_time_is_not_in_stoppage_time(load):
    ends = [v2(85, 105, 60 * length, period=p) for p, length in (("1H", 46), ("2H", 50), ("E1", 16), ("E2", 15))]
    lists = wyscout_list(changes=[(97, 110, 112), (106, 210, 212)], competition=28, day="2018-07-01")
    dataset = load(wyscout_files(ends) | lists)
    assert minutes(dataset)[[101, 112, 212]].tolist() == [127, 24.5, 15]
    assert dataset.table("matches")[["competition", "season"]].values.tolist() == [["World Cup", "2018"]]


def test_wyscout_v3_an_infraction_without_a_foul_is_no_action(load):
    events = [
        v3("shot", 111, 5, 90, shot={"isGoal": True, "onTarget": True, "goalZone": "gc"}),
        v3("infraction", 204, 6),
        v3("infraction", 204, 7, secondary=["foul", "yellow_card"], infraction={"type": "protest_foul"}),
        v3("infraction", 204, 8, secondary=["foul"], infraction={"type": "regular_foul"}),
    ]
    assert actions(load(wyscout_files(events)))["type"].tolist() == ["shot", "card", "foul"]


@pytest.mark.parametrize("spelling", ["Kickoff", "KickoffWhistle"])
def test_sportec_older_kick_offs_start_the_halves_even_without_the_ends(load, spelling):
    shot = '<ShotAtGoal Team="1" Player="111"><ShotWide/></ShotAtGoal>'
    files = sportec_files([[(5, 10, 24, shot)], [(5, 95, 44, shot)]])
    files["events.xml"] = files["events.xml"].replace(b"KickOff", spelling.encode()).replace(b'TeamLeft="1"', b"")
    assert load(files).table("shots")[["period", "x", "y"]].values.tolist() == [[1, 95, 44], [2, 95, 44]]


def test_sportec_tackles_are_by_the_player_without_the_ball_and_half_left_is_midfield(load):
    def duel(winner_has_ball, result, kind="ground"):
        roles = ["withoutBallControl", "withBallControl"][:: -1 if winner_has_ball else 1]
        return (
            f'<TacklingGame Type="{kind}" Winner="104" WinnerTeam="1" WinnerRole="{roles[0]}" WinnerResult="{result}" '
            f'Loser="209" LoserTeam="2" LoserRole="{roles[1]}" PossessionChange="false"/>'
        )

    duels = [duel(False, "layoff"), duel(True, "ballControlRetained"), duel(True, "dribbledAround")]
    duels += [duel(True, "fouled"), duel(False, "layoff", "air")]
    files = sportec_files([[(minute, 30, 30, body) for minute, body in enumerate(duels, 1)]])
    for player, code in ((106, "HL"), (107, "HR"), (108, "HST")):
        person = f'PersonId="{player}"'
        files["facts.xml"] = files["facts.xml"].replace(person.encode(), f'{person} PlayingPosition="{code}"'.encode())
    dataset = load(files)
    assert actions(dataset)[["type", "player_id", "result"]].values.tolist()[1:] == [
        ["tackle", "sportec:104", "success"],
        ["tackle", "sportec:209", "fail"],
        ["take_on", "sportec:104", "success"],
        ["aerial", "sportec:104", "success"],
        ["aerial", "sportec:209", "fail"],
    ]
    assert dataset.table("appearances")["position"].dropna().tolist() == ["Midfielder", "Midfielder", "Forward"]


SPADL = pd.DataFrame(
    [(1, 1, "pass", 50, 60), (1, 3, "shot", 90, 105), (2, 30, "pass", 95, 80), (2, 32, "dribble", 80, 70)],
    columns=["team_id", "time_seconds", "type_name", "start_x", "end_x"],
).assign(game_id=4, period_id=1, player_id=[11, 12, 21, 22], start_y=34, end_y=34, result_name="success")


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_spadl_as_json_is_the_same_table_and_its_carries_are_its_own(load, orient):
    as_json = actions(load({"actions.json": SPADL.to_json(orient=orient).encode()}))
    pd.testing.assert_frame_equal(as_json, actions(load({"a.csv": SPADL.to_csv().encode()}, "CSV")))
    assert as_json["type"].tolist() == ["pass", "shot", "pass", "dribble"]


def test_spadl_without_carries_gets_them_and_atomic_spadl_is_refused_by_name(add, load):
    assert actions(load({"a.csv": SPADL[:3].to_csv().encode()}))["type"].tolist() == ["pass", "dribble", "shot", "pass"]
    atomic = SPADL.rename(columns={"start_x": "x", "start_y": "y", "end_x": "dx", "end_y": "dy"})
    for name, text in (("b.csv", atomic.to_csv()), ("b.json", atomic.to_json())):
        assert "is atomic SPADL" in add({name: text.encode()}).problems[0]
