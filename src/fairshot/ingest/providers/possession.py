"""Which actions show that a team has the ball, for every provider alike."""

from fairshot import tables

IN_CONTROL = {
    *tables.PASS_TYPES,
    *tables.SHOT_TYPES,
    *("dribble", "take_on", "recovery", "keeper_claim", "keeper_pick_up"),
}
LEAD_UP_S = 5.0
SET_PIECE_S = 15.0  # after this long it is open play again


def had_the_ball(kind: str, result: str | None, headed: bool) -> bool:
    """Enough to end the other side's set piece. A header that finds nobody, or a ball not gathered, is not."""
    return kind in IN_CONTROL and not (result == "fail" and (headed or kind.startswith(("recovery", "keeper"))))
