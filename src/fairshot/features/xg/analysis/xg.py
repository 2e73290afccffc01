"""Fitting and pinning a dataset's xG model, and every shot's xG from it."""

import functools
from dataclasses import dataclass, replace

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import references
from fairshot.methods.xg import features, model
from fairshot.methods.xg.model import XgModel
from fairshot.methods.xg.recipe import Recipe
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.workspace import Workspace, results
from fairshot.workspace.records import changes, models
from fairshot.workspace.records.models import Pin
from fairshot.workspace.results import Rows

GROWTH_BEFORE_REFIT = 1.25
_BRIEF = (
    *("shot_id", "match_id", "team_id", "opponent_id", "player_id", "body_part", "body_part_known"),
    *("goal", "xg", "outside_xg", "provider_xg", "source"),
)


@dataclass(frozen=True)
class Scored:
    """The non-penalty shots with their held-out `xg`, its `source`, and the reference models' `outside_xg`."""

    pin: Pin
    shot_rows: Rows
    feature_rows: Rows
    borrowed: list[str]  # the data and credit of each reference model that gives shots their xG
    outside: list[str]  # the same, of those behind `outside_xg`
    name: str  # the analyst's name for the model, if it is a kept one
    origin: str  # the data and credit of a model that was fitted on another dataset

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
        return f"model version {self.pin.number}" + f" ({self.name})" * bool(self.name)

    @property
    def outgrown(self) -> bool:
        return not self.origin and len(self.shot_rows.read(["goal"])) >= GROWTH_BEFORE_REFIT * self.pin.shots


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
    """The first call fits and pins a model. Later ones give that, however the dataset has changed."""
    while True:
        version = next_version(dataset)  # read first: a fit that ends between the two looks must not cause another
        if pinned := pins(dataset):
            return pinned[-1]
        refit(dataset, version)


def any_to_model(dataset: Dataset) -> bool:
    return not features.modelled(dataset.table("shots", ["situation", "x", "y"])).empty


def next_version(dataset: Dataset) -> int:
    return len(models.pins(dataset.workspace, dataset.id)) + 1


@stored(version=1, job="Fitting the xG model")
def refit(dataset: Dataset, version: int, recipe: Recipe | None = None) -> None:
    """Fits the dataset as it stands, and pins that as `version` unless there already is one.

    Without a recipe it takes that of the model in use, and its name.
    """
    if version < next_version(dataset):  # pinned by a job that was killed at its very end, or whose result is pruned
        return
    sound = [pin for pin in pins(dataset)[-1:] if models.is_intact(dataset.workspace, dataset.id, pin)]
    earlier = pinned_model(dataset, sound[0]) if recipe is None and sound else None
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    taught = shots["goal"].notna()
    fitted = model.fit(
        shots[taught],
        known[taught],
        references.in_use(dataset),
        lambda done: dataset.progress(0.1 + 0.8 * done),
        earlier.recipe if earlier else recipe,
    )
    if earlier and earlier.name and fitted.own:
        fitted = replace(fitted, name=f"{earlier.name.removesuffix(', refitted')}, refitted")
    dataset.progress(0.9)
    models.pin(dataset.workspace, dataset.id, version, fitted.to_json(), len(shots), inputs(dataset), uploads(dataset))
    for pin in pins(dataset)[-2:]:  # here, while the libraries are loaded; the earlier one shows what moved
        scored_by(dataset, pin)


def pin(dataset: Dataset, fitted: XgModel, shots: int, fitted_from: str, learnt_from: set[str]) -> None:
    models.pin(dataset.workspace, dataset.id, next_version(dataset), fitted.to_json(), shots, fitted_from, learnt_from)


def being_refitted(dataset: Dataset) -> bool:
    return refit.is_running(dataset, next_version(dataset))


def up_to_date(dataset: Dataset) -> bool:
    """Whether a refit would start from the very same data and references as the pinned model did."""
    return pins(dataset)[-1].fitted_from == inputs(dataset)


def pins(dataset: Dataset) -> list[Pin]:
    """Oldest first. Undoing an upload also sets aside every model that learnt from it.

    A damaged model is set aside only once a later one has replaced it, so that no number changes unannounced.
    """
    held = uploads(dataset)
    valid = [pin for pin in models.pins(dataset.workspace, dataset.id) if held.issuperset(pin.uploads)]
    return [pin for pin in valid if pin is valid[-1] or models.is_intact(dataset.workspace, dataset.id, pin)]


def pinned_model(dataset: Dataset, pin: Pin) -> XgModel:
    return _loaded(dataset.workspace, dataset.id, pin)


@functools.lru_cache(maxsize=2)
def _loaded(workspace: Workspace, dataset_id: str, pin: Pin) -> XgModel:
    return XgModel.from_json(models.load(workspace, dataset_id, pin))


@stored(version=2, job="Working out each shot's xG")
def scored_by(dataset: Dataset, pin: Pin) -> Scored:
    fitted = pinned_model(dataset, pin)
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    ours, outside = fitted.predict(shots, known), fitted.from_outside().predict(shots, known)

    def credits(sources: pd.Series) -> list[str]:
        used = set(sources.unique())
        return [f"{it.trained_on}. {it.credit}".strip() for kind, it in fitted.references.items() if kind in used]

    rows = Rows(shots.join(ours).assign(outside_xg=outside["xg"]))
    return Scored(
        pin, rows, Rows(known), credits(ours["source"]), credits(outside["source"]), fitted.name, fitted.origin
    )


@stored()
def uploads(dataset: Dataset) -> set[str]:
    """What a model may have learnt from. A sheet is something else under another mapping.

    And once a correction has given its matches other ids, a model of it would not know that it has seen them.
    """
    copies, files = dataset.table("copies"), dataset.table("files")
    dropped, held = copies[~copies["kept"]], pd.Index(dataset.table("matches")["match_id"])
    renamed = dropped.loc[held.get_indexer(dropped["match_id"]) < 0, "source"]
    outdated = set(files.loc[files["source"].isin(renamed), "sha256"])
    current = [
        upload for batch in changes.batches(dataset.changes) for upload in batch if upload.sha256 not in outdated
    ]
    return set(map(_as_read, current))


def _as_read(upload: changes.Upload) -> str:
    ways = (*upload.mappings, *(f"{path} {encoding}" for path, encoding in upload.encodings if path))
    return results.key_for(upload.sha256, ways) if ways else upload.sha256


def inputs(dataset: Dataset) -> str:
    """What a fit starts from. It is kept with each model, to tell whether a refit would change anything."""
    return results.key_for("inputs", scored_by.version, dataset.version, references.fingerprint(dataset))
