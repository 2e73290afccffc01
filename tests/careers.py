"""Simulated careers in several leagues, with a known truth."""

import numpy as np
import pandas as pd

LEVELS = {"Home League": 1.0, "Easy League": 1.4, "Hard League": 0.8, "Island League": 1.2}  # nobody leaves the last
_TACKLES, _CHANCES = {"DF": 2.2, "MF": 1.8, "FW": 0.7}, {"DF": 0.4, "MF": 1.2, "FW": 2.6}
_CHANCE_XG = 0.12


def ageing(age):
    """The factor by which a true rate changes in the year after this age."""
    return np.exp(-0.012 * (age - 26))


def careers(players=1200, seasons=5, seed=0, move=0.12):
    """A row for each player's season, as in an analyst's own table, with the `true` rate of tackles."""
    rng, leagues, rows = np.random.default_rng(seed), np.array(list(LEVELS)), []
    position, age = rng.choice(list(_TACKLES), players), rng.integers(18, 31, players)
    league, team = rng.integers(0, 4, players), rng.integers(0, 8, players)
    skill = rng.lognormal(0, 0.3, (2, players)) * [pd.Series(position).map(it) for it in (_TACKLES, _CHANCES)]
    for year in range(2015, 2015 + seasons):
        minutes, true = rng.integers(200, 3300, players), skill * np.array(list(LEVELS.values()))[league]
        tackles, chances = rng.poisson(true * minutes / 90)
        table = {
            "Player": [f"Player {number} Jones" for number in range(players)],
            "Team": [f"{it.split()[0]} {'ABCDEFGH'[at]}" for it, at in zip(leagues[league], team, strict=True)],
            "Competition": leagues[league],
            "Season": f"{year}/{year - 1999}",
            "Position": position,
            "Born": year + 1 - age,
            "Minutes": minutes,
            "Tackles": tackles,
            "npxG": rng.gamma(chances + 1e-9, _CHANCE_XG).round(2),
            "true": true[0],
        }
        rows.append(pd.DataFrame(table))
        skill, age = skill * ageing(age) * rng.lognormal(0, 0.12, skill.shape), age + 1
        moves = (rng.random(players) < move) & (league < 3)
        league = np.where(moves, (league + rng.integers(1, 3, players)) % 3, league)
    return pd.concat(rows, ignore_index=True)


def as_file(rows):
    return rows.drop(columns="true").to_csv(index=False).encode()


def wyscout_export(players=60, seed=0):
    """With the headings of the platform's player search."""
    rng = np.random.default_rng(seed)
    minutes = rng.integers(900, 3000, players)
    table = {
        "Player": [f"{'ABCDEFGHIJ'[number % 10]}. Name{number}" for number in range(players)],
        "Team": [f"Town {'ABCDEF'[number % 6]}" for number in range(players)],
        "Position": np.resize(["CF, RW", "LCB, CB", "RB", "LDMF, LCMF"], players),
        "Age": rng.integers(19, 34, players),
        "Market value": 50_000 * rng.integers(1, 20, players),
        "Contract expires": [f"{year}-06-30" for year in rng.integers(2023, 2027, players)],
        "Matches played": minutes // 80,
        "Minutes played": minutes,
        "xG": (rng.gamma(3, 0.06, players) * minutes / 90).round(2),
        "xA": (rng.gamma(3, 0.04, players) * minutes / 90).round(2),
        "Foot": "right",
        "Height": rng.integers(170, 196, players),
        "Interceptions per 90": rng.gamma(6, 0.6, players).round(2),
        "PAdj Interceptions": rng.gamma(6, 0.8, players).round(2),
        "Penalties taken": 0,
    }
    table = pd.DataFrame(table)
    table.loc[0, ["Player", "Minutes played", "xG", "xA", "Age"]] = ["S. Star", 2700, 30.0, 12.0, 21]
    return table
