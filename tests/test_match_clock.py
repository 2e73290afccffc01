import re

import pandas as pd
import pytest

from fairshot import match_clock
from fairshot.features.action_values.analysis import value_tables
from fairshot.features.kpis.analysis.kpis import KpiSettings, kpis
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views import match as match_views
from fairshot.features.players.analysis import player_matches
from fairshot.methods.kpi.definitions import KPIS
from tests.charts import layers
from tests.inputs import Match, as_csv, fixtures, person, understat_season


@pytest.mark.parametrize(
    ("provider", "period", "minute", "shown"),
    [
        ("statsbomb", 1, 0, "1"),
        ("statsbomb", 1, 44, "45"),
        ("statsbomb", 1, 45, "45+1"),
        ("statsbomb", 2, 45, "46"),
        ("statsbomb", 2, 92, "90+3"),
        ("statsbomb", 3, 92, "93"),
        ("statsbomb", 4, 121, "120+2"),
        ("statsbomb", None, 97, "98"),
        ("understat", None, 92, "90+3"),
    ],
)
def test_people_count_minutes_from_one(provider, period, minute, shown):
    events = pd.DataFrame({"match_id": [f"{provider}:1"], "period": [period], "minute": [minute]})
    assert match_clock.minute_labels(events).tolist() == [shown]


def test_stoppage_time_never_runs_into_the_next_period_on_a_chart():
    assert match_clock.on_axis(pd.Series(["45+3", "46", "90+3"])).tolist() == [45, 46, 93]
    assert match_clock.on_axis(pd.Series(["90+3", "91", "120+1"])).tolist() == [90, 91, 121]
    assert match_clock.on_axis(pd.Series(["12", "45+3"])).tolist() == [12, 45]


@pytest.fixture
def long_halves():
    """Halves of 49 and 51 minutes. One substitute comes on at 60:00, and one at 93:00."""
    game = Match().shot(outcome="Goal", at=17 * 60 + 20).shot(211, at=46 * 60 + 5).whistle(1, 49 * 60)
    for at in range(10):
        game.add("Clearance", 203, period=2, at=60 + at, location=[10, 40])
    game.shot(outcome="Goal", period=2, at=11 * 60 + 30)
    game.add("Substitution", 110, period=2, at=15 * 60, substitution={"replacement": person(112)})
    game.shot(outcome="Goal", period=2, at=47 * 60 + 10)
    game.add("Substitution", 109, period=2, at=48 * 60, substitution={"replacement": person(113)})
    return game.add("Block", 113, period=2, at=49 * 60).add("Block", 102, period=2, at=50 * 60).whistle(2, 51 * 60)


def test_a_goal_has_one_minute_in_the_table_the_map_and_the_race(load, long_halves):
    dataset = load({"1001.json": long_halves.bytes(), "m.json": fixtures((1001, 3, 0))})
    blocks = match_views.match(match_story(dataset, "statsbomb:1001")).every_block
    by_title = {block.title: block for block in blocks if hasattr(block, "title")}
    assert sorted(by_title["Every shot, best first"].rows["clock"]) == ["18", "45+2", "57", "90+3"]
    for title in ("Shot map", "xG race"):
        hovers = " ".join(pd.concat(layers(by_title[title].figure, "point"))["hover"])
        assert set(re.findall(r"([\d+]+)′", hovers)) - {"45+2"} == {"18", "57", "90+3"}
    assert list(layers(by_title["xG race"].figure, "point")[0]["x"]) == [18, 57, 93]
    assert dataset.table("shots")["minute"].tolist() == [17, 46, 56, 92]

    shots = pd.concat(dataset.action_parts()).query("type == 'shot'")
    assert value_tables.described(dataset, shots)["clock"].tolist() == ["18", "45+2", "57", "90+3"]


def test_win_probability_jumps_in_the_minute_that_is_shown(load):
    rows = understat_season(40)
    dataset = load({"epl.csv": as_csv(rows)})
    goal = next(row for row in rows if row["result"] == "Goal" and float(row["minute"]) < 89)
    minute = int(float(goal["minute"])) + 1
    view = match_views.match(match_story(dataset, f"understat:{goal['match_id']}"), ["wins"])
    [dots] = layers(view.every_block[1].figure, "point")
    marked = zip(dots["x"], dots["hover"], strict=True)
    assert (minute, f"Goal: {goal['player']}, {minute}′") in marked


def test_a_whole_match_is_ninety_minutes_and_a_late_substitute_has_one(load, long_halves):
    dataset = load({"1001.json": long_halves.bytes()})
    expected = {"statsbomb:102": 90, "statsbomb:110": 60, "statsbomb:112": 30, "statsbomb:109": 90, "statsbomb:113": 1}
    counted = kpis(dataset, KpiSettings("player"))
    blocks = counted.table(KPIS["blocks"], counted.totals).set_index("id")
    assert blocks["minutes"][list(expected)].to_dict() == pytest.approx(expected)
    assert blocks.at["statsbomb:102", "per_90"] == pytest.approx(1)
    assert kpis(dataset, KpiSettings()).totals["minutes"].tolist() == pytest.approx([90, 90])
    rows = player_matches.by_match(dataset, []).read().set_index("player_id")
    assert rows["minutes"][list(expected)].to_dict() == pytest.approx(expected)
    assert match_story(dataset, "statsbomb:1001").side[["trailing", "level", "leading"]].sum() == pytest.approx(90)


def test_extra_time_makes_120_minutes_and_a_short_match_its_own_length():
    kick_offs = {"kick_off_2_s": [47, 35], "kick_off_3_s": [97, None], "kick_off_4_s": [113, None]}
    matches = (60 * pd.DataFrame(kick_offs | {"length_s": [131, 70]}, dtype=float)).assign(match_id=["cup", "youth"])
    assert match_clock.match_minutes(matches).tolist() == [120, 70]
