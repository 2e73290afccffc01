import io
import itertools

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairshot import spreadsheet
from fairshot.datasets import first_start
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import BadFile, NeedsData
from fairshot.features.data.analysis import export, mapping_step
from fairshot.features.data.analysis.contents import contents
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.xg.analysis import xg
from fairshot.ingest import formats
from fairshot.ingest.files import workbooks
from fairshot.ingest.sheets.own.coordinates import SYSTEMS, Coordinates, to_metres
from fairshot.ingest.sheets.own.mapping import SheetMapping
from tests.inputs import as_csv, understat_season, zipped

METRES = {"coordinates": {"system": "metres"}}
PER_CENT = {"coordinates": {"system": "0-100"}}
# Where each provider draws the goal line, the six-yard line, the spot, the box and the halfway line; and across, the
# touchline, the box, the six-yard box, the post and the middle. Taken from their documentation.
IN_METRES = ([0, 5.5, 11, 16.5, 52.5], [0, 13.84, 24.84, 30.34, 34])
DRAWINGS = {
    "120x80": ([0, 6, 12, 18, 60], [0, 18, 30, 36, 40]),
    "opta": ([0, 5.8, 11.5, 17, 50], [0, 21.1, 36.8, 45.2, 50]),
    "wyscout": ([0, 6, 10, 16, 50], [0, 19, 37, 44, 50]),
    "understat": ([0, 0.058, 0.115, 0.17, 0.5], [0, 0.211, 0.368, 0.452, 0.5]),
}


def read(rows, table="shots", content=None, **mapping):
    described = SheetMapping(mapping.pop("coordinates", Coordinates("metres")), **mapping)
    return formats.read_file(content or as_csv(rows), "a.csv", [described]).tables[table].to_pandas()


def written_down(depth_m, right_m, far_end, system):
    """A shot `depth_m` from the goal line and `right_m` to the right of the middle, in a system's own numbers."""
    length, width = (system.length or 105, system.width or 68) if system.system != "custom" else (105, 68)
    if system.system in DRAWINGS:
        along, across = DRAWINGS[system.system]
        extent = [2 * along[-1], 2 * across[-1]]
        depth = np.interp(depth_m, IN_METRES[0], along) / extent[0]
        right = np.sign(right_m) * (0.5 - np.interp(34 - abs(right_m), IN_METRES[1], across) / extent[1])
    else:
        unit = 0.9144 if system.system == "yards" else 1
        extent = {"0-1": [1, 1], "0-100": [100, 100]}.get(system.system, [system.length, system.width])
        depth, right = depth_m / (length * unit), right_m / (width * unit)
    if system.half:
        depth *= 2
        extent[0] /= 1 if system.system in ("0-1", "0-100", "custom") else 2
    shares = np.array([1 - depth, 0.5 + right if system.y_from == "left" else 0.5 - right])
    if system.origin == "goal":
        shares = np.array([depth, shares[1] - 0.5])
    elif system.attack == "low":
        shares[0] = depth
    elif system.attack == "both" and far_end and not system.half:
        shares = 1 - shares
    if system.origin == "centre":
        shares -= [0 if system.half else 0.5, 0.5]
    point = shares * extent
    return point[::-1] if system.vertical else point


def every_system():
    for name, origin, side, vertical, half, attack in itertools.product(
        SYSTEMS, ("corner", "centre", "goal"), ("left", "right"), (False, True), (False, True), ("high", "low", "both")
    ):
        size = {"custom": (700, 450), "yards": (110, 70)}.get(name, (None, None) if name in DRAWINGS else (100, 64))
        yield Coordinates(name, *size, origin, side, vertical, half, attack)


def test_coordinate_systems_with_any_options_give_back_the_same_places():
    rng = np.random.default_rng(0)
    systems = list(every_system())
    for system in (systems[at] for at in rng.choice(len(systems), 300, replace=False)):
        depth, right = rng.uniform(0.5, 35, 4), rng.uniform(-30, 30, 4)
        cells = pd.DataFrame(
            [written_down(*shot, system) for shot in zip(depth, right, (0, 1, 0, 1), strict=True)]
        ).astype("str")
        np.testing.assert_allclose(
            to_metres(cells[0], cells[1], system), np.c_[105 - depth, 34 - right], atol=1e-5, err_msg=str(system)
        )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    system=st.sampled_from(list(every_system())),
    shots=st.lists(
        st.tuples(st.floats(1, 25), st.floats(-20, 20), st.booleans(), st.booleans(), st.integers(13, 28)),
        min_size=1,
        max_size=6,
    ),
    delimiter=st.sampled_from([",", ";", "\t"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    day=st.sampled_from(["2024-03-{}", "{}/03/2024", "03/{}/2024", "{}.3.24", "{} March 2024"]),
    title=st.sampled_from(["", "Our shots, spring\n\n"]),
    padding=st.sampled_from(["", " "]),
)
def test_a_table_reads_back_the_same_in_every_system_and_spelling(
    system, shots, delimiter, encoding, case, day, title, padding
):
    lines = [["Player", "Date", "X", "Y", "Result", "Body part"]]
    for depth, right, goal, header, when in shots:
        point = [
            f"{value:.7f}".replace(".", "," if delimiter == ";" else ".")
            for value in written_down(depth, right, goal, system)
        ]
        lines += [
            [
                "José Muñoz",
                day.format(when),
                *point,
                "Goal" if goal else "Off target",
                "Header" if header else "Left foot",
            ],
            [],
        ]
    text = title + "\r\n".join(delimiter.join(padding + case(cell) + padding for cell in line) for line in lines)
    found = read(None, content=text.encode(encoding), coordinates=system)
    np.testing.assert_allclose(found[["x", "y", "goal"]], [(105 - s[0], 34 - s[1], s[2]) for s in shots], atol=1e-3)
    assert found["body_part"].tolist() == ["head" if s[3] else "left_foot" for s in shots]
    assert found["match_id"].tolist() == [f"sheet:2024-03-{s[4]} unnamed team" for s in shots]
    assert set(found["player_id"]) == {"sheet:unnamed team/jose munoz"}


def test_coordinates_are_asked_for_and_then_remembered(add):
    week = [{"Player": "Ann", "X": 88, "Y": 50}, {"Player": "Bo", "X": 92, "Y": 40}]
    [problem] = add({"week1.csv": as_csv(week)}).problems
    assert "does not say what coordinates X and Y are in" in problem
    assert add({"week1.csv": as_csv(week)}, mapping=PER_CENT).problems == []
    later = add({"week2.csv": b"y;x;PLAYER\n45;80;Cy\n"}, "Another")
    assert (later.new_matches, later.remembered) == (1, ["week2.csv"])
    assert add({"week3.csv": as_csv([week[0] | {"Team": "Reds"}])}).unmapped  # other columns


def test_a_remembered_mapping_is_not_forced_on_a_sheet_that_it_would_misread(add):
    def sheet(*shots):
        return {"a.csv": as_csv([{"x": x, "y": 50, "result": result} for x, result in shots])}

    words = {"goal": {"result": ["G"]}, "other": {"result": ["M"]}}
    assert add(sheet((90, "G"), (80, "M")), mapping=PER_CENT | {"values": words}).problems == []
    assert "row 3: result is 'P'" in add(sheet((90, "M"), (80, "P"))).unmapped[0].problem
    assert "far end" in add(sheet((90, "M"), (10, "M"), (12, "G"))).unmapped[0].problem
    assert "row 2: x is '131', beyond a pitch that runs from 0 to 100" in add(sheet((131, "M"))).unmapped[0].problem


def test_day_and_month_are_asked_for():
    rows = [{"x": 90, "y": 30, "date": "01/02/2024"}]
    with pytest.raises(BadFile, match="day or month"):
        read(rows)
    assert [read(rows, "matches", dates=order)["date"][0].month for order in ("day-first", "month-first")] == [2, 1]


def test_a_tagging_tools_sheet_gets_xg_without_outcomes(load):
    rows = [
        ("Reds", "H9", "Shot", 94, 50),
        ("Blues", "-", "Header", 6, 45),
        ("Reds", "H9", "Pass", 50, 50),
        ("Blues", "A10", "Shot", 12, 56),
    ]
    sheet = as_csv([dict(zip(("Team", "Player", "Event", "X", "Y"), row, strict=True)) | {"X2": "-"} for row in rows])
    dataset = load({"tagged.csv": sheet}, mapping={"coordinates": {"system": "0-100", "attack": "both"}})
    shots = xg.rated(dataset).shots.sort_values(["x", "y"])
    np.testing.assert_allclose(shots[["x", "y"]], [[92.4, 29.92], [98.7, 34], [98.7, 37.4]])
    assert shots["body_part"].tolist() == ["foot", "foot", "head"] and shots["goal"].isna().all()
    assert shots["xg"].between(0.01, 0.9).all() and shots["opponent_id"].notna().all()
    with pytest.raises(NeedsData, match="which shots were goals"):
        leaderboard.leaderboard(dataset)


@pytest.mark.parametrize(
    ("heading", "cells", "goals"),
    [
        ("Goal", ["x", "", ""], [1, 0, 0]),
        ("Goal", ["TRUE", "false", ""], [1, 0, None]),
        ("Outcome", ["Penalty goal", "No goal", "Header - saved"], [1, 0, 0]),
        ("Outcome", ["Saved", "", "Post"], [0, None, 0]),
        ("Event", ["Goal", "Shot", "Header"], [1, 0, 0]),
        ("Event", ["Shot", "Shot", "Header"], [None] * 3),
    ],
)
def test_what_a_blank_outcome_means_depends_on_what_else_is_marked(heading, cells, goals):
    found = read([{"x": 90, "y": 30, heading: cell} for cell in cells])["goal"]
    assert [None if pd.isna(goal) else goal for goal in found] == goals


@pytest.mark.parametrize("word", ["On target", "Shot on goal", "Disallowed goal", "1", "Successful"])
def test_a_word_that_might_be_a_goal_is_never_guessed(word):
    with pytest.raises(BadFile, match="does not know what that means"):
        read([{"x": 90, "y": 30, "outcome": word}])


def test_own_goals_and_shoot_outs_in_a_sheet_are_not_shots():
    rows = [
        {"team": team, "half": half, "min": minute, "x": x, "y": 34, "result": result}
        for team, half, minute, x, result in [
            ("A", "1st", "45+2", 90, "Goal"),
            ("B", "2H", "50:10", 2, "Own goal"),
            ("B", "Pens", "", 94, "Goal"),
        ]
    ]
    assert read(rows)[["team_id", "minute"]].values.tolist() == [["sheet:a", 47]]
    assert read(rows, "own_goals")["team_id"].tolist() == ["sheet:a"]
    assert read(rows, "own_goals", own_goals_under="scoring team")["team_id"].tolist() == ["sheet:b"]


def typed(text, table="shots"):
    return read(None, table, content=text.replace(" / ", "\n").encode() + b"\n")


@pytest.mark.parametrize(
    "text",
    [
        "Date,Opponent,x,y / 2024-09-14,Rovers,90,30 / ,,91,30 / ,,92,30 / 2024-09-21,Town,93,30 / ,,94,30",
        "Match,x,y / Rovers,, / ,90,30 / ,91,30 / Half time,, / ,92,30 / Town,, / ,93,30 / ,94,30",
        "Match,x,y / 1,90,30 / Well played,, / ,91,30 / 1,92,30 / 2,93,30 / 2,94,30",
        "Team,Opponent,x,y / Us,Rovers,90,30 / Them,Rovers,91,30 / Us,Rovers,92,30 / Them,Town,93,30 / Us,Town,94,30",
        "Team,Opponent,x,y / Lions,Rovers,90,30 / Rovers,,91,30 / Lions,,92,30 / Lions,Town,93,30 / Town,,94,30",
        "Match,Team,Opponent,x,y / 1,A,B,90,30 / ,B,A,91,30 / ,A,B,92,30 / 2,B,A,93,30 / ,A,B,94,30",
        "Match,Team,x,y / 1,Lions,90,30 / ,,91,30 / ,,92,30 / 2,,93,30 / ,,94,30",
        "Date,Team,Player,x,y / 2024-09-14,A,Jo,90,30 / ,B,Al,91,30 / ,,Jo,92,30 / 2024-09-21,A,Jo,93,30 / ,,Jo,94,30",
    ],
    ids=range(8),
)
def test_a_match_is_found_however_seldom_it_is_named(text):
    shots = typed(text)
    assert shots["match_id"].factorize()[0].tolist() == [0, 0, 0, 1, 1]
    assert shots["team_id"].nunique() == 1 or "sheet:unnamed team" not in set(shots["team_id"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Match,x,y / 1,90,30 / 1,91,30 / ,92,30 / 2,93,30", "row 4: Match is empty"),
        ("Team,x,y / A,90,30 / B,91,30 / ,92,30", "row 4: Team is empty"),
        ("Match,Team,x,y / 1,Lions,90,30 / 1,Lions,90,31 / 1,Town,91,30 / 1,Loins,92,30", "row 5: the team is 'Loins'"),
        ("Date,x,y / Sat 5/10/24,90,30", "day or month"),
        ("Date,x,y / 5 10 2024,90,30", "day or month"),
        ("Date,x,y / October 2024,90,30", "not a date"),
        ("x,y / 104,0.4 / 104.2,0.6", "to one side"),
        ("x,y" + " / 88,45 / 90,55" * 6, "to one side"),
    ],
    ids=range(8),
)
def test_what_would_give_plausible_nonsense_is_refused(text, cause):
    with pytest.raises(BadFile, match=cause):
        typed(text)


def test_a_watch_restarted_at_half_time_and_a_half_typed_once():
    shots = typed("Half,Min,x,y / 1,5,90,30 / ,28,90,30 / 2,3,90,30 / ,25,90,30 / Pens,,94,34 / ,,94,34")
    assert shots[["period", "minute"]].values.tolist() == [[1, 5], [1, 28], [2, 48], [2, 70]]
    assert typed("Half,Min,x,y / 1,26,90,30 / 2,27,90,30 / 2,44,90,30")["minute"].tolist() == [26, 27, 44]


def test_unknown_shooters_are_nobody_and_a_shirt_is_one_player():
    shots = typed("Player,Goal,x,y / ?,✓,90,30 / Unknown,,90,30 / 07,,90,30 / #7,,90,30 / 7,,90,30")
    assert shots["player_id"].value_counts().tolist() == [3] and shots["goal"].tolist() == [1, 0, 0, 0, 0]


def test_a_shirt_number_or_a_name_is_a_player_within_one_team_only():
    for heading in ("player", "player_id"):
        assert read([{"team": team, heading: 9, "x": 90, "y": 30} for team in "AB"])["player_id"].nunique() == 2


def test_the_output_of_shots_reads_back_with_no_mapping(load):
    rows = understat_season(12, star="=Sam")
    first = spreadsheet.to_csv(export.shot_table(source := load({"epl.csv": as_csv(rows)}, "Source")))
    again = load({"shots.csv": first.encode()}, "Again")
    assert sorted(spreadsheet.to_csv(export.shot_table(again)).splitlines()) == sorted(first.splitlines())
    assert set(again.table("players")["name"]) == set(source.table("players")["name"])


def test_the_template_needs_no_mapping_and_its_output_reads_back(load):
    filled = mapping_step.template() + b",Youth,2024,1,2024-03-02,Reds,Blues,,Ann,1,5,94,30,head,corner,1,\n" * 2
    table = export.shot_table(load({"shots.csv": filled}))
    assert (
        table[["match", "x", "body_part", "situation", "goal"]].values.tolist() == [["1", 94, "head", "corner", 1]] * 2
    )
    pd.testing.assert_frame_equal(
        export.shot_table(load({"b.csv": spreadsheet.to_csv(table).encode()}, "Again")), table
    )


def test_simulated_shots_are_still_simulated_when_read_back(runner, load):
    row = {
        "match": "simulated:1",
        "team": "A",
        "player": "B",
        "x": 90,
        "y": 30,
        "goal": 0,
        "minute": 3,
        "date": "",
        "provider_xg": 0.1,
    }
    assert load({"a.csv": as_csv([row | {"provider": "simulated"}])}).simulated and not first_start.holds_simulation(
        runner, "Test"
    )


def test_with_players_and_outcomes_a_sheet_gets_the_leaderboard(load):
    rows = [
        {"Spiel": r["match_id"], "Spieler": r["player"], "Lang": r["X"], "Quer": r["Y"], "Ende": r["result"][0]}
        for r in understat_season(40)
    ]
    mapping = {
        "coordinates": {"system": "understat"},
        "columns": {"x": "lang", "y": "quer", "outcome": "Ende"},
        "values": {"goal": {"Ende": ["G"]}},
    }
    board = leaderboard.leaderboard(load({"a.csv": as_csv(rows, ";")}, mapping=mapping)).players
    assert board.iloc[0][["name", "verdict"]].tolist() == ["Sam Star", "clear"]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_every_sheet_of_a_workbook_is_read_and_a_bad_one_is_named(add, load):
    good = {
        "Notes": [["Tagged from video"]],
        "One": [["Week 1"], [], ["player", "x", "y"], [9, 90.5, 30]],
        "Two": [["x", "y"], [80, 30]],
    }
    dataset = load({"season.zip": zipped({"a.xlsx": workbook(**good), "~$a.xlsx": b"lock"})}, mapping=METRES)
    assert sorted(dataset.table("shots")["x"]) == [80, 90.5] and dataset.table("players")["name"].tolist() == ["9"]
    [problem] = add({"b.xlsx": workbook(**good, Three=[["x", "y"], [80, 30], ["far", 30]])}, mapping=METRES).problems
    assert problem.startswith("b.xlsx, on its sheet Three, row 3: x is 'far'")


def test_a_match_on_two_sheets_of_a_workbook_adds_up(load):
    header = ["id", "match", "team", "opponent", "x", "y", "result"]
    halves = {
        "First": [header, [1, 1, "A", "B", 90, 30, "Goal"], [2, 1, "B", "A", 2, 30, "Own goal"]],
        "Second": [header, [1, 1, "A", "B", 95, 35, "Saved"]],
    }
    dataset = load({"a.xlsx": workbook(**halves)}, mapping=METRES)
    assert [len(dataset.table(name)) for name in ("matches", "shots", "own_goals")] == [1, 2, 1]


def test_a_workbook_with_one_far_cell_is_refused_before_it_is_laid_out():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(content)
    with pytest.raises(BadFile, match="limit"):
        workbooks.texts_of(content.getvalue())


def test_an_export_brings_its_mappings_along(runner, load, home):
    load({"a.csv": b"x,y\n90,50\n"}, mapping=PER_CENT)
    original = load({"b.csv": b"x,y\n90,40\n"}, mapping=METRES)
    restored = load({"export.zip": export.archive(original)}, "Restored")
    pd.testing.assert_frame_equal(restored.table("shots"), original.table("shots"))
    assert contents(open_dataset(runner, "Restored")).shots == 2
