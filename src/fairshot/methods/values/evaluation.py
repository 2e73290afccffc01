"""How good held-out chances are. Neighbouring states share one outcome, so every interval resamples whole matches."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairshot.methods.values import win_probability
from fairshot.methods.values.timelines import Timelines
from fairshot.stats import scores

_RESAMPLES = 400
# Nearly every state is harmless, so the bins get finer towards the few that are not.
RARE = (0.3, 0.6, 0.8, 0.9, 0.95, 0.975, 0.99, 0.997)
_LATER_FROM = (0.4, 0.6, 0.8)
_EVERY_MIN = 5


def ratio_of_sums(top: ArrayLike, bottom: ArrayLike) -> tuple[float, float, float]:
    """From a row per match, with its 95% interval."""
    above, below = np.asarray(top, dtype=float), np.asarray(bottom, dtype=float)
    weights = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(above)))
    low, high = np.quantile(weights @ above / (weights @ below), [0.025, 0.975])
    return float(above.sum() / below.sum()), float(low), float(high)


def calibration(outcome: pd.Series, chance: pd.Series, match: pd.Series, edges: ArrayLike) -> pd.DataFrame:
    """By bin: the mean `predicted`, and the `observed` rate from `low` to `high`."""
    rows = pd.DataFrame({"outcome": outcome.astype(float), "chance": chance, "count": 1.0})
    sums = rows.groupby([np.searchsorted(np.asarray(edges), chance), match], observed=True).sum()
    return pd.DataFrame(
        [
            (own["chance"].sum() / own["count"].sum(), *ratio_of_sums(own["outcome"], own["count"]), own["count"].sum())
            for _, own in sums.groupby(level=0)
        ],
        columns=["predicted", "observed", "low", "high", "count"],
    )


def against_base_rate(outcome: pd.Series, chance: pd.Series, base: pd.Series, match: pd.Series) -> dict[str, float]:
    """Brier scores, and the `skill`: the share of the base rate's that the model takes away."""
    errors = pd.DataFrame({"model": (chance - outcome) ** 2, "base": (base - outcome) ** 2})
    auc = scores.auc(outcome, chance)
    return _skill(errors, match) | {"auc": np.nan if auc is None else auc, "states": len(outcome)}


def on_later_matches(played: Timelines) -> tuple[dict[str, float], pd.DataFrame] | None:
    """Win probability's ranked probability score against the score and the time alone, and its calibration.

    The last three fifths of the dated matches are each foretold, every five minutes, from the days before them.
    """
    days = played.matches["date"].dropna().dt.normalize().sort_values()
    starts = sorted({days.iloc[int(share * len(days))] for share in _LATER_FROM} - {days.min()}) if len(days) else []
    if not starts:
        return None
    stretches, states, parts = played.stretches(), played.every(_EVERY_MIN), []
    for start, end in zip(starts, [*starts[1:], days.max() + pd.Timedelta(days=1)], strict=True):
        known, later = stretches[stretches["date"] < start], states[states["date"].between(start, end, "left")]
        model, unforecast = win_probability.fit(known).chances(later), dict.fromkeys(win_probability.FORECAST, np.nan)
        base = win_probability.fit(known.assign(**unforecast), ()).chances(later.assign(**unforecast))
        errors = {
            name: win_probability.ranked_probability_score(chances, later["margin"])
            for name, chances in (("model", model), ("base", base))
        }
        parts.append(later[["match_id", "margin"]].join(model).assign(**errors))
    rows = pd.concat(parts)
    bins = [
        calibration(np.sign(rows["margin"]) == sign, rows[result], rows["match_id"], np.arange(1, 7) / 7).assign(
            model=result
        )
        for result, sign in zip(win_probability.RESULTS, (1, 0, -1), strict=True)
    ]
    return _skill(rows[["model", "base"]], rows["match_id"]) | {"matches": rows["match_id"].nunique()}, pd.concat(bins)


def _skill(errors: pd.DataFrame, match: pd.Series) -> dict[str, float]:
    sums = errors.groupby(match, observed=True).sum()
    skill, low, high = ratio_of_sums(sums["base"] - sums["model"], sums["base"])
    means = {"score": float(errors["model"].mean()), "base": float(errors["base"].mean())}
    return means | {"skill": skill, "low": low, "high": high}
