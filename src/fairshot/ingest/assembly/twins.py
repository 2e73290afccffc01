"""A match that two providers cover counts once."""

from collections import Counter

import pandas as pd

from fairshot import tables
from fairshot.spelling import alike

_DAYS_APART = 1  # a late kick-off is on another day in another time zone
_TELLING_MATCHES = 3
_COLUMNS = [f"{it}_id{other}" for it in ("match", "team", "rival") for other in ("", "_other")]
_LEAST_SHOTS, _SAME_MINUTE = 8, 0.6


def twins(matches: pd.DataFrame, shots: pd.DataFrame, teams: pd.DataFrame) -> pd.DataFrame:
    """A row for each match that another provider covers better: its `match_id_other`, and that provider's `match_id`.

    `team_id` and `rival_id` are the sides, as are the same with `_other`. All events beat shots alone, those beat a
    bare result, and a provider beats an own sheet. Then the provider with more matches in the dataset wins.
    """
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
    sides, same_club, chosen = _sides(ranked.reset_index(names="rank")), set[tuple[str, str]](), []
    better, taken = set(), set()
    while True:  # each round knows more clubs, whatever they are called
        for pair in _sharing_a_team(sides, same_club).sort_values(["rank", "rank_other"]).itertuples():
            free = pair.match_id not in better and pair.match_id_other not in better
            if free and (pair.match_id, pair.provider_other) not in taken and _is_one_match(pair, minutes, same_club):
                better.add(pair.match_id_other)
                taken.add((pair.match_id, pair.provider_other))
                chosen.append([getattr(pair, column) for column in _COLUMNS])
        met = Counter(tuple(ids) for row in chosen for ids in (row[2:4], row[4:]))
        if (known := {ids for ids, times in met.items() if times >= _TELLING_MATCHES}) == same_club:
            return pd.DataFrame(chosen, columns=_COLUMNS, dtype="str")
        same_club = known


def _sides(matches: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(
        matches[["rank", "match_id", "provider", "date"]].assign(
            team=matches[own],
            team_id=matches[f"{own}_id"],
            rival=matches[other],
            rival_id=matches[f"{other}_id"],
            scored=matches[f"{own}_score"],
            let_in=matches[f"{other}_score"],
        )
        for own, other in (("home", "away"), ("away", "home"))
    ).dropna(subset="team")


def _sharing_a_team(sides: pd.DataFrame, same_club: set[tuple[str, str]]) -> pd.DataFrame:
    """Pairs of two providers' matches, the better first, each seen from a `team` that both seem to name."""
    named = sides[["provider", "team", "team_id"]].drop_duplicates()
    names = named.merge(named.add_suffix("_other"), how="cross").query("provider != provider_other")
    names = names.loc[
        [(it.team_id, it.team_id_other) in same_club or alike(it.team, it.team_other) for it in names.itertuples()]
    ]
    pairs = sides.merge(names).merge(sides.add_suffix("_other")).query("rank < rank_other")
    return pairs[~((pairs["date"] - pairs["date_other"]).abs().dt.days > _DAYS_APART)]


def _is_one_match(pair: pd.Series, minutes: pd.Series, same_club: set[tuple[str, str]]) -> bool:
    """It takes two of: the day, the other team's name, and shots in the same minutes. Score sheets must not differ.

    So "Wolves" can be "Wolverhampton Wanderers", and a file without dates can be told by its shots. For a club
    that is known to be the same, the day is enough.
    """
    if abs(pair.scored - pair.scored_other) + abs(pair.let_in - pair.let_in_other) > 0:
        return False
    same_day = pd.notna(pair.date) and pd.notna(pair.date_other)
    same_rival = pd.notna(pair.rival) and pd.notna(pair.rival_other) and alike(pair.rival, pair.rival_other)
    if same_day and (pair.team_id, pair.team_id_other) in same_club:
        return True
    if same_day == same_rival:
        return bool(same_day)
    fewer, more = sorted((minutes.get(pair.match_id, []), minutes.get(pair.match_id_other, [])), key=len)
    # Some count minutes from 0 and some from 1.
    same = max(sum(minute + shift in more for minute in fewer) for shift in (-1, 0, 1))
    return len(fewer) >= _LEAST_SHOTS and same >= _SAME_MINUTE * len(fewer)
