"""The on-ball actions of whole matches, in order, with what was known when each was made.

Places are seen from the acting team. A `spell` is one period of one match: nothing is read across its ends.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from fairshot import pitch, tables
from fairshot.stats import folds

READS = (
    *("match_id", "order", "period", "elapsed_s", "team_id", "player_id"),
    *("type", "result", "body_part", "x", "y", "end_x", "end_y"),
)
ATOMS = ("receival", "out", "offside", "goal", "owngoal", "yellow_card", "red_card")
TYPES = pd.CategoricalDtype([*tables.PLAY_TYPES, *ATOMS])
TRAVELS = (*tables.PASS_TYPES, "dribble")
# What a value is filed under. Penalties are under nothing: they are left out, as in every other player metric.
KINDS = {
    "Passes": ("pass",),
    "Crosses": ("cross",),
    "Carries": ("dribble", "take_on", "bad_touch"),
    "Receiving": ("receival",),
    "Shots": ("shot", "shot_freekick"),
    "Set pieces": tables.PASS_TYPES[2:],
    "Defending": ("tackle", "interception", "clearance", "block", "foul"),
    "Loose balls": ("recovery",),
    "Keeping": ("keeper_save", "keeper_claim", "keeper_punch", "keeper_pick_up"),
}
_IDS = ("match_id", "team_id", "player_id")
_DEAD_AFTER_GOAL_S = 5
_LEAST_PASSES, _LEAST_WITH_ENDS = 50, 0.8


def on_ball(actions: pd.DataFrame) -> pd.DataFrame:
    """Without pressures, aerials, cards, substitutions, shoot-outs, and matches whose passes have no ends.

    Only a pass or a carry keeps its end. A shot's is its outcome, and SPADL ends a clearance where the next action
    starts, which has not happened yet.
    """
    actions = actions.reset_index(drop=True)
    actions = actions[~actions["type"].isin(tables.CONTEXT_TYPES)]
    kind = actions["type"].astype(TYPES)
    placed = (actions["x"] + actions["y"]).notna()
    passes = (actions["end_x"] + actions["end_y"] + actions["x"])[kind == "pass"].notna()
    passes = passes.groupby(actions["match_id"]).agg(["size", "mean"])
    followed = passes.index[(passes["size"] >= _LEAST_PASSES) & (passes["mean"] >= _LEAST_WITH_ENDS)]
    kept = (
        (kind != "pressure")
        & (actions["period"] < tables.SHOOT_OUT)
        & (placed | kind.isin(tables.SHOT_TYPES) | (actions["result"] == "owngoal"))
        & actions[["team_id", "elapsed_s"]].notna().all(axis=1)
        & actions["match_id"].isin(followed)
    )
    travelled = kind.isin(TRAVELS) & (actions["end_x"] + actions["end_y"]).notna()
    return actions.assign(
        type=kind,
        result=actions["result"].astype(pd.CategoricalDtype(tables.RESULTS)),
        head=actions["body_part"] == "head",
        end_x=actions["end_x"].where(travelled, actions["x"]),
        end_y=actions["end_y"].where(travelled, actions["y"]),
    ).drop(columns="body_part")[kept]


def in_order(actions: pd.DataFrame, other_goals: pd.DataFrame | None = None) -> pd.DataFrame:
    """`on_ball` actions with their `spell`, `fold`, `kind`, the `minute` on the match clock, and two more.

    `goal` is 1 for a goal and -1 for an own goal, and `lead` is the acting team's before the action. `other_goals`
    are not among the actions, and move the score alone.
    """
    rows = actions.astype(dict.fromkeys(_IDS, "category"))
    rows = rows.sort_values(["match_id", "period", "order"], ignore_index=True)
    rows["spell"] = _spells(rows)
    scored = rows["type"].isin(tables.SHOT_TYPES) & (rows["result"] == "success")
    rows["goal"] = (scored.astype(int) - (rows["result"] == "owngoal")).astype("int8")
    # Some providers list the deflection or the keeper's dive after the goal, when there is nothing left to change.
    goal_s = rows["elapsed_s"].where(rows["goal"] != 0).groupby(rows["spell"]).ffill()
    dead = (rows["elapsed_s"] - goal_s < _DEAD_AFTER_GOAL_S) & (rows["goal"] == 0) & ~rows["type"].isin(TRAVELS)
    rows = rows[~dead].reset_index(drop=True)

    match, team = rows["match_id"].cat.codes, rows["team_id"].cat.codes
    side = np.where(team == team.groupby(match).transform("first"), 1, -1)
    moved = side * rows["goal"].astype(int)
    rows["lead"] = side * (moved.groupby(match).cumsum() - moved)
    for goal in () if other_goals is None else other_goals.itertuples():
        later = (rows["match_id"] == goal.match_id) & (rows["elapsed_s"] > goal.elapsed_s)
        rows.loc[later, "lead"] += np.where(rows.loc[later, "team_id"] == goal.team_id, 1, -1)
    since_s = rows["elapsed_s"] - rows.groupby("spell")["elapsed_s"].transform("first")
    filed = {name: kind for kind, types in KINDS.items() for name in types}
    return rows.assign(
        minute=rows["period"].map(tables.KICK_OFF_MINUTE) + since_s / 60,
        fold=np.array([folds.fold_of(match_id) for match_id in rows["match_id"].cat.categories], dtype=int)[match],
        kind=rows["type"].map(filed).astype(pd.CategoricalDtype(list(KINDS))).mask(rows["goal"] < 0, "Defending"),
    ).astype({"order": "int32", "period": "int8", "lead": "int16", "fold": "int8"})


def joined(pieces: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`in_order` of all the matches, from that of a few at a time. Column by column, which halves the memory."""
    ids = {name: union_categoricals([piece[name] for piece in pieces], sort_categories=True) for name in _IDS}
    order = np.argsort(ids["match_id"].codes, kind="stable")
    columns = {
        name: (ids[name] if name in ids else pd.concat([piece[name] for piece in pieces]).array).take(order)
        for name in pieces[0]
    }
    rows = pd.DataFrame(columns, copy=False)
    return rows.assign(spell=_spells(rows))


def _spells(rows: pd.DataFrame) -> pd.Series:
    return (rows["match_id"].cat.codes.diff().ne(0) | rows["period"].diff().ne(0)).cumsum().astype("int32")


def earlier(rows: pd.DataFrame, steps: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The position of the action so many steps back, and whether there is one since the last kick-off."""
    passage = (rows["spell"] + (rows["goal"] != 0).cumsum().shift(fill_value=0)).to_numpy()
    here = np.arange(len(rows))
    exists = (here >= steps) & (passage[np.maximum(here - steps, 0)] == passage)
    return np.where(exists, here - steps, here), exists


def later(rows: pd.DataFrame, steps: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The position of the action so many steps on, and whether there is one in this spell."""
    spell, here = rows["spell"].to_numpy(), np.arange(len(rows))
    exists = (here + steps < len(rows)) & (spell[np.minimum(here + steps, len(rows) - 1)] == spell)
    return np.where(exists, here + steps, here), exists


def same_team(rows: pd.DataFrame, others: NDArray[np.intp]) -> NDArray[np.bool_]:
    team = rows["team_id"].cat.codes.to_numpy()
    return np.asarray(team[others] == team)


def place(rows: pd.DataFrame, column: str, others: NDArray[np.intp]) -> NDArray[np.float64]:
    """A coordinate of other actions, seen from the team that makes each of these."""
    values, size = rows[column].to_numpy()[others], pitch.LENGTH_M if column.endswith("x") else pitch.WIDTH_M
    return np.where(same_team(rows, others), values, size - values)
