"""Teams' strength as it was known before each kick-off."""

from collections import Counter, defaultdict

import pandas as pd

_PRIOR_MATCHES = 12  # a team's first results count as if it had drawn this many already
_LEAST_STEP = 0.04  # or a team could never change
_WIDEST_MARGIN = 4


def gaps(matches: pd.DataFrame) -> pd.Series:
    """The home team's rating less the away team's, in goals a match, from the `margin` of earlier days' matches.

    After a match, each rating moves by a share of the margin that the two did not foresee, as in Elo's system.
    A match without a date is between equals, and teaches nothing.
    """
    rating, played = defaultdict[str, float](float), Counter[str]()
    gap_of, waiting, today = {}, list[tuple[str, float]](), None
    for match in matches.dropna(subset="date").sort_values(["date", "match_id"]).itertuples():
        if match.date.date() != today:
            for team, surprise in waiting:
                played[team] += 1
                rating[team] += max(1 / (_PRIOR_MATCHES + played[team]), _LEAST_STEP) * surprise
            waiting, today = [], match.date.date()
        gap_of[match.Index] = gap = rating[match.home_id] - rating[match.away_id]
        surprise = max(-_WIDEST_MARGIN, min(match.margin, _WIDEST_MARGIN)) - gap
        waiting += [(match.home_id, surprise), (match.away_id, -surprise)]
    return pd.Series(gap_of, dtype=float).reindex(matches.index, fill_value=0.0)
