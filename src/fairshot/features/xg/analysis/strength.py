"""How strong a defence each shot was taken against."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.methods.xg.defence import held_out_defences

LEAST_RESULTS = 20


def has_results(dataset: Dataset) -> bool:
    return len(dataset.table("matches").dropna(subset=["home_id", "away_id", "home_score"])) >= LEAST_RESULTS


def opponent_defence(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """From results in the other folds, so that no shot's own outcome is in it. Missing without an opponent."""
    if not has_results(dataset):
        raise NeedsData(
            f"Opponents' strength needs the results of {LEAST_RESULTS} matches, and {dataset.name} has fewer. "
            "Add the provider's match file, or more matches."
        )
    return shots.join(_defences(dataset), on=["match_id", "opponent_id"])["defence"]


@stored(version=1)
def _defences(dataset: Dataset) -> pd.DataFrame:
    return held_out_defences(dataset.table("matches")).groupby(["match_id", "team_id"])[["defence"]].first()
