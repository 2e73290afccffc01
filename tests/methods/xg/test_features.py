import numpy as np
import pandas as pd
import pytest

from fairshot import tables
from fairshot.methods.xg import features

SHOT = tables.conform("shots", pd.DataFrame({"shot_id": ["a"], "x": [94.0], "y": [34.0]}))
WHOLE_GOAL = np.degrees(2 * np.arctan(3.66 / 11))


def with_players(*players):
    frame = pd.DataFrame(
        [
            {"shot_id": "a", "x": x, "y": y, "teammate": role == "mate", "keeper": role == "keeper"}
            for role, x, y in players
        ]
    )
    return features.shot_features(SHOT, tables.conform("freeze_frames", frame)).iloc[0]


def test_only_opponents_between_ball_and_posts_are_in_the_way():
    found = with_players(
        ("defender", 100, 35), ("defender", 100, 40), ("defender", 92, 34), ("mate", 95, 34), ("keeper", 103, 35)
    )
    names = [
        "defenders_in_cone",
        "defenders_behind_ball",
        "nearest_defender_m",
        "keeper_to_goal_m",
        "keeper_off_line_m",
    ]
    assert found[names].tolist() == pytest.approx([1, 2, 2, np.hypot(2, 1), 1])


def test_open_angle_is_the_goal_less_the_shadows_counted_once():
    assert with_players(("defender", 90, 34))["open_angle_deg"] == pytest.approx(WHOLE_GOAL)
    shadow = np.degrees(2 * np.arctan(0.5 / 4))
    assert with_players(("defender", 98, 34), ("keeper", 104, 34))["open_angle_deg"] == pytest.approx(
        WHOLE_GOAL - shadow
    )
    assert with_players(("defender", 94.5, 34))["open_angle_deg"] == pytest.approx(0)


def test_no_frame_or_no_keeper_is_missing_not_zero():
    assert with_players()[["defenders_in_cone", "open_angle_deg", "nearest_defender_m"]].isna().all()
    assert with_players(("defender", 100, 34))[["keeper_to_goal_m", "keeper_to_ball_m"]].isna().all()


def test_nothing_from_after_the_strike_and_nobodys_identity_is_used(league):
    shots, frames = features.modelled(league["shots"]), league["freeze_frames"]
    secret = ["goal", "outcome", "deflected", "end_y", "end_z", "provider_xg", "player_id", "team_id", "opponent_id"]
    expected = features.shot_features(shots, frames)
    pd.testing.assert_frame_equal(features.shot_features(shots.drop(columns=secret), frames), expected)


def test_mirroring_the_pitch_or_dropping_other_shots_changes_nothing(league):
    shots, frames = features.modelled(league["shots"]), league["freeze_frames"]
    mirrored = shots.assign(y=68 - shots["y"], assist_y=68 - shots["assist_y"])[::9]
    mirrored = mirrored.replace({"body_part": {"left_foot": "right_foot", "right_foot": "left_foot"}})
    found = features.shot_features(mirrored, frames.assign(y=68 - frames["y"]))
    pd.testing.assert_frame_equal(found, features.shot_features(shots, frames)[::9], atol=1e-8)
