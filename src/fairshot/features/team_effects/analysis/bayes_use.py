"""Putting the Bayesian model to work on other pages, without its group effects: they are what those pages measure."""

from dataclasses import replace

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.team_effects.analysis.team_effects import TeamEffects
from fairshot.features.xg.analysis import pinning, post_shot, references, xg
from fairshot.methods.xg import cross_fit, model, stored_format
from fairshot.methods.xg.bayes import design
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit
from fairshot.methods.xg.features import LEVELS
from fairshot.methods.xg.recipe import Recipe
from fairshot.workspace.records.saved import NamedModel, PostShotModel


def check(effects: TeamEffects) -> None:
    plan = effects.plan
    if plan.settings.shots.competitions or plan.settings.shots.seasons:
        raise NeedsData("A model for other pages is fitted on every competition and season. Clear those choices.")
    if not plan.prior_from and not cross_fit.can_train(plan.bench.shots):
        raise NeedsData(
            f"A model for other pages takes {ENOUGH_SHOTS:,} shots from many matches, or else a transferred prior."
        )


def use_as_xg(effects: TeamEffects, name: str) -> None:
    """Keeps it as a named model, and pins that. Does nothing more if this very work has kept the name already."""
    dataset = effects.dataset
    check(effects)
    if name not in _kept(dataset):
        prior = effects.plan.spec.prior
        features = tuple(map(design.source_feature, prior.features))
        recipe = Recipe("logistic", features, tuple(it for it in LEVELS["situation"] if it != "free_kick"), prior=prior)
        made = _bayesian_model(dataset, name, recipe, {tables.main_provider(effects.shots): _fixed_effects(effects)})
        _keep_and_use(dataset, name, made)  # in case it was made before, and deleted


def use_as_xgot(effects: TeamEffects) -> None:
    dataset = effects.dataset
    check(effects)
    fit = stored_format.encode(_fixed_effects(effects)).decode()
    dataset.save(
        PostShotModel(tables.main_provider(effects.shots), fit, tuple(sorted(pinning.uploads(dataset)))),
    )


def stop_using_as_xgot(dataset: Dataset) -> None:
    if kept := post_shot.chosen(dataset):
        dataset.delete(kept)


def _kept(dataset: Dataset) -> dict[str, NamedModel]:
    return {named.name: named for named in dataset.saved(NamedModel)}


def _fixed_effects(effects: TeamEffects) -> CrossFit:
    shots = effects.shots
    models = [
        design.as_model(effects.plan.features, means, shots.loc[shots["fold"] != fold, "goal"].to_numpy(dtype=float))
        for fold, means in enumerate(effects.fit.fold_means.to_numpy())
    ]
    return cross_fit.assembled(models, shots)


@stored(version=1, job="Keeping the Bayesian model")
def _bayesian_model(dataset: Dataset, name: str, recipe: Recipe, own: dict[str, CrossFit]) -> str:
    scored = xg.scored(dataset)
    default = model.fit(scored.shots, scored.features, references.in_use(dataset), dataset.progress, Recipe())
    fitted = replace(default, own=default.own | own, recipe=recipe, rest=default.own)
    _keep_and_use(dataset, name, made := named_models.with_card(dataset, name, fitted))
    return made


def _keep_and_use(dataset: Dataset, name: str, made: str) -> None:
    named_models.keep(dataset, made)
    named_models.use(dataset, _kept(dataset)[name])
