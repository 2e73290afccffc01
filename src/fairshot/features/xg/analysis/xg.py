"""Fitting and pinning a dataset's xG model, and every shot's xG from it."""

import functools
from dataclasses import dataclass, replace

import pandas as pd

from fairshot.datasets import memory
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import references
from fairshot.methods.xg import features, model
from fairshot.methods.xg.model import XgModel
from fairshot.methods.xg.recipe import Recipe
from fairshot.tables import SUPPLIED_BY, Has
from fairshot.workspace import Workspace, results
from fairshot.workspace.records import changes, models
from fairshot.workspace.records.models import Pin
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 2
GROWTH_BEFORE_REFIT = 1.25
_BRIEF = (
    *("shot_id", "match_id", "team_id", "opponent_id", "player_id", "body_part", "body_part_known"),
    *("goal", "xg", "outside_xg", "provider_xg", "source"),
)


@dataclass(frozen=True)
class Scored:
    """The non-penalty shots with their held-out `xg`, its `source`, and the reference models' `outside_xg`."""

    pin: Pin
    result: Result

    @property
    def shots(self) -> pd.DataFrame:
        return self.result.table("shots")

    @property
    def brief(self) -> pd.DataFrame:
        """The third of the columns of `shots` that rankings and their notes need."""
        return self.result.table("shots", _BRIEF)

    def in_full(self, brief: pd.DataFrame) -> pd.DataFrame:
        """A few rows of `brief`, with the other columns too."""
        rest = self.result.rows("shots", "shot_id", brief["shot_id"].tolist()).set_index("shot_id")
        return brief.join(rest.drop(columns=brief.columns, errors="ignore"), on="shot_id")

    @property
    def features(self) -> pd.DataFrame:
        """Row for row with `shots`."""
        return features.with_levels(self.result.table("features"))

    @property
    def borrowed(self) -> list[str]:
        """The data and credit of each reference model that gives shots their xG."""
        return list(self.result.facts["borrowed"])

    @property
    def outside(self) -> list[str]:
        """The same, of those behind `outside_xg`."""
        return list(self.result.facts["outside"])

    @property
    def name(self) -> str:
        """The analyst's name for the model, if it is a kept one."""
        return str(self.result.facts["name"])

    @property
    def origin(self) -> str:
        """The data and credit of a model that was fitted on another dataset."""
        return str(self.result.facts["origin"])

    @property
    def title(self) -> str:
        return f"model version {self.pin.number}" + f" ({self.name})" * bool(self.name)

    @property
    def outgrown(self) -> bool:
        return not self.origin and len(self.result.table("shots", ["goal"])) >= GROWTH_BEFORE_REFIT * self.pin.shots


def scored(dataset: Dataset) -> Scored:
    """The shots whose outcome is known, which is what a score or a ranking needs."""
    dataset.require(Has.SHOTS, Has.OUTCOMES)
    return with_outcomes(dataset, rated(dataset))


def with_outcomes(dataset: Dataset, every: Scored) -> Scored:
    known = every.result.table("shots", ["goal"])["goal"].notna()
    if known.all():
        return every
    if not known.any():
        raise NeedsData(f"In {dataset.name}, only penalties have an outcome. Add {SUPPLIED_BY[Has.OUTCOMES]}.")

    def subset() -> Output:
        shots = every.shots[known].astype({"goal": int})
        return Output({"shots": shots, "features": every.result.table("features")[known]}, every.result.facts)

    return Scored(every.pin, dataset.at_once(results.key_for("with-outcomes", every.result.key), subset))


def rated(dataset: Dataset) -> Scored:
    """Every shot's xG, even where `goal` is missing.

    The first call fits and pins a model. Later ones use it, however the dataset has changed.
    """
    dataset.require(Has.SHOTS)
    if not any_to_model(dataset):
        raise NeedsData(f"{dataset.name} has only penalties, or shots without a location, and xG needs others.")
    while True:
        version = next_version(dataset)  # read first: a fit that ends between the two looks must not cause another
        if pinned := pins(dataset):
            return scored_by(dataset, pinned[-1])
        refit(dataset, version)


def any_to_model(dataset: Dataset) -> bool:
    return not features.modelled(dataset.table("shots", ["situation", "x", "y"])).empty


def next_version(dataset: Dataset) -> int:
    return len(models.pins(dataset.workspace, dataset.id)) + 1


def refit(dataset: Dataset, version: int, recipe: Recipe | None = None) -> None:
    """Fits the dataset as it stands, and pins that as `version` unless there already is one.

    Without a recipe it takes that of the model in use, and its name.
    """
    dataset.in_job(_fit_key(dataset, version), "Fitting the xG model", _fit, version, recipe)


def pin(dataset: Dataset, fitted: XgModel, shots: int, fitted_from: str, learnt_from: set[str]) -> None:
    models.pin(dataset.workspace, dataset.id, next_version(dataset), fitted.to_json(), shots, fitted_from, learnt_from)


def being_refitted(dataset: Dataset) -> bool:
    return dataset.runner.is_running(dataset.id, _fit_key(dataset, next_version(dataset)))


def up_to_date(dataset: Dataset) -> bool:
    """Whether a refit would start from the very same data and references as the pinned model did."""
    return pins(dataset)[-1].fitted_from == inputs(dataset)


def pins(dataset: Dataset) -> list[Pin]:
    """Oldest first. Undoing an upload also sets aside every model that learnt from it.

    A damaged model is set aside only once a later one has replaced it, so that no number changes unannounced.
    """
    held = uploads(dataset)
    found = [pin for pin in models.pins(dataset.workspace, dataset.id) if held.issuperset(pin.uploads)]
    return [pin for pin in found if pin is found[-1] or models.is_intact(dataset.workspace, dataset.id, pin)]


def pinned_model(dataset: Dataset, pin: Pin) -> XgModel:
    return _loaded(dataset.workspace, dataset.id, pin)


@functools.lru_cache(maxsize=2)
def _loaded(workspace: Workspace, dataset_id: str, pin: Pin) -> XgModel:
    return XgModel.from_json(models.load(workspace, dataset_id, pin))


def scored_by(dataset: Dataset, pin: Pin) -> Scored:
    key = results.key_for("xg", METHOD_VERSION, dataset.version, pin.sha256)
    return Scored(pin, dataset.in_job(key, "Working out each shot's xG", _score, pin))


@memory.remembered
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


def _fit_key(dataset: Dataset, version: int) -> str:
    return results.key_for("fit", inputs(dataset), version)


def inputs(dataset: Dataset) -> str:
    return results.key_for("inputs", METHOD_VERSION, dataset.version, references.fingerprint(dataset.workspace))


def _fit(dataset: Dataset, number: int, recipe: Recipe | None) -> Output:
    if number < next_version(dataset):  # pinned by a job that was killed at its very end, or whose result is pruned
        return Output()
    sound = [pin for pin in pins(dataset)[-1:] if models.is_intact(dataset.workspace, dataset.id, pin)]
    earlier = pinned_model(dataset, sound[0]) if recipe is None and sound else None
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    taught = shots["goal"].notna()
    fitted = model.fit(
        shots[taught],
        known[taught],
        references.in_use(dataset.workspace),
        lambda done: dataset.runner.report(0.1 + 0.8 * done),
        earlier.recipe if earlier else recipe,
    )
    if earlier and earlier.name and fitted.own:
        fitted = replace(fitted, name=f"{earlier.name.removesuffix(', refitted')}, refitted")
    dataset.runner.report(0.9)
    models.pin(dataset.workspace, dataset.id, number, fitted.to_json(), len(shots), inputs(dataset), uploads(dataset))
    for pin in pins(dataset)[-2:]:  # here, while the libraries are loaded; the earlier one shows what moved
        scored_by(dataset, pin)
    return Output()


def _score(dataset: Dataset, pin: Pin) -> Output:
    fitted = pinned_model(dataset, pin)
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    ours, outside = fitted.predict(shots, known), fitted.from_outside().predict(shots, known)

    def credits(sources: pd.Series) -> list[str]:
        used = set(sources.unique())
        return [f"{it.trained_on}. {it.credit}".strip() for kind, it in fitted.references.items() if kind in used]

    return Output(
        {"shots": shots.join(ours).assign(outside_xg=outside["xg"]), "features": known},
        {
            "borrowed": credits(ours["source"]),
            "outside": credits(outside["source"]),
            "name": fitted.name,
            "origin": fitted.origin,
        },
    )
