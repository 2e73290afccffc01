"""What the players around a shot leave the shooter."""

import numpy as np
import pandas as pd

from fairshot import pitch

# Half the width that a player covers: a body with a leg out, or a keeper with arms spread.
_DEFENDER_REACH_M = 0.5
_KEEPER_REACH_M = 1.0


def frame_features(shots: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """One row per shot, on its index. Missing without a frame; the keeper's columns, without a keeper in it."""
    ball = pd.DataFrame({"shot_id": shots["shot_id"], "ball_x": shots["x"], "ball_y": shots["y"]})
    players = frames[["shot_id", "x", "y", "teammate", "keeper"]].merge(ball.assign(shot=np.arange(len(shots))))
    x, y, ball_x, ball_y = (players[column].to_numpy() for column in ("x", "y", "ball_x", "ball_y"))
    opponent = ~players["teammate"].to_numpy(dtype=bool)
    keeper = opponent & players["keeper"].to_numpy(dtype=bool)
    defender = opponent & ~keeper

    away_m = np.hypot(x - ball_x, y - ball_y)
    direction = pitch.bearing(ball_x, ball_y, x, y)
    right = pitch.bearing(ball_x, ball_y, pitch.LENGTH_M, pitch.RIGHT_POST_Y)
    left = pitch.bearing(ball_x, ball_y, pitch.LENGTH_M, pitch.LEFT_POST_Y)
    in_cone = (x > ball_x) & (direction >= right) & (direction <= left)
    shadow = np.arctan2(np.where(keeper, _KEEPER_REACH_M, _DEFENDER_REACH_M), away_m) * (opponent & (x > ball_x))
    off_line_m = away_m * np.abs(np.sin(direction - (left + right) / 2))

    by_shot = pd.DataFrame(
        {
            "defenders_in_cone": in_cone & defender,
            "defenders_behind_ball": (x > ball_x) & defender,
            "nearest_defender_m": np.where(defender, away_m, np.nan),
            "keeper_to_goal_m": np.where(keeper, pitch.distance_to_goal_m(x, y), np.nan),
            "keeper_to_ball_m": np.where(keeper, away_m, np.nan),
            "keeper_off_line_m": np.where(keeper, off_line_m, np.nan),
        }
    ).groupby(players["shot"])
    counts = ["defenders_in_cone", "defenders_behind_ball"]
    features = by_shot[counts].sum().astype(float).join(by_shot.min().drop(columns=counts))
    # A frame shows everyone near the ball, so with no defender in it the shooter was clear.
    features["nearest_defender_m"] = features["nearest_defender_m"].fillna(10).clip(upper=10)
    covered = _union(
        players["shot"], np.clip(direction - shadow, right, left), np.clip(direction + shadow, right, left)
    )
    features["open_angle_deg"] = np.degrees(
        (pd.Series(left - right).groupby(players["shot"]).first() - covered).clip(lower=0)
    )
    return features.reindex(range(len(shots))).set_axis(shots.index)


def _union(shot: pd.Series, start: np.ndarray, end: np.ndarray) -> pd.Series:
    """The total length of each shot's intervals, counting overlaps once."""
    spans = pd.DataFrame({"shot": shot, "start": start, "end": end}).sort_values(["shot", "start", "end"])
    reached = spans.groupby("shot")["end"].cummax().groupby(spans["shot"]).shift()
    return (spans["end"] - np.fmax(spans["start"], reached)).clip(lower=0).groupby(spans["shot"]).sum()
