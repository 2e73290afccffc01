"""A skill's leaderboard."""

from typing import Annotated

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.skills.analysis import leaderboard
from fairshot.features.skills.views import leaderboard as views
from fairshot.methods.residual.binary import USUAL_MINIMUM
from fairshot.methods.skills.definitions import SKILLS
from fairshot.presentation.commands import Only, Option, among, command, note, seasons_among

_COLUMNS = ["id", "name", "team", "attempts", "successes", "expected", "residual", "low", "high", "p", "q", "verdict"]
_COLUMNS += ["position", "minutes", "per_90", "ease", "per_100", "shrunk", "percentile"]


@command
def skills(
    dataset: Dataset,
    *,
    skill: Annotated[str, Option(", ".join(SKILLS))] = "pass",
    min_attempts: Annotated[int, Option(metavar="N", between=(1, 10**6))] = USUAL_MINIMUM,
    competition: Only = (),
    season: Only = (),
) -> pd.DataFrame:
    """A row for each player: their successes above expectation, with a 95% interval and a verdict."""
    [key] = among("skill", [skill.replace("_", "-").replace(" ", "-")], SKILLS)
    selection = leaderboard.Selection(key, *seasons_among(dataset.table("matches"), competition, season), min_attempts)
    board = leaderboard.leaderboard(dataset, selection)
    note(*views.notes(board))
    table = board.tested[board.tested["attempts"] >= min_attempts].sort_values(
        "residual", ascending=False, kind="stable"
    )
    return table.assign(id=names.public_ids(dataset, table.index.to_series()))[_COLUMNS]
