"""The chances of each result from the match's forecast, the score, the time left and sendings-off.

Each side scores as a Poisson process, at its forecast's rate, spread over the halves and moved by the number of
players. The goals still to come are two Poisson counts, so the final margin is the lead plus a Skellam variable.

A state has one team's `lead`, its `players` over the other's, the `period` and the `minute` on the match clock. It may
have each side's `FORECAST` goals. Without them the sides are two usual ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fairshot import tables
from fairshot.methods.ratings import scores

Floats = NDArray[np.float64]

RESULTS = ["win", "draw", "loss"]
CONTEXT, FORECAST = ("players",), ["home_mean", "away_mean"]
USUAL_END_MIN = {1: 47, 2: 94, 3: 106, 4: 122}  # a period's own length is not known until it is over
_LAST_ATTACK_MIN, _SECOND_HALF_MIN = 1.0, USUAL_END_MIN[2] - tables.KICK_OFF_MINUTE[2]
_USUAL_RATE = 1.35 / 96
_PRIOR_SD = 0.5  # of a level or an effect, in log goals
_MOST_GOALS = 16


@dataclass(frozen=True)
class Rates:
    levels: list[float]  # log goals a minute, in the first half and after it
    effects: dict[str, float]

    def chances(self, states: pd.DataFrame) -> pd.DataFrame:
        first, rest = minutes_left(states["period"], states["minute"])
        goals = first * np.exp(self.levels[0]) + rest * np.exp(self.levels[1])
        edge = np.exp(states[list(self.effects)].to_numpy(dtype=float) @ np.array(list(self.effects.values())))
        usual = USUAL_END_MIN[1] * np.exp(self.levels[0]) + _SECOND_HALF_MIN * np.exp(self.levels[1])
        own, rival = goals * np.nan_to_num(states.reindex(columns=FORECAST).to_numpy(float).T / usual, nan=1)
        own, rival = own * edge, rival / edge
        more_draws = scores.MORE_DRAWS * own * rival * np.exp(-own - rival) * (states["lead"] == 0).to_numpy()
        return pd.DataFrame(
            results(states["lead"], own, rival) + np.outer(more_draws, [-1, 2, -1]), states.index, RESULTS
        )


def minutes_left(period: pd.Series, minute: pd.Series) -> tuple[Floats, Floats]:
    """To be expected in the first half, and after it. While a period goes on there is time for one more attack."""
    left = np.maximum((period.map(USUAL_END_MIN) - minute).to_numpy(dtype=float), _LAST_ATTACK_MIN)
    next_half = {half: USUAL_END_MIN[half + 1] - tables.KICK_OFF_MINUTE[half + 1] for half in (1, 3)}
    return left * (period == 1).to_numpy(), left * (period > 1).to_numpy() + period.map(next_half).fillna(0).to_numpy()


def results(lead: ArrayLike, own: Floats, rival: Floats) -> Floats:
    """P(win), P(draw) and P(loss) when the goals to come are Poisson with these means."""
    goals = np.arange(_MOST_GOALS)
    ours, theirs = scores.poisson(goals, own), scores.poisson(goals, rival)
    ours, theirs = (chances / chances.sum(axis=1, keepdims=True) for chances in (ours, theirs))
    # The rival's goals that would level it, for each number of ours; the two ends stand for none and for all.
    level = np.clip(np.asarray(lead, dtype=int)[:, None] + goals, -1, _MOST_GOALS) + 1
    exactly = np.pad(theirs, ((0, 0), (1, 1)))
    fewer = exactly.cumsum(axis=1) - exactly
    win, draw = ((ours * np.take_along_axis(table, level, axis=1)).sum(axis=1) for table in (fewer, exactly))
    return np.column_stack([win, draw, np.maximum(1 - win - draw, 0)])


def fit(stretches: pd.DataFrame, context: Sequence[str] = CONTEXT) -> Rates:
    """From states that lasted some `minutes`, in which the team `scored` and `conceded`. No context is the baseline."""
    halves = np.column_stack([stretches["period"] == 1, stretches["period"] > 1])
    known = stretches[list(context)].to_numpy(dtype=float)
    design = np.block([[halves, known], [halves, -known]])
    goals = np.concatenate([stretches["scored"], stretches["conceded"]])
    usual, effects = _USUAL_RATE * np.tile(stretches["minutes"].to_numpy(), 2), np.zeros(design.shape[1])
    forecast = stretches.reindex(columns=FORECAST).unstack()
    usual = usual * (forecast / forecast.mean()).fillna(1).to_numpy(float)
    for _ in range(40):
        expected = usual * np.exp(design @ effects)
        curvature = (design.T * expected) @ design + np.eye(len(effects)) / _PRIOR_SD**2
        step = np.linalg.solve(curvature, design.T @ (goals - expected) - effects / _PRIOR_SD**2)
        effects += np.clip(step, -1, 1)
        if np.abs(step).max() < 1e-9:
            break
    return Rates((effects[:2] + np.log(_USUAL_RATE)).tolist(), dict(zip(context, effects[2:].tolist(), strict=True)))


def ranked_probability_score(chances: pd.DataFrame, margin: pd.Series) -> pd.Series:
    """The mean squared error of P(win) and of P(win or draw). Lower is better."""
    return ((chances["win"] - (margin > 0)) ** 2 + (chances["loss"] - (margin < 0)) ** 2) / 2


def added(rates: Rates, actions: pd.DataFrame) -> pd.Series:
    """The change in P(win) + P(draw) / 2, which one team gains as the other loses, with the clock held still.

    `actions` has VAEP's `scores_change` and `concedes_change`, each weighed here by what a goal would do to the
    result; being `sent_off` adds its own cost. The teams are taken as equals, or an action would count for less in
    a strong side.
    """
    keys = actions[["period", "minute", "lead", "players"]].assign(minute=actions["minute"] // 0.5 * 0.5)
    which = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    states = keys.drop_duplicates()

    def worth(goals: int = 0, players: int = 0) -> Floats:
        chances = rates.chances(states.assign(lead=states["lead"] + goals, players=states["players"] + players))
        return np.asarray(chances["win"] + chances["draw"] / 2)[which]

    now = worth()
    return (
        actions["scores_change"] * (worth(1) - now)
        + actions["concedes_change"] * (worth(-1) - now)
        + actions["sent_off"] * (worth(players=-1) - now)
    )
