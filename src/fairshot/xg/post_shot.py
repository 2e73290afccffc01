"""xGOT: the chance that a shot on target goes in, given where it was heading."""

from collections.abc import Callable
from importlib import resources

import numpy as np
import pandas as pd
from scipy.special import expit

from fairshot import pitch, tables
from fairshot.errors import NeedsData
from fairshot.stats.smooth import Factor, Term
from fairshot.xg import features as pre_shot
from fairshot.xg.cross_fit import ENOUGH_SHOTS, CrossFit, can_train, cross_fit
from fairshot.xg.model import OWN
from fairshot.xg.reference import Reference

KIND = "post_shot"
ON_TARGET = ("goal", "saved")
_HALF_GOAL_M = pitch.GOAL_WIDTH_M / 2
_CHEST_M = 1.1
_LEAST_PLACED = 0.9
# What every provider with placement records, so that one reference model serves them all.
_PORTABLE = ("distance_m", "angle_deg", "off_centre_deg", "body_part", "wide_m", "height_m", "stretch_m", "far_side_m")
_LOG_DISTANCE = Factor("distance_m", "log")
TERMS: tuple[Term, ...] = (
    *pre_shot.TERMS,
    *((Factor(name),) for name in ("wide_m", "height_m", "stretch_m", "far_side_m", "from_keeper_m", "deflected")),
    (Factor("from_keeper_m", "log"),),
    (Factor("wide_m"), Factor("wide_m")),
    (Factor("height_m"), Factor("height_m")),
    (Factor("wide_m"), _LOG_DISTANCE),
    (Factor("height_m"), _LOG_DISTANCE),
    (Factor("deflected"), _LOG_DISTANCE),
)


def placed(shots: pd.DataFrame) -> pd.Series:
    """The shots on target whose placement is known.

    A provider's count only if nearly all its goals and nearly all its saves have one. Otherwise the shots would be
    chosen by how they ended.
    """
    on_target = shots["outcome"].isin(ON_TARGET)
    known, provider = shots["end_y"].notna(), tables.provider_of(shots["shot_id"])
    share = known[on_target].groupby([provider, shots["outcome"]]).mean().unstack()
    share = share.reindex(columns=ON_TARGET).fillna({"saved": 0})
    # A sheet that says only goal or no goal has no saves to tell from misses.
    told = shots["outcome"].notna().groupby(provider).mean() >= _LEAST_PLACED
    usable = (share.min(axis=1) >= _LEAST_PLACED) & told.reindex(share.index)
    return on_target & known & provider.isin(share.index[usable])


def at_goal_line(shots: pd.DataFrame, end_x: pd.Series) -> pd.Series:
    """Where each shot would have crossed the line, between the posts.

    StatsBomb ends a saved shot at the keeper's hands, `end_x`. Left there, a save from an angle lies wide of the
    post, and the model would read the outcome off the placement.
    """
    onwards = ((pitch.LENGTH_M - shots["x"]) / (end_x - shots["x"]).where(end_x > shots["x"])).fillna(1)
    return (shots["y"] + (shots["end_y"] - shots["y"]) * onwards).clip(pitch.RIGHT_POST_Y, pitch.LEFT_POST_Y)


def post_shot_features(shots: pd.DataFrame, before: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """The placement, from `goal_y` and `end_z`, and then the features `before` the strike."""
    across, height = shots["goal_y"] - pitch.CENTRE_Y, shots["end_z"].clip(0, pitch.GOAL_HEIGHT_M)
    # A height that is given for goals and not for saves would give the outcome away.
    height = height.where(height.notna().groupby(tables.provider_of(shots["shot_id"])).transform("mean") >= 0.98)
    keepers = frames[frames["keeper"] & ~frames["teammate"]].groupby("shot_id")[["x", "y"]].first()
    keeper = keepers.reindex(shots["shot_id"]).set_axis(shots.index)
    heading = pitch.bearing(shots["x"], shots["y"], pitch.LENGTH_M, shots["goal_y"])
    to_keeper = pitch.bearing(shots["x"], shots["y"], keeper["x"], keeper["y"])
    placement = {
        "wide_m": across.abs(),
        "from_keeper_m": (before["keeper_to_ball_m"] * np.abs(np.sin(heading - to_keeper))).clip(upper=_HALF_GOAL_M),
        "stretch_m": np.hypot(across, 2 * (height - _CHEST_M).fillna(0)),
        "height_m": height,
        "far_side_m": -across * np.sign(shots["y"] - pitch.CENTRE_Y),
        "deflected": shots["deflected"],
    }
    return pd.DataFrame(placement).join(before)


def xgot(
    shots: pd.DataFrame, features: pd.DataFrame, reference: Reference, progress: Callable[[float], None] | None = None
) -> pd.DataFrame:
    """Held-out `xgot` and its `source`, and the reference's `outside_xgot`. Providers with few shots get the latter."""
    outside = _predict(reference.model, shots, features)
    found = pd.DataFrame({"xgot": outside, "outside_xgot": outside, "source": KIND})
    for _, group in shots.groupby(tables.provider_of(shots["shot_id"])):
        if can_train(group):
            own = cross_fit(group, features.loc[group.index], progress=progress, terms=TERMS)
            found.loc[group.index, "xgot"] = _predict(own, group, features)
            found.loc[group.index, "source"] = OWN
    return found


def shipped() -> Reference:
    return Reference.from_json((resources.files("fairshot.xg") / "reference_models" / f"{KIND}.json").read_bytes())


def fit_reference(shots: pd.DataFrame, features: pd.DataFrame, trained_on: str, credit: str) -> Reference:
    if not can_train(shots):
        raise NeedsData(
            f"A post-shot reference needs {ENOUGH_SHOTS:,} shots on target from many matches; there are {len(shots):,}."
        )
    terms = [term for term in TERMS if all(factor.feature in _PORTABLE for factor in term)]
    return Reference(trained_on, credit, cross_fit(shots, features, trees=False, terms=terms))


def _predict(model: CrossFit, shots: pd.DataFrame, features: pd.DataFrame) -> pd.Series:
    parts = [pd.Series(expit(part.log_odds(features.loc[rows])), rows) for part, rows in model.scorers(shots)]
    return pd.concat(parts).loc[shots.index]
