"""What the model knows of a shot: only what is true when the ball is struck, and nothing of who strikes it."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.methods.xg.freeze_frame import frame_features
from fairshot.stats.fitting.boosted import RECALIBRATION
from fairshot.stats.fitting.smooth import Factor, Term

# Feature -> its name in football, roughly from most to least telling.
NAMES = {
    "distance_m": "Distance to goal",
    "angle_deg": "Angle between the posts",
    "body_part": "Body part",
    "open_angle_deg": "Open angle of the goal",
    "defenders_in_cone": "Defenders in the way",
    "keeper_to_ball_m": "Keeper's distance from the ball",
    "nearest_defender_m": "Nearest defender",
    "assist": "Type of assist",
    "situation": "Play pattern",
    "lead_up": "Lead-up",
    "keeper_to_goal_m": "Keeper's distance from goal",
    "keeper_off_line_m": "Keeper out of line",
    "defenders_behind_ball": "Defenders goal-side",
    "off_centre_deg": "Angle off centre",
    "technique": "Technique",
    "assist_length_m": "Length of the assist",
    "carry_m": "Run with the ball",
    "first_time": "First-time shot",
    "under_pressure": "Under pressure",
    "contested": "Contested header",
    "advance_m": "Speed of the attack",
    "assist_turn_deg": "Ball played across goal",
    "pass_high": "High pass before",
    "pass_speed_mps": "Speed of the pass before",
    "since_pressure_s": "Time since the last pressure",
    "inside_foot": "Foot nearer the middle",
}
# Those that are columns of `shots` as they stand.
RECORDED = (
    *("carry_m", "first_time", "under_pressure"),
    *("contested", "advance_m", "pass_high", "pass_speed_mps", "since_pressure_s"),
)
BUILD_UP = (
    *("assist", "assist_length_m", "situation", "lead_up", "carry_m"),
    *("advance_m", "assist_turn_deg", "pass_high", "pass_speed_mps"),
)
FROM_FRAMES = (
    "open_angle_deg",
    "defenders_in_cone",
    "defenders_behind_ball",
    "nearest_defender_m",
    "keeper_to_ball_m",
    "keeper_to_goal_m",
    "keeper_off_line_m",
)
# For the model lab. A default model does without them.
OPTIONAL = {"minute": "Minute of the match"}
OPTIONAL_TERMS: tuple[Term, ...] = ((Factor("minute"),),)
PROVIDER = "provider"
LABELS = NAMES | OPTIONAL | {RECALIBRATION: "Recalibration", PROVIDER: "What the provider saw"}
# Left or right says more about who shot than about the chance.
LEVELS = {
    "body_part": ("foot", "head", "other"),
    "assist": tables.ASSISTS,
    "situation": tuple(situation for situation in tables.SITUATIONS if situation != "penalty"),
    "lead_up": tables.LEAD_UPS,
    "technique": tables.TECHNIQUES,
}
_CURVED = ("distance_m", "angle_deg", "open_angle_deg")
_DIMINISHING = (
    *("keeper_to_ball_m", "keeper_to_goal_m", "keeper_off_line_m", "assist_length_m", "carry_m"),
    *("nearest_defender_m", "defenders_in_cone", "defenders_behind_ball", "since_pressure_s"),
)
_STRAIGHT = (
    *("off_centre_deg", "first_time", "under_pressure", "contested", "advance_m"),
    *("assist_turn_deg", "pass_high", "pass_speed_mps", "inside_foot"),
)
# These overlap with one another, so noise could turn them round: a model in which a defender helps the shooter.
_SIGNS = {
    "open_angle_deg": 1,
    "nearest_defender_m": 1,
    "keeper_off_line_m": 1,
    "defenders_in_cone": -1,
    "defenders_behind_ball": -1,
    "under_pressure": -1,
    "since_pressure_s": 1,
    "contested": -1,
}
TREE_SIGNS = _SIGNS | {"distance_m": -1, "angle_deg": 1}
_LOG_DISTANCE = Factor("distance_m", "log")

TERMS: tuple[Term, ...] = (
    *((Factor(feature, form, sign=_SIGNS.get(feature, 0)),) for feature in _CURVED for form in ("value", "log")),
    *((Factor(feature, "log", sign=_SIGNS.get(feature, 0)),) for feature in _DIMINISHING),
    *((Factor(name, sign=_SIGNS.get(name, 0)),) for name in _STRAIGHT),
    *((Factor(feature, "is", level),) for feature, levels in LEVELS.items() for level in levels),
    *((Factor(feature, "missing"),) for feature in ("keeper_to_goal_m", "defenders_in_cone")),
    (Factor("keeper_to_ball_m", "fading", knots=(3.0,)),),  # a keeper who is on top of the ball smothers it
    # Headers fade with distance faster than other shots, and direct free kicks more slowly.
    (Factor("body_part", "is", "head"), _LOG_DISTANCE),
    (Factor("situation", "is", "free_kick"), _LOG_DISTANCE),
    (Factor("body_part", "is", "head"), Factor("off_centre_deg")),
    # A ball across goal takes the keeper out of line, which counts most from close in.
    (Factor("assist_turn_deg", "log"),),
    (Factor("assist_turn_deg"), Factor("assist_turn_deg")),
    (Factor("assist_turn_deg"), _LOG_DISTANCE),
)


def modelled(shots: pd.DataFrame) -> pd.DataFrame:
    """The shots that the model describes: not penalties, and not those without a location."""
    return shots[(shots["situation"] != "penalty") & shots["x"].notna() & shots["y"].notna()].reset_index(drop=True)


def shot_features(shots: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """The columns of `NAMES`, on the index of `shots`. A shot's features depend on no other shot."""
    x, y = shots["x"], shots["y"]
    to_goal, from_assist = (
        pitch.bearing(*place, pitch.LENGTH_M, pitch.CENTRE_Y)
        for place in ((x, y), (shots["assist_x"], shots["assist_y"]))
    )
    foot = shots["body_part"].map({"right_foot": 1, "left_foot": -1}).astype(float) * np.sign(y - pitch.CENTRE_Y)
    features = frame_features(shots, frames).assign(
        distance_m=pitch.distance_to_goal_m(x, y),
        angle_deg=np.degrees(pitch.goal_angle(x, y)),
        off_centre_deg=np.degrees(np.abs(to_goal)),
        assist_length_m=np.hypot(x - shots["assist_x"], y - shots["assist_y"]),
        assist_turn_deg=np.degrees(np.abs(to_goal - from_assist)),
        inside_foot=foot.map({1: 1.0, -1: 0.0}),
        **shots.reindex(columns=list(RECORDED)),
    )
    named = shots[list(LEVELS)].replace({"body_part": {"left_foot": "foot", "right_foot": "foot"}})
    return with_levels(features.join(named))[list(NAMES)]


def with_optional(features: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    return features.assign(**{name: shots[name] for name in OPTIONAL})


def with_levels(features: pd.DataFrame) -> pd.DataFrame:
    """Every category with all of its levels, whichever of them occur."""
    return features.assign(
        **{name: features[name].astype("category").cat.set_categories(levels) for name, levels in LEVELS.items()}
    )


def has_frame(features: pd.DataFrame) -> pd.Series:
    return features["defenders_in_cone"].notna()
