"""Which teams have all of their season's matches in the data, and whether there is a league to compare with."""

import pandas as pd

USUAL_MATCHES = 10  # to judge a team by
LEAGUE_MATCHES = 20  # between other teams
_GAMES_IN_HAND = 3
_MATCHES_TO_SPARE_ONE = 10


def coverage(held: pd.Series, due: pd.Series) -> pd.DataFrame:
    """By team: matches `held` and `due`, whether some are `lacking`, and whether so many that it is `partial`."""
    partial = due - held > (due >= _MATCHES_TO_SPARE_ONE)
    return pd.DataFrame({"held": held, "due": due, "lacking": held < due, "partial": partial})


def probably_due(present: pd.Series) -> pd.Series:
    """Without a fixture list: as many as the fullest team has, unless the difference could be games in hand.

    It cannot once some team has met every other twice.
    """
    most = present.max()
    in_hand = (most - present <= _GAMES_IN_HAND) & (present >= most / 2) & (most != 2 * (len(present) - 1))
    return present.where(in_hand, most)


def in_main_competition(own: pd.DataFrame) -> pd.DataFrame:
    """Of a team's matches, oldest first, those of the competition in which it has lately played most."""
    return own[own["competition"] == own["competition"][-USUAL_MATCHES:].mode().iloc[0]]


def is_a_league(sides: pd.DataFrame) -> bool:
    """One club's season is none: half of its rows would be that club's."""
    played = sides["match_id"].nunique()
    return bool(played >= LEAGUE_MATCHES and sides["team_id"].value_counts().max() <= played / 2)
