"""Does a metric come out the same twice: in two halves of a season, and in two seasons running?"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairshot.methods.validity.panel import Floats, Ints, Panel

LEAST_PLAYERS = 10
_DEALS, _RESAMPLES = 40, 400


def correlations(pairs: Iterable[tuple[Floats, Floats]], player: Ints) -> tuple[Floats, Floats, Floats]:
    """Pearson's r for each column, pooled over the pairs of tables; its bootstrap draws; and the rows behind it.

    The bootstrap resamples players, since one player's seasons are alike. The draws are the same for every column,
    so two columns' draws can be compared one by one.
    """
    moments, tables = np.zeros(1), 0
    for first, second in pairs:
        both = np.isfinite(first) & np.isfinite(second)
        a, b = np.where(both, first, 0), np.where(both, second, 0)
        moments, tables = moments + np.stack([both, a, b, a * a, b * b, a * b], axis=1), tables + 1
    players, code = np.unique(player, return_inverse=True)
    by_player = np.zeros((len(players), *moments.shape[1:]))
    np.add.at(by_player, code, moments / tables)

    rng = np.random.default_rng(0)
    weights = np.vstack([np.ones(len(players)), rng.exponential(size=(_RESAMPLES, len(players)))])
    n, a, b, aa, bb, ab = np.moveaxis(np.tensordot(weights, by_player, 1), 1, 0)
    spread = (n * aa - a * a) * (n * bb - b * b)
    counted = (by_player[:, 0] > 0).sum(axis=0)
    enough = counted >= LEAST_PLAYERS
    r = (n * ab - a * b) / np.sqrt(np.where(enough & (spread > 1e-12 * n * n * aa * bb), spread, np.nan))
    # In a small sample the bootstrap understates the spread, so the draws are moved out from their centre.
    widen = np.sqrt(counted / np.maximum(counted - 8, 1))
    return r[0], np.tanh(_fisher(r[0]) + widen * (_fisher(r[1:]) - _fisher(r[0]))), n[0]


def with_interval(r: Floats, draws: Floats, rows: Floats) -> pd.DataFrame:
    """A normal interval on Fisher's scale, with the bootstrap's spread."""
    centre, spread = _fisher(r), _fisher(draws).std(axis=0)
    low, high = (np.tanh(centre + side * 1.96 * spread) for side in (-1, 1))
    return pd.DataFrame({"r": r, "low": low, "high": high, "rows": rows.round()})


def split_half(panel: Panel) -> pd.DataFrame:
    """The reliability of a whole season: the halves' correlation, stepped up by Spearman-Brown, 2 r / (1 + r)."""
    table = with_interval(*correlations(panel.random_halves(_DEALS), panel.player)).set_axis(panel.metrics)
    halves = table[["r", "low", "high"]]
    return table.assign(**(2 * halves / (1 + halves)).where(halves > 0, halves))


def season_to_season(panel: Panel) -> pd.DataFrame:
    this, following = panel.consecutive()
    rates = panel.rates()
    return with_interval(*correlations([(rates[this], rates[following])], panel.player[this])).set_axis(panel.metrics)


def prediction(panel: Panel, target: str, rivals: list[str]) -> tuple[pd.DataFrame, bool]:
    """Each metric's correlation with `target` in the next period, and whether periods are seasons or half seasons.

    `edge` is how much stronger that is than the best of `rivals` other than itself, on the same players.
    """
    this, following = panel.consecutive()
    by_season = len(np.unique(panel.player[this])) >= LEAST_PLAYERS
    rates = panel.rates()
    before, after = (rates[this], rates[following]) if by_season else panel.early_and_late()
    player = panel.player[this] if by_season else panel.player
    later = np.where(np.isfinite(before), after[:, [panel.metrics.index(target)]], np.nan)
    r, draws, rows = correlations([(before, later)], player)

    table = (
        with_interval(r, draws, rows)
        .set_axis(panel.metrics)
        .assign(rival="", edge=np.nan, edge_low=np.nan, edge_high=np.nan)
    )
    strongest = np.full(len(r), -1.0)
    for rival in rivals:
        theirs, their_draws, _ = correlations(
            [(np.broadcast_to(before[:, [panel.metrics.index(rival)]], later.shape), later)], player
        )
        better: NDArray[np.bool_] = (np.abs(theirs) > strongest) & (table.index != rival)
        edge, spread = np.abs(r) - np.abs(theirs), 1.96 * (np.abs(draws) - np.abs(their_draws)).std(axis=0)
        table.loc[better, ["edge", "edge_low", "edge_high"]] = np.column_stack([edge, edge - spread, edge + spread])[
            better
        ]
        table.loc[better, "rival"] = rival
        strongest = np.where(better, np.abs(theirs), strongest)
    return table, by_season


def half_signal(panel: Panel, reliability: pd.Series) -> pd.Series:
    """The exposure at which a metric is half signal: n (1 - reliability) / reliability. Infinite without signal.

    n is the harmonic mean exposure of a season, since noise goes with one over exposure.
    """
    exposure = pd.DataFrame(np.where(np.isfinite(panel.rates()), panel.sums()[1], np.nan), columns=panel.metrics)
    return (1 - reliability) / reliability.clip(lower=0) / (1 / exposure).mean()


def _fisher(r: Floats) -> Floats:
    return np.arctanh(np.clip(r, -0.999999, 0.999999))
