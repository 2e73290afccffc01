"""Where everyone stands at a simulated shot, and the true chance that an average finisher scores it."""

import math
import random

from fairshot import pitch

Point = tuple[float, float]


def on_pitch(x: float, y: float) -> Point:
    return min(max(x, 0.5), pitch.LENGTH_M - 0.5), min(max(y, 0.5), pitch.WIDTH_M - 0.5)


def keeper_and_defenders(rng: random.Random, ball: Point, room: float) -> tuple[Point, list[Point]]:
    """`room` is 1 against a set defence, and more when it has been played through."""
    to_goal = (pitch.LENGTH_M - ball[0], pitch.CENTRE_Y - ball[1])
    out = min(rng.gammavariate(3, 0.8) / max(math.hypot(*to_goal), 1), 0.6)
    keeper = on_pitch(pitch.LENGTH_M - out * to_goal[0], pitch.CENTRE_Y - out * to_goal[1] + rng.gauss(0, 0.8))
    defenders = []
    for _ in range(rng.randint(3, 7) if room == 1 else rng.randint(2, 4)):
        along = rng.uniform(-0.35 * room, 0.75)
        x, y = ball[0] + along * to_goal[0], ball[1] + along * to_goal[1]
        defenders.append(on_pitch(x + rng.gauss(0, 1.5), y + rng.gauss(0, 4.5 * room)))
    return keeper, defenders


def true_log_odds(ball: Point, header: bool, keeper: Point, defenders: list[Point]) -> float:
    x, y = ball
    distance_m = math.hypot(pitch.LENGTH_M - x, pitch.CENTRE_Y - y)
    in_the_way = sum(_between_ball_and_posts(ball, defender) for defender in defenders)
    space_m = min(math.dist(ball, defender) for defender in defenders)
    return (
        -1.8
        - 0.095 * distance_m
        + 1.5 * float(pitch.goal_angle(x, y))
        - 1.05 * header
        - 0.42 * in_the_way
        + 0.3 * math.log(0.5 + min(space_m, 6))
        + 0.1 * math.dist(keeper, (pitch.LENGTH_M, pitch.CENTRE_Y))
    )


def _between_ball_and_posts(ball: Point, point: Point) -> bool:
    share = (point[0] - ball[0]) / (pitch.LENGTH_M - ball[0])
    return share > 0 and abs(point[1] - ball[1] - share * (pitch.CENTRE_Y - ball[1])) <= share * pitch.GOAL_WIDTH_M / 2
