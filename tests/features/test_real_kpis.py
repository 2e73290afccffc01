"""Minutes, rates and intervals against what providers publish, and against the events behind the totals."""

import html

import numpy as np
import pandas as pd
import pytest

from benchmarks import real_data
from fairshot.features.kpis.analysis import kpi_totals
from fairshot.features.kpis.analysis.kpis import EXPECTED, KpiSettings, kpis
from fairshot.spelling import name_key
from fairshot.stats import rates
from tests.features.test_totals_kpis import tabled


@pytest.mark.parametrize(
    ("file", "kpi", "name", "minutes", "per_90"),
    [
        ("fbref_wsl_shooting.csv", "xg", "Vivianne Miedema", 1224, 0.7),
        ("fbref_wsl_shooting.csv", "shots", "Vivianne Miedema", 1224, 4.19),
        ("wyscout_player_search.xlsx", "interceptions", "J. Morias", 912, 0.49),
        ("wyscout_player_search.xlsx", "xg", "J. Morias", 912, 2.76 * 90 / 912),
        ("wyscout_team_stats.csv", "shots", "Real Madrid", 96, 17 * 90 / 96),
    ],
)
def test_exports_keep_their_own_rates(load, file, kpi, name, minutes, per_90):
    if not (path := real_data.FOLDER / "exports" / file).exists():
        pytest.skip("the real data is absent: set FAIRSHOT_TEST_DATA")
    row = tabled(load({file: path.read_bytes()})).loc[kpi].loc[[name]].iloc[-1]
    assert (row["minutes"], row["per_90"]) == pytest.approx((minutes, per_90))


def test_minutes_agree_with_understats(statsbomb_season):
    """Of the players with all their matches in both. Understat's clock runs on through first-half stoppage."""
    cells = kpis(statsbomb_season, KpiSettings("player")).cells
    ours = cells.groupby("player_id").agg(minutes=("minutes", "sum"), games=("match_id", "nunique"))
    ours["key"] = statsbomb_season.table("players").set_index("player_id")["name"].map(name_key)
    theirs = pd.read_csv(real_data.FOLDER / "understat" / "players_epl_15-16.csv")
    both = ours.merge(theirs.assign(key=theirs["player_name"].map(html.unescape).map(name_key)), on=["key", "games"])
    regulars = both[both["time"] >= 900]
    assert both["minutes"].sum() == pytest.approx(both["time"].sum(), rel=0.005)
    assert len(regulars) >= 10 and regulars["minutes"].to_numpy() == pytest.approx(regulars["time"], rel=0.01)


@pytest.mark.parametrize("level", ["team", "player"])
def test_intervals_from_totals_cover_seasons_drawn_again_from_their_matches(statsbomb_season, load, level):
    events = kpis(statsbomb_season, KpiSettings(level))
    who = list(dict.fromkeys(["team_id", f"{level}_id"]))
    table = events.totals[["team", "name", "position"] if level == "player" else ["team"]].rename(
        columns={"name": "Player"}
    )
    table = table.join(events.totals[["minutes", "possession"]]).assign(
        **{kpi.label: events.totals[kpi.key] for kpi in events.kpis}
    )
    dataset = load({"totals.csv": table.to_csv(index=False).encode()})
    spreads = kpis(dataset, KpiSettings(level, kpi_totals.proposed(dataset, level))).spreads

    games = events.cells.groupby([*who, "match_id"]).sum(numeric_only=True)
    games = games[games.groupby(who)["minutes"].transform("sum") >= 900]
    drawn = [
        games.groupby(who).sample(frac=1, replace=True, random_state=seed).groupby(who).sum() for seed in range(40)
    ]
    real, again = games.groupby(who).sum(), pd.concat(drawn)
    for key, spread in spreads.items():
        truth = (real[key] / real[EXPECTED + key]).reindex(again.index) * again[EXPECTED + key]
        low, high = rates.poisson_limits(again[key], spread)
        assert np.mean(truth.between(low, high)) > 0.93, key
