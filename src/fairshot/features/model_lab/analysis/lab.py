"""The model lab: other recipes and other splits, none of which changes the model that the pages use."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import references, xg
from fairshot.methods.xg import lab, model
from fairshot.methods.xg.features import NAMES, OPTIONAL, with_optional
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import comparison, scores, splits
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.stats.splits import Split

IN_USE, PROVIDER, BASE_RATE = "in_use", "provider", "base_rate"


@dataclass(frozen=True)
class Trial:
    dataset: Dataset
    recipe: Recipe
    split: Split
    bench: Bench
    shots: pd.DataFrame  # those that were scored, with this trial's `xg`, `base_rate` and `round`


@dataclass(frozen=True)
class Comparison:
    dataset: Dataset
    recipe: Recipe
    split: Split
    shots: int
    scores: pd.DataFrame  # by `model`: a learner, the model in use, the provider or the base rate
    gaps: pd.DataFrame  # each one's scores less the default's, as from `paired_differences`


@stored()
def bench(dataset: Dataset) -> Bench:
    """Providers record shots differently, so the lab takes the one with the most."""
    scored, facts = (
        xg.scored(dataset),
        dataset.table("matches").set_index("match_id")[["date", "competition", "season"]],
    )
    shots = tables.of_main_provider(scored.shots).sort_values("shot_id").join(facts, on="match_id")
    pooled = xg.pinned_model(dataset, scored.pin).started_from(shots)
    return Bench(shots, with_optional(scored.features.loc[shots.index], shots), pooled)


def recorded_features(dataset: Dataset) -> list[str]:
    features = bench(dataset).features
    return [name for name in NAMES | OPTIONAL if features[name].nunique() > 1]


def trial(dataset: Dataset, recipe: Recipe, split: Split) -> Trial:
    chosen = _bench_for(dataset, recipe, split)
    shots = chosen.shots.drop(columns=["xg", "base_rate"]).merge(_trial(dataset, recipe, split), on="shot_id")
    return Trial(dataset, recipe, split, chosen, shots.assign(own_xg=shots["xg"], combined=False))


@stored(version=1, job="Fitting and scoring the default model")
def as_in_use(dataset: Dataset, split: Split) -> pd.DataFrame:
    """The shots that the split holds out, scored by all that a refit would make of the others."""
    chosen, borrowed = _bench_for(dataset, Recipe(), split), references.in_use(dataset)
    if split == "match":  # which every fit does itself
        fitted = model.fit(chosen.shots, chosen.features, borrowed, dataset.progress)
        return fitted.predict(chosen.shots, chosen.features).join(chosen.shots[["goal", "provider_xg"]])
    rounds, parts = splits.rounds(chosen.shots, split), list[pd.DataFrame]()
    for turn in rounds:
        fitted = model.fit(chosen.shots[turn.taught], chosen.features[turn.taught], borrowed)
        parts.append(fitted.predict(chosen.shots, chosen.features)[turn.scored])
        dataset.progress(len(parts) / len(rounds))
    return pd.concat(parts).join(chosen.shots[["goal", "provider_xg"]])


def compare(dataset: Dataset, recipe: Recipe, split: Split = "match") -> Comparison:
    """Every learner with the recipe's features, shots and options, on the same folds."""
    _bench_for(dataset, recipe, split)
    return _comparison(dataset, replace(recipe, learner="default"), split)


@stored(version=1, job="Fitting on less data, and on older data")
def learning_curves(dataset: Dataset, recipe: Recipe) -> tuple[pd.DataFrame, pd.DataFrame | None, str]:
    """By the amount of training data; and by its age, or else why that cannot be had."""
    chosen = _bench_for(dataset, recipe)
    amount = lab.by_amount(chosen, recipe, lambda done: dataset.progress(0.7 * done)).reset_index(names="label")
    try:
        age = lab.by_age(chosen, recipe, lambda done: dataset.progress(0.7 + 0.3 * done))
    except NeedsData as why:
        return amount, None, str(why)
    return amount, age.reset_index(names="label"), ""


@stored(version=1, job="Choosing features one at a time")
def forward_selection(dataset: Dataset, situations: tuple[str, ...]) -> pd.DataFrame:
    chosen = _bench_for(dataset, Recipe(situations=situations))
    return lab.forward_selection(chosen, list(NAMES | OPTIONAL), dataset.progress)


def _bench_for(dataset: Dataset, recipe: Recipe, split: Split = "match") -> Bench:
    """The recipe's shots, if they are enough for the split."""
    whole = bench(dataset)
    lab.checked_rounds(chosen := whole.among(recipe.models(whole.shots)), split)
    return chosen


@stored(version=2, job="Fitting and scoring the model")
def _trial(dataset: Dataset, recipe: Recipe, split: Split) -> pd.DataFrame:
    chosen = _bench_for(dataset, recipe, split)
    return lab.held_out(chosen, recipe, splits.rounds(chosen.shots, split)).assign(shot_id=chosen.shots["shot_id"])


@stored(version=1, job="Fitting four models on the same folds")
def _comparison(dataset: Dataset, recipe: Recipe, split: Split) -> Comparison:
    chances = {}
    for learner in LEARNERS:
        shots = trial(dataset, replace(recipe, learner=learner), split).shots
        chances[str(learner)] = shots["xg"]
        dataset.progress(len(chances) / (len(LEARNERS) + 1))
    in_use = xg.scored(dataset).shots.set_index("shot_id").loc[shots["shot_id"]]
    if split == "match" and (
        (in_use["source"] != OWN).any() or abs(in_use["xg"].to_numpy() - chances["default"]).max() > 1e-9
    ):
        chances[IN_USE] = pd.Series(in_use["xg"].to_numpy())
    if shots["provider_xg"].notna().all():
        chances[PROVIDER] = shots["provider_xg"]
    table = pd.DataFrame(chances)
    listed = [{"model": name} | vars(scores.score(shots["goal"], column)) for name, column in table.items()]
    listed.append({"model": BASE_RATE} | vars(scores.score(shots["goal"], shots["base_rate"])) | {"auc": 0.5})
    gaps = comparison.paired_differences(shots["goal"], table, "default", shots["match_id"])
    return Comparison(dataset, recipe, split, len(shots), pd.DataFrame(listed).astype({"auc": float}), gaps)
