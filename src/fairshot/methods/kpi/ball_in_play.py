"""How long the ball was in play, which event data does not record and has to be worked out."""

import pandas as pd

from fairshot.tables import RESTARTS

# A keeper can hold the ball for this long. A longer silence is a stoppage that has no event, such as an injury.
_LONGEST_PAUSE_S = 10.0


def seconds_in_play(actions: pd.DataFrame) -> pd.Series:
    """Each action's time until the next one. Before a restart, a kick-off or a whistle, only its own duration."""
    touches = actions[actions["type"] != "pressure"].sort_values(["match_id", "period", "elapsed_s", "order"])
    following = touches.groupby(["match_id", "period"])[["elapsed_s", "type"]].shift(-1)
    gap, duration = following["elapsed_s"] - touches["elapsed_s"], touches["duration_s"].fillna(0).clip(lower=0)
    goal = (touches["result"] == "owngoal") | (
        touches["type"].str.startswith("shot") & (touches["result"] == "success")
    )
    stops = goal | following["type"].isin(RESTARTS) | gap.isna()
    longest = duration + _LONGEST_PAUSE_S * ~stops
    return longest.clip(upper=gap).reindex(actions.index, fill_value=0.0)
