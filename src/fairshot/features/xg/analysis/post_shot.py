"""Every shot on target with its xGOT."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.datasets import freeze_frames
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored, tracked
from fairshot.errors import NeedsData
from fairshot.features.xg.analysis import pinning, references, xg
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.methods.xg import features, post_shot, stored_format
from fairshot.methods.xg.cross_fit import CrossFit
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.post_shot import PostShot
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.workspace.disk import seals
from fairshot.workspace.records.models import Pin
from fairshot.workspace.records.saved import PostShotModel
from fairshot.workspace.results import Rows

_USUAL_SAVE_X = pitch.LENGTH_M - 2
_BEYOND_POST_M = 0.2  # a ball that far outside the frame was not on target
_TELLING_SAVES = 2
Readings = dict[str, tuple[bool, bool]]


@dataclass(frozen=True)
class OnTarget:
    """Non-penalty shots on target, with `goal_y` at the line, held-out `xgot`, its `source`, and `outside_xgot`."""

    dataset: Dataset
    shots: pd.DataFrame
    feature_rows: Rows
    reference: str  # its data and credit
    unplaced: int  # shots on target that are left out, for want of a placement
    pin: Pin
    bayesian: bool = False

    @property
    def features(self) -> pd.DataFrame:
        return features.with_levels(self.feature_rows.read())


def on_target(dataset: Dataset) -> OnTarget:
    """With the Bayesian model's xGOT, if the analyst has chosen that."""
    default, model = by_default(dataset), chosen(dataset)
    return _rescored(dataset, model) if model else default


@stored(version=1)
def _rescored(dataset: Dataset, model: PostShotModel) -> OnTarget:
    default = by_default(dataset)
    own = default.shots[tables.provider_of(default.shots["shot_id"]) == model.provider]
    if len(own):
        fit = stored_format.decode(model.model, CrossFit)
        default.shots.loc[own.index, "xgot"] = post_shot.predict(fit, own, default.features)
        default.shots.loc[own.index, "source"] = OWN
    return replace(default, bayesian=True)


@tracked
def chosen(dataset: Dataset) -> PostShotModel | None:
    """Undoing an upload sets aside a model that learnt from it."""
    kept = [] if dataset.day else dataset.saved(PostShotModel)
    return next((model for model in kept if pinning.uploads(dataset).issuperset(model.uploads)), None)


def by_default(dataset: Dataset) -> OnTarget:
    dataset.require(Has.SHOTS, Has.OUTCOMES, Has.PLACEMENT)
    scored = xg.scored(dataset)
    if not post_shot.placed(scored.shots).any():
        raise NeedsData(
            f"{dataset.name} does not say where both its goals and its saved shots were placed. "
            f"Add {SUPPLIED_BY[Has.PLACEMENT]}."
        )
    return _xgot(dataset, _pin_in_use(dataset))


@tracked
def _pin_in_use(dataset: Dataset) -> Pin:
    return MODEL.in_use(dataset)


def refit_reference(dataset: Dataset, credit: str, folder: Path) -> Path:
    """Fits the model that small datasets borrow, and writes it into `folder`."""
    references.require_real(dataset)
    placed, matches = on_target(dataset), dataset.table("matches")
    covered = ", ".join(sorted(set(matches["competition"] + " " + matches["season"])))
    providers = " and ".join(tables.PROVIDERS[name] for name in dataset.providers)
    trained_on = f"{len(placed.shots):,} {providers} shots on target of {covered}"
    fitted = post_shot.fit_reference(placed.shots, placed.features, trained_on, credit)
    return seals.write(folder / f"{post_shot.KIND}.json", fitted.to_json())


def placed_in_goal_mouth(shots: pd.DataFrame, end_x: pd.Series, season: pd.Series) -> pd.Series:
    """Whether each shot's season gives a save's `end_y` in the goal mouth, though its `end_x` is at the keeper.

    StatsBomb's early collections do, and carrying those saves on would put them by the post. Every save was on
    target, so the right reading is the one that leaves fewer of them wide.
    """
    onwards = (pitch.LENGTH_M - shots["x"]) / (end_x - shots["x"]).where(end_x > shots["x"])
    carried_on = shots["y"] + (shots["end_y"] - shots["y"]) * onwards
    wide_as_given, wide_carried_on = (
        ((y - pitch.CENTRE_Y).abs() > pitch.GOAL_WIDTH_M / 2 + _BEYOND_POST_M).groupby(season).transform("sum")
        for y in (shots["end_y"].where(onwards.notna()), carried_on)
    )
    return wide_carried_on - wide_as_given >= _TELLING_SAVES


@stored(version=2, job="Fitting the post-shot model")
def _refit(dataset: Dataset, version: int) -> Pin:
    shots, known, readings = _placed(dataset, {})
    reference = references.in_use(dataset, [post_shot.KIND])[post_shot.KIND]
    fitted = post_shot.fit(shots, known, reference, dataset.progress)
    latest = MODEL.add(dataset, version, replace(fitted, readings=readings), len(shots))
    for pin in (*MODEL.pins(dataset)[-2:-1], latest):
        _xgot(dataset, pin)
    return latest


@stored(version=4, job="Working out each shot's xGOT")
def _xgot(dataset: Dataset, pin: Pin) -> OnTarget:
    fitted = MODEL.load(dataset, pin)
    shots, known, _ = _placed(dataset, fitted.readings)
    unplaced = int(xg.scored(dataset).shots["outcome"].isin(post_shot.ON_TARGET).sum()) - len(shots)
    shots = shots.drop(columns="source").join(fitted.predict(shots, known))
    return OnTarget(dataset, shots, Rows(known), fitted.reference.described, unplaced, pin)


def _placed(dataset: Dataset, settled: Readings) -> tuple[pd.DataFrame, pd.DataFrame, Readings]:
    """The shots on target, their features, and how each match was read. Those that are `settled` are read as before."""
    scored = xg.scored(dataset)
    shots = scored.shots[post_shot.placed(scored.shots)]
    end_x, match = _end_x(dataset, shots), shots["match_id"]
    season = shots[["match_id"]].join(dataset.table("matches").set_index("match_id"), on="match_id")
    today = (
        placed_in_goal_mouth(shots, end_x, season["competition"] + "/" + season["season"]),
        post_shot.with_heights(shots),
    )
    readings = dict(zip(match, zip(today[0].tolist(), today[1].tolist(), strict=True), strict=True)) | settled
    in_mouth, with_heights = np.array([readings[match_id] for match_id in match], dtype=bool).reshape(-1, 2).T
    shots = shots.assign(
        goal_y=post_shot.at_goal_line(shots, end_x.mask(in_mouth)), goal_z=shots["end_z"].where(with_heights)
    )
    known = post_shot.post_shot_features(shots, scored.features.loc[shots.index], dataset.table("freeze_frames"))
    return shots, known, readings


def _figures(dataset: Dataset, pin: Pin) -> pd.Series:
    return _xgot(dataset, pin).shots["xgot"]


def _end_x(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """How far up the pitch a StatsBomb save's `end_y` was taken. Other placements are at the goal line already.

    Exports of shots alone have no actions to say, so the keeper's place in the freeze frame stands in.
    """
    saves = shots["shot_id"][(tables.provider_of(shots["shot_id"]) == "statsbomb") & (shots["outcome"] == "saved")]
    ends = [freeze_frames.keepers(dataset).set_index("shot_id")["x"]]
    for actions in dataset.action_parts(["action_id", "type", "end_x"], shots.loc[saves.index, "match_id"].unique()):
        ends.append(actions[actions["type"].isin(tables.SHOT_TYPES)].set_index("action_id")["end_x"])
    known = pd.concat(ends).groupby(level=0).last()
    return known.reindex(saves).set_axis(saves.index).fillna(_USUAL_SAVE_X).reindex(shots.index)


MODEL: Pinned[PostShot] = Pinned(
    "post-shot", PostShot, "post-shot model", "shots on target", "xg", _refit, "a shot's xGOT", _figures, xg.inputs
)
