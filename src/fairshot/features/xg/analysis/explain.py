"""Why each shot got its xG: SHAP values in log-odds."""

import functools
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.xg.features import with_optional


@dataclass(frozen=True)
class Explanation:
    """The tables go row for row."""

    dataset: Dataset
    scored: Scored
    shots: pd.DataFrame
    base: pd.Series
    shap: pd.DataFrame  # only the features that the model uses

    @functools.cached_property
    def features(self) -> pd.DataFrame:
        return with_optional(self.scored.features, self.shots)


@dataclass(frozen=True)
class ShotExplanation:
    dataset: Dataset
    shot: pd.Series
    features: pd.Series
    base: float
    shap: pd.Series
    frame: pd.DataFrame


@stored()
def explanation(dataset: Dataset) -> Explanation:
    scored, values = xg.rated(dataset), _shap(dataset)
    shap = values.drop(columns="base")
    return Explanation(
        dataset, scored, names.with_names(dataset, scored.shots), values["base"], shap.loc[:, shap.any()]
    )


def of_shot(explained: Explanation, shot_id: str) -> ShotExplanation:
    [row] = explained.shots.index[explained.shots["shot_id"] == shot_id]
    return ShotExplanation(
        explained.dataset,
        explained.shots.loc[row],
        explained.features.loc[row],
        explained.base[row],
        explained.shap.loc[row],
        freeze_frames.of_shot(explained.dataset, shot_id),
    )


@stored(version=2, job="Explaining each shot")
def _shap(dataset: Dataset) -> pd.DataFrame:
    scored = xg.rated(dataset)
    dataset.progress(0.2)
    return xg.pinned_model(dataset, scored.pin).explain(scored.shots, scored.features)
