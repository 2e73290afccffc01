"""Questions that coaches ask. Each is about the team in its first step, or about what that team concedes."""

import msgspec

from fairshot import pitch
from fairshot.questions import Question, Step, Zone

_MOVES = ("pass", "cross", "dribble")
_HIGH = Zone((pitch.LENGTH_M - 40, pitch.LENGTH_M))
_SHORT_M, _LONG_M = (0, 32), (32, 130)
_ENTRY = Step(tags="box_entry")


def _shot(within_s: float) -> Step:
    return Step(type="any_shot", within_s=within_s)


def _their_shot(within_s: float) -> Step:
    return Step(type="any_shot", side="opponent", possession="next", within_s=within_s)


_OWN = {
    "High turnovers ending in a shot": (Step(tags="regain", start=_HIGH), _shot(15)),
    "High turnovers": (Step(tags="regain", start=_HIGH),),
    "Challenges within five seconds of losing the ball": (
        Step(tags="loss"),
        Step(type=("tackle", "interception", "block", "foul"), possession="next", within_s=5),
    ),
    "Counter-attacks ending in a shot": (Step(tags="regain", phase="counter"), _shot(30)),
    "Switches of play that led to a box entry": (
        Step(type="pass", tags="switch", result="success"),
        Step(tags="box_entry", within_s=15),
    ),
    "Goal kicks played short and lost": (
        Step(type="goalkick", length_m=_SHORT_M),
        Step(tags="loss", start="own_half", within_s=20),
    ),
    "Goal kicks played short into the other half": (
        Step(type="goalkick", length_m=_SHORT_M),
        Step(type=_MOVES, result="success", end="attacking_half", within_s=30),
    ),
    "Balls lost in their own half before a shot": (Step(tags="loss", start="own_half"), _their_shot(20)),
    "Long balls that reached the final third": (
        Step(type="pass", result="success", length_m=_LONG_M, start="own_half", end="final_third"),
    ),
    "Through balls": (Step(tags="through_ball"),),
    "Progressive carries": (Step(type="dribble", tags="progressive"),),
    "Take-ons won in the final third": (Step(type="take_on", result="success", start="final_third"),),
    "Box entries": (_ENTRY,),
    "Cutbacks": (Step(tags="cutback"),),
    "Crosses that led to a shot": (Step(type="cross"), _shot(5)),
    "Corners that led to a shot": (Step(type="corner"), _shot(15)),
    "Long throws into the box": (Step(type="throw_in", end="box"),),
    "Fouls in their own third": (Step(type="foul", start="own_third"),),
    "Shots": (Step(type="any_shot"),),
    "Shots from outside the box": (Step(type="any_shot", start_outside="box"),),
    "Goals": (Step(type="any_shot", result="success"),),
}
_CONCEDED = {
    "Cutbacks conceded": _OWN["Cutbacks"],
    "Box entries conceded": _OWN["Box entries"],
    "Corners conceded that led to a shot": _OWN["Corners that led to a shot"],
    "Counter-attacks conceded that ended in a shot": _OWN["Counter-attacks ending in a shot"],
    "Shots conceded in the box": (Step(type="any_shot", start="box"),),
}
TITLES = (*_OWN, *_CONCEDED)


def about(title: str, team: tuple[str, ...] = ()) -> Question:
    question = Question((_OWN | _CONCEDED)[title], title)
    return question.with_step(**{"opponent" if title in _CONCEDED else "team": team})


def instead_of(asked: Question, title: str) -> Question:
    """Another ready question, about the same team and matches."""
    first = asked.steps[0]
    return msgspec.structs.replace(
        asked, steps=about(title, first.of("team") or first.of("opponent")).steps, title=title
    )
