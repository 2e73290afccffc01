"""The model in use, seen more closely: how sure each xG is, its curves, its rules, and whose chances differ how."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.explain import Explanation
from fairshot.methods.xg import interpret
from fairshot.methods.xg.features import with_optional
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import familiarity, folds
from fairshot.stats.familiarity import Space
from fairshot.workspace import results
from fairshot.workspace.results import Output

METHOD_VERSION = 1
_LEAST_TO_MIMIC = 200


@dataclass(frozen=True)
class Doubts:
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


def doubts(dataset: Dataset) -> Doubts:
    key = results.key_for("doubts", METHOD_VERSION, xg.rated(dataset).result.key)
    shots = dataset.in_job(key, "Working out how sure each xG is", _doubts).table("shots")
    limit = familiarity.limit(shots["remoteness"])
    return Doubts(shots.assign(unfamiliar=shots["remoteness"] > limit), limit)


def most_alike(explained: Explanation, features: pd.DataFrame, match_id: str) -> tuple[pd.DataFrame, float]:
    """The real shots from other folds' matches that are nearest to one row of features, and its remoteness."""
    shots, every = explained.shots, explained.scored.features
    others = folds.folds(shots["match_id"]) != folds.fold_of(match_id)
    if not others.any():
        return shots[:0], np.nan
    apart, remoteness = familiarity.nearest(features[every.columns], every[others], Space.of(every))
    return shots.loc[apart.index].join(every[["distance_m", "defenders_in_cone"]]), remoteness


def curve(explained: Explanation, feature: str) -> Curve:
    key = results.key_for("shapes", METHOD_VERSION, explained.scored.result.key)
    points = (
        explained.dataset.in_job(key, "Tracing each feature's curve", _curves)
        .table("points")
        .query("feature == @feature")
    )
    points = points.set_index("level" if points["level"].notna().all() else "value")
    return Curve(explained, feature, points["xg"], points["shape"] if points["shape"].notna().any() else None)


def mimic_tree(dataset: Dataset) -> tuple[pd.DataFrame, dict[str, float]]:
    rated = xg.rated(dataset)
    if len(rated.shots) < _LEAST_TO_MIMIC or rated.shots["xg"].nunique() < 2:
        raise NeedsData(f"A tree that mimics the model needs {_LEAST_TO_MIMIC} shots. Add matches.")
    found = dataset.in_job(results.key_for("mimic", METHOD_VERSION, rated.result.key), "Growing a small tree", _mimic)
    return found.table("leaves"), found.facts


def contrast(explained: Explanation, column: str, who: str, name: str) -> Contrast:
    """`column` is `player_id` or `team_id`. A team is compared with the others in its competitions and seasons."""
    shots = explained.shots
    own, seasons = shots[column] == who, shots.groupby(["competition", "season"]).ngroup()
    others = ~own & seasons.isin(seasons[own].unique())
    if not others.any():
        raise NeedsData(f"There are no other shots to compare {name}'s with. Add other players' or teams' shots.")
    theirs, rest = explained.shap[own], explained.shap[others]
    gap = theirs.mean() - rest.mean()

    doubt = stdtrit(len(theirs) - 1, 0.975) * np.sqrt(theirs.var() / len(theirs) + rest.var() / len(rest))
    gaps = pd.DataFrame({"value": gap, "low": gap - doubt, "high": gap + doubt}).sort_values(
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


def _doubts(dataset: Dataset) -> Output:
    rated = xg.rated(dataset)
    leeway, log_odds = xg.pinned_model(dataset, rated.pin).leeway(rated.shots, rated.features), logit(rated.shots["xg"])
    dataset.runner.report(0.4)
    remoteness = familiarity.remoteness(rated.features, folds.folds(rated.shots["match_id"]))
    return Output(
        {
            "shots": pd.DataFrame(
                {"low": expit(log_odds - leeway), "high": expit(log_odds + leeway), "remoteness": remoteness}
            )
        }
    )


def _curves(dataset: Dataset) -> Output:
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
        dataset.runner.report(done / len(names))
    return Output({"points": pd.concat(parts).reindex(columns=["feature", "level", "value", "xg", "shape"])})


def _mimic(dataset: Dataset) -> Output:
    rated = xg.rated(dataset)
    leaves, fidelity = interpret.mimic_tree(rated.features, rated.shots["xg"], rated.shots["match_id"])
    return Output({"leaves": leaves}, fidelity)
