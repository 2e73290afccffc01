import numpy as np
import pytest

from fairshot import pitch


@pytest.mark.parametrize(
    ("system", "spot", "box", "posts"),
    [(pitch.STATSBOMB, 108, 102, (44, 36)), (pitch.UNDERSTAT, 0.885, 0.83, (0.452, 0.548))],
)
def test_landmarks_keep_their_size_in_metres(system, spot, box, posts):
    assert 105 - system.x_m([spot, box]) == pytest.approx([11, 16.5])
    assert system.y_m(posts) == pytest.approx([34 - 3.66, 34 + 3.66])


def test_goal_angle_matches_the_closed_form_from_the_spot():
    assert pitch.goal_angle(94, 34) == pytest.approx(2 * np.arctan(3.66 / 11))


def test_on_the_goal_line_the_goal_is_all_or_nothing():
    assert pitch.goal_angle([105, 105, 105], [34, 10, 60]) == pytest.approx([np.pi, 0, 0])
