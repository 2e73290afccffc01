"""Which of the xG model's features add anything, given the rest."""

from dataclasses import dataclass

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis import strength, xg
from fairshot.methods.residual.expectation import Kind, Outcome
from fairshot.methods.residual.feature_tests import feature_tests
from fairshot.methods.xg.features import BUILD_UP, NAMES
from fairshot.stats import folds

LABELS = NAMES | {"opponent_defence": "Opponent's defensive strength", "provider": "Provider"}
_KEEPER = ("keeper_to_ball_m", "keeper_to_goal_m", "keeper_off_line_m")
_DEFENDERS = ("defenders_in_cone", "defenders_behind_ball", "nearest_defender_m")
GROUPS = {
    "Location": ("distance_m", "angle_deg", "off_centre_deg"),
    "The strike": (
        "body_part",
        "technique",
        "first_time",
        "under_pressure",
        "since_pressure_s",
        "contested",
        "inside_foot",
    ),
    "The build-up": BUILD_UP,
    "The keeper's position": _KEEPER,
    "The defenders' positions": _DEFENDERS,
    "The whole freeze frame": ("open_angle_deg", *_KEEPER, *_DEFENDERS),
}


@dataclass(frozen=True)
class XgTests:
    dataset: Dataset
    shots: int
    tests: pd.DataFrame  # as from `feature_tests`, with the features' names in football


@stored(version=2, job="Testing each feature")
def xg_feature_tests(dataset: Dataset) -> XgTests:
    scored = xg.scored(dataset)
    shots = scored.shots.sort_values("shot_id")
    features = scored.features.loc[shots.index].assign(provider=tables.provider_of(shots["shot_id"]))
    if strength.has_results(dataset):
        features["opponent_defence"] = strength.opponent_defence(dataset, shots)
    outcome = Outcome(Kind.BINARY, shots["goal"].to_numpy(dtype=float))
    tests = feature_tests(
        outcome, features, folds.folds(shots["match_id"]), shots["player_id"], GROUPS, dataset.progress
    )
    return XgTests(dataset, len(shots), tests.replace({"name": LABELS}))
