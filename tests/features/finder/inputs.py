"""A short match in which everything that the tests ask about happens once or twice."""

from tests.inputs import AWAY, HOME, Match, fixtures, named

FIRST_HALF_S = 125


def short_match(seed="a"):
    match, held = Match(seed), {"possession": 0}

    def possession(team):
        held.update(possession=held["possession"] + 1, possession_team=team)

    def passed(player, at, start, end, period=1, **more):
        match.add(
            "Pass", player, at, period, location=start, duration=1, **held, **{"pass": {"end_location": end} | more}
        )

    possession(HOME)
    passed(109, 0, [60, 40], [50, 40])
    passed(107, 4, [50, 10], [70, 70])  # a switch
    passed(110, 8, [70, 70], [108, 45])  # into the box
    match.shot(111, at=10, **held)
    possession(AWAY)
    passed(201, 30, [6, 40], [20, 20], type=named("Goal Kick"))
    passed(203, 34, [20, 20], [30, 30], outcome=named("Incomplete"))
    possession(HOME)
    passed(108, 36, [90, 50], [100, 42])
    match.shot(110, "Goal", at=40, **held)
    possession(AWAY)
    passed(209, 90, [60, 40], [50, 40], type=named("Kick Off"))
    passed(207, 93, [50, 40], [40, 40])
    match.whistle(1, FIRST_HALF_S)
    possession(AWAY)
    passed(209, 52, [60, 40], [50, 40], 2)
    passed(207, 55, [50, 12], [70, 72], 2)
    passed(210, 58, [70, 72], [106, 44], 2)
    match.shot(211, at=62, period=2, **held)
    return match.whistle(2, 100).bytes()


FILES = {"1001.json": short_match(), "m.json": fixtures((1001, 1, 0))}
