import numpy as np
import pandas as pd

from fairshot.methods.team import differences, traits

MATCHES, OWN = 100, 10


def league(rng, extra_corners=0):
    """Sums and exposures of teams that are all alike, with skewed xG. The first ten matches are one team's."""
    sides = pd.DataFrame({"match_id": np.repeat(range(MATCHES), 2), "team_id": [0, 1] * MATCHES})
    own = (sides["match_id"] < OWN) & (sides["team_id"] == 0)
    usual = sides.loc[sides.index.repeat(rng.poisson(rng.gamma(8, 1.5, len(sides))))]
    corners = sides.loc[sides.index.repeat(rng.poisson(extra_corners * own))].assign(situation="corner")
    plays = rng.choice(["open_play", "corner", "free_kick", "counter"], len(usual), p=[0.7, 0.15, 0.1, 0.05])
    shots = pd.concat([usual.assign(situation=plays), corners], ignore_index=True)
    time = 94 * rng.dirichlet([0.4, 1, 0.4], MATCHES)
    minutes = pd.DataFrame(np.stack([time, time[:, ::-1]], 1).reshape(-1, 3), columns=["trailing", "level", "leading"])
    ends = minutes.cumsum(axis=1).to_numpy()[2 * shots["match_id"] + shots["team_id"]]
    shots = shots.assign(
        opponent_id=1 - shots["team_id"],
        x=105 - rng.gamma(3, 5, len(shots)),
        y=rng.normal(34, 8, len(shots)),
        xg=rng.beta(0.6, 5, len(shots)),
        state=minutes.columns[(rng.uniform(0, 94, (len(shots), 1)) > ends).sum(axis=1)],
    )
    kept = own | (sides["match_id"] >= OWN)
    return *traits.by_match(sides[kept], shots, minutes[kept]), own[kept]


def test_an_ordinary_team_seldom_stands_out_though_most_do_on_some_measure_taken_alone():
    rng = np.random.default_rng(0)
    tables = [differences.differences(*league(rng), draws=1500).table for _ in range(100)]
    assert len(tables[0]) > 50
    assert 0.02 <= np.mean([(table["p"] <= differences.FALSE_ALARM_RATE).any() for table in tables]) <= 0.16
    outside = np.array([(table["rate"] < table["low"]) | (table["rate"] > table["high"]) for table in tables])
    assert 0.03 < outside.mean() < 0.065
    assert outside.any(axis=1).mean() > 0.6


def test_a_real_habit_leads_and_is_named_once():
    found = differences.differences(*league(np.random.default_rng(1), extra_corners=3))
    lead = differences.standing_out(found, 3)
    assert lead.index[0][:2] == ("made", "corner") and lead["clear"].iloc[0]
    assert [row[:2] for row in lead.index].count(("made", "corner")) == 1
    assert 3.5 < found.table.loc[("made", "corner", "shots"), "rate"] < 6.1
    assert 1.5 < found.table.loc[("made", "corner", "shots"), "league"] < 2.1
