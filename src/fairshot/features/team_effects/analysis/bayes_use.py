"""Putting the Bayesian model to work on other pages, without its group effects: they are what those pages measure."""

from collections.abc import Mapping
from typing import Any

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.team_effects.analysis.team_effects import TeamEffects
from fairshot.features.xg.analysis import post_shot, references, xg
from fairshot.methods.xg import cross_fit, model, stored_format
from fairshot.methods.xg.bayes import design
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit
from fairshot.methods.xg.features import LEVELS
from fairshot.methods.xg.recipe import Recipe
from fairshot.workspace import results
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import NamedModel, PostShotModel
from fairshot.workspace.results import Output


def check(found: TeamEffects) -> None:
    plan = found.plan
    if plan.settings.shots.competitions or plan.settings.shots.seasons:
        raise NeedsData("A model for other pages is fitted on every competition and season. Clear those choices.")
    if not plan.prior_from and not cross_fit.can_train(plan.bench.shots):
        raise NeedsData(
            f"A model for other pages takes {ENOUGH_SHOTS:,} shots from many matches, or else a transferred prior."
        )


def use_as_xg(found: TeamEffects, name: str) -> None:
    """Keeps it as a named model, and pins that. Does nothing more if this very work has kept the name already."""
    dataset = found.dataset
    check(found)
    if name not in _kept(dataset):
        prior = found.plan.spec.prior
        features = tuple(map(design.source_feature, prior.features))
        recipe = Recipe("logistic", features, tuple(it for it in LEVELS["situation"] if it != "free_kick"), prior=prior)
        key = results.key_for("bayes-named", found.result.key, xg.inputs(dataset), name)
        own = {tables.main_provider(found.shots): _fixed_effects(found)}
        made = dataset.in_job(key, "Keeping the Bayesian model", _named, name, recipe, own)
        _keep_and_use(dataset, name, made.facts)  # in case it was made before, and deleted


def use_as_xgot(found: TeamEffects) -> None:
    dataset = found.dataset
    check(found)
    fit = stored_format.encode(_fixed_effects(found)).decode()
    saved.save(
        dataset.workspace,
        dataset.id,
        PostShotModel(tables.main_provider(found.shots), fit, tuple(sorted(xg.uploads(dataset)))),
    )


def stop_using_as_xgot(dataset: Dataset) -> None:
    if kept := post_shot.chosen(dataset):
        saved.delete(dataset.workspace, dataset.id, kept)


def _kept(dataset: Dataset) -> dict[str, NamedModel]:
    return {named.name: named for named in saved.listed(dataset.workspace, dataset.id, NamedModel)}


def _fixed_effects(found: TeamEffects) -> CrossFit:
    shots = found.shots
    models = [
        design.as_model(found.plan.features, means, shots.loc[shots["fold"] != fold, "goal"].to_numpy(dtype=float))
        for fold, means in enumerate(found.fold_means.to_numpy())
    ]
    return cross_fit.assembled(models, shots)


def _named(dataset: Dataset, name: str, recipe: Recipe, own: dict[str, CrossFit]) -> Output:
    scored = xg.scored(dataset)
    default = model.fit(scored.shots, scored.features, references.in_use(dataset.workspace), dataset.runner.report)
    fitted = model.XgModel(default.own | own, default.references, recipe, default.own)
    _keep_and_use(dataset, name, (made := named_models.as_output(dataset, name, fitted)).facts)
    return made


def _keep_and_use(dataset: Dataset, name: str, made: Mapping[str, Any]) -> None:
    named_models.keep(dataset, made)
    named_models.use(dataset, _kept(dataset)[name])
