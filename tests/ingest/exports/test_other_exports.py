"""Results and odds, Wyscout's platform, players' profiles, coding tools, and what is refused by name."""

import io

import pandas as pd
import pytest

from benchmarks import real_data
from fairshot.errors import BadFile
from fairshot.features.data.analysis import export
from fairshot.features.data.analysis.contents import contents
from fairshot.features.data.views.data import what_was_read
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.ingest.files import encodings, limits
from fairshot.ingest.sheets.own.reader import BEFORE_EXPORTS
from tests.ingest.exports.test_shot_tables import read
from tests.inputs import as_csv, understat_row, zipped

RESULTS = b"""Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A,PSCH,PSCD,PSCA
E0,01/02/19,Reds,Blues,2,1,1.5,4,6,1.6,4.1,5.9
E0,08/02/19,Blues,Greens,0,0,2,3,4,,,
E0,09/03/19,Greens,Reds,,,3,3,2.5,,,
"""


def test_results_are_listed_but_are_not_matches_without_shots(load):
    shot = understat_row(h_team="Reds", a_team="Blues", date="2019-02-01", h_goals=2, a_goals=1)
    dataset = load({"E0.csv": RESULTS, "shots.csv": as_csv([shot])})
    listed = export.match_table(contents(dataset))
    assert listed[["date", "home", "home_goals"]].values.tolist() == [
        ["2019-02-01", "Reds", 2],
        ["2019-02-08", "Blues", 0],
    ]
    [covered] = dataset.table("matches")["match_id"]
    assert covered.startswith("understat:") and len(dataset.table("shots")) == 1
    odds = dataset.table("odds").query("match_id == @covered")
    assert odds[["bookmaker", "closing", "home"]].values.tolist() == [["Bet365", False, 1.5], ["Pinnacle", True, 1.6]]
    assert dataset.table("unplayed")[["competition", "season"]].values.tolist() == [["Premier League", "2018/2019"]]


def test_a_postponed_fixture_is_over_once_it_has_a_result(load):
    assert (
        what_was_read(contents(load({"E0.csv": RESULTS}))).headline
        == "Test holds 2 results and 1 fixture, and no shots."
    )
    dataset = load({"later.csv": b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,02/04/2019,Greens,Reds,1,3\n"})
    assert (len(dataset.matches), len(dataset.table("unplayed"))) == (3, 0)


TEAM_STATS = b"""\
Date,Match,Competition,Duration,Team,xG,Shots / on target,,,Losses / Low / Medium / High,,,,Conceded goals
Reds,,,,,1.5,10,4,40,90,10,30,50,1
2023-03-15,Blues - Reds 1:0,Cup,96,Reds,0.9,8,2,25,91,16,28,47,1
2023-03-15,Blues - Reds 1:0,Cup,96,Blues,1.6,17,7,41.18,99,26,31,42,0
"""


def test_each_column_under_a_heading_of_wyscouts_gets_a_name():
    reds = read(TEAM_STATS)["totals"].query("name == 'Reds'")
    assert reds[["opponent", "venue"]].drop_duplicates().values.tolist() == [["Blues", "Away"]]
    assert reds.set_index("column")["value"].to_dict() == {
        **{"Duration": 96, "xG": 0.9, "Shots": 8, "Shots on target": 2, "Shots on target, %": 25, "Losses": 91},
        **{"Losses (low)": 16, "Losses (medium)": 28, "Losses (high)": 47, "Goals against": 1, "xG against": 1.6},
    }
    assert "Column 8" in set(read(TEAM_STATS, BEFORE_EXPORTS)["totals"]["column"])


def test_wyscouts_players_keep_their_profile_and_every_count(load):
    player = {"Player": "A. Ada", "Team": "New", "Team within selected timeframe": "Reds", "Position": "LCMF3, DMF"}
    player |= {"Age": 27, "Market value": 150000, "Contract expires": "2027-06-30", "Foot": "left", "Height": 173}
    player |= {
        "Minutes played": 900,
        "Dribbles per 90": 2.5,
        "Defensive duels per 90": 4.1,
        "Defensive duels won, %": 50,
    }
    dataset = load({"search.csv": as_csv([player, player | {"Player": "B. Bo", "Height": 0, "Market value": 0}])})
    people = dataset.table("profiles")
    told = ["team", "age", "position", "foot", "height_cm", "contract_until", "market_value"]
    assert people.loc[0, told].tolist() == ["Reds", 27, "LCMF3, DMF", "left", 173, pd.Timestamp("2027-06-30"), 150000]
    assert people.loc[1, ["height_cm", "market_value"]].isna().all()
    chosen = kpi_totals.proposed(dataset, "player")
    assert (chosen.defensive, chosen.attacking) == (("Defensive duels per 90",), ("Dribbles per 90",))
    rows = kpi_totals.rows_and_kpis(dataset, chosen)[0]
    assert rows.loc[0, ["column:Dribbles per 90", "position"]].tolist() == [25, "Midfielder"]


def test_one_doubled_player_does_not_refuse_a_table():
    def table(column, *doubled):
        people = [*((name, name) for name in "BCD"), *(("A", url) for url in doubled)]
        rows = [{"Player": name, "Squad": "Reds", "Min": 90, column: ord(url), "Url": url} for name, url in people]
        return read(rows)["totals"].query("column == @column").set_index("who")["value"].to_dict()

    assert table("Tackles", "x", "y") == table("Blocks", "y", "x") and len(table("Blocks", "x", "y")) == 5
    with pytest.raises(BadFile, match="appears again"):
        table("Blocks", *"wxyz")


def test_a_table_saved_on_an_old_mac_can_be_read_as_such():
    assert encodings.decode("Wälti, Preuß".encode("mac-roman"), "mac-roman") == encodings.Decoded(
        "Wälti, Preuß", "mac-roman"
    )


def test_a_sportscode_timeline_is_kept_with_its_times(load):
    labels = "".join(f"<label><group>Who</group><text>{name}</text></label>" for name in ("Zoë", "Bo"))
    instance = f"<instance><ID>4</ID><start>30.5</start><end>90.5</end><code>Press</code>{labels}</instance>"
    dataset = load({"derby.xml": f"<file><ALL_INSTANCES>{instance}</ALL_INSTANCES></file>".encode("utf-16")})
    assert dataset.table("tagged_events").values.tolist() == [["derby", "4", 30.5, 90.5, "Press", "Who: Zoë | Who: Bo"]]
    assert what_was_read(contents(dataset)).headline == "Test holds 1 tagged event, and no shots."


METRICA_TRACKING = b",,,Home,\n,,,11,\nPeriod,Frame,Time [s],Player11,\n1,1,0.04,0.1,0.5\n"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (METRICA_TRACKING, "Metrica's tracking"),
        (b"100:1,3,19,-1500,20,0.55;0,1,4,200,-30,1.2;:10,20,0,27.0,H,Alive;:\n", "TRACAB"),
        (b'{"period":1,"frameIdx":0,"homePlayers":[]}\n{"period":1}', "Second Spectrum"),
        (b'[{"frame":0,"data":[{"trackable_object":55}]}]', "SkillCorner"),
        (b'<?xml version="1.0"?><PutDataRequest><Positions><FrameSet/></Positions></PutDataRequest>', "Sportec"),
        (b"<main><Metadata><GlobalConfig/></Metadata></main>", "EPTS"),
        (b"1:" + b"0.4,0.5;" * 22 + b":0.5,0.5\n", "EPTS"),
        (b"\0\0\0\x18ftypmp42", "a video"),
        (b"%PDF-1.7", "a PDF"),
    ],
)
def test_what_cannot_be_used_is_named_however_large(content, name):
    with pytest.raises(BadFile, match=f"{name}.*(Export|Upload|export)"):
        limits.check(io.BytesIO(content), 500 * limits.MB)


def test_tracking_data_in_a_zip_is_passed_over_unless_it_is_all_there_is(add):
    assert add({"a.zip": zipped({"tracking.csv": METRICA_TRACKING, "E0.csv": RESULTS})}).problems == []
    assert "Metrica's tracking" in add({"b.zip": zipped({"tracking.csv": METRICA_TRACKING})}).problems[0]


@pytest.mark.skipif(not real_data.STATSBOMB, reason="the real data is absent: set FAIRSHOT_TEST_DATA")
@pytest.mark.parametrize(
    ("file", "shots", "goals", "own_goals"),
    [
        ("fotmob_shots.csv", 2929, 321, 8),
        ("sofascore_shots.csv", 28, 3, 0),
        ("sofascore_shotmap.json", 30, 4, 0),
        ("whoscored_events.csv", 26, 2, 0),
        ("whoscored_shots.csv", 295, 40, 0),
        ("wyscout_shots_flat.csv", 1366, 123, 0),
        ("metrica_events.csv", 24, 3, 1),
        ("tagged_college_match.csv", 27, 2, 0),
    ],
)
def test_real_exports(file, shots, goals, own_goals):
    held = read((real_data.FOLDER / "exports" / file).read_bytes())
    assert (len(held["shots"]), held["shots"]["goal"].sum(), len(held.get("own_goals", ()))) == (
        shots,
        goals,
        own_goals,
    )
