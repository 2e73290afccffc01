"""Why each shot got its xG: SHAP values in log-odds."""

import functools
from dataclasses import dataclass

import pandas as pd

from fairshot.datasets import freeze_frames, names
from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.xg.features import with_optional
from fairshot.workspace import results
from fairshot.workspace.results import Output

METHOD_VERSION = 1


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


def explanation(dataset: Dataset) -> Explanation:
    scored = xg.rated(dataset)
    key = results.key_for("shap", METHOD_VERSION, scored.result.key)
    values = dataset.in_job(key, "Explaining each shot", _explain, scored).table("shap")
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


def _explain(dataset: Dataset, scored: Scored) -> Output:
    dataset.runner.report(0.2)
    return Output({"shap": xg.pinned_model(dataset, scored.pin).explain(scored.shots, scored.features)})
