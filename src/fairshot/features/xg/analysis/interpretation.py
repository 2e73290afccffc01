"""The model in use, seen more closely: how sure each xG is, its curves, its rules, and whose chances differ how."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.explain import Explanation
from fairshot.methods.xg import interpret
from fairshot.methods.xg.features import with_optional
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import familiarity, folds
from fairshot.stats.familiarity import Space

_LEAST_TO_MIMIC = 200


@dataclass(frozen=True)
class Uncertainty:
    """Row for row with the rated shots."""

    shots: pd.DataFrame  # `low` and `high` of xG, `remoteness`, and `unfamiliar`
    limit: float  # missing if there are too few shots to say what is familiar


@dataclass(frozen=True)
class Curve:
    explained: Explanation
    feature: str
    dependence: pd.Series  # the mean xG by value
    shape: pd.Series | None  # a GAM's log-odds by value, if there are enough shots to fit one


@dataclass(frozen=True)
class Contrast:
    explained: Explanation
    name: str
    own: pd.Series  # which shots are theirs
    gaps: pd.DataFrame  # by feature: their mean SHAP value less the others', as `value`, `low` and `high`


@stored(version=1, job="Working out how sure each xG is")
def uncertainty(dataset: Dataset) -> Uncertainty:
    rated = xg.rated(dataset)
    half_width = xg.pinned_model(dataset, rated.pin).half_width(rated.shots, rated.features)
    dataset.progress(0.4)
    remoteness, log_odds = (
        familiarity.remoteness(rated.features, folds.folds(rated.shots["match_id"])),
        logit(rated.shots["xg"]),
    )
    shots = pd.DataFrame(
        {"low": expit(log_odds - half_width), "high": expit(log_odds + half_width), "remoteness": remoteness}
    )
    limit = familiarity.limit(shots["remoteness"])
    return Uncertainty(shots.assign(unfamiliar=shots["remoteness"] > limit), limit)


@dataclass(frozen=True)
class _Placed:
    space: Space
    features: pd.DataFrame
    points: pd.DataFrame
    fold: pd.Series


@stored()
def _placed(dataset: Dataset) -> _Placed:
    rated = xg.rated(dataset)
    space = Space.of(every := rated.features)
    points = pd.DataFrame(np.ascontiguousarray(space.points(every)), every.index, copy=False)
    return _Placed(space, every, points, folds.folds(rated.brief["match_id"]))


def most_alike(explained: Explanation, features: pd.DataFrame, match_id: str) -> tuple[pd.DataFrame, float]:
    """The real shots from other folds' matches that are nearest to one row of features, and its remoteness."""
    shots, placed = explained.shots, _placed(explained.dataset)
    every, others = placed.features, placed.fold != folds.fold_of(match_id)
    if not others.any():
        return shots[:0], np.nan
    apart, remoteness = familiarity.nearest(placed.space.points(features[every.columns]), placed.points, others)
    return shots.loc[apart.index].join(every[["distance_m", "defenders_in_cone"]]), remoteness


def curve(explained: Explanation, feature: str) -> Curve:
    points = _curves(explained.dataset).query("feature == @feature")
    points = points.set_index("level" if points["level"].notna().all() else "value")
    return Curve(explained, feature, points["xg"], points["shape"] if points["shape"].notna().any() else None)


@stored(version=1, job="Growing a small tree")
def mimic_tree(dataset: Dataset) -> tuple[pd.DataFrame, dict[str, float]]:
    rated = xg.rated(dataset)
    if len(rated.shots) < _LEAST_TO_MIMIC or rated.shots["xg"].nunique() < 2:
        raise NeedsData(f"A tree that mimics the model needs {_LEAST_TO_MIMIC} shots. Add matches.")
    return interpret.mimic_tree(rated.features, rated.shots["xg"], rated.shots["match_id"])


def contrast(explained: Explanation, column: str, who: str, name: str) -> Contrast:
    """`column` is `player_id` or `team_id`. A team is compared with the others in its competitions and seasons."""
    shots = explained.shots
    own, seasons = shots[column] == who, shots.groupby(["competition", "season"]).ngroup()
    others = ~own & seasons.isin(seasons[own].unique())
    if not others.any():
        raise NeedsData(f"There are no other shots to compare {name}'s with. Add other players' or teams' shots.")
    theirs, rest = explained.shap[own], explained.shap[others]
    gap = theirs.mean() - rest.mean()

    half_width = stdtrit(len(theirs) - 1, 0.975) * np.sqrt(theirs.var() / len(theirs) + rest.var() / len(rest))
    gaps = pd.DataFrame({"value": gap, "low": gap - half_width, "high": gap + half_width}).sort_values(
        "value", key=abs, ascending=False
    )
    return Contrast(explained, name, own.where(own | others), gaps)


def by_zone(explained: Explanation) -> pd.DataFrame:
    shots = explained.shots.assign(zone=interpret.zone_of(explained.shots))
    zones = shots.groupby("zone").agg(
        shots=("xg", "size"), xg=("xg", "mean"), scored=("goal", "mean"), total=("xg", "sum")
    )
    return zones.assign(share=zones["shots"] / len(shots), of_xg=zones["total"] / shots["xg"].sum()).sort_values(
        "xg", ascending=False
    )


def worst_predicted(explained: Explanation, each: int = 10) -> pd.DataFrame:
    """The goals with the least xG, and the misses with the most."""
    shots = explained.shots.dropna(subset="goal")
    if shots.empty:
        raise NeedsData("This needs to know which shots were goals. Add a column that says so.")
    shots = shots.assign(surprise=(shots["goal"] - shots["xg"]).abs()).sort_values(
        "surprise", ascending=False, kind="stable"
    )
    return shots.groupby("goal").head(each)


@stored(version=1, job="Tracing each feature's curve")
def _curves(dataset: Dataset) -> pd.DataFrame:
    rated = xg.rated(dataset)
    features = with_optional(rated.features, rated.shots)
    fitted = xg.pinned_model(dataset, rated.pin)
    model, bench = fitted.main(rated.shots, rated.features).of_all, Bench(rated.shots, features)
    known = rated.shots["goal"].notna().to_numpy()
    additive = bench.fit(Recipe("gam", fitted.recipe.features), known) if bench.can_teach(known) else None
    parts = []
    for done, name in enumerate(names := [name for name in features if features[name].count()]):
        dependence = interpret.partial_dependence(model, features, name)
        part = pd.DataFrame(
            {
                "feature": name,
                "xg": dependence,
                "shape": interpret.shape(additive, features, name) if additive else np.nan,
            }
        )
        parts.append(
            part.reset_index(names="level" if isinstance(features[name].dtype, pd.CategoricalDtype) else "value")
        )
        dataset.progress(done / len(names))
    return pd.concat(parts, ignore_index=True).reindex(columns=["feature", "level", "value", "xg", "shape"])
