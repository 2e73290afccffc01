import numpy as np
import pytest

from fairshot.features.kpis.analysis import kpi_totals

CLEAN = "Squad,Poss,Min,Blocks,xG\nMálaga,54.3,3420,1080,40.5\nBrann,45.7,3420,95,38.25\n"
EXPECTED = {
    "Brann": {"Blocks": 95, "Minutes": 3420, "Possession": 0.457, "xG": 38.25},
    "Málaga": {"Blocks": 1080, "Minutes": 3420, "Possession": 0.543, "xG": 40.5},
}
HTML = """<html><body><table><tr><th colspan="2"></th><th>Playing Time</th><th>Blocks</th><th>Expected</th></tr>
<tr><th>Squad</th><th>Poss ▼</th><th>Min</th><th>Blocks</th><th>xG</th></tr>
<tr><th>es Málaga</th><td>54.3</td><td>3,420</td><td>1,080</td><td>40.5</td></tr>
<tr><th>Squad</th><th>Poss</th><th>Min</th><th>Blocks</th><th>xG</th></tr>
<tr><th>no <a href="x">Brann</a></th><td>45.7</td><td>3,420</td><td>95</td><td>38.25</td></tr></table>"""


@pytest.fixture
def table(load):
    def table(level="team", **files):
        dataset = load({name.replace("__", "-") + ".csv": text.encode() for name, text in files.items()})
        rows, numbers = kpi_totals.wide(dataset, level)
        return numbers.set_axis(rows["name"]).round(9)

    return table


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        HTML,
        "Team;Possession %;Minutes played;BLOCKS;xG\nMálaga;54,3%;3.420;1.080;40,5\nBrann;45,7 %;3.420;95;38,25\n",
        'Team,Possession,Minutes,Blocks,xG\nMálaga,0.543,"3,420",1 080,40.5\n'
        ",,,,\nBrann,45.7%,3420,95,38.25\nTotal,50,6840,1175,78\n",
        "Team stats, 2024\n\n" + CLEAN + "Provided by a website\n",
        "Unnamed: 0_level_0,Unnamed: 1_level_0,Playing Time,Blocks,Expected\n" + CLEAN,
        CLEAN.replace("Poss,Min,Blocks,xG", "Poss,Min_Playing,Blocks_Blocks,xG_Expected") + CLEAN.splitlines()[1],
    ],
    ids=["clean", "html", "continental", "typed", "titled", "two headers", "worldfootballR, a row twice"],
)
def test_tables_as_they_come_give_the_same_numbers(table, text):
    assert table(a=text).to_dict("index") == EXPECTED


def test_a_repeated_heading_is_told_apart_by_the_row_above(table):
    found = table(a=",Tackles,,Challenges,,Blocks,\nSquad,Tkl,TklW,Tkl,Tkl%,Blocks,Sh\nBrann,700,400,260,40.3,95,30\n")
    assert found.loc["Brann"].to_dict() == {
        "Tackles": 700,
        "TklW": 400,
        "Tkl (Challenges)": 260,
        "Tkl% (Challenges)": 40.3,
        "Blocks": 95,
        "Sh": 30,
    }


def test_empty_cells_under_a_heading_are_missing_not_zero(table):
    assert table(a="Squad,Poss,Blocks,Int\nBrann,50,,3\nMolde,50,,0\n")["Blocks"].isna().all()


@pytest.mark.parametrize(
    "files",
    [
        {"a": "Squad,Team_or_Opponent,Poss,xG\nBrann,team,40,30\nBrann,opponent,60,55\n"},
        {"a": "Squad,Poss,xG\nBrann,40,30\n", "b": "Squad,Poss,xG\nvs Brann,60,55\n"},
    ],
)
def test_opponents_rows_become_columns_against(table, files):
    assert table(**files).to_dict("index") == {"Brann": {"Possession": 0.4, "xG": 30, "xG against": 55}}


def test_the_opponents_possession_gives_the_teams_own(table):
    assert table(a="Squad,Poss,xG\nvs Brann,60,55\n")["Possession"].tolist() == [0.4]


def test_tables_join_on_team_and_season_whatever_the_spelling(table):
    found = table(
        defence="Season_End_Year,Squad,Comp,Blocks,Int\n2021,Málaga,es La Liga,1,2\n2022,Málaga,es La Liga,3,4\n",
        standard_2021__22="Squad,Poss,xG\nMALAGA ,60,9\n",
    )
    assert found[["Blocks", "Possession"]].fillna(-1).values.tolist() == [[1, -1], [3, 0.6]]


def test_a_newer_version_wins_but_another_tables_column_is_kept_apart(table):
    table(passing="Squad,Att,Cmp\nBrann,1,2\n")
    found = table(passing="Squad,Att,Cmp\nBrann,500,400\n", dribbles="Squad,Att,Succ\nBrann,60,30\n")
    assert found.loc["Brann"].to_dict() == {"Att [dribbles.csv]": 60, "Att [passing.csv]": 500, "Cmp": 400, "Succ": 30}


def test_a_league_table_without_a_header_joins_by_name(table):
    found = table(
        a="Squad,Poss,Blocks\nClub 3,55,9\n", b="".join(f"{n},Club {n},38,{10 * n},1.5\n" for n in range(1, 7))
    )
    assert found.loc["Club 3", ["Blocks", "Column 4"]].tolist() == [9, 30]


def test_players_take_their_teams_possession_and_namesakes_stay_apart(table):
    players = (
        "Player,Pos,Squad,Born,90s,Tkl\nde Jong,MF,Brann,1990,10,20\nde Jong,DF,Brann,1999,5,8\nAl,FW,Molde,2000,1,0\n"
    )
    found = table("player", players=players, teams="Squad,Poss,xG\nBrann,60,1\n")
    assert np.nan_to_num(found[["Tackles", "Team's possession"]]).tolist() == [[20, 0.6], [8, 0.6], [0, 0]]


def test_a_match_log_has_a_row_per_match(table):
    log = "Date,Venue,Opponent,Poss,Blocks\n20/08/2023,Home,Molde,55,12\n03/09/2023,Away,Molde,41,19\n,,,48,31\n"
    assert table("match", Brann=log)["Blocks"].to_frame().reset_index().values.tolist() == [
        ["Brann", 12],
        ["Brann", 19],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace(",95,", ",9o5,"), "row 3: Blocks is '9o5'"),
        (CLEAN + "Brann,40,3420,1,1\n", "row 4: Brann appears again"),
        ("Team;Min;xG\nBrann;90;1.234\n", "could be thousands or a decimal"),
        ("Team,Player,Minute,X,Y\nBrann,Al,3,88,40\n", "sheet of shots"),
        ("<html><p>Sign in</p></html>", "no format"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(add, text, cause):
    [problem] = add({"a.csv": text.encode()}).problems
    assert cause in problem


def test_two_logs_of_one_club_join(table):
    found = table(
        "match",
        **{
            "Brann defence": "Date,Opponent,Tkl,Int\n2023-08-20,Molde,9,4\n",
            "Brann results": "Date,Opponent,Poss,xG\n2023-08-20,Molde,55,1\n",
        },
    )
    assert found.loc[["Brann"], ["Tackles", "Possession"]].values.tolist() == [[9, 0.55]]


def test_a_difference_of_rounding_is_no_disagreement(table):
    assert list(table(a="Squad,Poss,xG\nBrann,54.3,1\n", b="Squad,Poss,Int\nBrann,54.4,2\n")) == [
        "Interceptions",
        "Possession",
        "xG",
    ]


def test_positions_as_people_write_them(load):
    lines = {
        "Goalkeeper": ["GK", "Keeper"],
        "Defender": ["DF", "DF,MF", "DFMF", "CB", "FB", "Full-back", "RWB"],
        "Midfielder": ["MF", "DM", "CDM", "AM", "Defensive midfielder"],
        "Forward": ["FW", "LW", "ST", "Striker", "Centre-Forward"],
    }
    text = "Player,Pos,Tkl,Int\n" + "".join(
        f'{line} {n},"{code}",1,1\n' for line, codes in lines.items() for n, code in enumerate(codes)
    )
    rows = kpi_totals.wide(load({"a.csv": text.encode()}), "player")[0]
    assert rows["position"].tolist() == [name.split()[0] for name in rows["name"]]
