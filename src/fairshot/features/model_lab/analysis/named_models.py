"""Models that the analyst has named: fitting, exporting, importing, and using one on any dataset."""

import hashlib
import io
import time
import zipfile
from dataclasses import dataclass, replace

import msgspec
import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import BadFile, FairshotError, NeedsData
from fairshot.features.xg.analysis import pinning, references, xg
from fairshot.methods.xg import features, model, stored_format
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit, can_train, marks
from fairshot.methods.xg.model import OWN, XgModel
from fairshot.methods.xg.recipe import Recipe
from fairshot.stats import scores
from fairshot.stats.scores import Scores
from fairshot.workspace.disk import files
from fairshot.workspace.records import models, saved
from fairshot.workspace.records.saved import NamedModel

MODEL_FILE = "model.json"
_MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Card:
    """What someone needs to know before trusting a model. Its scores are held out by match."""

    name: str
    made_at: float
    data: str
    providers: tuple[str, ...]
    recipe: Recipe
    features: tuple[str, ...]  # those that it did use
    shots: int
    goals: int
    scores: Scores
    provider_scores: Scores | None


@dataclass(frozen=True)
class _File:
    card: Card
    model: XgModel


def listed(dataset: Dataset) -> list[NamedModel]:
    """Of the whole workspace, this dataset's first."""
    return sorted(
        saved.listed(dataset.workspace, None, NamedModel), key=lambda it: (it.dataset_id != dataset.id, it.name)
    )


def card_of(named: NamedModel) -> Card:
    return stored_format.decode(named.card, Card)


def check(dataset: Dataset, name: str, recipe: Recipe) -> str:
    """The name as it will be kept, if the model can be made."""
    name, shots = free_name(dataset, name), xg.scored(dataset).shots
    chosen = shots[recipe.models(shots)]
    if not any(can_train(own) for _, own in chosen.groupby(tables.provider_of(chosen["shot_id"]))):
        raise NeedsData(
            f"A model that pages can use takes {ENOUGH_SHOTS:,} shots from many matches, or it learns its "
            "own shooters. Add matches."
        )
    return name


def save(dataset: Dataset, name: str, recipe: Recipe) -> None:
    """The work keeps the model itself, so nobody has to wait for it."""
    if name not in [it.name for it in dataset.saved(NamedModel)]:
        keep(
            dataset, _named_model(dataset, check(dataset, name, recipe), recipe)
        )  # it may have been made before, and deleted


def keep(dataset: Dataset, made: str) -> None:
    """`made` is from `with_card`."""
    _keep(dataset, stored_format.decode(made, _File), tuple(sorted(pinning.uploads(dataset))), xg.inputs(dataset))


def delete(dataset: Dataset, named: NamedModel) -> None:
    """Datasets that use it have their own copy."""
    saved.delete(dataset.workspace, named.dataset_id, named)


def to_json(dataset: Dataset, named: NamedModel) -> bytes:
    advice = "delete it and fit or import it again"
    return models.read(dataset.workspace, named.dataset_id, named.sha256, f"The model {named.name}", advice)


def from_file(dataset: Dataset, file_name: str, content: bytes) -> None:
    """An exported zip, or the JSON in it."""
    newer = BadFile(f"{file_name}: was exported by a newer Fairshot. Upgrade to use it.")
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(MODEL_FILE) as inside:
                content = inside.read(_MOST_BYTES)
        file = stored_format.decode(content[:_MOST_BYTES], _File)
    except stored_format.NewerModel as error:
        raise newer from error
    except (msgspec.DecodeError, KeyError, zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise BadFile(f"{file_name}: is not a model that Fairshot exported, or is damaged ({error}).") from error
    if not {*file.card.features, *file.card.recipe.features} <= features.LABELS.keys():
        raise newer
    if not file.model.own or not set(file.card.providers) <= tables.PROVIDERS.keys():
        raise BadFile(f"{file_name}: holds no fitted model.")
    same = hashlib.sha256(stored_format.encode(file)).hexdigest()
    if same not in [it.sha256 for it in dataset.saved(NamedModel) if it.uploads is None]:
        _keep(dataset, replace(file, card=replace(file.card, name=free_name(dataset, file.card.name))), None, "")


def tried_on(dataset: Dataset, named: NamedModel) -> pd.DataFrame:
    """The scores of this model, of the one in use and of the provider, on the dataset's shots that it can score."""
    xg.scored(dataset)
    for_dataset(dataset, named)
    return _tried(dataset, named)


def use(dataset: Dataset, named: NamedModel) -> None:
    """Pins it as the dataset's next version, so that every page uses it, unless it is the one in use."""
    if is_in_use(dataset, named):
        return
    fitted = for_dataset(dataset, named)
    if fitted.origin:
        xg.pin(dataset, fitted, len(xg.rated(dataset).shots), xg.inputs(dataset), set())
    else:
        xg.pin(
            dataset,
            fitted,
            card_of(named).shots if not fitted.rest else len(xg.rated(dataset).shots),
            named.fitted_from,
            set(named.uploads or ()),
        )


def is_in_use(dataset: Dataset, named: NamedModel) -> bool:
    current = xg.pinned_model(dataset, xg.rated(dataset).pin)
    return current.name == named.name and current.own == for_dataset(dataset, named).own


def for_dataset(dataset: Dataset, named: NamedModel) -> XgModel:
    file = stored_format.decode(to_json(dataset, named), _File)
    fitted, card = (
        replace(file.model, name=named.name, references=references.in_use(dataset) | file.model.references),
        file.card,
    )
    if named.dataset_id == dataset.id and named.uploads is not None:
        if not pinning.uploads(dataset).issuperset(named.uploads):
            raise FairshotError(
                f"{named.name} learnt from an upload that has since been undone or corrected. Save it again."
            )
        return fitted
    if tables.SIMULATED in card.providers and not dataset.simulated:
        raise FairshotError(f"{named.name} learnt from simulated shots, so it cannot score real ones.")
    rated = xg.rated(dataset)
    if fitted.recipe.prior and not marks(rated.shots).isdisjoint(fitted.recipe.prior.learnt_from):
        raise NeedsData(f"The prior of {named.name} learnt from matches of {dataset.name}, so it cannot score them.")
    framed = features.has_frame(rated.features).groupby(tables.provider_of(rated.shots["shot_id"])).mean() > 0.5
    suited = framed.index[framed | (not set(card.features) & set(features.FROM_FRAMES))]
    if suited.empty:
        raise NeedsData(
            f"{named.name} needs freeze frames, and {dataset.name} has none. Add StatsBomb event files, "
            "or save a model without those features."
        )

    def for_all(fits: dict[str, CrossFit]) -> dict[str, CrossFit]:
        return {name: fits.get(name, max(fits.values(), key=lambda fit: fit.shots)) for name in suited} if fits else {}

    credit = " ".join(tables.CREDITS[provider] for provider in card.providers)
    pooled = dict.fromkeys(suited, next(iter(fitted.pooled.values()))) if fitted.pooled else {}
    own, rest = for_all(fitted.own), for_all(fitted.rest)
    return replace(fitted, own=own, rest=rest, pooled=pooled, origin=f"{card.data}. {credit}")


def free_name(dataset: Dataset, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= saved.LONGEST_NAME:
        raise FairshotError(f"A model's name needs 1 to {saved.LONGEST_NAME} characters.")
    if name.casefold() in [it.name.casefold() for it in dataset.saved(NamedModel)]:
        raise FairshotError(
            f"{dataset.name} has a model called {name} already. Choose another name, or delete that one."
        )
    return name


def _keep(dataset: Dataset, file: _File, uploads: tuple[str, ...] | None, fitted_from: str) -> None:
    sha256 = files.keep(io.BytesIO(stored_format.encode(file)), dataset.folder / "models")
    card = stored_format.encode(file.card).decode()
    dataset.save(NamedModel(file.card.name, dataset.id, sha256, card, uploads, fitted_from))


@stored(version=1, job="Fitting the model to keep")
def _named_model(dataset: Dataset, name: str, recipe: Recipe) -> str:
    scored = xg.scored(dataset)
    fitted = model.fit(scored.shots, scored.features, references.in_use(dataset), dataset.progress, recipe)
    keep(dataset, made := with_card(dataset, name, fitted))
    return made


def with_card(dataset: Dataset, name: str, fitted: XgModel) -> str:
    """A model that was fitted on this dataset, with its card, for `keep`."""
    scored, recipe = xg.scored(dataset), fitted.recipe
    shots = scored.shots.assign(**fitted.predict(scored.shots, scored.features))
    shots = shots[(shots["source"] == OWN) & recipe.models(shots)]
    used = set().union(*(fit.of_all.uses for fit in fitted.own.values()))
    card = Card(
        name,
        time.time(),
        references.describe(dataset),
        tuple(fitted.own),
        recipe,
        tuple(feature for feature in recipe.features if feature in used),
        len(shots),
        int(shots["goal"].sum()),
        scores.score(shots["goal"], shots["xg"]),
        scores.score(shots["goal"], shots["provider_xg"]) if shots["provider_xg"].notna().all() else None,
    )
    started_from = {kind: fitted.references[kind] for kind in fitted.pooled.values()}
    return stored_format.encode(_File(card, replace(fitted, references=started_from))).decode()


@stored(version=1, job="Scoring this dataset with that model")
def _tried(dataset: Dataset, named: NamedModel) -> pd.DataFrame:
    scored, fitted = xg.scored(dataset), for_dataset(dataset, named)
    shots = scored.shots.join(fitted.predict(scored.shots, scored.features).add_prefix("its_"))
    shots = shots[(shots["its_source"] == OWN) & fitted.recipe.models(shots)]
    if shots.empty:
        raise NeedsData(f"{dataset.name} has none of the shots that {named.name} models. Add matches.")
    rows = [
        {"model": column, "shots": len(shots), "goals": shots["goal"].sum(), "xg": shots[column].sum()}
        | vars(scores.score(shots["goal"], shots[column]))
        for column in ("its_xg", "xg", "provider_xg")
        if shots[column].notna().all()
    ]
    return pd.DataFrame(rows).astype({"auc": float})
