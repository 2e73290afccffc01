import pandas as pd
import pytest

from fairshot.errors import BadFile
from fairshot.features.data.analysis.contents import contents, seasons
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection, leaderboard
from fairshot.ingest import formats
from fairshot.ingest.assembly import labels
from tests.inputs import as_csv, understat_row, understat_season

ROWS = [understat_row(1, result="Goal", h_goals=1), understat_row(2, h_a="a", player="Zoë", player_id=7, h_goals=1)]
CLEAN = as_csv(ROWS)


def read(content, table="shots"):
    return formats.read_file(content, "shots_epl_18-19.csv").tables[table].to_pandas()


def changed(**columns):
    return [row | {name: change(row[name]) for name, change in columns.items()} for row in ROWS]


def test_the_penalty_spot_is_eleven_metres_out_and_ids_lose_their_decimals():
    shot = read(as_csv([understat_row(X=0.885, Y=0.5, situation="Penalty")])).iloc[0]
    assert shot[["x", "y", "situation", "player_id"]].tolist() == [
        pytest.approx(94),
        pytest.approx(34),
        "penalty",
        "understat:498",
    ]
    assert read(CLEAN, "matches").loc[0, ["competition", "season"]].tolist() == ["Premier League", "2018/2019"]


def test_a_blank_situation_is_a_penalty_only_on_the_spot():
    shots = read(as_csv([understat_row(1, X=0.885, Y=0.5, situation=""), understat_row(2, situation="", shotType="")]))
    assert shots["situation"].fillna("?").tolist() == ["penalty", "?"]
    assert shots["body_part"].isna().tolist() == [False, True]


def test_own_goal_counts_for_the_other_team_and_is_not_a_shot(load):
    held = contents(
        load({"s.csv": as_csv([understat_row(1, a_goals=1), understat_row(2, result="OwnGoal", X=0.05, a_goals=1)])})
    )
    assert (held.shots, held.goals, held.own_goals) == (1, 0, 1)
    assert held.matches[["away_goals", "agree"]].values.tolist() == [[1, True]]


def test_goals_that_differ_from_the_score_are_found(load):
    assert not contents(load({"s.csv": as_csv([understat_row(h_goals=2)])})).matches["agree"].any()


def test_a_player_is_an_id_not_a_name(load):
    rows = [understat_row(1, player="Danilo", player_id=1), understat_row(2, player="Danilo", player_id=2)]
    rows += [understat_row(3, player="Danilo da Silva", player_id=2, match_id=5)]
    players = leaderboard(load({"s.csv": as_csv(rows)}), Selection(min_shots=1)).players
    assert sorted(players["shots"]) == [1, 2]
    assert players["label"].is_unique


@pytest.mark.parametrize(
    "content",
    [
        as_csv(changed(X=lambda x: str(x).replace(".", ","), id=lambda n: n.replace(".", ",")), ";"),
        as_csv(ROWS, "\t").decode().encode("utf-16"),
        CLEAN.decode().encode("cp1252"),
        CLEAN.decode().encode("utf-8-sig").replace(b"\n", b"\r\n"),
        b"Shots, all of them\n\n" + CLEAN.replace(b"\n", b"\n,,,\n\n"),
        CLEAN + CLEAN.partition(b"\n")[0] + b"\n",
        as_csv([{f" {name.upper()} ": f" {value} " for name, value in reversed(row.items())} for row in ROWS]),
        as_csv(changed(result=str.upper, situation=lambda _: "open play", h_a=str.upper)),
        as_csv(changed(match_id=lambda _: "9,197", season=lambda _: "2018/19", xG=lambda _: "10%")),
        *(
            as_csv(changed(date=lambda _, day=day: day))
            for day in ("20/08/2018 22:00", "8/20/18", "20 Aug 2018", "43332.9")
        ),
    ],
    ids=range(13),
)
def test_files_as_people_save_them_read_like_clean_ones(content):
    for table in ("shots", "matches", "players", "teams"):
        pd.testing.assert_frame_equal(read(content, table), read(CLEAN, table))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_csv([ROWS[0], ROWS[1] | {"X": 131}]), "row 3: X is '131', but it must lie between 0 and 1"),
        (as_csv([ROWS[0] | {"Y": "left"}]), "row 2: Y is 'left', which is not a number"),
        (as_csv([ROWS[0] | {"result": ""}]), "row 2: result is empty"),
        (as_csv([ROWS[0] | {"result": "Tor"}]), "row 2: result is 'Tor'"),
        (as_csv([ROWS[0], ROWS[1] | {"h_team": "Greens"}]), "row 3: h_team is 'Greens'"),
        (as_csv(changed(date=lambda _: "01/02/2019")), "day or month comes first"),
        (as_csv([{name: value for name, value in ROWS[0].items() if name != "result"}]), "no column result"),
        (CLEAN[:-25], "cut short"),
        (CLEAN.replace(b"Reds", b"Reds, The"), "row 2 has 21 cells"),
        (CLEAN.partition(b"\n")[0], "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rows_are_named(content, cause):
    with pytest.raises(BadFile, match=cause):
        read(content)


def test_a_player_file_finds_its_season_by_content_and_gives_positions(load):
    players = [
        {"id": number, "player_name": "x", "time": 900, "shots": 1, "position": position, "team_title": "Reds"}
        for number, position in ((498, "F M S"), (7, "D"))
    ]
    dataset = load({"shots.csv": CLEAN, "players.csv": as_csv(players)})
    assert dataset.table("player_seasons")[["season", "minutes"]].values.tolist() == [["2018/2019", 900]] * 2
    forwards = leaderboard(dataset, Selection(min_shots=1), RowFilter(positions=("Forward",))).players
    assert forwards[["name", "position"]].values.tolist() == [["José Muñoz", "Midfielder, Forward"]]


@pytest.mark.parametrize(
    ("path", "competition", "season"),
    [
        ("shots_ligue_1_14-15.csv", "Ligue 1", "2014/2015"),
        ("bundesliga-ligue-1.zip/shots_bundesliga_20-21.csv", "Bundesliga", "2020/2021"),
        ("Serie A 1999-2000/7.json", "Serie A", "1999/2000"),
        ("replay 2011-12-03.json", None, None),
    ],
)
def test_labels_proposed_from_names(path, competition, season):
    assert (labels.competition_from(path), labels.season_from(path)) == (competition, season)


@pytest.mark.parametrize(("name", "shots"), [("players.csv", 1), ("players_epl_18-19.csv", 30)])
def test_a_leagues_player_file_joins_one_clubs_shots(load, name, shots):
    league = [
        {"id": number, "player_name": "x", "time": 900, "shots": shots, "position": "F", "team_title": "Reds"}
        for number in (498, 7, *range(1000, 1020))
    ]
    dataset = load({"reds.csv": CLEAN, name: as_csv(league)})
    assert leaderboard(dataset, Selection(min_shots=1)).players["position"].tolist() == ["Forward"] * 2


def test_two_leagues_in_one_file_can_be_labelled_apart(load):
    abroad = [
        row | {"h_team": f"FC {row['h_team']}", "a_team": f"FC {row['a_team']}"} for row in understat_season(20, 3000)
    ]
    assert sorted(seasons(load({"all.csv": as_csv(understat_season(30) + abroad)}))["matches"]) == [20, 30]
