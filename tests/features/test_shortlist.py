from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from fairshot.datasets import metric_types
from fairshot.errors import BadFile, FairshotError
from fairshot.features.finishing.analysis import metrics as finishing
from fairshot.features.recruitment.analysis import ages, player_lists, shortlist
from fairshot.features.recruitment.analysis.shortlist import Wanted
from fairshot.features.recruitment.views import shortlist as views
from fairshot.features.recruitment.views.lists import saved_list
from tests.inputs import as_csv, understat_season

ROWS = [
    row | {"player_assisted": f"Player {row['player_id'] // 5 * 5 + 1}" if row["player_id"] % 5 == 2 else ""}
    for row in understat_season(40)
]


def player_file(rows):
    """Player 99 never shot."""
    shots, passes = Counter(row["player_id"] for row in rows), Counter(row["player_assisted"] for row in rows)
    return as_csv(
        [
            {"id": n, "player_name": f"Player {n}" if n else "Sam Star", "time": 600 + 5 * n, "shots": shots[n]}
            | {"key_passes": passes[f"Player {n}"], "position": "F S" if n % 2 else "M", "team_title": "A", "npxG": 1}
            for n in [*range(40), 99]
        ]
    )


@pytest.fixture
def dataset(load):
    return load({"shots_epl_18-19.csv": as_csv(ROWS), "players_epl_18-19.csv": player_file(ROWS)})


def test_rates_are_the_files_own_and_filters_change_no_percentile(dataset):
    pool = shortlist.pool(dataset)
    one = pool.players.loc["understat:1"]
    own, set_up = ([row for row in ROWS if row["player_id"] == player] for player in (1, 2))
    assert (one["minutes"], one["shots"]) == pytest.approx((605, 90 * len(own) / 605))
    assert one["provider_xg"] == pytest.approx(90 * sum(row["xG"] for row in own) / 605)
    assert len(set_up) and one["xg_assisted"] * 605 == pytest.approx(pool.players.loc["understat:2", "xg"] * 610)
    quiet = pool.players.loc["understat:99"]
    assert (quiet["name"], quiet["shots"], quiet["shots:percentile"]) == ("Player 99", 0, pytest.approx(50 / 21))

    forwards = pool.shown(Wanted(700, ("Forward",)))
    assert sorted(forwards["minutes"].round()) == [*range(705, 800, 10), 1095]
    near, ranks = pool.most_like("understat:1", ["xg", "shots", "forecast"], Wanted())
    assert set(near["position"]) == {"Forward"} and len(near) == 20 and list(ranks) == ["xg", "shots"]
    apart = (ranks[1:] - ranks.iloc[0]).abs()
    assert near["gap"].between(apart.min(axis=1)[near.index] - 1e-9, apart.max(axis=1)[near.index] + 1e-9).all()
    assert near["gap"].is_monotonic_increasing
    assert views.LEAGUES in views.shortlist(pool, Wanted(), ["shots"], pool.measures["xg"]).notes


def test_a_player_file_of_another_date_does_not_distort_the_rates(load):
    earlier = ROWS[: 36 * 24]
    pool = shortlist.pool(load({"epl_18-19.csv": as_csv(ROWS), "players_epl_18-19.csv": player_file(earlier)}))
    timed = pool.players.dropna(subset="minutes")
    in_file = Counter(f"understat:{row['player_id']}" for row in earlier)
    assert (timed["all_shots"] > timed.index.map(in_file)).sum() > 10
    assert list(timed["shots"] * timed["minutes"] / 90) == pytest.approx([in_file[player] for player in timed.index])

    far = shortlist.pool(
        load({"epl_18-19.csv": as_csv(ROWS[:480]), "players_epl_18-19.csv": player_file(ROWS)}, "Half")
    )
    assert not far.real_minutes and far.measures["shots"].label == "Shots in all"
    assert far.players["shots"].sum() == 480


def test_a_metric_that_is_registered_later_is_listed(dataset, monkeypatch):
    first, *rest = finishing.FAMILIES
    new = metric_types.Metric("conversion", "Conversion", "Who?", "goals", metric_types.SHOTS, 1)
    monkeypatch.setattr(finishing, "FAMILIES", [replace(first, metrics=(*first.metrics, new)), *rest])
    pool, own = shortlist.pool(dataset), [row["result"] == "Goal" for row in ROWS if row["player_id"] == 0]
    assert pool.measures["conversion"].usual
    assert pool.players.loc["understat:0", "conversion"] == pytest.approx(sum(own) / len(own))


def test_ages_and_lists_are_kept_and_a_bad_edit_loses_nothing(dataset):
    ages.upload(dataset, "a.csv", b"Player,Age\nSam Star,19\nPlayer 1,31\nNobody,20\n")
    for bad in (b"Player,Age\nSam Star,old\n", b"Player,Age\nNobody,20\n"):
        with pytest.raises(BadFile, match=r"b\.csv"):
            ages.upload(dataset, "b.csv", bad)
    pool = shortlist.pool(dataset)
    assert list(pool.shown(Wanted(oldest=23))["name"]) == ["Sam Star"]

    player_lists.create(dataset, "Summer", ["understat:0", "understat:1"])
    [opened] = player_lists.lists(dataset)
    player_lists.edit(dataset, opened, {"understat:0": "Quick", "understat:7": ""})
    player_lists.edit(dataset, opened, {"understat:gone": "Abroad"}, ["understat:1"])  # from another browser
    with pytest.raises(FairshotError, match="holds 50"):
        player_lists.edit(dataset, opened, dict.fromkeys(map(str, range(50)), "x"))
    with pytest.raises(FairshotError, match="already"):
        player_lists.create(dataset, "summer", [])
    [kept] = player_lists.lists(dataset)
    assert kept.notes == {"understat:0": "Quick", "understat:7": "", "understat:gone": "Abroad"}
    view = saved_list(dataset, kept)
    assert list(view.blocks[-1].rows["note"].fillna("")) == ["Quick", "", "Abroad"]


def test_understats_rates_per_90_agree_with_its_player_files(understat_seasons):
    dataset, name = understat_seasons, "2019/2020"
    file = dataset.table("player_seasons").query("season == @name").set_index("player_id")
    shots = dataset.table("shots").merge(dataset.table("matches").query("season == @name")[["match_id"]])
    penalties = shots.loc[shots["situation"] == "penalty", "player_id"].value_counts().reindex(file.index, fill_value=0)
    ours = shortlist.pool(dataset, period=name).players.reindex(file.index)
    pd.testing.assert_series_equal(ours["minutes"], file["minutes"])
    assert list(ours["shots"]) == pytest.approx(list(90 * (file["shots"] - penalties) / file["minutes"]))
    assert list(ours["provider_xg"]) == pytest.approx(list(90 * file["np_xg"] / file["minutes"]), abs=0.005)
    regular = (file["minutes"] >= 900) & ours["xg_assisted"].notna()
    assert regular.sum() > 300 and ours["xg_assisted"][regular].corr(file["xa"] / file["minutes"]) > 0.95
