"""The authors' 45,197 shots: the leader, and what a poor xG moves."""

import numpy as np
import pandas as pd

from benchmarks.real_data import TABLES
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.any_sport.analysis.own_table import Prepared, Question
from fairshot.methods.residual.any_outcome import rank_any
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.residual.expectation import Context, expected
from fairshot.methods.residual.intervals import Floats
from fairshot.workspace.disk import scratch
from fairshot.workspace.jobs import Runner

SHOTS = TABLES / "shots-big5-2015-16.parquet"
QUESTION = Question(
    "shot_y", "player_name_fac", ignore=("player_name_GK_fac", "team.name", "opp.team.name", "Att", "Div")
)


def shots() -> Prepared:
    with scratch.workspace() as workspace:
        table = own_table.add(Runner(workspace), SHOTS.name, SHOTS.read_bytes())
        return own_table.prepared(table, QUESTION)


def xg_from(ready: Prepared, columns: list[str]) -> Floats:
    return expected(ready.outcome, Context.of(ready.features[columns], ready.fold))


def board_with(ready: Prepared, xg: Floats) -> pd.DataFrame:
    """Everything after the xG: the basis, the sums, and everyone's interval."""
    return rank_any(ready.outcome, xg, ready.actor, Context.of(ready.features, ready.fold), USUAL_MINIMUM)


def moved_by_distance_only(ready: Prepared, board: pd.DataFrame) -> pd.Series:
    """The root mean square move of GAX (`raw`) and of rGAX (`residual`)."""
    poor = board_with(ready, xg_from(ready, ["DistToGoal"]))
    return np.sqrt(((poor[["raw", "residual"]] - board[["raw", "residual"]]) ** 2).mean())


if __name__ == "__main__":
    ready = shots()
    board = board_with(ready, xg_from(ready, list(ready.features)))
    leader = board.iloc[0]
    print(
        f"{board.index[0]}: {leader['residual']:.2f} [{leader['low']:.2f}, {leader['high']:.2f}] (target: 4.53-15.41)"
    )
    gax, rgax = moved_by_distance_only(ready, board)
    print(f"Distance only: GAX moves {gax:.2f}, rGAX {rgax:.2f}, ratio {rgax / gax:.2f} (target: at most 1/3)")
