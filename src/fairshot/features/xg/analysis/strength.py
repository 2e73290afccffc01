"""How strong a defence each shot was taken against."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.methods.xg.defence import held_out_defences
from fairshot.workspace import results
from fairshot.workspace.results import Output

METHOD_VERSION = 1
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
    key = results.key_for("defences", METHOD_VERSION, dataset.version)
    found = dataset.at_once(key, lambda: Output({"defences": held_out_defences(dataset.table("matches"))}))
    defences = found.table("defences").groupby(["match_id", "team_id"])["defence"].first()
    return shots.join(defences, on=["match_id", "opponent_id"])["defence"]
