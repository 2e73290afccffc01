"""A dataset's xG model: fit, predict, explain and save."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot import tables
from fairshot.methods.xg import stored_format
from fairshot.methods.xg.cross_fit import CrossFit, can_train, cross_fit
from fairshot.methods.xg.features import has_frame, with_optional
from fairshot.methods.xg.recipe import Recipe
from fairshot.methods.xg.reference import WITH_FRAMES, WITHOUT_FRAMES, Reference
from fairshot.stats.fitting.boosted import Boosted

OWN = "own"
PENALTY_XG = 0.76  # one rate for all: about three in four are scored in top leagues


@dataclass(frozen=True)
class XgModel:
    """Providers record shots differently, so each gets its own fit, or the references if it has too few shots.

    The references are copied in: the model gives the same xG whatever becomes of their files.
    """

    own: dict[str, CrossFit]
    references: dict[str, Reference]
    recipe: Recipe = field(default_factory=Recipe)
    rest: dict[str, CrossFit] = field(default_factory=dict)  # the default model, for shots that the recipe leaves out
    name: str = ""  # the analyst's
    origin: str = ""  # its data and their credit, if it was fitted on another dataset

    def predict(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """Held-out `xg`, the `base_rate` of the shots that it was learnt from, and its `source`: own or a reference."""
        xg, base_rate = pd.Series(np.nan, index=shots.index), pd.Series(np.nan, index=shots.index)
        source = pd.Series(index=shots.index, dtype="str")
        features = with_optional(features, shots)
        for name, _, model, rows in self.scorers(shots, features):
            xg.loc[rows] = expit(model.log_odds(features.loc[rows]))
            base_rate.loc[rows], source.loc[rows] = model.base_rate, name
        return pd.DataFrame({"xg": xg, "base_rate": base_rate, "source": source})

    def explain(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """`base` and a SHAP value per feature, which add up to the log-odds of that shot's `xg`."""
        every = with_optional(features, shots)
        values = pd.concat(
            model.explain(every.loc[rows]) for _, _, model, rows in self.scorers(shots, features)
        ).fillna(0.0)
        more = [name for name in values.columns.difference(["base", *features]) if values[name].any()]
        return values.loc[shots.index, ["base", *features, *more]]

    def half_width(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.Series:
        every = with_optional(features, shots)
        return pd.concat(
            pd.Series(fit.half_width(every.loc[rows]), rows) for _, fit, _, rows in self.scorers(shots, features)
        )[shots.index]

    def main(self, shots: pd.DataFrame, features: pd.DataFrame) -> CrossFit:
        """The part that scores most of these shots."""
        parts = [(fit, len(rows)) for _, fit, _, rows in self.scorers(shots, features)]
        return max(parts, key=lambda part: sum(rows for fit, rows in parts if fit is part[0]))[0]

    def from_outside(self) -> "XgModel":
        """The references alone."""
        return replace(self, own={}, rest={})

    def to_json(self) -> bytes:
        return stored_format.encode(self)

    @staticmethod
    def from_json(content: bytes) -> "XgModel":
        return stored_format.decode(content, XgModel)

    def scorers(self, shots: pd.DataFrame, features: pd.DataFrame) -> Iterator[tuple[str, CrossFit, Boosted, pd.Index]]:
        """Each source, its fit, and the part of that which may score these rows."""
        provider = tables.provider_of(shots["shot_id"])
        borrowed = np.where(has_frame(features)[shots.index], WITH_FRAMES, WITHOUT_FRAMES)
        fits = (
            {kind: it.model for kind, it in self.references.items()}
            | self.own
            | {f"{name} rest": it for name, it in self.rest.items()}
        )
        choice = provider.where(self.recipe.models(shots), provider + " rest")
        choice = choice.where(choice.isin(list(fits)), borrowed)
        for name, group in shots.groupby(choice):
            # A match is known again by its lowest shot id, which may be among its other shots.
            for model, rows in fits[name].scorers(shots[shots["match_id"].isin(group["match_id"].unique())]):
                if len(rows := rows.intersection(group.index)):
                    yield name if name in self.references else OWN, fits[name], model, rows


def fit(
    shots: pd.DataFrame,
    features: pd.DataFrame,
    references: Mapping[str, Reference],
    progress: Callable[[float], None] | None = None,
    recipe: Recipe | None = None,
) -> XgModel:
    recipe, features = recipe or Recipe(), with_optional(features, shots)
    own, rest = {}, {}
    informed = recipe.prior and not recipe.prior.vague  # only such a prior makes up for few shots
    for provider, group in shots.groupby(tables.provider_of(shots["shot_id"])):
        chosen = group[recipe.models(group)]
        if can_train(chosen) or (informed and provider == tables.main_provider(shots) and len(chosen)):
            own[provider] = cross_fit(chosen, features.loc[chosen.index], progress=progress, learn=recipe.fit)
        if recipe.situations and can_train(group):
            rest[provider] = cross_fit(group, features.loc[group.index], progress=progress, learn=Recipe().fit)
    return XgModel(own, dict(references), recipe, rest)
