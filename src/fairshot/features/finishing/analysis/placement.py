"""Finishing in two parts: where the shots were placed, and what happened to them after that."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.features.xg.analysis import post_shot, xg
from fairshot.features.xg.analysis.post_shot import OnTarget
from fairshot.methods.residual.intervals import Alternative, plain_intervals
from fairshot.methods.residual.resampling import resampled_intervals
from fairshot.methods.xg.post_shot import ON_TARGET

_NEEDED = ["match_id", "team_id", "player_id", "goal", "xg", "xgot"]


@dataclass(frozen=True)
class Placement:
    """`placement` = xGOT - xG, with no xGOT for a miss or a block, and `after` = goals - xGOT. They add up to GAX."""

    dataset: Dataset
    selection: Selection
    shown: RowFilter
    deflected: bool  # whether deflected shots are included
    on_target: OnTarget
    shots: pd.DataFrame
    players: pd.DataFrame


def placement(
    dataset: Dataset, selection: Selection | None = None, shown: RowFilter | None = None, deflected: bool = True
) -> Placement:
    selection = replace(selection or Selection(), opponents=False, alternative=Alternative.EITHER)
    shown, on_target = shown or RowFilter(), post_shot.on_target(dataset)
    shots = leaderboard.selected(dataset, xg.scored(dataset).shots, selection)
    shots = shots[tables.provider_of(shots["shot_id"]).isin(tables.provider_of(on_target.shots["shot_id"]).unique())]
    shots = shots.join(on_target.shots.set_index("shot_id")["xgot"], on="shot_id")
    shots = shots.assign(xgot=shots["xgot"].mask(shots["outcome"].notna() & ~shots["outcome"].isin(ON_TARGET), 0))
    shots = shots[shots["xgot"].notna() & (deflected | (shots["deflected"] != 1))]
    if not shots["player_id"].value_counts().ge(selection.min_shots).any():
        raise NeedsData(f"Nobody has {selection.min_shots} shots with a placement. Add matches, or lower the minimum.")
    players = leaderboard.visible(_split(dataset, shots[_NEEDED], selection.min_shots), shown)
    return Placement(dataset, selection, shown, deflected, on_target, shots, players)


@stored(version=1)
def _split(dataset: Dataset, shots: pd.DataFrame, min_shots: int) -> pd.DataFrame:
    players = shots.groupby("player_id").agg(
        shots=("goal", "size"), goals=("goal", "sum"), xg=("xg", "sum"), xgot=("xgot", "sum")
    )
    players = players[players["shots"] >= min_shots]
    players = players.assign(gax=players["goals"] - players["xg"], placement=players["xgot"] - players["xg"])

    # xGOT varies around xG much as a goal does, only less.
    sds = np.sqrt(shots["xg"] * (1 - shots["xg"])).clip(lower=0.01)
    own = [sds.to_numpy()[rows] for rows in map(shots.groupby("player_id").indices.get, players.index)]
    errors = ((shots["xgot"] - shots["xg"]) / sds).to_numpy()
    placed = resampled_intervals(own, errors, players["placement"].to_numpy(), np.zeros(len(players)))
    hit = shots[(shots["xgot"] > 0) & shots["player_id"].isin(players.index)]
    after = plain_intervals(hit["goal"], hit["xgot"], hit["player_id"]).reindex(players.index, fill_value=0.0)
    players = players.join(placed.set_axis(players.index)[["low", "high"]].add_prefix("placement_"))
    players = players.assign(after=after["value"], after_low=after["low"], after_high=after["high"])
    players = players.join(names.shooters(dataset, shots)).join(leaderboard.positions(dataset, shots))
    return players.sort_values("placement", ascending=False, kind="stable").rename_axis("player_id").reset_index()
