import numpy as np
import pandas as pd
import pytest

from fairshot.features.kpis.analysis.kpis import KpiSettings, kpis
from fairshot.methods.kpi import counts
from fairshot.methods.kpi.ball_in_play import seconds_in_play
from fairshot.methods.kpi.definitions import KPIS
from tests.inputs import AWAY, HOME, Match, named, person


def passes(match, player, times, start=(60, 40), end=(62, 40), **detail):
    for at in times:
        match.add(
            "Pass", player, at=at, location=list(start), duration=2, **{"pass": {"end_location": list(end)} | detail}
        )
    return match


@pytest.fixture
def game():
    """Ninety minutes. The Reds have the ball for half an hour and score; then the Blues have it, and equalise at 60."""
    match = passes(Match(), 106, range(10, 1800, 10)).add("Block", 202, at=1795)
    match.shot(outcome="Goal", at=1800).add("Substitution", 111, at=1800, substitution={"replacement": person(112)})
    passes(match, 206, range(1850, 2700, 10)).add("Block", 102, at=2695).add("Block", 112, at=2696).whistle(1, 2700)
    match.add("Own Goal Against", 103, period=2, at=900).add("Own Goal For", team=AWAY, period=2, at=900)
    return match.add("Foul Committed", 203, period=2, at=1800, foul_committed={"card": named("Red Card")}).whistle(
        2, 2700
    )


def test_game_state_follows_goals_and_own_goals(load, game):
    split = kpis(load({"1001.json": game.bytes()}), KpiSettings()).split("state").set_index(["name", "split"])
    assert split["minutes"].to_dict() == {
        ("Reds", "Leading"): 30, ("Reds", "Level"): 60, ("Blues", "Level"): 60, ("Blues", "Trailing"): 30,
    }  # fmt: skip
    assert split.loc["Reds", "blocks"].to_dict() == {"Leading": 2, "Level": 0}
    assert split.loc["Reds", "shots"].to_dict() == {"Leading": 0, "Level": 1}  # the goal was shot while level


def test_a_players_exposure_is_that_of_their_own_minutes(load, game):
    players = kpis(load({"1001.json": game.bytes()}), KpiSettings("player")).totals.set_index("name")
    rows = players.loc[["Player 111", "Player 112", "Player 102", "Player 203"]]
    assert rows["minutes"].tolist() == [30, 60, 90, 75]
    assert rows["possession"].tolist() == pytest.approx([1, 0, 179 / 264, 85 / 264])
    assert players.groupby("team")["minutes"].sum().to_dict() == {"Reds": 990, "Blues": 975}
    assert players.loc["Player 202", "xg_against"] == players.loc["Player 111", "xg"] > 0


def test_someone_outside_the_line_up_has_unknown_minutes_not_none(load, game):
    found = kpis(load({"1001.json": game.add("Block", 119, period=2).bytes()}), KpiSettings("player"))
    row = found.table(KPIS["blocks"], found.totals).set_index("name").loc["Player 119"]
    assert row["count"] == 1 and np.isnan(row["per_90"])
    assert "minutes are missing" in row["blank_because"]


def test_progress_and_box_entries(load):
    match = passes(Match(), 106, [10], (60, 40), (90, 40))  # progressive
    passes(match, 106, [20], (90, 40), (105, 40))  # progressive, and into the box
    passes(match, 106, [30], (90, 40), (105, 40), outcome=named("Incomplete"))
    passes(match, 106, [40], (120, 0), (114, 40), type=named("Corner"))
    passes(match, 106, [50], (10, 40), (30, 40))  # not a quarter of the way
    match.add("Carry", 109, at=60, location=[95, 40], carry={"end_location": [104, 40]}, possession_team=HOME)
    reds = kpis(load({"1001.json": match.bytes()}), KpiSettings()).totals.set_index("name").loc["Reds"]
    assert reds[["passes", "progressive_passes", "progressive_carries", "box_entries"]].tolist() == [5, 2, 1, 2]


def test_the_ball_is_dead_before_restarts_after_goals_and_in_long_silences():
    steps = [(0, "pass"), (3, "pressure"), (5, "pass"), (30, "throw_in"), (130, "pass"), (134, "shot"), (190, "pass")]
    actions = pd.DataFrame(steps, columns=["elapsed_s", "type"]).assign(
        match_id="m", period=1, duration_s=2.0, result="success"
    )
    assert seconds_in_play(actions.assign(order=range(7))).tolist() == [5, 0, 2, 12, 4, 2, 2]


def test_cells_add_up_to_the_league(league):
    shots = league["shots"].assign(xg=league["shots"]["provider_xg"])
    teams, players = counts.cells(
        league["matches"], league["appearances"], league["actions"], shots, league["own_goals"]
    )
    for key, kind in (("blocks", "block"), ("tackles", "tackle"), ("fouls", "foul")):
        assert teams[key].sum() == players[key].sum() == (league["actions"]["type"] == kind).sum()
    assert teams["xg_against"].sum() == pytest.approx(shots["xg"].sum())

    side = ["match_id", "team_id"]
    spells = league["appearances"].merge(league["matches"])
    lost = (
        ((spells["length_s"] - spells["off_s"]) * spells["sent_off"] / 60).groupby([spells[key] for key in side]).sum()
    )
    assert lost.any()
    assert players.groupby(side)["clock_minutes"].sum().to_numpy() == pytest.approx(
        11 * teams.groupby(side)["clock_minutes"].sum() - lost
    )
    assert teams.groupby(side)["minutes"].sum().to_numpy() == pytest.approx(90)
