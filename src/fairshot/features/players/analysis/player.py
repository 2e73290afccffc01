"""What is behind one player's finishing, and how several compare."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from fairshot import tables
from fairshot.datasets import names
from fairshot.features.finishing.analysis.forecast import Forecast
from fairshot.methods.residual import skill
from fairshot.methods.residual.binary import bounded
from fairshot.methods.residual.intervals import ALPHA, luck_band, plain_intervals
from fairshot.spelling import name_key

_IN_ORDER = ["date", "season", "match_id", "period", "elapsed_s", "minute", "shot_id"]


@dataclass(frozen=True)
class Profile:
    forecast: Forecast
    player: pd.Series  # their row of the forecast
    shots: pd.DataFrame  # in order, with the running `goals` and `expected`, and luck's `low` and `high` for the goals
    seasons: pd.DataFrame
    body_parts: pd.DataFrame
    shots_to_tell: float  # in all, to tell a finisher who is `skill.MARGIN` above xG from an average one
    shots_at_this_rate: float  # in all, until the interval would leave out zero if the record went on as it is


@dataclass(frozen=True)
class Comparison:
    forecast: Forecast
    players: pd.DataFrame  # with `rate`, `rate_low` and `rate_high`: rGAX per 100 shots
    pairs: pd.DataFrame


def search(expected: Forecast, words: str = "") -> pd.Series:
    """Labels by player id, most shots first. Every word must be in the name or the team, whatever its accents."""
    labels = expected.players.sort_values(["shots", "player_id"], ascending=[False, True]).set_index("player_id")[
        "label"
    ]
    wanted = name_key(words).split()
    return labels[[all(word in key for word in wanted) for key in map(name_key, labels)]] if wanted else labels


def profile(expected: Forecast, player_id: str) -> Profile:
    player, board = expected.players.set_index("player_id").loc[player_id], expected.board
    own = board.scored.in_full(board.shots[board.shots["player_id"] == player_id])
    shots = names.with_names(board.dataset, own).sort_values(_IN_ORDER)
    shots["xg"] = bounded(shots["outside_xg" if player["alone"] else "xg"])
    low, high = luck_band(shots["xg"].to_numpy())
    shots = shots.assign(goals=shots["goal"].cumsum(), expected=shots["xg"].cumsum(), low=low, high=high)
    z = abs(player["rgax"]) / np.sqrt(player["variance"])
    return Profile(
        expected,
        player,
        shots,
        _split(shots, shots["season"]),
        _split(shots, body_parts(shots)),
        skill.rows_to_tell(player["shots"], player["xg"], player["variance"]),
        player["shots"] * (special.ndtri(ALPHA / 2) / max(z, 1e-6)) ** 2,
    )


def comparison(expected: Forecast, player_ids: Sequence[str]) -> Comparison:
    """Each pair has the better record first.

    The limits of a `difference` join the two players' own, which are lopsided (Zou and Donner's MOVER). Its level is
    Bonferroni's over the pairs. `chance_better` is that the first would score more from the same shots.
    """
    players = expected.players.set_index("player_id").loc[list(player_ids)]
    rates = players[["rgax", "record_low", "record_high"]].div(players["shots"], axis=0) * skill.AHEAD
    players = players.join(rates.set_axis(["rate", "rate_low", "rate_high"], axis=1)).sort_values(
        "rate", ascending=False
    )
    couples = list(itertools.combinations(players.itertuples(), 2))
    widened = special.ndtri(ALPHA / 2 / len(couples)) / special.ndtri(ALPHA / 2)
    pairs = [
        {
            "first": one.name,
            "second": other.name,
            "difference": (gap := one.rate - other.rate),
            "low": gap - widened * np.hypot(one.rate - one.rate_low, other.rate_high - other.rate),
            "high": gap + widened * np.hypot(one.rate_high - one.rate, other.rate - other.rate_low),
            "forecast": one.per_100 - other.per_100,
            "chance_better": special.ndtr((one.skill - other.skill) / np.hypot(one.skill_sd, other.skill_sd)),
        }
        for one, other in couples
    ]
    table = pd.DataFrame(pairs)
    table[["low", "high"]] = table[["low", "high"]].clip(-skill.AHEAD, skill.AHEAD)
    return Comparison(expected, players.reset_index(), table)


def body_parts(shots: pd.DataFrame) -> pd.Series:
    return tables.stated_body_parts(shots).fillna("not recorded")


def _split(shots: pd.DataFrame, by: pd.Series) -> pd.DataFrame:
    totals = shots.groupby(by).agg(shots=("goal", "size"), goals=("goal", "sum"), xg=("xg", "sum"))
    return totals.join(plain_intervals(shots["goal"], shots["xg"], by)).rename_axis("part").reset_index()
