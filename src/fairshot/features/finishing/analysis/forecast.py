"""What to expect of each player's finishing from here on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.finishing.analysis.leaderboard import Leaderboard, RowFilter, Selection
from fairshot.methods.residual.intervals import Alternative
from fairshot.methods.residual.skill import forecasts
from fairshot.methods.residual.verdicts import CLEAR, SUGGESTIVE

ABOVE, BELOW = "Clearly above average", "Clearly below average"
AVERAGE, UNKNOWN = "Shown to be about average", "Too few shots to say"


@dataclass(frozen=True)
class Forecast:
    """`players` has everyone with a shot, best first.

    `per_100` is the goals above xG to expect from the next 100 shots, `low` and `high` are its 90% interval, and
    `standing` says in words what the record has shown. The other columns are those of `residual.skill.forecasts`.
    """

    board: Leaderboard  # of the same shots
    players: pd.DataFrame
    spread: float  # the standard deviation of skill among these players, in log-odds

    @property
    def shown(self) -> pd.DataFrame:
        """Those whom the leaderboard shows."""
        return self.players[self.players["player_id"].isin(self.board.players["player_id"])]


def forecast(dataset: Dataset, selection: Selection | None = None, shown: RowFilter | None = None) -> Forecast:
    selection = replace(selection or Selection(), alternative=Alternative.EITHER)
    board = leaderboard.leaderboard(dataset, selection, shown)
    if board.shots["player_id"].isna().all():
        raise NeedsData(f"{dataset.name} does not say who took its shots. Add files or a column that does.")
    return Forecast(board, *_forecast(dataset, selection.as_tested))


@stored(version=3)
def _forecast(dataset: Dataset, selection: Selection) -> tuple[pd.DataFrame, float]:
    board = leaderboard.leaderboard(dataset, selection)
    rows, context = leaderboard.rows_and_context(board.scored, board.shots)
    players, spread = forecasts(rows, context, board.selection.as_tested.min_shots)
    players = players.rename(columns=leaderboard.AS_GOALS).join(names.shooters(board.dataset, board.shots))
    tested = board.tested.set_index("player_id")
    players.update(tested[["low", "high"]].add_prefix("record_"))  # wider, where two outside models must agree
    verdict, above = tested["verdict"].reindex(players.index), players["rgax"] > 0
    players["standing"] = np.select(
        [verdict == CLEAR, players["about_average"], verdict == SUGGESTIVE],
        [np.where(above, ABOVE, BELOW), AVERAGE, np.where(above, "Suggestive: above", "Suggestive: below")],
        UNKNOWN,
    )
    return players.rename_axis("player_id").reset_index(), spread
