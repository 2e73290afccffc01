import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairshot import tables
from fairshot.methods.ratings import scores
from fairshot.methods.values import evaluation, totals, win_probability
from fairshot.methods.values.timelines import timelines


def season(matches=1500, seed=0):
    """Poisson goals: +0.15 in log rate at home, teams that differ, and 0.5 for each extra player."""
    rng, rows, shots, spells = np.random.default_rng(seed), [], [], []
    skill = np.linspace(-0.3, 0.3, 10)
    for number in range(matches):
        home, away = rng.choice(10, 2, replace=False)
        off_min, off_home = (rng.uniform(10, 80) if rng.random() < 0.4 else 999), rng.random() < 0.5
        minutes = np.arange(0.25, 96, 0.5)
        edge = 0.15 + skill[home] - skill[away] + 0.5 * (minutes > off_min) * (-1 if off_home else 1)
        score = []
        for team, sign in ((home, 1), (away, -1)):
            goals = np.repeat(minutes, rng.poisson(0.007 * np.exp(sign * edge)))
            score.append(len(goals))
            shots += [(f"m{number}", f"t{team}", 60 * at, goal) for at, goal in [(1, 0), *((at, 1) for at in goals)]]
        if off_min < 999:
            spells.append((f"m{number}", f"t{home if off_home else away}", 60 * off_min, True))
        day = pd.Timestamp("2020-01-01") + pd.Timedelta(days=number // 5)
        rows.append((f"m{number}", f"t{home}", f"t{away}", *score, day, 96 * 60))
    edge = np.array([0.15 + skill[int(row[1][1:])] - skill[int(row[2][1:])] for row in rows])
    played, means = built(rows, shots, spells), pd.DataFrame(1.344 * np.exp([edge, -edge]).T, [row[0] for row in rows])
    played.matches[win_probability.FORECAST] = means.loc[played.matches["match_id"]].to_numpy()
    return played


def built(matches, shots, spells=(), own_goals=()):
    given = {
        "matches": (matches, "match_id home_id away_id home_score away_score date length_s"),
        "shots": (shots, "match_id team_id elapsed_s goal"),
        "own_goals": (own_goals, "match_id team_id elapsed_s"),
        "appearances": (spells, "match_id team_id off_s sent_off"),
    }
    return timelines(
        *(tables.conform(name, pd.DataFrame(list(rows), columns=of.split())) for name, (rows, of) in given.items())
    )


@pytest.fixture(scope="module")
def played():
    return season()


def test_chances_are_skellams():
    lead, own, rival = np.array([0, 1, -2, 30, -30]), np.array([1.5, 0.2, 2.0, 1, 1]), np.array([1.1, 0.9, 0.3, 1, 1])
    margin = stats.skellam(own, rival)
    wanted = np.column_stack([margin.sf(-lead), margin.pmf(-lead), margin.cdf(-lead - 1)])
    assert win_probability.results(lead, own, rival) == pytest.approx(wanted, abs=1e-7)


def test_the_fit_finds_the_true_effects(played):
    rates = win_probability.fit(played.stretches())
    assert rates.effects["players"] == pytest.approx(0.5, abs=0.08)
    assert np.exp(rates.levels) == pytest.approx(0.0146, rel=0.08)


def test_later_matches_are_calibrated_and_beat_the_score_and_time(played):
    found, bins = evaluation.on_later_matches(played)
    assert found["low"] > 0 and found["matches"] == 900
    assert np.average((bins["observed"] - bins["predicted"]).abs(), weights=bins["count"]) < 0.025


def test_ranked_probability_score_by_hand():
    chances = pd.DataFrame({"win": [0.5] * 3, "draw": 0.3, "loss": 0.2})
    found = win_probability.ranked_probability_score(chances, pd.Series([2, 0, -1]))
    assert list(found) == pytest.approx([0.145, 0.145, 0.445])


def test_the_kick_off_has_the_chances_of_the_forecast(played):
    states = played.every(200)
    forecast = scores.results(*states[win_probability.FORECAST].to_numpy().T)
    np.testing.assert_allclose(win_probability.fit(played.stretches()).chances(states), forecast, atol=1e-5)


def test_states_count_own_goals_and_red_cards_only_once_they_have_happened():
    day = pd.Timestamp("2020-01-01")
    found = built(
        [
            ("m", "A", "B", 1, 1, day, 5700),
            ("goal missing", "A", "B", 2, 0, day, 5700),
            ("cut", "A", "B", 0, 0, day, 900),
        ],
        [("m", "B", 1200, 1), ("goal missing", "A", 60, 1), ("cut", "A", 60, 0)],
        [("m", "B", 1800, True)],
        [("m", "A", 2400)],
    )
    states = found.every(10)
    assert set(states["match_id"]) == {"m"}
    assert list(states["lead"][:6]) == [0, 0, 0, -1, -1, 0]
    assert list(states["players"][:6]) == [0, 0, 0, 0, 1, 1]


def test_a_late_goal_adds_more_when_level_and_nothing_when_it_is_over():
    rates = win_probability.Rates([np.log(0.014)] * 2, {"players": 0.5})
    goals = pd.DataFrame({"period": [2, 2, 1, 1], "minute": [93, 93, 5, 5], "lead": [0, 3, 0, 0], "players": 0})
    goals = goals.assign(scores_change=[1, 1, 1, 0], concedes_change=0, sent_off=[False, False, False, True])
    late, over, early, red_card = win_probability.added(rates, goals)
    assert late == pytest.approx(0.493, abs=0.002) and over < 1e-4 and 0.2 < early < 0.3 and red_card < -0.2


@pytest.mark.parametrize(("matches", "most"), [(6, 0.999), (30, 0.985)])
def test_intervals_hold_for_values_that_a_few_goals_make(matches, most):
    rng, who = np.random.default_rng(matches), pd.Series(np.repeat(np.arange(600), matches))
    share = pd.Series(rng.uniform(0.2, 1, len(who)))
    found = totals.rates(0.8 * rng.poisson(0.3 * share) + rng.normal(0, 0.15 * share**0.5) + 0 * share, share, who)
    assert 0.93 < ((found["low"] < 0.24) & (found["high"] > 0.24)).mean() < most


def test_too_few_matches_give_a_rate_and_no_interval():
    found = totals.rates(pd.Series([1.0, 2, 3]), pd.Series([1.0, 1, 0.5]), pd.Series(["a"] * 3)).loc["a"]
    assert found["rate"] == 2.4 and found[["low", "high"]].isna().all()
