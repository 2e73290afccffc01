"""Fitting and pinning a dataset's xG model, and every shot's xG from it."""

from dataclasses import dataclass, replace

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import pinning, references
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.methods.xg import features, model
from fairshot.methods.xg.model import XgModel
from fairshot.methods.xg.recipe import Recipe
from fairshot.methods.xg.second_step.steps import ALONE, COMBINED
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.roles import Right
from fairshot.workspace import results
from fairshot.workspace.people import access
from fairshot.workspace.records import models
from fairshot.workspace.records.models import Pin
from fairshot.workspace.results import Rows

_BRIEF = (
    *("shot_id", "match_id", "team_id", "opponent_id", "player_id", "body_part", "body_part_known"),
    *("goal", "xg", "outside_xg", "provider_xg", "source", "combined"),
)


@dataclass(frozen=True)
class Scored:
    """The non-penalty shots with their held-out `xg` and its `source`.

    `xg` may be `combined` with the provider's. `own_xg` never is, and `outside_xg` is the reference models' alone.
    """

    pin: Pin
    shot_rows: Rows
    feature_rows: Rows
    borrowed: list[str]  # the data and credit of each reference model that gives shots their xG
    outside: list[str]  # the same, of those behind `outside_xg`
    name: str  # the analyst's name for the model, if it is a kept one
    origin: str  # the data and credit of a model that was fitted on another dataset
    providers_xg: dict[str, str]  # by provider, what became of its xG
    pooled: list[str]  # the data and credit of each reference model that a fit started from
    known: list[str]  # the features that there were when the model was fitted

    @property
    def shots(self) -> pd.DataFrame:
        return self.shot_rows.read()

    @property
    def brief(self) -> pd.DataFrame:
        """The third of the columns of `shots` that rankings and their notes need."""
        return self.shot_rows.read(_BRIEF)

    def in_full(self, brief: pd.DataFrame) -> pd.DataFrame:
        """A few rows of `brief`, with the other columns too."""
        rest = self.shot_rows.where("shot_id", brief["shot_id"]).set_index("shot_id")
        return brief.join(rest.drop(columns=brief.columns, errors="ignore"), on="shot_id")

    @property
    def features(self) -> pd.DataFrame:
        """Row for row with `shots`."""
        return features.with_levels(self.feature_rows.read())

    @property
    def title(self) -> str:
        used = [tables.PROVIDERS[name] for name, how in self.providers_xg.items() if how in (COMBINED, ALONE)]
        more = self.name or (used and f"with the xG of {' and '.join(used)}")
        return f"model version {self.pin.number}" + f" ({more})" * bool(more)

    @property
    def outgrown(self) -> bool:
        return not self.origin and pinning.outgrown(self.pin, len(self.shot_rows.read(["goal"])))

    @property
    def outdated(self) -> bool:
        """Whether an earlier Fairshot fitted it, with fewer features and without the provider's xG."""
        return not self.name and self.known != list(features.NAMES)


def scored(dataset: Dataset) -> Scored:
    """The shots whose outcome is known, which is what a score or a ranking needs."""
    dataset.require(Has.SHOTS, Has.OUTCOMES)
    every = rated(dataset)
    return every if every.shot_rows.read(["goal"])["goal"].notna().all() else _with_outcomes(dataset)


@stored(version=1)
def _with_outcomes(dataset: Dataset) -> Scored:
    every = rated(dataset)
    if not (known := every.shots["goal"].notna()).any():
        raise NeedsData(f"In {dataset.name}, only penalties have an outcome. Add {SUPPLIED_BY[Has.OUTCOMES]}.")
    shots = every.shots[known].astype({"goal": int})
    return replace(every, shot_rows=Rows(shots), feature_rows=Rows(every.feature_rows.read()[known]))


def rated(dataset: Dataset) -> Scored:
    """Every shot's xG, even where `goal` is missing."""
    dataset.require(Has.SHOTS)
    if not any_to_model(dataset):
        raise NeedsData(f"{dataset.name} has only penalties, or shots without a location, and xG needs others.")
    return scored_by(dataset, pin_in_use(dataset))


@tracked
def pin_in_use(dataset: Dataset) -> Pin:
    return MODEL.in_use(dataset)


def any_to_model(dataset: Dataset) -> bool:
    return not features.modelled(dataset.table("shots", ["situation", "x", "y"])).empty


def next_version(dataset: Dataset) -> int:
    return MODEL.next_version(dataset)


@stored(version=2, job="Fitting the xG model")
def refit(dataset: Dataset, version: int, recipe: Recipe | None = None) -> Pin:
    """Fits the dataset as it stands, and pins that as `version` unless there already is one.

    Without a recipe it takes that of the model in use, and its name.
    """
    if version < next_version(dataset):  # pinned by a job that was killed at its very end, or whose result is pruned
        return models.pins(dataset.workspace, dataset.id, MODEL.kind_on(dataset))[version - 1]
    sound = [pin for pin in pins(dataset)[-1:] if models.is_intact(dataset.workspace, dataset.id, pin)]
    earlier = pinned_model(dataset, sound[0]) if recipe is None and sound else None
    kept = earlier if earlier and (earlier.name or earlier.features == tuple(features.NAMES)) else None
    recipe = kept.recipe if kept else recipe
    fitted, shots, _ = fit(dataset, None if recipe == Recipe() and not (kept and kept.name) else recipe)
    if kept and kept.name and fitted.own:
        fitted = replace(fitted, name=f"{kept.name.removesuffix(', refitted')}, refitted")
    dataset.progress(0.9)
    latest = MODEL.add(dataset, version, fitted, len(shots))
    for pin in (*pins(dataset)[-2:-1], latest):  # here, while the libraries are loaded; the earlier shows what moved
        scored_by(dataset, pin)
    return latest


def fit(dataset: Dataset, recipe: Recipe | None = None) -> tuple[XgModel, pd.DataFrame, pd.DataFrame]:
    """The model, which is not pinned, and the shots and their features."""
    shots = features.modelled(dataset.table("shots"))
    known, taught = features.shot_features(shots, dataset.table("freeze_frames")), shots["goal"].notna()
    borrowed = references.in_use(dataset)
    fitted = model.fit(shots[taught], known[taught], borrowed, lambda done: dataset.progress(0.1 + 0.7 * done), recipe)
    return fitted, shots, known


def pin(dataset: Dataset, fitted: XgModel, shots: int, fitted_from: str, learnt_from: set[str]) -> None:
    dataset.require_today("A kept model")
    version = next_version(dataset)
    access.did(dataset.workspace, Right.EDIT, f"put the xG model {fitted.name} to use", dataset.id)
    where = dataset.workspace, dataset.id
    models.pin(*where, models.keep(*where, models.XG, version, fitted.to_json(), shots, fitted_from, learnt_from))


def pins(dataset: Dataset) -> list[Pin]:
    return MODEL.pins(dataset)


def pinned_model(dataset: Dataset, pin: Pin) -> XgModel:
    return MODEL.load(dataset, pin)


@stored(version=3, job="Working out each shot's xG")
def scored_by(dataset: Dataset, pin: Pin) -> Scored:
    fitted = pinned_model(dataset, pin)
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    ours, outside = fitted.predict(shots, known), fitted.from_outside().predict(shots, known)

    def credits(sources: pd.Series) -> list[str]:
        used = set(sources.unique())
        return [it.described for kind, it in fitted.references.items() if kind in used]

    rows = Rows(shots.join(ours).assign(outside_xg=outside["xg"]))
    borrowed, behind_outside = credits(ours["source"]), credits(outside["source"])
    pooled = sorted({fitted.references[kind].described for kind in fitted.pooled.values()})
    theirs = {name: step.provider for name, step in fitted.second.items()}
    return Scored(
        pin,
        rows,
        Rows(known),
        borrowed,
        behind_outside,
        fitted.name,
        fitted.origin,
        theirs,
        pooled,
        list(fitted.features),
    )


def inputs(dataset: Dataset) -> str:
    """What a fit starts from. It is kept with each model, to tell whether a refit would change anything."""
    return results.key_for("inputs", scored_by.version, dataset.version, references.fingerprint(dataset))


def _figures(dataset: Dataset, pin: Pin) -> pd.Series:
    return scored_by(dataset, pin).brief["xg"]


MODEL: Pinned[XgModel] = Pinned(models.XG, XgModel, "xG model", "shots", "xg", refit, "a shot's xG", _figures, inputs)
