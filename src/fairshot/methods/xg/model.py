"""A dataset's xG model: fit, predict, explain and save."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from fairshot import tables
from fairshot.methods.xg import stored_format
from fairshot.methods.xg.cross_fit import CrossFit, can_train, cross_fit, known_folds
from fairshot.methods.xg.features import LABELS, NAMES, PROVIDER, TERMS, has_frame, with_optional
from fairshot.methods.xg.recipe import Recipe
from fairshot.methods.xg.reference import WITH_FRAMES, WITHOUT_FRAMES, Reference
from fairshot.methods.xg.second_step import steps
from fairshot.methods.xg.second_step.steps import SecondStep
from fairshot.stats import folds
from fairshot.stats.fitting.boosted import RECALIBRATION, Boosted
from fairshot.stats.fitting.smooth import Smooth, fit_smooth
from fairshot.stats.fitting.threads import side_by_side

Floats = NDArray[np.float64]
OWN = "own"
PENALTY_XG = 0.76  # one rate for all: about three in four are scored in top leagues
_FEATURES_OF_FORMAT_1 = tuple(NAMES)[:19]
_MOST_NESTED_SHOTS = 25_000  # three weights need no more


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
    second: dict[str, SecondStep] = field(default_factory=dict)  # by provider; a kept model has none
    pooled: dict[str, str] = field(default_factory=dict)  # the reference that each provider's fit started from
    features: tuple[str, ...] = _FEATURES_OF_FORMAT_1  # those that there were when it was fitted

    def predict(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """Held-out `xg`, whether it is `combined` with the provider's, and `own_xg`, which never is.

        Also the `base_rate` of the shots that it was learnt from, and its `source`: own or a reference.
        """
        first = self._first_step(shots, features)
        moves = self.second_step(first["log_odds"], shots, features)
        own = first.pop("log_odds") + moves[RECALIBRATION]
        rated = {
            "xg": expit(own + moves[PROVIDER].fillna(0)),
            "own_xg": expit(own),
            "combined": moves[PROVIDER].notna(),
        }
        return pd.DataFrame(rated).join(first)

    def explain(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """`base`, a SHAP value per feature, and the second step's moves. They add up to the log-odds of `xg`."""
        every = with_optional(features, shots)
        values = pd.concat(model.explain(every.loc[rows]) for _, _, model, rows in self.scorers(shots, features))
        values = values.loc[shots.index].fillna(0.0)
        values = values.add(self.second_step(values.sum(axis=1), shots, features).fillna(0.0), fill_value=0.0)
        more = [name for name in LABELS if name not in features and name in values and values[name].any()]
        return values[["base", *features, *more]]

    def second_step(self, log_odds: pd.Series, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """How far `recalibration` moves these log-odds, and then the `provider`, where it has a say."""
        moves = pd.DataFrame({RECALIBRATION: 0.0, PROVIDER: np.nan}, shots.index)
        for provider, group in shots.groupby(tables.provider_of(shots["shot_id"])):
            if step := self.second.get(provider):
                both = step.log_odds(first := log_odds[group.index], group, features.loc[group.index])
                moves.loc[group.index] = np.column_stack([both["own"] - first, both["combined"] - both["own"]])
        return moves

    def _first_step(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        log_odds, base_rate = pd.Series(np.nan, index=shots.index), pd.Series(np.nan, index=shots.index)
        source = pd.Series(index=shots.index, dtype="str")
        features = with_optional(features, shots)
        for name, _, model, rows in self.scorers(shots, features):
            log_odds.loc[rows] = model.log_odds(features.loc[rows])
            base_rate.loc[rows], source.loc[rows] = model.base_rate, name
        return pd.DataFrame({"log_odds": log_odds, "base_rate": base_rate, "source": source})

    def started_from(self, shots: pd.DataFrame) -> Smooth | None:
        """What a fit to one provider's shots is pooled with: nothing that saw them, or goals would count twice."""
        reference = self.references.get(self.pooled.get(tables.main_provider(shots), ""))
        return reference.model.of_all.smooth if reference and not reference.model.saw_any(shots) else None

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
        return replace(self, own={}, rest={}, second={}, pooled={})

    def with_pockets_open(self) -> "XgModel":
        def opened(second: SecondStep) -> SecondStep:
            return replace(second, steps=tuple(replace(it, pockets=(), combined_pockets=()) for it in second.steps))

        return replace(self, second={provider: opened(second) for provider, second in self.second.items()})

    def to_json(self) -> bytes:
        return stored_format.encode(self)

    @staticmethod
    def from_json(content: bytes) -> "XgModel":
        return stored_format.decode(content, XgModel)

    def scorers(self, shots: pd.DataFrame, features: pd.DataFrame) -> Iterator[tuple[str, CrossFit, Boosted, pd.Index]]:
        """Each source, its fit, and the part of that which may score these rows."""
        provider = tables.provider_of(shots["shot_id"])
        borrowed = _reference_for(features.loc[shots.index], self.references)
        fits = self.own | {f"{name} rest": it for name, it in self.rest.items()}
        choice = provider.where(self.recipe.models(shots), provider + " rest")
        choice = choice.where(choice.isin(list(fits)), borrowed)
        for name, kind in self.pooled.items():  # a later match may be one that the fit has met through its reference
            if len(own := shots[provider == name]):
                choice.loc[own.index[known_folds(self.references[kind].model.seen, own) < folds.FOLDS]] = kind
        for (name, of), group in shots[["match_id"]].groupby([choice, provider]):
            fit = fits.get(name) or self.references[name].model_for(of)
            # A match is known again by its lowest shot id, which may be among its other shots.
            for model, rows in fit.scorers(shots[shots["match_id"].isin(group["match_id"].unique())]):
                if len(rows := rows.intersection(group.index)):
                    yield OWN if name in fits else name, fit, model, rows


def fit(
    shots: pd.DataFrame,
    features: pd.DataFrame,
    references: Mapping[str, Reference],
    progress: Callable[[float], None] | None = None,
    recipe: Recipe | None = None,
) -> XgModel:
    """Without a recipe it is the default model, which alone has a second step."""
    wanted, features = recipe or Recipe(), with_optional(features, shots)
    fitted = XgModel({}, dict(references), wanted, features=tuple(NAMES))
    informed = wanted.prior and not wanted.prior.vague  # only such a prior makes up for few shots
    shots = shots.sort_values("shot_id")
    for provider, group in shots.groupby(tables.provider_of(shots["shot_id"])):
        chosen, known = group[wanted.models(group)], features.loc[group.index]
        kind = _reference_for(known, references).mode()[0]
        if can_train(group) and not references[kind].model.saw_any(group):
            fitted.pooled[provider] = kind
        pooled = fitted.started_from(group)
        if can_train(chosen) or (informed and provider == tables.main_provider(shots) and len(chosen)):
            fitted.own[provider] = cross_fit(chosen, known, progress=progress, learn=partial(wanted.fit, pooled=pooled))
        if wanted.situations and can_train(group):
            fitted.rest[provider] = cross_fit(
                group, known, progress=progress, learn=partial(Recipe().fit, pooled=pooled)
            )
        if recipe is None:
            first, own = fitted._first_step(group, known)["log_odds"], fitted.own.get(provider)
            in_sample = [model.log_odds(known) for model in own.models] if own else None
            nested = partial(_nested, group, known, first, pooled) if own else None
            fitted.second[provider] = steps.fit(group, known, first, in_sample, nested)
    return fitted


def _reference_for(features: pd.DataFrame, references: Mapping[str, Reference]) -> pd.Series:
    return (has_frame(features) & (WITH_FRAMES in references)).map({True: WITH_FRAMES, False: WITHOUT_FRAMES})


def _nested(shots: pd.DataFrame, features: pd.DataFrame, first: pd.Series, pooled: Smooth | None) -> list[Floats]:
    """For each fold, the others' log-odds from fits that saw neither it nor their own; and then the `first` ones.

    The logistic part stands in for the model in these ten fits. A large dataset is thinned, and the rest are missing.
    """
    some = np.arange(len(shots)) % -(-len(shots) // _MOST_NESTED_SHOTS) == 0
    fold, goal = folds.folds(shots["match_id"]).to_numpy(), shots["goal"].to_numpy(dtype=float)
    log_odds, pairs = np.full((folds.FOLDS, len(shots)), np.nan), list(combinations(range(folds.FOLDS), 2))

    def without(pair: tuple[int, int]) -> Floats:
        rows = some & ~np.isin(fold, pair)
        if len(set(goal[rows])) < 2:
            return np.full(some.sum(), np.nan)
        return fit_smooth(features[rows], goal[rows], TERMS, pooled).log_odds(features[some])

    for pair, given in zip(pairs, side_by_side(without, pairs, some.sum()), strict=True):
        for left_out, scored in (pair, pair[::-1]):
            log_odds[left_out, some & (fold == scored)] = given[fold[some] == scored]
    return [*log_odds, first.to_numpy()]
