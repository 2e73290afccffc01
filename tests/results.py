"""Simulated results of a league whose true ratings are known, as football-data.co.uk writes them."""

import numpy as np
import pandas as pd

from fairshot.methods.ratings import scores, tracking


def rounds(teams):
    """A double round-robin by the circle method."""
    order, half = list(range(teams)), []
    for _ in range(teams - 1):
        half.append([(order[at], order[-1 - at]) for at in range(teams // 2)])
        order = [order[0], order[-1], *order[1:-1]]
    return half + [[(away, home) for home, away in pairs] for pairs in half]


def seasons(count=2, teams=10, seed=0, how=tracking.USUAL):
    """With `true_home` and `true_away`, the means, and the home side's `true_attack`."""
    rng, rows = np.random.default_rng(seed), []

    def change(sd):
        return rng.multivariate_normal([0, 0], how.of_a_team(how.reach * sd, 0)[:2, :2], teams)

    true = change(how.spread)
    for year in range(2018, 2018 + count):
        for number, pairs in enumerate(weeks := rounds(teams)):
            home, away = np.array(pairs).T
            means = 1.35 * np.exp([0.12 + true[home, 0] + true[away, 1], -0.12 + true[away, 0] + true[home, 1]])
            goals, xg = scores.drawn(*means, rng), rng.gamma(means / how.xg_noise, how.xg_noise)
            day = pd.Timestamp(year, 8, 10) + pd.Timedelta(days=number * tracking.SEASON_DAYS // len(weeks))
            table = {
                "season": f"{year}/{year + 1}",
                "date": day,
                "venue": 1,
                "true_attack": true[home, 0] - true[:, 0].mean(),
            }
            for at, (side, team) in enumerate((("home", home), ("away", away))):
                table |= {
                    f"{side}_id": [f"Club {'ABCDEFGHIJKLMNOPQRST'[it]}" for it in team],
                    f"true_{side}": means[at],
                }
                table |= {f"{side}_goals": goals[at], f"{side}_xg": xg[at]}
            rows.append(pd.DataFrame(table))
            true += change(how.drift / np.sqrt(len(weeks)))
        true = how.kept * true + change(how.summer)
    return pd.concat(rows, ignore_index=True)


def as_file(rows, played=True):
    """The odds are the true chances, with a margin."""
    odds = 0.95 / scores.results(rows["true_home"].to_numpy(), rows["true_away"].to_numpy()).to_numpy()
    table = {
        "Div": "E0",
        "Date": rows["date"].dt.strftime("%d/%m/%Y"),
        "HomeTeam": rows["home_id"],
        "AwayTeam": rows["away_id"],
    }
    table |= {"FTHG": rows["home_goals"].astype(int), "FTAG": rows["away_goals"].astype(int)} if played else {}
    return pd.DataFrame(table | dict(zip(("PSCH", "PSCD", "PSCA"), odds.T, strict=True))).to_csv(index=False).encode()
