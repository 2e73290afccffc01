"""Who passes to whom, and from where."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.methods.style.measures import OPEN_PASSES
from fairshot.methods.style.play import NONE, Play
from fairshot.questions import Step

FORWARD_M = 5


def between(team_id: str, players: Collection[str]) -> Step:
    """The completed open-play passes among these players."""
    return Step(type=OPEN_PASSES, result="success", team=team_id, player=tuple(players), recipient=tuple(players))


def network(play: Play, team_id: str, players: Collection[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By player, the `passes` made and the mean place of those made and received; and the `passes` of each pair.

    A pair is `one` and `other`, in either direction. The busiest comes first.
    """
    passes = play.found(between(team_id, players))
    passes = passes[passes["player_id"] != passes["recipient_id"]]
    made, received = passes[["player_id", "x", "y"]], passes[["recipient_id", "end_x", "end_y"]]
    nodes = pd.concat([made, received.set_axis(made.columns, axis=1)]).groupby("player_id").mean().dropna()
    nodes["passes"] = made["player_id"].value_counts().reindex(nodes.index, fill_value=0)
    one, other = np.sort(passes[["player_id", "recipient_id"]].to_numpy(object), axis=1).T
    links = pd.DataFrame({"one": one, "other": other}, dtype="str").groupby(["one", "other"]).size()
    return nodes, links.sort_values(ascending=False, kind="stable").rename("passes").reset_index()


def first_passes(play: Play, after: Step) -> pd.DataFrame:
    """The team's first pass from each such action on, in that possession, and whether it went `forward`."""
    starts = play.find(after)
    in_open_play = play.is_a("type", *OPEN_PASSES) & play["has_ball"]
    rows = np.where(in_open_play[starts], starts, play.following(in_open_play, starts, "possession"))
    passes = play.table(np.unique(rows[rows != NONE]))
    return passes.assign(forward=passes["end_x"] - passes["x"] >= FORWARD_M)


def places(play: Play) -> pd.DataFrame:
    """By `match_id` and `player_id`: the mean `x` and `y` of their `actions` on the ball, outside set pieces."""
    on_ball = ~play.is_a("type", "pressure", "dribble", *tables.RESTARTS, *tables.CONTEXT_TYPES)
    rows = np.flatnonzero(on_ball & ~play.is_a("phase", "set_piece") & ~np.isnan(play["x"]) & (play["player"] >= 0))
    table = pd.DataFrame({name: play[name][rows] for name in ("match", "player", "x", "y")})
    means = table.groupby(["match", "player"], as_index=False).agg(
        x=("x", "mean"), y=("y", "mean"), actions=("x", "size")
    )
    ids = {
        "match_id": play.match_ids.array.take(means.pop("match")),
        "player_id": play.ids.array.take(means.pop("player")),
    }
    return means.assign(**ids)
