import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit

from fairshot.methods.kpi import adjust
from fairshot.stats import folds, rates


def season(seed, teams=20):
    """Overdispersed counts that grow with the opponent's share to the power 0.5, and each team's planted effect."""
    rng = np.random.default_rng(seed)
    strength, effect, invites = rng.normal(0, 0.25, teams), rng.normal(0, 0.12, teams), rng.normal(0, 0.08, teams)
    home, away = np.nonzero(1 - np.eye(teams))
    at_home = expit(strength[home] - strength[away] + rng.normal(0, 0.3, len(home)))
    rows = pd.DataFrame({"team": [*home, *away], "opponent": [*away, *home], "share": [*(1 - at_home), *at_home]})
    rows = rows.assign(venue=np.repeat(["Home", "Away"], len(home)), match=[f"m{n}" for n in range(len(home))] * 2)
    rows["minutes"] = rng.uniform(92, 100, len(rows))
    plain = (
        0.28
        * rows["minutes"]
        * rows["share"] ** 0.5
        * np.exp(invites[rows["opponent"]] + 0.05 * (rows["venue"] == "Away"))
    )
    rows["count"] = rng.poisson(plain * np.exp(effect[rows["team"]]) * rng.gamma(30, 1 / 30, len(rows))).astype(float)
    return rows.astype({"opponent": "str"}), np.exp(effect) / np.exp(effect).mean()


def expected(rows, circumstances=("opponent", "venue")):
    return adjust.expected_counts(
        rows["count"], rows["minutes"], rows.filter(like="share"), rows[list(circumstances)], rows["match"]
    )


def test_planted_team_effects_are_recovered_and_covered():
    found = []
    for seed in range(60):
        rows, truth = season(seed)
        rows["usual_share"] = adjust.usual_possession(rows["share"], rows["minutes"], rows["team"], rows["match"])
        rows["expected"] = expected(rows)
        spread = rates.dispersion(rows["count"], rows["expected"], rows["team"], rows["match"])
        sums = rows.groupby("team")[["count", "expected"]].sum()
        found.append(
            adjust.against_expected(sums["count"], sums["expected"], spread).assign(truth=truth, spread=spread)
        )
    found = pd.concat(found)
    assert found["adjusted"].corr(found["truth"]) > 0.88
    assert np.polyfit(found["truth"], found["adjusted"], 1)[0] == pytest.approx(1, abs=0.08)
    assert 0.92 <= found["truth"].between(found["low"], found["high"]).mean() <= 0.98
    assert found["spread"].mean() == pytest.approx(1 + 19 / 30, abs=0.1)


def test_dividing_over_corrects_and_the_fit_does_not():
    rows, _ = season(0)
    left = [
        rows["share"].corr(values)
        for values in (rows["count"], rows["count"] / rows["share"], rows["count"] / expected(rows))
    ]
    assert left[0] > 0.2 and left[1] < -0.2 and abs(left[2]) < 0.05


def test_it_is_a_poisson_regression_on_the_other_folds():
    rows, _ = season(1)
    held = folds.folds(rows["match"]) == 0
    design = np.column_stack([np.ones(len(rows)), np.log(rows["share"]), rows["venue"] == "Home"])
    slow = sm.GLM(rows["count"][~held], design[~held], sm.families.Poisson(), exposure=rows["minutes"][~held]).fit()
    ours = expected(rows.assign(count=rows["count"].mask(held, 0)), ["venue"])[held]
    assert ours.to_numpy() == pytest.approx(slow.predict(design[held], exposure=rows["minutes"][held]), rel=2e-3)


def test_a_style_that_goes_with_possession_leaves_no_link_between_teams_either():
    rows, _ = season(2)
    usual = adjust.usual_possession(rows["share"], rows["minutes"], rows["team"], rows["match"])
    rows = rows.assign(count=(rows["count"] * (0.5 / usual) ** 1.5).round())

    def link(rows):
        sums = rows.assign(expected=expected(rows)).groupby("team")[["count", "expected", "share"]].sum()
        return (sums["count"] / sums["expected"]).corr(sums["share"])

    assert link(rows) < -0.4
    assert abs(link(rows.assign(usual_share=usual))) < 0.1
    assert adjust.usual_possession(rows["share"], rows["minutes"], rows["team"] % 4, rows["match"]) is None


def test_a_few_matches_fit_nothing():
    rows, _ = season(0, teams=3)
    assert expected(rows).isna().all()


def test_without_overdispersion_the_interval_is_the_exact_poisson_one():
    row = adjust.against_expected(pd.Series([12.0]), pd.Series([10.0]), 1).iloc[0]
    assert [stats.poisson.sf(11, 10 * row["low"]), stats.poisson.cdf(12, 10 * row["high"])] == pytest.approx(
        [0.025] * 2
    )
