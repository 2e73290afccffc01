"""The score when each shot was taken, and the time that teams spent ahead, level and behind."""

import numpy as np
import pandas as pd

STATES = ("trailing", "level", "leading")
_USUAL_LENGTH_MIN = 94  # on a clock that gives the minute alone, where first-half stoppage is counted twice
_LONGEST_MIN = 118  # anything longer had extra time


def clock_min(events: pd.DataFrame) -> pd.Series:
    """Minutes played: exact where there is a clock, and otherwise the middle of the minute that is given."""
    return (events["elapsed_s"] / 60).fillna(events["minute"] + 0.5)


def states(shots: pd.DataFrame, own_goals: pd.DataFrame) -> pd.Series:
    """The shooting team's state before each shot. Within one minute, the order of the rows decides."""
    events = _in_order(pd.concat([shots.assign(row=shots.index), own_goals.assign(goal=1)], ignore_index=True))
    own = events.groupby(["match_id", "team_id"])["goal"].cumsum() - events["goal"]
    both = events.groupby("match_id")["goal"].cumsum() - events["goal"]
    state = np.sign(2 * own - both).map(dict(zip((-1, 0, 1), STATES, strict=True))).astype("str")
    taken = events["row"].notna()
    return state[taken].set_axis(events.loc[taken, "row"].astype(int)).reindex(shots.index)


def minutes_in_states(sides: pd.DataFrame, shots: pd.DataFrame, own_goals: pd.DataFrame) -> pd.DataFrame:
    """A column for each state, for rows of `match_id`, `team_id` and `length_s`. They add up to 90, or 120."""
    goals = _in_order(pd.concat([shots[shots["goal"] == 1], own_goals], ignore_index=True))
    scored: dict[str, list[tuple[float, str]]] = {}
    for match, at, team in zip(goals["match_id"], goals["at"], goals["team_id"], strict=True):
        scored.setdefault(match, []).append((at, team))
    last_shot = clock_min(shots).groupby(shots["match_id"]).max().reindex(sides["match_id"]).to_numpy()
    lengths = np.fmax((sides["length_s"] / 60).fillna(_USUAL_LENGTH_MIN), last_shot)
    minutes = np.zeros((len(sides), len(STATES)))
    for row, (match, team, length) in enumerate(zip(sides["match_id"], sides["team_id"], lengths, strict=True)):
        since, margin = 0.0, 0
        for at, scorer in scored.get(match, ()):
            minutes[row, 1 + np.sign(margin)] += at - since
            since, margin = at, margin + (1 if scorer == team else -1)
        minutes[row, 1 + np.sign(margin)] += max(length - since, 0)
    extra_time = sides["match_id"].isin(shots.loc[shots["period"] > 2, "match_id"]) | (lengths > _LONGEST_MIN)
    counted = np.where(extra_time, 120, np.minimum(lengths, 90))
    return pd.DataFrame(minutes * np.asarray(counted / lengths)[:, None], sides.index, STATES)


def _in_order(events: pd.DataFrame) -> pd.DataFrame:
    return events.assign(at=clock_min(events)).sort_values(["match_id", "at"], kind="stable")
