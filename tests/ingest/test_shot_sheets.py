"""Sheets that were once misread, and what a sheet leaves open."""

import pandas as pd
import pytest

from fairshot import match_clock, spreadsheet, tables
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis import win_chances
from fairshot.features.data.analysis import export
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match as match_views
from fairshot.ingest import formats
from fairshot.ingest.sheets.own import reader
from fairshot.ingest.sheets.own.coordinates import Coordinates
from fairshot.ingest.sheets.own.mapping import SheetMapping
from tests.inputs import as_csv, understat_season

TEMPLATE = "date,team,opponent,player,period,minute,x,y,goal,provider_xg,body_part,situation\n"
METRES = SheetMapping(Coordinates("metres"))


def read(text, *mappings, table="shots"):
    return formats.read_file(text.encode(), "a.csv", mappings).tables[table].to_pandas()


def row(team="Reds", minute=10, x=94, y=34, goal=1, situation="open_play", period="", part=""):
    opponent = "Blues" if team == "Reds" else "Reds"
    return f"2026-10-03,{team},{opponent},Ada,{period},{minute},{x},{y},{goal},,{part},{situation}\n"


def kicks(minutes, teams=("Reds", "Blues")):
    return "".join(row(teams[at % 2], minute, situation="penalty") for at, minute in enumerate(minutes))


@pytest.mark.parametrize(
    ("penalties", "in_play"),
    [
        (kicks(range(121, 129)), 0),
        (kicks([120] * 6), 0),
        (kicks([90] * 8), 0),
        (kicks([""] * 8), 0),
        (kicks(["120+1"]) + kicks(range(122, 128)), 1),
        (kicks(["90+2"]) + kicks([120] * 6, ("Blues", "Reds")), 1),
        (kicks([120, 122]), 2),
        (kicks([90, 93, 110]), 3),
        (kicks([5, 20, 40, 50, 60, 70]), 6),
    ],
)
def test_a_run_of_penalties_after_time_is_a_shoot_out(penalties, in_play):
    shots = read(TEMPLATE + row() + row("Blues", 67) + penalties)
    assert (len(shots), (shots["situation"] == "penalty").sum()) == (2 + in_play, in_play)


@pytest.mark.parametrize(
    "text",
    [
        "Player;Along;Across;Min;Result\nAda;91;48;12;Goal\nBea;84;60;31;Saved\n",
        "Player,A,B,Min,Result\nAda,91,48,12,G\nBea,84,60,31,M\n",
        "Player,A,B,Goal\nAda,91,48,1\nBea,84,60,0\n",
        "Team,Player,Minute,A,B\nReds,Ada,12,91,48\nReds,Bea,31,84,60\n",
        "Date,Team,Player,A,B,How\n01/02/2026,Reds,Ada,91,48,Header\n01/02/2026,Reds,Bea,84,60,Left foot\n",
        "Date,Team,Player,A,B\n01/02/2026,Reds,Ada,91,48\n01/02/2026,Reds,Ada,84,60\n",
    ],
)
def test_a_sheet_of_shots_is_never_a_table_of_totals(text):
    with pytest.raises(reader.NeedsMapping) as asked:
        read(text)
    x, y = ("Along", "Across") if "Along" in text else ("A", "B")
    columns = {"x": x, "y": y, "outcome": None}
    assert (
        len(read(text, SheetMapping(Coordinates("0-100"), columns, dates="day-first", layout=asked.value.layout))) == 2
    )


@pytest.mark.parametrize(
    "text",
    [
        "Date,Team,Result,Goals,xG\n2026-01-02,Reds,W 2-0,2,1.4\n2026-01-09,Reds,L 0-1,0,0.6\n",
        "Player,Foot,Minute,Goals\nAda,left,900,1\nBea,right,1800,0\n",
        "Player,Min,Tackles\nTor,90,3\nBea,45,1\nCat,45,1\n",
    ],
)
def test_a_table_of_totals_is_not_taken_for_shots(text):
    assert len(read(text, table="totals"))


def as_html(text):
    return "<table>" + "".join(f"<tr><td>{line.replace(',', '</td><td>')}</td></tr>" for line in text.splitlines())


@pytest.mark.parametrize("saved", [str, lambda text: text.replace(",", ";"), as_html])
def test_fbrefs_shot_log_needs_no_mapping(load, saved):
    log = """,,,,,,,,,SCA 1,SCA 1
Minute,Player,Squad,xG,PSxG,Outcome,Distance,Body Part,Notes,Player,Event
7,Ada (pen),Reds,0.79,0.9,Goal,12,Right Foot,,Cat,Fouled
45+2,Bea,Blues,0.03,,Woodwork,26,Left Foot,Free kick,,
,,,,,,,,,,
67,Ada,Reds,0.12,,Saved off Target,14,Head,,Eve,Pass (Live)
"""
    shots = load({"log.csv": saved(log).encode()}).table("shots").fillna({"situation": ""})
    assert shots[["typed_minute", "player_id", "provider_xg", "outcome", "situation"]].values.tolist() == [
        ["7", "sheet:reds/ada", 0.79, "goal", "penalty"],
        ["45+2", "sheet:blues/bea", 0.03, "post", "free_kick"],
        ["67", "sheet:reds/ada", 0.12, "saved", ""],
    ]
    assert shots["x"].isna().all()


def whoscored(*events):
    return as_csv(
        [
            {"game": "2026-10-03 Reds-Blues", "game_id": 1, "period": period, "minute": minute, "second": 5}
            | {"type": kind, "team": team, "player": "Ada", "x": x, "y": 50}
            | {"qualifiers": str([{"type": {"displayName": mark}} for mark in marks.split()])}
            for period, minute, kind, team, x, marks in events
        ]
    )


def test_whoscoreds_table_is_read_by_its_qualifiers(load):
    table = whoscored(
        ("PreMatch", 0, "FormationSet", "Reds", 0, ""),
        ("FirstHalf", 10, "Foul", "Blues", 10, "Penalty"),
        ("FirstHalf", 11, "Goal", "Reds", 88.5, "Penalty RightFoot"),
        ("FirstHalf", 30, "SavedShot", "Blues", 84, "Blocked LeftFoot"),
        ("FirstHalf", 33, "SavedShot", "Blues", 84, "BlockedX LeftFoot FromCorner"),
        ("SecondHalf", 61, "Goal", "Blues", 4, "OwnGoal Head"),
        ("FirstPeriodOfExtraTime", 97, "MissedShots", "Reds", 91, "Head"),
        ("PenaltyShootout", 121, "Goal", "Blues", 88.5, "Penalty"),
    )
    dataset = load({"events.csv": table})
    shots = dataset.table("shots")
    assert shots[["outcome", "situation", "body_part"]].values.tolist() == [
        ["goal", "penalty", "right_foot"],
        ["blocked", "open_play", "left_foot"],
        ["saved", "corner", "left_foot"],
        ["off_target", "open_play", "head"],
    ]
    assert shots["x"][0] == pytest.approx(94) and match_clock.minute_labels(shots).tolist() == ["12", "31", "34", "98"]
    story = match_story(dataset, "whoscored:1")
    assert story.side["home_known"] and match_views.answer(story.side)[0].startswith("Reds beat Blues 2–0")


@pytest.mark.parametrize("places", [[(88, 50)], [(88, 50), (92, 44), (80, 58)], [(90, 40), (85, 46)]])
def test_a_few_shots_that_could_be_per_cent_are_asked_about(places):
    text = TEMPLATE + "".join(row(x=x, y=y) for x, y in places)
    with pytest.raises(reader.NeedsMapping, match="metres or 0-100"):
        read(text)
    for vouching in (METRES, reader.TEMPLATES_IN_METRES):
        assert read(text, vouching)[["x", "y"]].values.tolist() == list(map(list, places))


@pytest.mark.parametrize("places", [[(94, 34)], [(95, 33), (92, 38), (85, 30)], [(103, 40), (88, 45)]])
def test_an_ordinary_small_template_needs_no_mapping(places):
    assert len(read(TEMPLATE + "".join(row(x=x, y=y) for x, y in places))) == len(places)


def test_vouching_for_templates_reads_no_other_sheet():
    with pytest.raises(reader.NeedsMapping):
        read("player,x,y\nAda,94,34\n", reader.TEMPLATES_IN_METRES)


def test_a_typed_minute_is_shown_as_typed_and_a_clock_from_one():
    shots = read(TEMPLATE + "".join(row(minute=typed) for typed in ("23", "45+2", "17:20", "90+3'")))
    assert match_clock.minute_labels(shots).tolist() == ["23", "45+2", "18", "90+3"]
    assert shots["minute"].tolist() == [23, 47, 17, 93]
    tagged = read("Mins,Secs,X,Y\n17,20,94,34\n", METRES)
    assert match_clock.minute_labels(tagged).tolist() == ["18"]


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("team,x,y\nReds,94,34\nBlues,90,30\n", None),
        ("team,home,x,y\nBlues,Reds,90,30\nReds,Reds,94,34\n", "sheet:reds"),
        ("team,away,x,y\nReds,Blues,94,34\nBlues,Blues,90,30\n", "sheet:reds"),
        ("team,x,y\nHome,94,34\nAway,90,30\n", "sheet:home"),
    ],
)
def test_the_home_side_is_known_only_if_the_sheet_says(text, home):
    matches = read(text, METRES, table="matches")
    assert matches.loc[tables.home_known(matches), "home_id"].tolist() == [home] * bool(home)


def test_win_probability_takes_neither_a_guessed_venue_nor_goals_that_may_lack_own_goals(load):
    shots = export.shot_table(load({"epl.csv": as_csv(understat_season(40))}, "Provider"))
    with pytest.raises(NeedsData):
        win_chances.win_chances(load({"a.csv": spreadsheet.to_csv(shots).encode()}, "Shots alone"))
    listed = pd.concat([shots, shots[:1].assign(shot_id="0", outcome="own goal", goal=None)])
    dataset = load({"a.csv": spreadsheet.to_csv(listed).encode()})
    first = win_chances.win_chances(dataset).played.matches.sort_values("date").iloc[0]
    assert first["home_mean"] == first["away_mean"]
    view = match_views.match(match_story(dataset, dataset.table("matches")["match_id"][5]), ["wins"])
    assert "venue" not in view.every_block[1].caption


def test_a_guessed_body_part_serves_the_model_and_is_not_named(load):
    dataset = load({"a.csv": (TEMPLATE + row(part="head") + row(minute=20)).encode()})
    assert dataset.table("shots")["body_part"].tolist() == ["head", "foot"]
    assert export.shot_table(dataset)[["body_part", "body_part_known"]].values.tolist() == [["head", 1], ["foot", 0]]
    lumped = read(TEMPLATE + row(part=tables.HEAD_OR_OTHER))
    assert (lumped["body_part"][0], tables.stated_body_parts(lumped)[0]) == ("head", "head_or_other")
    wyscout = pd.DataFrame({"shot_id": "wyscout:1", "body_part": ["head", "left_foot"], "body_part_known": None})
    assert tables.stated_body_parts(wyscout).tolist() == ["head_or_other", "left_foot"]
