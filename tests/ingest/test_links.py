"""One id for a club or a player across providers: joined where it is certain, and asked where it is not."""

from datetime import date

import pytest

from fairshot.datasets import fixtures
from fairshot.features.data.analysis import editing
from fairshot.features.finishing.analysis.leaderboard import positions
from fairshot.features.recruitment.analysis import ages
from tests.inputs import Match, as_csv, understat_season

ROWS = understat_season(56)
CALLED = {"Team 0": "Wolves"}  # by the sheet; the other clubs are spelt alike


def sheet(rows, names=None):
    """The same shots as somebody's own sheet."""
    return as_csv(
        [
            {
                "date": row["date"],
                "competition": "The league",
                "season": "18-19",
                "team": CALLED.get(team := row[f"{row['h_a']}_team"], team),
                "opponent": CALLED.get(other := row["a_team" if row["h_a"] == "h" else "h_team"], other),
                "player": (names or {}).get(row["player"], row["player"]),
                "minute": int(float(row["minute"])) + 1,
                "x": 105 * row["X"],
                "y": 68 * row["Y"],
                "goal": int(row["result"] == "Goal"),
            }
            for row in rows
        ]
    )


@pytest.fixture
def both(load):
    """Understat has the first 40 matches, and the sheet the last 40."""

    def both(names=None):
        load({"epl.csv": as_csv(ROWS[: 40 * 24])})
        return load({"own.csv": sheet(ROWS[16 * 24 :], names)}, mapping={"coordinates": {"system": "metres"}})

    return both


def test_two_providers_describe_one_league(both):
    dataset = both({"Sam Star": "S. Star"})
    matches, shots = dataset.table("matches"), dataset.table("shots")
    assert len(matches) == 56 and len(matches[["competition", "season"]].drop_duplicates()) == 1
    assert dataset.table("links")["joined"].all() and len(dataset.table("teams")) == 8
    truth = {f"understat:{player}": sum(row["player_id"] == player for row in ROWS) for player in range(40)}
    assert shots["player_id"].value_counts().to_dict() == truth
    assert set(matches["home_id"]) == set(shots["team_id"]) and positions(dataset, shots).index.is_unique


def test_a_wrong_link_is_separated_for_good_and_that_can_be_undone(both):
    dataset = both()
    [link] = dataset.table("links").query("kept == 'understat:0'").itertuples()
    assert fixtures.now_called(dataset, link.absorbed) == "understat:0"
    for _ in range(2):
        editing.link(dataset, link.absorbed, link.kept, same=False)
    apart = dataset.reloaded()
    assert apart.table("shots")["player_id"].nunique() == 41 and "understat:0" not in set(apart.table("links")["kept"])
    editing.set_undone(dataset, editing.history(dataset)[-1].number, True)
    assert dataset.reloaded().table("shots")["player_id"].nunique() == 40


def squad(*players, team="Team 0"):
    """A table of totals that names the rest of that club's players as Understat does."""
    everyone = [*players, *((f"Player {number}", 1990) for number in range(1, 5))]
    return as_csv([{"Player": name, "Squad": team, "Born": born, "Min": 900, "Tkl": 9} for name, born in everyone])


def test_a_tables_player_is_linked_only_where_nobody_else_fits(load):
    load({"epl.csv": as_csv(ROWS)})
    dataset = load({"2018-19.csv": squad(("Sam Star", 1999))})
    assert ages.by_player(dataset)["understat:0"] == date.today().year - 1999

    load({"epl.csv": as_csv(ROWS)}, "Namesakes")
    dataset = load({"2018-19.csv": squad(("Sam Star", 1999), ("Sam Star", 1984))}, "Namesakes")
    assert "understat:0" not in ages.by_player(dataset)
    asked = dataset.table("links").query("not joined")
    assert list(asked["kept"]) == ["understat:0"] * 2
    editing.link(dataset, asked["absorbed"].min(), "understat:0", same=True)
    assert ages.by_player(dataset.reloaded())["understat:0"] == date.today().year - 1984


def test_a_clubs_name_alone_is_a_question(load):
    """It may be the women's side."""
    load({"epl.csv": as_csv(ROWS)})
    others = [{"Player": f"Ann {name}", "Squad": "Team 0", "Min": 900, "Tkl": 9} for name in ("Ash", "Birch", "Cole")]
    dataset = load({"wsl.csv": as_csv(others)})
    assert dataset.table("links")[["what", "joined", "why"]].values.tolist() == [["Team", False, "The name alone"]]


def test_a_results_file_under_other_names_doubles_no_match_and_brings_the_fixtures(load):
    def row(day, home, away, *score):
        sides = {"HomeTeam": CALLED.get(home, home), "AwayTeam": CALLED.get(away, away)}
        return {"Div": "E0", "Date": f"{date.fromisoformat(day):%d/%m/%Y}", **sides, "FTHG": score[0], "FTAG": score[1]}

    played = [row(it["date"], it["h_team"], it["a_team"], it["h_goals"], it["a_goals"]) for it in ROWS[::24]]
    results = as_csv([*played, row("2019-05-01", "Team 0", "Team 1", "", "")])
    dataset = load({"E0.csv": results, "epl.csv": as_csv(ROWS[: 50 * 24])})
    assert [len(dataset.table(name)) for name in ("matches", "results", "unplayed", "teams")] == [50, 6, 1, 8]
    teams = dataset.table("teams").set_index("team_id")["name"]
    assert teams[dataset.table("unplayed")["home_id"]].tolist() == ["Team 0"]


def test_ids_keep_their_providers_name_once_a_link_brings_in_anothers(load):
    rows = [row | {"h_team": "Reds", "a_team": "Blues"} for row in ROWS[:24]]
    load({"epl.csv": as_csv(rows)})
    match = Match()
    for row in rows:
        match.shot(
            111 if row["h_a"] == "h" else 211,
            at=60 * float(row["minute"]) % 2700,
            period=1 + (float(row["minute"]) >= 45),
        )
    dataset = load({"1001.json": match.bytes()})
    assert dataset.providers == ["statsbomb"] and set(dataset.shots["team_id"]) == {"understat:reds", "understat:blues"}
