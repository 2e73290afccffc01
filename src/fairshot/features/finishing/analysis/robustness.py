"""How far GAX and rGAX move when xG is trained on other shots, and rGAX against the paper's slower method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.xg.analysis import xg
from fairshot.methods.residual import propensity
from fairshot.methods.residual.binary import USUAL_MINIMUM, effects
from fairshot.methods.residual.propensity import Learner
from fairshot.methods.xg import selections
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, can_train
from fairshot.stats import folds


@dataclass(frozen=True)
class Robustness:
    dataset: Dataset
    shots: int
    players: pd.DataFrame  # a row per player and `training`, with `gax`, `rgax`, and how far each has moved
    too_small: list[str]  # the selections that left too few shots

    @property
    def moves(self) -> pd.DataFrame:
        """By training: the root mean square and the largest of the players' moves from the xG of all shots."""
        others = self.players[self.players["training"] != selections.ALL]
        moved = others[["gax_moved", "rgax_moved"]].abs().set_axis(["gax", "rgax"], axis=1)
        typical = np.sqrt((moved**2).groupby(others["training"], sort=False).mean())
        largest = moved.groupby(others["training"]).max().add_suffix("_largest")
        return (
            typical.join(largest).assign(ratio=typical["rgax"] / typical["gax"].where(typical["gax"] > 0)).reset_index()
        )


def robustness(dataset: Dataset) -> Robustness:
    scored = xg.scored(dataset)
    shots = _of_main_provider(scored.shots)
    if not can_train(shots) or shots["player_id"].value_counts().ge(USUAL_MINIMUM).sum() < 2:
        raise NeedsData(
            f"Training xG on selections of the shots needs {ENOUGH_SHOTS:,} of them from many matches, and several "
            f"players with {USUAL_MINIMUM} each. Add matches."
        )
    return _experiment(dataset)


def cross_check(dataset: Dataset, player_ids: Sequence[str], learner: Learner) -> pd.DataFrame:
    """The leaderboard's rows for these players, with `own_rgax` from their own model, and the `gap` in `se`."""
    board = leaderboard.leaderboard(dataset)
    rows = board.tested.set_index("player_id").loc[list(player_ids)]
    own = [_own_rgax(dataset, player, learner) for player in player_ids]
    rows = rows.join(pd.DataFrame(own, rows.index, ["own_rgax", "se"], float))
    return rows.assign(gap=(rows["own_rgax"] - rows["rgax"]) / rows["se"]).reset_index()


def _of_main_provider(shots: pd.DataFrame) -> pd.DataFrame:
    return tables.of_main_provider(shots).sort_values("shot_id")


@stored(version=1, job="Training xG on other selections of shots")
def _experiment(dataset: Dataset) -> Robustness:
    scored = xg.scored(dataset)
    shots = names.with_names(dataset, _of_main_provider(scored.shots))
    rows, context = leaderboard.rows_and_context(scored, shots)
    trainings, boards, too_small = selections.trainings(shots), {}, []
    for done, training in enumerate(trainings, start=1):
        if (chance := selections.held_out_xg(shots, scored.features.loc[shots.index], training)) is None:
            too_small.append(training.name)
        else:
            board, _ = effects(rows.assign(chance=chance, borrowed=False), context)
            boards[training.name] = board[(board["rows"] >= USUAL_MINIMUM) & ~board["alone"]]
        dataset.progress(done / len(trainings))
    columns = {"rows": "shots", "raw": "gax", "excess": "rgax"}
    players = pd.concat(boards, names=["training", "player_id"])[list(columns)].rename(columns=columns).reset_index()
    usual = players[players["training"] == selections.ALL].set_index("player_id")
    if usual.empty:
        raise NeedsData("These shots are those of too few players to compare with one another. Add other players'.")
    for name in ("gax", "rgax"):
        players[f"{name}_moved"] = players[name] - players["player_id"].map(usual[name])
    players = players.dropna().join(names.shooters(dataset, shots)[["name", "label"]], on="player_id")
    return Robustness(dataset, len(shots), players, too_small)


@stored(version=1, job="Fitting a model of one player's shots")
def _own_rgax(dataset: Dataset, player_id: str, learner: Learner) -> tuple[float, float]:
    scored = xg.scored(dataset)
    shots = scored.shots.sort_values("shot_id")
    own, features = shots["player_id"] == player_id, scored.features.loc[shots.index]
    f = propensity.own_propensity(own, features, folds.folds(shots["match_id"]), learner)
    return propensity.own_residual(own, shots["goal"], shots["xg"], f)
