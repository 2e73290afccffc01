"""A count against each of its exposures. What cannot be worked out is blank, with a reason."""

import numpy as np
import pandas as pd

from fairshot.methods.kpi.definitions import Kpi

# Column -> its name and what it is. For an attacking count, read "own" for "the opponent's".
NORMALISATIONS = {
    "count": ("Raw", "The count itself."),
    "per_90": ("Per 90", "Per 90 minutes played. A whole match is 90, as providers count it."),
    "per_minute_in_play": ("Per minute in play", "Per minute that the ball was in play."),
    "per_possession": ("Per possession", "Defensive: per possession of the opponent's. Attacking: of the team's."),
    "per_action": ("Per action", "Defensive: per on-ball action of the opponent's. Attacking: of one's own."),
    "per_opportunity": ("Per opportunity", "The count divided by the share of play without (or with) the ball."),
    "per_opportunity_90": ("Per opportunity, per 90", "Per opportunity, for those who played different minutes."),
    "padj_statsbomb_90": ("StatsBomb's PAdj", "Per 90, times 2 / (1 + exp(-0.1 (possession in % - 50)))."),
    "padj_wyscout": ("Wyscout's PAdj", "Per 30 minutes of the opponent's (or one's own) possession."),
    "adjusted": (
        "Adjusted",
        "The count divided by what is expected in that context. 1 is average; 1.2 is a fifth more.",
    ),
}
# Where only a table of totals is known, Wyscout's convention stands in: the ball is in play for 60 minutes in 90.
_USUALLY_IN_PLAY = 60 / 90


def opportunity(possession: pd.Series, kpi: Kpi) -> pd.Series:
    """The share of play in which the count can be made. Missing for possession of 0 or 100%."""
    real = possession.where((possession > 0) & (possession < 1))
    return 1 - real if kpi.defensive else real


def normalise(totals: pd.DataFrame, kpi: Kpi) -> pd.DataFrame:
    """`totals` has the KPI's column, `minutes` and `possession`; from events, the `own_` and `rival_` sums too."""
    count, minutes = totals[kpi.key].where(totals[kpi.key] >= 0), _positive(totals["minutes"])
    share = opportunity(totals["possession"], kpi)
    side = "rival" if kpi.defensive else "own"
    from_events = "own_ball_minutes" in totals
    ball_minutes = totals[f"{side}_ball_minutes"] if from_events else minutes * _USUALLY_IN_PLAY * share
    padj_statsbomb = count * 2 / (1 + np.exp(-0.1 * (100 * (1 - share) - 50)))
    table = pd.DataFrame(
        {
            "count": count,
            "per_90": 90 * count / minutes,
            "per_opportunity": count / share,
            "per_opportunity_90": 90 * count / share / minutes,
            "padj_statsbomb": padj_statsbomb,
            "padj_statsbomb_90": 90 * padj_statsbomb / minutes,
            "padj_wyscout": 30 * count / _positive(ball_minutes).where(share.notna()),
        }
    )
    if from_events:
        table["per_minute_in_play"] = count / _positive(totals["own_ball_minutes"] + totals["rival_ball_minutes"])
        table["per_possession"] = count / _positive(totals[f"{side}_possessions"])
        table["per_action"] = count / _positive(totals["rival_touches" if kpi.defensive else "touches"])
    reasons = {
        "the count is missing": totals[kpi.key].isna(),
        "the count is negative": totals[kpi.key] < 0,
        "minutes are missing": totals["minutes"].isna(),
        "no minutes were played": totals["minutes"] <= 0,
        "possession is missing": totals["possession"].isna(),
        "possession is not between 0 and 100%": totals["possession"].notna() & share.isna(),
    }
    reasons["there was no such play to divide by"] = table.isna().any(axis=1) & ~pd.DataFrame(reasons).any(axis=1)
    return table.assign(blank_because=explain_blanks(reasons))


def explain_blanks(reasons: dict[str, pd.Series]) -> pd.Series:
    """Each row's reasons, joined. Missing where there is none."""
    applies = pd.DataFrame(reasons)
    words = np.array(list(reasons), dtype=object)
    return pd.Series(
        ["; ".join(words[row]) or None for row in applies.to_numpy(dtype=bool)], applies.index, dtype="str"
    )


def correlations_with_possession(table: pd.DataFrame) -> pd.Series:
    """What each normalisation leaves of the link with possession."""
    varying = [key for key in NORMALISATIONS if key in table and table[key].nunique() > 2]
    return table[[*varying, "possession"]].corr(min_periods=5)["possession"].drop("possession").dropna()


def _positive(exposure: pd.Series) -> pd.Series:
    return exposure.where(exposure > 0)
