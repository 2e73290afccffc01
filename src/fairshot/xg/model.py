"""A dataset's xG model: fit, predict, explain and save."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot import tables
from fairshot.stats.boosted import Boosted
from fairshot.xg.cross_fit import CrossFit, can_train, cross_fit
from fairshot.xg.features import has_frame
from fairshot.xg.reference import WITH_FRAMES, WITHOUT_FRAMES, Reference

OWN = "own"
PENALTY_XG = 0.76  # one rate for all: about three in four are scored in top leagues


@dataclass(frozen=True)
class XgModel:
    """Providers record shots differently, so each gets its own fit, or the references if it has too few shots.

    The references are copied in: the model gives the same xG whatever becomes of their files.
    """

    own: dict[str, CrossFit]
    references: dict[str, Reference]

    def predict(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """Held-out `xg`, the `base_rate` of the shots that it was learnt from, and its `source`: own or a reference."""
        xg, base_rate = pd.Series(np.nan, index=shots.index), pd.Series(np.nan, index=shots.index)
        source = pd.Series(index=shots.index, dtype="str")
        for name, model, rows in self._scorers(shots, features):
            xg.loc[rows] = expit(model.log_odds(features.loc[rows]))
            base_rate.loc[rows], source.loc[rows] = model.base_rate, name
        return pd.DataFrame({"xg": xg, "base_rate": base_rate, "source": source})

    def explain(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """`base` and a SHAP value per feature, which add up to the log-odds of that shot's `xg`."""
        parts = [model.explain(features.loc[rows]) for _, model, rows in self._scorers(shots, features)]
        return pd.concat(parts).loc[shots.index, ["base", *features]]

    def from_outside(self) -> "XgModel":
        """The references alone."""
        return replace(self, own={})

    def to_json(self) -> bytes:
        return msgspec.json.encode(self, order="deterministic")

    @staticmethod
    def from_json(content: bytes) -> "XgModel":
        return msgspec.json.decode(content, type=XgModel)

    def _scorers(self, shots: pd.DataFrame, features: pd.DataFrame) -> Iterator[tuple[str, Boosted, pd.Index]]:
        provider = tables.provider_of(shots["shot_id"])
        borrowed = np.where(has_frame(features)[shots.index], WITH_FRAMES, WITHOUT_FRAMES)
        choice = provider.where(provider.isin(self.own), borrowed)
        for name, group in shots.groupby(choice):
            source, fit = (OWN, self.own[name]) if name in self.own else (name, self.references[name].model)
            for model, rows in fit.scorers(group):
                yield source, model, rows


def fit(
    shots: pd.DataFrame,
    features: pd.DataFrame,
    references: Mapping[str, Reference],
    progress: Callable[[float], None] | None = None,
) -> XgModel:
    own = {
        provider: cross_fit(group, features.loc[group.index], progress=progress)
        for provider, group in shots.groupby(tables.provider_of(shots["shot_id"]))
        if can_train(group)
    }
    return XgModel(own, dict(references))
