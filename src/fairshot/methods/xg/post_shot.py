"""xGOT: the chance that a shot on target goes in, given where it was heading."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fairshot import pitch, tables
from fairshot.errors import NeedsData
from fairshot.methods.xg import features as pre_shot
from fairshot.methods.xg.cross_fit import ENOUGH_SHOTS, CrossFit, can_train, cross_fit, folds_by_mark, known_folds
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.reference import POST_SHOT, Reference
from fairshot.stats import folds
from fairshot.stats.fitting.smooth import Factor, Term
from fairshot.stats.recalibration import level

KIND = POST_SHOT
ON_TARGET = ("goal", "saved")
_HALF_GOAL_M = pitch.GOAL_WIDTH_M / 2
_CHEST_M = 1.1
_LEAST_PLACED = 0.9
_LEVEL_PRIOR_SD = 0.4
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


def with_heights(shots: pd.DataFrame) -> pd.Series:
    """Whether each shot's provider nearly always gives one. A height for goals alone would give the outcome away."""
    return shots["end_z"].notna().groupby(tables.provider_of(shots["shot_id"])).transform("mean") >= 0.98


def post_shot_features(shots: pd.DataFrame, before: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """The placement, from `goal_y` and `goal_z`, and then the features `before` the strike."""
    across, height = shots["goal_y"] - pitch.CENTRE_Y, shots["goal_z"].clip(0, pitch.GOAL_HEIGHT_M)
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


@dataclass(frozen=True)
class PostShot:
    """A provider with few shots gets the reference, brought to the level of its goals in the other folds."""

    own: dict[str, CrossFit]
    reference: Reference
    levels: dict[str, list[float]]  # by provider: without each fold, and then of all
    seen: dict[str, int]
    # How each match's placements were read, which goes by the matches around it: in the goal mouth, and with heights.
    readings: dict[str, tuple[bool, bool]] = field(default_factory=dict)

    def predict(self, shots: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
        """Held-out `xgot` and its `source`, and the reference's own `outside_xgot`."""
        outside = predict(self.reference.model, shots, features)
        rated = pd.DataFrame({"xgot": outside, "outside_xgot": outside, "source": KIND})
        for provider, group in shots.groupby(tables.provider_of(shots["shot_id"])):
            if provider in self.own:
                rated.loc[group.index, "xgot"] = predict(self.own[provider], group, features)
                rated.loc[group.index, "source"] = OWN
            elif provider in self.levels:
                shift = np.take(self.levels[provider], known_folds(self.seen, group))
                rated.loc[group.index, "xgot"] = expit(logit(outside[group.index]) + shift)
        return rated


def fit(
    shots: pd.DataFrame, features: pd.DataFrame, reference: Reference, progress: Callable[[float], None] | None = None
) -> PostShot:
    fitted = PostShot({}, reference, {}, {})
    for provider, group in shots.groupby(tables.provider_of(shots["shot_id"])):
        if can_train(group):
            fitted.own[provider] = cross_fit(group, features.loc[group.index], progress=progress, terms=TERMS)
            continue
        log_odds, fold = logit(predict(reference.model, group, features)).to_numpy(), folds.folds(group["match_id"])
        goal, others = group["goal"].to_numpy(dtype=float), [fold != number for number in range(folds.FOLDS + 1)]
        fitted.levels[provider] = [level(log_odds[rows], goal[rows], _LEVEL_PRIOR_SD) for rows in others]
        fitted.seen.update(folds_by_mark(group))
    return fitted


def levelled(chance: pd.Series, shots: pd.DataFrame, apart: pd.Series) -> pd.Series:
    """Each group of `apart` has its log-odds shifted by what fits the goals of its provider's other shots.

    Placement is recorded differently from one provider, and one year, to the next, which can put a borrowed model out
    by a third. The shift has a normal prior, so a single match barely moves it.
    """
    log_odds, goal = logit(chance.to_numpy()), shots["goal"].to_numpy(dtype=float)
    provider, shifted = pd.factorize(tables.provider_of(shots["shot_id"]))[0], chance.to_numpy().copy()
    for own in shots.groupby([provider, apart.to_numpy()]).indices.values():
        others = np.setdiff1d(np.flatnonzero(provider == provider[own[0]]), own)
        shift = level(log_odds[others], goal[others], _LEVEL_PRIOR_SD)
        shifted[own] = expit(log_odds[own] + shift)
    return pd.Series(shifted, chance.index)


def as_faced(shots: pd.DataFrame, features: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shots with `keeper_id` and the columns of `xgot`, as the rows and the context of the residual engine.

    A keeper with nobody to be compared with is held to the reference at the other keepers' level, and a finding
    must also hold on `xgot`, whose level is everyone's.
    """
    rows = pd.DataFrame(
        {
            "actor": shots["keeper_id"],
            "outcome": shots["goal"],
            "chance": shots["xgot"],
            "outside_chance": levelled(shots["outside_xgot"], shots, shots["keeper_id"].fillna("")),
            "second_chance": shots["xgot"],
            "borrowed": False,
        }
    )
    reference = logit(shots["outside_xgot"]).where(shots["source"] != OWN).to_frame("reference")
    return rows, reference.join(features).assign(provider=tables.provider_of(shots["shot_id"]))


def fit_reference(shots: pd.DataFrame, features: pd.DataFrame, trained_on: str, credit: str) -> Reference:
    if not can_train(shots):
        raise NeedsData(
            f"A post-shot reference needs {ENOUGH_SHOTS:,} shots on target from many matches; there are {len(shots):,}."
        )
    terms = [term for term in TERMS if all(factor.feature in _PORTABLE for factor in term)]
    return Reference(trained_on, credit, cross_fit(shots, features, trees=False, terms=terms))


def predict(model: CrossFit, shots: pd.DataFrame, features: pd.DataFrame) -> pd.Series:
    parts = [pd.Series(expit(part.log_odds(features.loc[rows])), rows) for part, rows in model.scorers(shots)]
    return pd.concat(parts).loc[shots.index]
