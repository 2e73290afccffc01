"""A match that two providers cover counts once."""

import pandas as pd

from fairshot import tables
from fairshot.spelling import alike

_DAYS_APART = 1  # a late kick-off is on another day in another time zone
_LEAST_SHOTS, _SAME_MINUTE = 8, 0.6


def twins(matches: pd.DataFrame, shots: pd.DataFrame, teams: pd.DataFrame) -> dict[str, str]:
    """Each match that another provider covers better -> that provider's id for it.

    All events beat shots alone, and a provider beats an own sheet. Then the provider with more matches in the dataset
    wins, so that its players keep one id for as many of their shots as can be.
    """
    if matches["provider"].nunique() < 2:
        return {}
    names = teams.set_index("team_id")["name"]
    ranked = matches.assign(
        home=matches["home_id"].map(names),
        away=matches["away_id"].map(names),
        result_alone=matches["provider"] == tables.RESULTS_ALONE,
        shots_alone=matches["events"].isna(),
        own=matches["provider"] == tables.OWN_SHEET,
        fewer=-matches.groupby("provider")["match_id"].transform("size"),
    ).sort_values(["result_alone", "shots_alone", "own", "fewer", "provider", "match_id"], ignore_index=True)
    minutes = shots.dropna(subset="minute").groupby("match_id")["minute"].agg(list)
    pairs = _sharing_a_team(ranked.reset_index(names="rank"))
    better: dict[str, str] = {}
    taken = set()
    for pair in pairs.sort_values(["rank", "rank_other"]).itertuples():
        free = pair.match_id not in better and pair.match_id_other not in better
        if free and (pair.match_id, pair.provider_other) not in taken and _is_one_match(pair, minutes):
            better[pair.match_id_other] = pair.match_id
            taken.add((pair.match_id, pair.provider_other))
    return better


def _sharing_a_team(matches: pd.DataFrame) -> pd.DataFrame:
    """Pairs of two providers' matches, the better first, each seen from a `team` that both seem to name."""
    sides = pd.concat(
        matches.assign(
            team=matches[own], rival=matches[other], scored=matches[f"{own}_score"], let_in=matches[f"{other}_score"]
        )
        for own, other in (("home", "away"), ("away", "home"))
    )[["rank", "match_id", "provider", "date", "team", "rival", "scored", "let_in"]].dropna(subset="team")
    named = sides[["provider", "team"]].drop_duplicates()
    names = named.merge(named.add_suffix("_other"), how="cross").query("provider != provider_other")
    names = names.loc[list(map(alike, names["team"], names["team_other"]))]
    pairs = sides.merge(names).merge(sides.add_suffix("_other")).query("rank < rank_other")
    return pairs[~((pairs["date"] - pairs["date_other"]).abs().dt.days > _DAYS_APART)]


def _is_one_match(pair: pd.Series, minutes: pd.Series) -> bool:
    """It takes two of: the day, the other team's name, and shots in the same minutes. Score sheets must not differ.

    So "Wolves" can be "Wolverhampton Wanderers", and a file without dates can be told by its shots.
    """
    if abs(pair.scored - pair.scored_other) + abs(pair.let_in - pair.let_in_other) > 0:
        return False
    same_day = pd.notna(pair.date) and pd.notna(pair.date_other)
    same_rival = pd.notna(pair.rival) and pd.notna(pair.rival_other) and alike(pair.rival, pair.rival_other)
    if same_day == same_rival:
        return bool(same_day)
    fewer, more = sorted((minutes.get(pair.match_id, []), minutes.get(pair.match_id_other, [])), key=len)
    # Some count minutes from 0 and some from 1.
    same = max(sum(minute + shift in more for minute in fewer) for shift in (-1, 0, 1))
    return len(fewer) >= _LEAST_SHOTS and same >= _SAME_MINUTE * len(fewer)
