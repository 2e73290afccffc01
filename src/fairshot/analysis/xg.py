"""Fitting and pinning a dataset's xG model, and every shot's xG from it."""

from dataclasses import dataclass

import pandas as pd

from fairshot.analysis import references
from fairshot.analysis.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.tables import SUPPLIED_BY, Has
from fairshot.workspace import changes, models, results
from fairshot.workspace.models import Pin
from fairshot.workspace.results import Output, Result
from fairshot.xg import features, model
from fairshot.xg.model import XgModel

METHOD_VERSION = 1
GROWTH_BEFORE_REFIT = 1.25


@dataclass(frozen=True)
class Scored:
    """The non-penalty shots with their held-out `xg`, its `source`, and the reference models' `outside_xg`."""

    pin: Pin
    result: Result

    @property
    def shots(self) -> pd.DataFrame:
        return self.result.table("shots")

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
    def outgrown(self) -> bool:
        return len(self.shots) >= GROWTH_BEFORE_REFIT * self.pin.shots


def scored(dataset: Dataset) -> Scored:
    """The shots whose outcome is known, which is what a score or a ranking needs."""
    dataset.require(Has.SHOTS, Has.OUTCOMES)
    return with_outcomes(dataset, rated(dataset))


def with_outcomes(dataset: Dataset, every: Scored) -> Scored:
    known = every.shots["goal"].notna()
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
    if features.modelled(dataset.table("shots")).empty:
        raise NeedsData(f"{dataset.name} has only penalties, or shots without a location, and xG needs others.")
    while not pins(dataset):
        refit(dataset, next_version(dataset))
    return scored_by(dataset, pins(dataset)[-1])


def next_version(dataset: Dataset) -> int:
    return len(models.pins(dataset.workspace, dataset.id)) + 1


def refit(dataset: Dataset, version: int) -> None:
    """Fits the dataset as it stands, and pins that as `version` unless there already is one."""
    dataset.in_job(_fit_key(dataset, version), "Fitting the xG model", _fit, version)


def being_refitted(dataset: Dataset) -> bool:
    return dataset.runner.is_running(dataset.id, _fit_key(dataset, next_version(dataset)))


def up_to_date(dataset: Dataset) -> bool:
    """Whether a refit would start from the very same data and references as the pinned model did."""
    return pins(dataset)[-1].fitted_from == _inputs(dataset)


def pins(dataset: Dataset) -> list[Pin]:
    """Oldest first. Undoing an upload also sets aside every model that learnt from it."""
    uploads = _uploads(dataset)
    return [pin for pin in models.pins(dataset.workspace, dataset.id) if uploads.issuperset(pin.uploads)]


def pinned_model(dataset: Dataset, pin: Pin) -> XgModel:
    return XgModel.from_json(models.load(dataset.workspace, dataset.id, pin))


def scored_by(dataset: Dataset, pin: Pin) -> Scored:
    key = results.key_for("xg", METHOD_VERSION, dataset.version, pin.sha256)
    return Scored(pin, dataset.in_job(key, "Working out each shot's xG", _score, pin))


def _uploads(dataset: Dataset) -> set[str]:
    """What a model may have learnt from. A sheet is something else under another mapping.

    And once a correction has given its matches other ids, a model of it would not know that it has seen them.
    """
    copies, files = dataset.table("copies"), dataset.table("files")
    renamed = copies.loc[~copies["kept"] & ~copies["match_id"].isin(dataset.table("matches")["match_id"]), "source"]
    outdated = set(files.loc[files["source"].isin(renamed), "sha256"])
    uploads = [
        upload for batch in changes.batches(dataset.changes) for upload in batch if upload.sha256 not in outdated
    ]
    return {results.key_for(upload.sha256, upload.mappings) if upload.mappings else upload.sha256 for upload in uploads}


def _fit_key(dataset: Dataset, version: int) -> str:
    return results.key_for("fit", _inputs(dataset), version)


def _inputs(dataset: Dataset) -> str:
    return results.key_for("inputs", METHOD_VERSION, dataset.version, references.fingerprint(dataset.workspace))


def _fit(dataset: Dataset, number: int) -> Output:
    shots = features.modelled(dataset.table("shots"))
    known = features.shot_features(shots, dataset.table("freeze_frames"))
    taught = shots["goal"].notna()
    fitted = model.fit(
        shots[taught],
        known[taught],
        references.in_use(dataset.workspace),
        lambda done: dataset.runner.report(0.1 + 0.8 * done),
    )
    dataset.runner.report(0.9)
    models.pin(dataset.workspace, dataset.id, number, fitted.to_json(), len(shots), _inputs(dataset), _uploads(dataset))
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
        {"borrowed": credits(ours["source"]), "outside": credits(outside["source"])},
    )
