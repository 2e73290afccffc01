"""Which teams score more than their chances were worth, and which concede less."""

from dataclasses import dataclass, replace
from enum import StrEnum

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.finishing.analysis.keepers import AS_SAVES
from fairshot.features.finishing.analysis.leaderboard import RowFilter, Selection
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.residual.binary import rank_actors, rank_stoppers


class Side(StrEnum):
    ATTACK = "attack"
    DEFENCE = "defence"


@dataclass(frozen=True)
class Teams:
    """An attack has `gax` and `rgax`; a defence has `gsax` and `rgsax`, of the shots against it. More is better."""

    dataset: Dataset
    side: Side
    selection: Selection
    shown: RowFilter
    scored: Scored
    shots: pd.DataFrame
    tested: pd.DataFrame
    teams: pd.DataFrame  # those that are shown


def teams(dataset: Dataset, side: Side, selection: Selection | None = None, shown: RowFilter | None = None) -> Teams:
    selection, shown = selection or Selection(), replace(shown or RowFilter(), positions=())
    # A defence's own strength would explain away the very thing that is being measured.
    selection = replace(selection, opponents=selection.opponents and side == Side.ATTACK)
    scored = xg.scored(dataset)
    shots = leaderboard.selected(dataset, scored.shots, selection)
    tested = _ranked_teams(dataset, side, selection.as_tested)
    listed = tested[tested["shots"] >= selection.min_shots]
    listed = leaderboard.visible(listed.assign(teams=[[name] for name in listed["name"]]), shown)
    return Teams(dataset, side, selection, shown, scored, shots, tested, listed)


@stored(version=2)
def _ranked_teams(dataset: Dataset, side: Side, selection: Selection) -> pd.DataFrame:
    scored = xg.scored(dataset)
    shots = leaderboard.selected(dataset, scored.shots, selection)
    actor = shots["team_id" if side == Side.ATTACK else "opponent_id"]
    if actor.isna().all():
        raise NeedsData(f"{dataset.name} does not name the teams in {side}. Add files or a column that does.")
    rows, context = leaderboard.rows_and_context(scored, shots)
    ranked, columns = (rank_actors, leaderboard.AS_GOALS) if side == Side.ATTACK else (rank_stoppers, AS_SAVES)
    board = ranked(rows.assign(actor=actor), context, selection.min_shots, selection.alternative)
    board = board.rename(columns=columns).join(names.teams(dataset)).rename_axis("team_id").reset_index()
    label = board["name"].mask(board["name"].duplicated(keep=False), board["name"] + " " + board["team_id"])
    return board.assign(team=board["name"], label=label)
