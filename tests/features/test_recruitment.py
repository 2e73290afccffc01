import io

import numpy as np
import pandas as pd
import pytest

import fairshot
from benchmarks import real_data
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError
from fairshot.features.data.analysis import importing
from fairshot.features.recruitment.analysis import player_lists, projections, search
from fairshot.features.recruitment.analysis.pool import GONE, pool
from fairshot.features.recruitment.analysis.projections import Destination
from fairshot.features.recruitment.analysis.search import Need
from fairshot.features.recruitment.views import lists as list_views
from fairshot.features.recruitment.views import search as search_views
from fairshot.features.recruitment.views.projections import projections as projections_view
from fairshot.features.recruitment.views.squad import squad
from fairshot.methods.projection import model
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner
from tests.careers import LEVELS, ageing, as_file, careers, wyscout_export

ROWS = careers(seasons=6)
PAST, NEXT = ROWS[ROWS["Season"] < "2020"], ROWS[ROWS["Season"] > "2020"].set_index("Player")
HOME, TACKLES = Destination("Home League"), "tackles:Own table"


@pytest.fixture(scope="module")
def five_seasons():
    with scratch.workspace() as workspace:
        runner = Runner(workspace)
        importing.import_delivery(runner, importing.deliver(runner, "A", [("players.csv", io.BytesIO(as_file(PAST)))]))
        yield open_dataset(runner, "A")


def test_league_levels_and_the_age_curve_are_the_true_ones(five_seasons):
    leagues, fitted = pool(five_seasons).leagues, projections.models(five_seasons)[TACKLES]
    levels = model.league_levels(fitted, leagues.index(HOME.league)).set_axis(leagues)
    for league in ("Easy League", "Hard League"):
        assert levels.at[league, "value"] == pytest.approx(1 / LEVELS[league], rel=0.07)
        assert levels.at[league, "high"] / levels.at[league, "low"] < 1.2
    assert np.isnan(levels.at["Island League", "value"])
    curve = model.age_curve(fitted)["value"]
    assert curve[20] > 1.03 and curve[32] < 0.95 and curve[32] == pytest.approx(ageing(32), abs=0.07)


def test_next_season_is_foretold_without_bias_and_inside_its_intervals(five_seasons):
    """The season that is scored is not in the dataset."""
    table = fairshot.project(five_seasons, metric=["tackles"]).join(NEXT, on="name").query("league == Competition")
    assert len(table) == len(NEXT)
    for _, own in table.groupby(table["league"] != table["from_league"]):
        assert own["projected"].sum() / own["true"].sum() == pytest.approx(1, abs=0.05)
        assert ((own["projected"] - own["true"]) ** 2).mean() < 0.75 * ((own["last"] - own["true"]) ** 2).mean()
    regulars = table.query("Minutes >= 900").eval("actual = 90 * Tackles / Minutes")
    assert regulars["actual"].between(regulars["low"], regulars["high"]).mean() == pytest.approx(0.8, abs=0.04)


def test_the_backtest_knows_nothing_of_later_seasons(five_seasons, load):
    earlier = projections.backtest(load({"players.csv": as_file(PAST[PAST["Season"] < "2018"])}), TACKLES)
    whole = projections.backtest(five_seasons, TACKLES)
    columns = ["year", "actual", "projected", "low", "high"]
    np.testing.assert_allclose(np.sort(earlier[columns], axis=0), np.sort(whole.query("year < 2018")[columns], axis=0))
    assert len(earlier) > 1000 and projections.scored(whole)["error"] < 0.85


def test_the_chance_of_beating_our_player_comes_true(five_seasons):
    market = search.market(five_seasons, HOME)
    stay = NEXT.query("Competition == 'Home League' and Minutes >= 900").eval("90 * Tackles / Minutes")
    actual, pairs = market.pool.players["name"].map(stay).dropna(), []
    for ours in actual.index[:60]:
        chance = search.search(market, Need(weights={TACKLES: 1}, ours=ours)).ranked["chance"]
        pairs.append(pd.DataFrame({"chance": chance, "did": actual > actual[ours]}).dropna().astype(float))
    pairs = pd.concat(pairs)
    bands = pairs.groupby(pd.cut(pairs["chance"], [0, 0.1, 0.35, 0.65, 0.9, 1])).mean()
    np.testing.assert_allclose(bands["did"], bands["chance"], atol=0.06)


def test_everyone_is_ranked_or_has_a_reason(five_seasons):
    market = search.market(five_seasons, Destination("Home League", "Home A"))
    found = search.search(market, Need("Defender", {TACKLES: 2, "npxg": 1}, None, 900, (None, 27)))
    assert sorted([*found.ranked.index, *found.left_out.index]) == sorted(market.pool.players.index)
    last = PAST[PAST["Season"] > "2019"]
    wanted = last.query("Position == 'DF' and Minutes >= 900 and Team != 'Home A' and Born >= 1992")
    assert set(found.ranked["name"]) == set(wanted.query("Competition != 'Island League'")["Player"])
    unknown = (found.left_out == "Their league's level is not known").sum()
    assert unknown == (wanted["Competition"] == "Island League").sum() > 0
    assert f"{unknown} as their league's level is not known" in " ".join(search_views.search(found).notes)
    assert found.ranked["fit"].is_monotonic_decreasing
    assert len(market.squad) == (last["Team"] == "Home A").sum()
    assert "Home A" in squad(market).headline and projections_view(market, TACKLES).blocks


def test_an_own_level_places_a_league_that_no_transfer_joins(load):
    dataset, island = load({"players.csv": as_file(careers(200, 2))}), Destination("Island League")
    from_there = pool(dataset).players["competition"] == island.league

    def at(to):
        return projections.projections(open_dataset(dataset.runner, "Test"), to).projected[from_there]

    assert at(HOME).isna().all(axis=None)
    projections.judge(dataset, TACKLES, HOME.league, island.league, (0.6,))
    np.testing.assert_allclose(at(HOME)[TACKLES], 0.6 * at(island)[TACKLES], rtol=0.02)
    assert at(HOME)["npxg"].isna().all()
    projections.judge(dataset, TACKLES, HOME.league, island.league, ())
    assert at(HOME).isna().all(axis=None)


def test_a_list_keeps_what_was_projected_and_scores_it_when_the_season_comes(load):
    rows = careers(200, 3)
    last = rows[rows["Season"] > "2017"]
    dataset = load({"players.csv": as_file(rows.drop(last.index))})
    market, regulars = search.market(dataset, HOME), last.query("Competition == 'Home League' and Minutes >= 900")
    players = market.pool.players.query("competition == 'Home League' and name in @regulars.Player")[:12]
    player_lists.add(dataset, "Summer", list(players.index), market, [TACKLES])
    [kept], (first, second) = player_lists.lists(dataset), players.index[:2]
    player_lists.set_stage(dataset, kept, second, "Target")
    player_lists.edit(dataset, kept, {}, [first])
    assert player_lists.scores(dataset, kept)["actual"].isna().all()

    dataset = load({"next.csv": as_file(last.drop(last.index[last["Player"] == "Player 199 Jones"]))})
    assert list(pool(dataset).players["left_out"].dropna()) == [GONE]
    [kept] = player_lists.lists(dataset)
    scores = player_lists.scores(dataset, kept).set_index("player_id")
    np.testing.assert_allclose(scores["value"], market.rates.projected.loc[scores.index, TACKLES])
    came = players["name"].map(regulars.set_index("Player").eval("90 * Tackles / Minutes"))
    np.testing.assert_allclose(scores["actual"], came[scores.index])
    assert first in scores.index and [it.stage for it in kept.history][-2:] == ["Target", ""]
    assert list_views.saved_list(dataset, kept).headline == f"Summer: {players.at[second, 'name']}."
    assert "Of 12 frozen projections" in list_views.record(dataset, kept).headline
    with pytest.raises(FairshotError, match="holds 50"):
        player_lists.add(dataset, "Summer", list(market.pool.players.index[:51]))


def test_counts_that_sources_define_differently_stay_apart(load):
    own = as_file(careers(40, 1).rename(columns={"Tackles": "Interceptions"}))
    people = pool(load({"own.csv": own, "export.csv": wyscout_export().to_csv(index=False).encode()}))
    known = people.totals.count()
    assert (known["npxg"], known["interceptions:Own table"], known["interceptions:Wyscout's table"]) == (100, 40, 60)
    star = people.players.set_index("name").loc["S. Star"]
    assert list(star[["position", "age", "foot", "minutes"]]) == ["Striker", 21, "right", 2700]


def test_wyscouts_real_export_gives_its_own_figures(load):
    if not (path := real_data.FOLDER / "exports" / "wyscout_player_search.xlsx").exists():
        pytest.skip("the real data is absent: set FAIRSHOT_TEST_DATA")
    dataset = load({path.name: path.read_bytes()})
    row = fairshot.project(dataset, metric=["interceptions"]).set_index("name").loc["J. Morias"]
    assert (row["last"], row["minutes"], row["age"]) == (pytest.approx(0.49), 912, 27)
    assert row["low"] < row["projected"] < row["high"]
    assert pool(dataset).players.set_index("name").at["J. Morias", "market_value"] == 150_000


def test_a_season_that_has_just_begun_has_regulars_and_the_ages_that_its_file_states(load):
    rows = careers(200, 2)
    young = rows["Season"] > "2016"
    rows.loc[young, ["Minutes", "Tackles", "npxG"]] //= 6
    rows["Age"] = (2017 - rows["Born"]).astype(str).mask(young, (2018 - rows["Born"]).astype(str) + "-225").where(young)
    market = search.market(load({"players.csv": as_file(rows)}), HOME)
    assert market.peers("Defender").sum() > 30
    players = market.pool.players.set_index("name")
    assert players["age"].to_dict() == (2018 - rows[young].set_index("Player")["Born"]).to_dict()


def test_cameos_without_a_position_are_drawn_to_everyones_mean_and_not_their_own(load):
    rows = careers(300, 1)
    rows.loc[:39, ["Position", "Minutes", "npxG"]] = None, 30, 0.3
    table = fairshot.project(load({"players.csv": as_file(rows)}), metric=["npxg"]).query("league == from_league")
    usual = 90 * rows["npxG"].sum() / rows["Minutes"].sum()
    assert table.loc[table["minutes"] == 30, "projected"].median() < 1.6 * usual < 0.5
