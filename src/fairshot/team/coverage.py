"""Which teams have all of their season's matches in the data."""

import pandas as pd

_GAMES_IN_HAND = 3
_MATCHES_TO_SPARE_ONE = 10


def coverage(held: pd.Series, listed: pd.Series | None) -> pd.DataFrame:
    """By team: matches `held` and `due`, whether some are `lacking`, and whether so many that it is `partial`.

    `listed` counts the matches that a fixture list says were played. Without one, the fullest team sets what is due,
    and a team may have a few games in hand.
    """
    if listed is None:
        due = pd.Series(held.max(), held.index)
        lacking = partial = (due - held > _GAMES_IN_HAND) | (held < due / 2)
    else:
        due = listed.reindex(held.index, fill_value=0).clip(lower=held)
        lacking, partial = held < due, due - held > (due >= _MATCHES_TO_SPARE_ONE)
    return pd.DataFrame({"held": held, "due": due, "lacking": lacking, "partial": partial})
