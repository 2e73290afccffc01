"""Atomic actions (Decroos): an action has no result, and what came of it is an action of its own."""

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.values import stream

_OUT_OF_PLAY = ("throw_in", "goalkick", "corner_crossed", "corner_short")
_RECEIVER_WITHIN = 3  # an opponent's failed challenge may be listed before the receiver's first action


def atomic(rows: pd.DataFrame) -> pd.DataFrame:
    """The stream, with a receival, interception, out, offside, goal, own goal or card after the action behind it.

    A receival is the receiver's, and an interception the opponent's; the rest stay with the player and the kind of
    that action. An interception is added only where the opponent's next action does not already win the ball.
    """
    kind, result = rows["type"], rows["result"]
    following, goes_on = stream.later(rows, 1)
    then = kind.iloc[following].set_axis(rows.index)
    passed, shot = kind.isin(tables.PASS_TYPES), kind.isin(tables.SHOT_TYPES)
    astray = passed & (result == "fail") & goes_on
    plays_on = then.isin(("pass", "cross", "dribble", "take_on", "bad_touch", "shot"))
    outcomes = {
        "goal": rows["goal"] > 0,
        "owngoal": rows["goal"] < 0,
        "receival": passed & (result == "success"),
        "out": (astray | (shot & goes_on)) & then.isin(_OUT_OF_PLAY),
        "interception": astray & plays_on & ~stream.same_team(rows, following),
        **{name: result == name for name in ("offside", "yellow_card", "red_card")},
    }
    code = np.select(list(outcomes.values()), stream.TYPES.categories.get_indexer(list(outcomes)), -1)
    added = rows.assign(type=pd.Categorical.from_codes(code, dtype=stream.TYPES), head=False)
    received, cut_out = added["type"] == "receival", added["type"] == "interception"

    by = np.where(cut_out, following, np.arange(len(rows)))
    for column in ("x", "y"):
        added[column] = added[f"end_{column}"] = rows[f"end_{column}"].mask(cut_out, rows[column].to_numpy()[by])
    player = np.where(received, _receivers(rows), rows["player_id"].cat.codes.to_numpy()[by])
    added = added.assign(
        player_id=pd.Categorical.from_codes(player, dtype=rows["player_id"].dtype),
        team_id=rows["team_id"].array[by],
        lead=rows["lead"].to_numpy()[by],
        kind=rows["kind"].mask(received, "Receiving").mask(cut_out, "Defending"),
    )
    # A shot has no result here, so a save gains its whole chance and a goal costs the keeper nothing. Summed, that
    # would rank keepers by the shots that they face. Saves are therefore filed under nothing, as penalties are.
    attempts = rows.assign(goal=np.int8(0), kind=rows["kind"].mask(kind == "keeper_save"))
    both = pd.concat([attempts, added[code >= 0]]).sort_index(kind="stable", ignore_index=True)
    return both.assign(result=pd.Categorical.from_codes(np.full(len(both), -1), dtype=result.dtype))


def _receivers(rows: pd.DataFrame) -> np.ndarray:
    """The code of the team's next player on the ball, or -1 where play stopped first."""
    player, restart = rows["player_id"].cat.codes.to_numpy(), rows["type"].isin(tables.RESTARTS).to_numpy()
    receiver, waiting = np.full(len(rows), -1), np.ones(len(rows), dtype=bool)
    for steps in range(1, _RECEIVER_WITHIN + 1):
        other, exists = stream.later(rows, steps)
        waiting &= exists & ~restart[other]
        ours = waiting & stream.same_team(rows, other)
        receiver[ours] = player[other[ours]]
        waiting &= ~ours
    return np.where(receiver == player, -1, receiver)
