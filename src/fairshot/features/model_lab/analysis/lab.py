"""The model lab: other recipes and other splits, none of which changes the model that the pages use."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot import tables
from fairshot.datasets import memory
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg import lab
from fairshot.methods.xg.features import NAMES, OPTIONAL, with_optional
from fairshot.methods.xg.lab import Bench
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import comparison, scores, splits
from fairshot.stats.fitting.learners import LEARNERS
from fairshot.stats.splits import Split
from fairshot.workspace import results
from fairshot.workspace.results import Output

METHOD_VERSION = 1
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


def bench(dataset: Dataset) -> Bench:
    """Providers record shots differently, so the lab takes the one with the most."""
    scored = xg.scored(dataset)
    return memory.recall(dataset, (bench, scored.result.key), lambda: _bench(dataset, scored))


def _bench(dataset: Dataset, scored: xg.Scored) -> Bench:
    facts = dataset.table("matches").set_index("match_id")[["date", "competition", "season"]]
    shots = tables.of_main_provider(scored.shots).sort_values("shot_id").join(facts, on="match_id")
    return Bench(shots, with_optional(scored.features.loc[shots.index], shots))


def recorded_features(dataset: Dataset) -> list[str]:
    features = bench(dataset).features
    return [name for name in NAMES | OPTIONAL if features[name].nunique() > 1]


def trial(dataset: Dataset, recipe: Recipe, split: Split) -> Trial:
    chosen = _bench_for(dataset, recipe)
    lab.checked_rounds(chosen, split)
    key = results.key_for("trial", METHOD_VERSION, xg.METHOD_VERSION, dataset.version, recipe, split)
    found = dataset.in_job(key, f"Fitting and scoring: {LEARNERS[recipe.learner]}", _trial, recipe, split).table(
        "shots"
    )
    return Trial(
        dataset, recipe, split, chosen, chosen.shots.drop(columns=["xg", "base_rate"]).merge(found, on="shot_id")
    )


def compare(dataset: Dataset, recipe: Recipe, split: Split = "match") -> Comparison:
    """Every learner with the recipe's features, shots and options, on the same folds."""
    recipe = replace(recipe, learner="default")
    lab.checked_rounds(_bench_for(dataset, recipe), split)
    key = results.key_for("comparison", METHOD_VERSION, xg.scored(dataset).result.key, recipe, split)
    found = dataset.in_job(key, "Fitting four models on the same folds", _compare, recipe, split)
    return Comparison(dataset, recipe, split, found.facts["shots"], found.table("scores"), found.table("gaps"))


def learning_curves(dataset: Dataset, recipe: Recipe) -> tuple[pd.DataFrame, pd.DataFrame | str]:
    """By the amount of training data, and by its age or why that cannot be had."""
    lab.checked_rounds(_bench_for(dataset, recipe), "match")
    key = results.key_for("curves", METHOD_VERSION, xg.METHOD_VERSION, dataset.version, recipe)
    found = dataset.in_job(key, "Fitting on less data, and on older data", _curves, recipe)
    return found.table("amount"), found.facts.get("why_not") or found.table("age")


def forward_selection(dataset: Dataset, situations: tuple[str, ...]) -> pd.DataFrame:
    lab.checked_rounds(_bench_for(dataset, Recipe(situations=situations)), "match")
    key = results.key_for("selection", METHOD_VERSION, xg.METHOD_VERSION, dataset.version, situations)
    return dataset.in_job(key, "Choosing features one at a time", _selection, situations).table("steps")


def _bench_for(dataset: Dataset, recipe: Recipe) -> Bench:
    whole = bench(dataset)
    return whole.among(recipe.models(whole.shots))


def _trial(dataset: Dataset, recipe: Recipe, split: Split) -> Output:
    chosen = _bench_for(dataset, recipe)
    found = lab.held_out(chosen, recipe, splits.rounds(chosen.shots, split))
    return Output({"shots": found.assign(shot_id=chosen.shots["shot_id"])})


def _compare(dataset: Dataset, recipe: Recipe, split: Split) -> Output:
    chances = {}
    for learner in LEARNERS:
        shots = trial(dataset, replace(recipe, learner=learner), split).shots
        chances[str(learner)] = shots["xg"]
        dataset.runner.report(len(chances) / (len(LEARNERS) + 1))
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
    return Output({"scores": pd.DataFrame(listed).astype({"auc": float}), "gaps": gaps}, {"shots": len(shots)})


def _curves(dataset: Dataset, recipe: Recipe) -> Output:
    chosen, report = _bench_for(dataset, recipe), dataset.runner.report
    amount = lab.by_amount(chosen, recipe, lambda done: report(0.7 * done)).reset_index(names="label")
    try:
        age = lab.by_age(chosen, recipe, lambda done: report(0.7 + 0.3 * done)).reset_index(names="label")
    except NeedsData as why:
        return Output({"amount": amount}, {"why_not": str(why)})
    return Output({"amount": amount, "age": age})


def _selection(dataset: Dataset, situations: tuple[str, ...]) -> Output:
    chosen = _bench_for(dataset, Recipe(situations=situations))
    return Output({"steps": lab.forward_selection(chosen, list(NAMES | OPTIONAL), dataset.runner.report)})
