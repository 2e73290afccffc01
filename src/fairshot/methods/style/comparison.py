"""A team's measures against its league, its earlier self and the score, and which differences are more than chance.

A measure is sum(top) / sum(bottom). Its residual in a match, top - rate * bottom, is taken to have the variance
noise * bottom, where the noise comes from how teams vary between matches: the league's, or the team's if that is more.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr, stdtrit

from fairshot.methods.residual.verdicts import ALPHA, FALSE_DISCOVERY_RATE, benjamini_hochberg
from fairshot.methods.sequences.coding import Array
from fairshot.questions import STATES

LEAST_MATCHES = 3
_PRIOR_MATCHES = {
    "team": 1,
    "opponent": 5,
    "venue": 5,
    "state": 5,
}  # at the league's rate, which each effect starts with
_SWEEPS = 12
_MOST_OVERLAP = 0.65
_quietly = np.errstate(divide="ignore", invalid="ignore")


@dataclass(frozen=True)
class League:
    """`top` and `bottom` are by row of `sides`, state and measure, and zero where a match does not record it."""

    sides: pd.DataFrame  # oldest first: `team_id`, `opponent_id`, `season`, and `venue` as 1, -1, or 0 if not known
    top: Array
    bottom: Array
    keys: pd.Index

    @cached_property
    @_quietly
    def rate(self) -> Array:
        return np.asarray(self.top.sum((0, 1)) / self.bottom.sum((0, 1)))

    @cached_property
    def teams(self) -> Array:
        return np.asarray(self.sides.groupby(["team_id", "season"]).ngroup())

    @cached_property
    @_quietly
    def expected(self) -> Array:
        """The tops of an average team against the same opponents, at the same venues and scores.

        rate = league + team + opponent + venue + state, by ridge backfitting, with the team's own part then left out.
        """
        top, bottom = (it.reshape(-1, len(self.keys)) for it in (self.top, self.bottom))
        opponents = self.sides.groupby(["opponent_id", "season"]).ngroup()
        by_side = {"team": self.teams, "opponent": opponents, "venue": self.sides["venue"] + 1}
        levels = {name: np.repeat(np.asarray(it), len(STATES)) for name, it in by_side.items()}
        levels["state"] = np.tile(range(len(STATES)), len(self.sides))
        adders, a_match = {name: _adder(it) for name, it in levels.items()}, bottom.sum(0) / len(self.sides)
        weights = {name: it @ bottom + _PRIOR_MATCHES[name] * a_match for name, it in adders.items()}
        effects = {name: np.zeros_like(it) for name, it in weights.items()}
        left = top - self.rate * bottom
        for _ in range(_SWEEPS):
            for name, level in levels.items():
                step = (adders[name] @ left - _PRIOR_MATCHES[name] * a_match * effects[name]) / weights[name]
                effects[name] += step
                left -= step[level] * bottom
        context = sum(effects[name][level] for name, level in levels.items() if name != "team")
        context -= (context * bottom).sum(0) / bottom.sum(0)
        return np.asarray((self.rate + context) * bottom).reshape(self.top.shape)

    @cached_property
    def noise(self) -> tuple[Array, Array]:
        """With its degrees of freedom, once the context is allowed for."""
        return _noise((self.top - self.expected).sum(1), self.bottom.sum(1), self.teams)

    @cached_property
    def plain_noise(self) -> tuple[Array, Array]:
        return _noise(self.top.sum(1), self.bottom.sum(1), self.teams)

    @cached_property
    @_quietly
    def overlap(self) -> pd.DataFrame:
        """How the measures go together over all teams' matches, whichever way."""
        left = np.nan_to_num(self.top.sum(1) - self.rate * self.bottom.sum(1))
        return pd.DataFrame(np.abs(np.nan_to_num(np.corrcoef(left.T))), self.keys, self.keys)


@_quietly
def alone(league: League, own: Array) -> pd.DataFrame:
    """Without a league to compare with: `top`, `bottom`, `value`, and the t interval from `low` to `high`."""
    top, bottom = league.top[own].sum(1), league.bottom[own].sum(1)
    noise, freedom = _noise(top, bottom)
    return _estimate(
        league, own, np.sqrt(np.where(freedom + 1 < LEAST_MATCHES, np.nan, noise) / bottom.sum(0)), freedom
    )


@_quietly
def profile(league: League, own: Array) -> pd.DataFrame:
    """As `alone`, with the `league`'s rate, the rate `expected` of these fixtures, and `z` and `p`.

    A difference counts only as far as it holds against both: z is that of the smaller, and zero if they disagree.
    """
    left, bottom = (league.top - league.expected)[own].sum(1), league.bottom[own].sum(1)
    noise, freedom = league.noise
    error = np.sqrt(np.fmax(noise, _noise(left, bottom)[0]) / bottom.sum(0))
    table = _estimate(league, own, error, freedom)
    adjusted = left.sum(0) / bottom.sum(0)
    z = np.where((bottom > 0).sum(0) < LEAST_MATCHES, np.nan, _lesser(table["value"] - league.rate, adjusted) / error)
    return table.assign(league=league.rate, expected=table["value"] - adjusted, z=z, p=_p(z, freedom))


@_quietly
def change(league: League, now: Array, before: Array) -> pd.DataFrame:
    """Some of a team's matches against others of its own: `value`, `before`, `z` and `p`, as strict as `profile`."""
    top, left, bottom = (it.sum(1) for it in (league.top, league.top - league.expected, league.bottom))
    noise, freedom = league.noise
    noise = np.fmax(noise, _noise(left[now | before], bottom[now | before], now[now | before].astype(int))[0])
    (value, earlier), adjusted = (
        [it[rows].sum(0) / bottom[rows].sum(0) for rows in (now, before)] for it in (top, left)
    )
    error = np.sqrt(noise * (1 / bottom[now].sum(0) + 1 / bottom[before].sum(0)))
    z = _lesser(value - earlier, adjusted[0] - adjusted[1]) / error
    return pd.DataFrame({"value": value, "before": earlier, "z": z, "p": _p(z, freedom)}, league.keys)


@_quietly
def one_match(league: League, this: Array, others: Array) -> pd.DataFrame:
    """A match against the team's `usual`, as it was: `z` and `p` allow for nothing.

    `explained` is the share of the difference that opponent, venue and score account for, and `beyond` the number of
    the other matches that lie further out on the same side.
    """
    top, expected, bottom = (it.sum(1) for it in (league.top, league.expected, league.bottom))
    (value, usual), context = (
        [it[rows].sum(0) / bottom[rows].sum(0) for rows in (this, others)] for it in (top, expected)
    )
    noise, freedom = league.plain_noise
    noise = np.fmax(noise, _noise(top[others], bottom[others])[0])
    z = (value - usual) / np.sqrt(noise * (1 / bottom[this].sum(0) + 1 / bottom[others].sum(0)))
    columns = {
        "value": value,
        "usual": usual,
        "explained": (context[0] - context[1]) / (value - usual),
        "beyond": (np.sign(z) * (top[others] / bottom[others] - value) >= 0).sum(0),
    }
    return pd.DataFrame(columns | {"z": z, "p": _p(z, freedom)}, league.keys).replace([np.inf, -np.inf], np.nan)


@_quietly
def by_score(league: League, own: Array, state: str) -> pd.DataFrame:
    """A team's `value` in a state and when `level`. `z` and `p` are of how far it changes more than teams do."""
    left, values, adjusted, variance = league.top - league.expected, [], [], 0
    for at in (STATES.index(state), STATES.index("level")):
        bottom = league.bottom[own, at]
        noise, freedom = _noise(left[:, at], league.bottom[:, at], league.teams)
        noise = np.where((bottom > 0).sum(0) < LEAST_MATCHES, np.nan, np.fmax(noise, _noise(left[own, at], bottom)[0]))
        values.append(league.top[own, at].sum(0) / bottom.sum(0))
        adjusted.append(left[own, at].sum(0) / bottom.sum(0))
        variance += noise / bottom.sum(0)
    z = _lesser(values[0] - values[1], adjusted[0] - adjusted[1]) / np.sqrt(variance)
    usual = values[0] - values[1] - (adjusted[0] - adjusted[1])
    table = pd.DataFrame(
        {"value": values[0], "level": values[1], "usual": usual, "z": z, "p": _p(z, freedom)}, league.keys
    )
    return table.replace([np.inf, -np.inf], np.nan)


@_quietly
def by_team(league: League, rows: Array, adjusted: bool = False) -> pd.DataFrame:
    """Every team's values over these rows; `adjusted`, less what its fixtures would give an average team."""
    top, teams = league.top - league.expected if adjusted else league.top, league.sides["team_id"].to_numpy()[rows]
    tops, bottoms = (
        pd.DataFrame(it[rows].sum(1), columns=league.keys).groupby(teams).sum() for it in (top, league.bottom)
    )
    return tops / bottoms.where(bottoms > 0)


def distances(values: pd.DataFrame, team_id: str) -> pd.Series:
    """From a team to each other one, nearest first: the root mean square gap, in the teams' standard deviations."""
    scores = (values - values.mean()) / values.std()
    return ((scores - scores.loc[team_id]) ** 2).mean(axis=1).drop(team_id).dropna().pow(0.5).sort_values()


def judged(table: pd.DataFrame, rate: float = FALSE_DISCOVERY_RATE) -> pd.DataFrame:
    """With `q`, which allows for all the rows (Benjamini-Hochberg), and whether each is `clear` by both p and q."""
    q = benjamini_hochberg(table["p"])
    return table.assign(q=q, clear=(q <= rate) & (table["p"] < ALPHA))


def leading(league: League, z: pd.Series, most: int) -> list[str]:
    """The measures that are furthest out, skipping any that mostly repeats an earlier one."""
    kept: list[str] = []
    for key in z.dropna().abs().sort_values(ascending=False, kind="stable").index:
        if len(kept) < most and not (league.overlap.loc[key, kept] >= _MOST_OVERLAP).any():
            kept.append(key)
    return kept


def of_measures(table: pd.DataFrame, keys: Iterable[str]) -> pd.DataFrame:
    """Those of them that the matches record, in their order."""
    return table.reindex(list(keys)).dropna(subset="value")


def _estimate(league: League, own: Array, error: Array, freedom: Array) -> pd.DataFrame:
    top, bottom = league.top[own].sum((0, 1)), league.bottom[own].sum((0, 1))
    value, reach = np.where(bottom > 0, top / bottom, np.nan), stdtrit(freedom, 0.975) * error
    columns = {"top": top, "bottom": bottom, "value": value, "low": value - reach, "high": value + reach}
    return pd.DataFrame(columns, league.keys)


@_quietly
def _noise(top: Array, bottom: Array, groups: Array | None = None) -> tuple[Array, Array]:
    """Of matches about their group's rate, with its degrees of freedom. Each rate uses up sum(b^2) / sum(b)."""
    groups = np.zeros(len(top), int) if groups is None else groups
    add = _adder(groups)
    total = add @ bottom
    left = top - np.nan_to_num(add @ top / total, posinf=0, neginf=0)[groups] * bottom
    freedom = (bottom > 0).sum(0) - (total > 0).sum(0)
    spare = np.nansum(total - add @ bottom**2 / total, axis=0)
    return np.where(freedom > 0, (left**2).sum(0) / spare, np.nan), freedom


def _adder(groups: Array) -> sparse.csr_array:
    """Multiplying by it sums the rows of each group."""
    return sparse.csr_array(
        (np.ones(len(groups)), (groups, range(len(groups)))), (groups.max(initial=0) + 1, len(groups))
    )


def _lesser(one: Array, other: Array) -> Array:
    return np.asarray(np.sign(one) * np.minimum(np.abs(one), np.abs(other)) * (one * other > 0))


def _p(z: Array, freedom: Array) -> Array:
    return np.asarray(np.where(np.isfinite(z), 2 * stdtr(freedom, -np.abs(z)), np.nan))
