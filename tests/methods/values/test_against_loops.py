"""xT and VAEP against slow implementations that follow their papers line by line."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from fairshot import tables
from fairshot.methods.values import states, stream, threat, vaep

ALONG, ACROSS = 8, 6


@pytest.fixture(scope="module")
def rows(league):
    every = league["actions"]
    chosen = every.loc[every["match_id"].isin(league["matches"]["match_id"][:30]), list(stream.READS)]
    return stream.in_order(stream.on_ball(chosen))


def zone(x, y):
    return min(int(x * ALONG / 105), ALONG - 1), min(int(y * ACROSS / 68), ACROSS - 1)


def slow_surface(rows):
    """Singh's recursion, with each action counted on both wings and 20 shots' worth of prior on each."""
    shots = rows[rows["type"] == "shot"]
    distance = np.log(np.maximum(np.hypot(105 - shots["x"], 34 - shots["y"]), 1)).to_frame()
    usual = LogisticRegression(C=np.inf, tol=1e-10).fit(distance, shots["goal"] > 0).predict_proba(distance)[:, 1]
    usual = dict(zip(shots.index, usual, strict=True))
    tried, shot, scored, expected, moved = Counter(), Counter(), Counter(), Counter(), Counter()
    for action in rows.itertuples():
        is_move = action.type in ("pass", "cross", "dribble")
        if not (
            is_move or action.type == "shot" or (action.type in ("take_on", "bad_touch") and action.result == "fail")
        ):
            continue
        (i, j), (k, m) = zone(action.x, action.y), zone(action.end_x, action.end_y)
        for start, end in [((i, j), (k, m)), ((i, ACROSS - 1 - j), (k, ACROSS - 1 - m))]:
            tried[start] += 1
            if action.type == "shot":
                shot[start] += 1
                scored[start] += action.goal > 0
                expected[start] += usual[action.Index]
            elif is_move and action.result == "success":
                moved[start, end] += 1
    xt = np.zeros((ALONG, ACROSS))
    for _ in range(300):
        last, xt = xt, np.zeros_like(xt)
        for at in shot:
            xt[at] = shot[at] / tried[at] * (scored[at] + 40 * expected[at] / shot[at]) / (shot[at] + 40)
        for (start, end), times in moved.items():
            xt[start] += times / tried[start] * last[end]
    return xt


def between_centres(xt, x, y):
    i, j = min(max(x * ALONG / 105 - 0.5, 0), ALONG - 1), min(max(y * ACROSS / 68 - 0.5, 0), ACROSS - 1)
    return sum(max(1 - abs(i - a), 0) * max(1 - abs(j - b), 0) * xt[a, b] for a in range(ALONG) for b in range(ACROSS))


def test_xt_is_the_recursion_on_the_other_folds_matches(rows):
    fold = rows["fold"][0]
    xt, plays = slow_surface(rows[rows["fold"] != fold]), threat.open_play(rows)
    surface = threat.fit(plays[plays["fold"] != fold], (ALONG, ACROSS))
    assert xt.max() > 0.05 and surface.values == pytest.approx(xt, rel=2e-3)
    own = rows[:400]
    values = [
        between_centres(xt, it.end_x, it.end_y) - between_centres(xt, it.x, it.y)
        if it.type in ("pass", "cross", "dribble") and it.result == "success"
        else math.nan
        for it in own.itertuples()
    ]
    assert threat.rate(own, [surface] * 5)["value"].tolist() == pytest.approx(values, abs=2e-4, nan_ok=True)


def test_vaeps_labels_and_values_are_those_of_a_loop(rows):
    few = list(rows[:4000].itertuples())
    labels = states.labels(rows)
    for at, action in enumerate(few[:-10]):
        goals = [
            later.goal * (1 if later.team_id == action.team_id else -1)
            for later in few[at : at + 10]
            if (later.match_id, later.period) == (action.match_id, action.period)
        ]
        assert (labels["scores"][at], labels["concedes"][at]) == (1 in goals, -1 in goals)
    assert labels["scores"][: len(few)].sum() > 20 and labels["concedes"][: len(few)].any()

    features = states.features(rows)
    fitted = dict(vaep.by_fold(rows, features))
    rated, chances = vaep.rate(rows, features, fitted.items()), {}
    for fold, models in fitted.items():
        own = rows.index[: len(few)][rows["fold"][: len(few)] == fold]
        chances |= dict(zip(own, models.chances(features.loc[own]), strict=True)) if len(own) else {}
    checked = 0
    for at, (last, action) in enumerate(pairwise(few), start=1):
        goes_on = (last.match_id, last.period) == (action.match_id, action.period) and not last.goal
        if goes_on and action.type not in tables.RESTARTS and action.elapsed_s - last.elapsed_s <= 30:
            scores, concedes = (action.goal > 0, action.goal < 0) if action.goal else chances[at]
            scored, conceded = chances[at - 1] if last.team_id == action.team_id else chances[at - 1][::-1]
            assert rated["value"][at] == pytest.approx((scores - scored) - (concedes - conceded))
            checked += 1
    assert checked > 3000
