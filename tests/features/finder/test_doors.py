"""A count opens exactly the actions that it counts."""

import pytest

from fairshot import questions
from fairshot.features.finder.analysis import finding, standing
from fairshot.features.finishing.analysis import keepers, leaderboard, teams
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.finishing.views import leaderboard as leaderboard_views
from fairshot.features.finishing.views import teams as team_views
from fairshot.features.kpis.analysis import kpis
from fairshot.features.recruitment.analysis import shortlist
from fairshot.methods.kpi.definitions import KPIS
from fairshot.presentation.view import Table


@pytest.fixture(params=["small_league", pytest.param("statsbomb_season", marks=pytest.mark.slow)])
def dataset(request):
    return request.getfixturevalue(request.param)


def behind(dataset, question):
    """How many, and their xG. The question goes through an address on the way."""
    if question is None:
        return 0, 0
    found = finding.find(dataset, questions.read(question.to_json()))
    return len(found.steps), standing.what_followed(found)[1]["xg"]


@pytest.mark.parametrize(
    ("level", "split_by"), [("team", None), ("team", "state"), ("match", None), ("player", "venue")]
)
def test_kpi_cells(dataset, level, split_by):
    counted = kpis.kpis(dataset, kpis.KpiSettings(level))
    for kpi in counted.kpis:
        table = counted.table(kpi, counted.split(split_by) if split_by else counted.totals)
        for _, row in table.nlargest(2, "count").iterrows():
            if (level, kpi.key) != ("player", "xg_against"):
                number, xg = behind(dataset, counted.actions(kpi, row, split_by))
                assert (number if kpi.whole else xg) == pytest.approx(row["count"]), (kpi.key, row["label"])


@pytest.mark.parametrize("body_parts", [(), ("right_foot", "left_foot"), ("head",)])
def test_leaderboards(dataset, body_parts):
    chosen = leaderboard.Selection(body_parts=body_parts, min_shots=1)
    for view in (
        leaderboard_views.leaderboard(leaderboard.leaderboard(dataset, chosen)),
        keeper_views.leaderboard(keepers.keepers(dataset, chosen)),
        *(team_views.leaderboard(teams.teams(dataset, side, chosen)) for side in teams.Side),
    ):
        [table] = [block for block in view.every_block if isinstance(block, Table)]
        doors = {column.key: column.door for column in table.columns if column.door}
        for _, row in table.rows[:3].iterrows():
            assert [behind(dataset, doors[key](row))[0] for key in ("shots", "goals")] == [row["shots"], row["goals"]]


def test_a_players_metrics(dataset):
    pool = shortlist.pool(dataset)
    player_id = pool.players["all_shots"].idxmax()
    player = pool.players.loc[player_id]
    for key in (
        "shots",
        "goals",
        "xg",
        "xg_assisted",
        *(key for key in KPIS if KPIS[key].actions and key in pool.measures),
    ):
        number, xg = behind(dataset, pool.actions(key, player_id))
        assert 90 * (xg if "xg" in key else number) / player["minutes"] == pytest.approx(player[key], rel=0.005), key
