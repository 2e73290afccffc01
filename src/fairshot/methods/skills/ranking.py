"""Successes above expectation, by the engine of rGAX, allowing for the attempts of one match going together."""

import numpy as np
import pandas as pd

from fairshot.methods.residual import binary, engine, verdicts
from fairshot.methods.residual.basis import basis
from fairshot.methods.residual.intervals import ROUNDING_VARIANCE, goal_intervals

SUMS = ["attempts", "successes", "expected", "R", "W", "V", "aV", "together"]
_NORMAL_FROM_VARIANCE = 12  # easy and hard attempts lean opposite ways, so their sum is soon symmetric


def sums(attempts: pd.DataFrame, features: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of one league's season, from `player`, `match`, `success` and `chance`: by player, and by player and match.

    The players' add up over seasons. `together` is the variance that a shared form of the day adds, and a match's
    `above` is its part of the player's residual.
    """
    chance, player = attempts["chance"].to_numpy(float), attempts["player"]
    residual, variance, columns = attempts["success"].to_numpy(float) - chance, chance * (1 - chance), basis(features)
    own = engine.residual_sums(player, residual, variance, columns)
    rows = attempts[["player", "match"]].assign(
        attempts=1,
        successes=attempts["success"].astype(int),
        expected=chance,
        V=variance,
        above=engine.left_by_basis(residual, columns),
    )
    by_match = rows.groupby(["player", "match"]).sum()
    counts = by_match[["attempts", "successes", "expected"]].groupby("player").sum()
    together = _form_variance(by_match) * (by_match["V"] ** 2).groupby("player").sum()
    comparable = own["a"].where(own["a"] >= binary.LEAST_COMPARABLE)
    by_match["above"] = by_match["above"].div(comparable, level="player")
    return counts.join(own).assign(aV=own["a"] * own["V"], together=together)[SUMS], by_match.drop(columns="V")


def board(players: pd.DataFrame, chance: pd.Series, player: pd.Series) -> pd.DataFrame:
    """`players` has the `SUMS` of those to be tested, and the others are their attempts' chances and makers.

    One who makes most of the attempts like their own has nobody to be compared with, and gets no figure.
    """
    share = players["aV"] / players["V"]
    share = share.where(share >= binary.LEAST_COMPARABLE)
    table = players.assign(residual=players["R"] / share, variance=players["W"] / share**2 + players["together"])
    tested, places, chances = table.dropna(subset="residual"), chance.groupby(player).indices, chance.to_numpy(float)
    blur = (tested["variance"] - tested["V"]).clip(lower=ROUNDING_VARIANCE)
    own = [chances[places[it]] for it in tested.index]
    limits = goal_intervals(
        own, tested["residual"].to_numpy(), np.sqrt(blur.to_numpy()), normal_from=_NORMAL_FROM_VARIANCE
    )
    table = table.join(limits.set_axis(tested.index))
    table["residual"] = table["residual"].clip(-table["expected"], table["attempts"] - table["expected"])
    table["q"] = verdicts.benjamini_hochberg(table["p"])
    return table.assign(verdict=verdicts.verdicts(table["p"], table["q"])).drop(columns=SUMS[3:])


def _form_variance(by_match: pd.DataFrame) -> float:
    """Of a player's level from match to match, in log-odds: what their matches differ by, beyond luck."""
    own = by_match[["above", "V"]].groupby("player").transform("sum")
    share, variance = by_match["V"] / own["V"], by_match["V"]
    beyond_luck = ((by_match["above"] - share * own["above"]) ** 2 - variance * (1 - share)).sum()
    return max(float(beyond_luck / max((variance**2 * (1 - share)).sum(), 1e-9)), 0.0)
