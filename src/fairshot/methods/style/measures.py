"""What is counted of a team's play. A measure is one count over another, each summed over matches."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fairshot import pitch
from fairshot.methods.sequences.coding import OFF_THE_BALL, Array
from fairshot.methods.style import chances, set_pieces
from fairshot.methods.style.chances import HIGH_X, LONG_M
from fairshot.methods.style.play import Play
from fairshot.questions import Step, Zone

WITH_BALL, WITHOUT_BALL, TRANSITION = "With the ball", "Without the ball", "In transition"
CHALLENGES = ("tackle", "interception", "foul")
OPEN_PASSES = ("pass", "cross")
MOVES = (*OPEN_PASSES, "dribble")
LONG = (LONG_M, 2 * pitch.LENGTH_M)
BREAK_S = 10
PRESSING_X = 0.4 * pitch.LENGTH_M
_ALONG, _ACROSS = np.linspace(0, pitch.LENGTH_M, 7).tolist(), np.linspace(0, pitch.WIDTH_M, 4).tolist()
GRID = [Zone(x, y) for x in itertools.pairwise(_ALONG) for y in itertools.pairwise(_ACROSS)]
CHANNELS = dict(zip(("right", "centre", "left"), itertools.pairwise(_ACROSS), strict=True))
_FINAL_THIRD = (2 * pitch.LENGTH_M / 3, pitch.LENGTH_M)


@dataclass(frozen=True)
class Count:
    """The actions that answer some steps, or those that a function `picks`; the steps then say what it reads."""

    noun: str
    steps: tuple[Step, ...]
    by: Literal["own", "opponent", "both"] = "own"
    picks: Callable[[Play], Array] | None = None
    weight: Callable[[Play, Array], Array] | None = None  # summed in place of a 1 for each

    def rows(self, play: Play) -> Array:
        """Of both teams."""
        return self.picks(play) if self.picks else play.find(*self.steps)

    @property
    def theirs(self) -> "Count":
        return replace(self, noun=f"{self.noun} by opponents", by="opponent")


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    group: str
    top: Count
    bottom: Count | None  # None is a match
    style: str  # of its value, for `format`
    unit: str  # follows the value
    high: str = ""  # follows "they"
    low: str = ""
    bare: bool = False  # whether the label says the unit too
    opens_bottom: bool = False  # whose actions are the ones to watch

    @property
    def shown(self) -> Count:
        return self.bottom if self.bottom and self.opens_bottom else self.top

    @property
    def is_share(self) -> bool:
        return self.style.endswith("%")


def _count(noun: str, *later: Step, **step: object) -> Count:
    return Count(noun, (Step(**step), *later))  # type: ignore[arg-type]


def _forward_m(play: Play, rows: Array) -> Array:
    return np.asarray(play["end_x"][rows] - play["x"][rows])


def _height_m(play: Play, rows: Array) -> Array:
    return play["x"][rows]


def _break_m(play: Play, rows: Array) -> Array:
    """How much further up the pitch the team has had the ball, `BREAK_S` later in that possession."""
    reach = np.where(play.is_a("result", "success") & play.is_a("type", *MOVES), play["end_x"], np.nan)
    reach = np.where(play["has_ball"] & ~play.is_a("type", *OFF_THE_BALL), np.fmax(reach, play["x"]), np.nan)
    furthest, going, at = play["x"][rows], np.arange(len(rows)), rows
    while len(going):
        furthest[going] = np.fmax(furthest[going], reach[at])
        going, at = going[at + 1 < len(reach)], at[at + 1 < len(reach)] + 1
        still = (play["possession"][at] == play["possession"][rows[going]]) & (play.apart_s(rows[going], at) <= BREAK_S)
        going, at = going[still], at[still]
    return np.asarray(furthest - play["x"][rows])


def _by_key(*measures: Measure) -> dict[str, Measure]:
    return {measure.key: measure for measure in measures}


_WINGS = tuple(Zone((pitch.LENGTH_M / 2, pitch.LENGTH_M), CHANNELS[side]) for side in ("left", "right"))
_all_passes = _count("passes", type="any_pass")
_tilt = _count("final-third passes", type="any_pass", start="final_third")
_passes = _count("passes", type="pass")
_placed = _count("passes", type="pass", start=Zone(), end=Zone())
_completed = _count("completed passes", type="pass", result="success")
_long = _count("long passes", type="pass", length_m=LONG)
_attacking = _count("passes", type=OPEN_PASSES, start="attacking_half")
_wide = _count("passes from the flanks", type=OPEN_PASSES, start=_WINGS)
_box_entries = _count("entries", tags="box_entry")
_challenges = _count("challenges", type=CHALLENGES, start=Zone())
_regains, _losses = _count("balls won", tags="regain"), _count("balls lost", tags="loss")
_deep_regains = _count("balls won in their half", tags="regain", start="own_half")
_counters = _count("counter-attacks", tags="regain", phase="counter")
_SHARE, _TENTHS, _A_MATCH = ".0%", ".1f", "a match"

# fmt: off
STYLE = _by_key(
    Measure("possession", "Possession", WITH_BALL, _all_passes, replace(_all_passes, by="both"),
            _SHARE, "of all passes", "keep the ball", "leave the ball to the other side"),
    Measure("field_tilt", "Territory", WITH_BALL, _tilt, replace(_tilt, by="both"),
            _SHARE, "of both sides' final-third passes", "pin teams back", "give up territory"),
    Measure("long_pass_share", "Long passes", WITH_BALL, _long, _placed,
            _SHARE, "of their passes are long", "go long", "keep their passes short"),
    Measure("directness", "Directness", WITH_BALL, replace(_placed, weight=_forward_m), _placed,
            _TENTHS, "m forward with each pass", "play direct", "build patiently", opens_bottom=True),
    Measure("pass_completion", "Passes completed", WITH_BALL, _completed, _passes,
            _SHARE, "of their passes are completed", "rarely waste a pass", "give many passes away"),
    Measure("long_goal_kicks", "Long goal kicks", WITH_BALL,
            _count("long goal kicks", type="goalkick", end=Zone((pitch.LENGTH_M / 3, pitch.LENGTH_M))),
            _count("goal kicks", type="goalkick", end=Zone()),
            _SHARE, "of their goal kicks leave their third", "kick long from goal kicks", "play out from goal kicks"),
    Measure("width", "Width", WITH_BALL, _wide, _attacking,
            _SHARE, "of their passes beyond halfway are from the flanks", "attack down the flanks",
            "attack through the middle"),
    Measure("left_share", "Left side", WITH_BALL, _count("passes from the left", type=OPEN_PASSES, start=_WINGS[0]),
            _wide, _SHARE, "of their flank play is on the left", "attack more down their left",
            "attack more down their right"),
    Measure("switches", "Switches of play", WITH_BALL, _count("switches", type="pass", tags="switch"), _placed,
            ".1%", "of their passes switch sides", "switch play often", "rarely switch play"),
    Measure("crosses", "Crosses", WITH_BALL, _count("crosses", type="cross", start="final_third"),
            _count("passes", type=OPEN_PASSES, start="final_third"),
            _SHARE, "of their final-third passes are crosses", "cross often", "rarely cross"),
    Measure("take_ons", "Take-ons", WITH_BALL, _count("take-ons", type="take_on"), None,
            _TENTHS, _A_MATCH, "run at defenders", "rarely run at defenders"),
    Measure("box_entries", "Entries into the box", WITH_BALL, _box_entries, None,
            _TENTHS, _A_MATCH, "get into the box often", "seldom get into the box"),
    Measure("ppda", "Passes per challenge (PPDA)", WITHOUT_BALL,
            _count("passes", type="any_pass", start=Zone((0, pitch.LENGTH_M - PRESSING_X))).theirs,
            _count("challenges", type=CHALLENGES, start=Zone((PRESSING_X, pitch.LENGTH_M))),
            _TENTHS, "passes allowed for each challenge upfield", "sit off and rarely press", "press hard",
            bare=True, opens_bottom=True),
    Measure("defensive_height", "Defensive height", WITHOUT_BALL, replace(_challenges, weight=_height_m),
            _challenges, _TENTHS, "m from their own goal", "defend high up", "defend deep", opens_bottom=True),
    Measure("long_passes_forced", "Opponents' long passes", WITHOUT_BALL, _long.theirs, _placed.theirs,
            _SHARE, "of opponents' passes are long", "force teams long", "let teams play short"),
    Measure("pass_completion_allowed", "Opponents' passes completed", WITHOUT_BALL, _completed.theirs, _passes.theirs,
            _SHARE, "of opponents' passes are completed", "let opponents complete many passes",
            "break up passing"),
    Measure("box_entries_allowed", "Entries into their box", WITHOUT_BALL, _box_entries.theirs, None,
            _TENTHS, _A_MATCH, "let teams into their box", "keep teams out of their box"),
    Measure("fouls", "Fouls", WITHOUT_BALL, _count("fouls", type="foul"), None,
            _TENTHS, _A_MATCH, "foul often", "rarely foul"),
    Measure("counter_attacks", "Counter-attacks", TRANSITION, _counters, _regains,
            _SHARE, "of the balls that they win start a counter", "counter-attack", "rarely counter-attack"),
    Measure("break_speed", "Ground gained on the break", TRANSITION, replace(_deep_regains, weight=_break_m),
            _deep_regains, _TENTHS, f"m within {BREAK_S} seconds of winning the ball in their half",
            "break at speed", "settle on the ball when they win it", opens_bottom=True),
    Measure("high_regains", "Balls won high up", TRANSITION,
            _count("balls won", tags="regain", start=Zone((HIGH_X, pitch.LENGTH_M))), None,
            _TENTHS, _A_MATCH, "win the ball high up", "seldom win the ball high up"),
    Measure("counter_press", "Counter-pressing", TRANSITION,
            _count("losses with a challenge", Step(type=CHALLENGES, possession="any", within_s=8), tags="loss"),
            _losses, _SHARE, "of lost balls are challenged for within 8 seconds",
            "hunt the ball when they lose it", "drop off when they lose the ball"),
    Measure("own_half_losses", "Balls lost in their half", TRANSITION,
            _count("balls lost", tags="loss", start="own_half"), None,
            _TENTHS, _A_MATCH, "often lose the ball in their own half", "seldom lose the ball in their own half"),
    Measure("counter_attacks_allowed", "Counter-attacks against", TRANSITION, _counters.theirs, _regains.theirs,
            _SHARE, "of the balls won from them start a counter", "are open to the counter", "stop counters"),
)
# fmt: on


def against(key: str) -> str:
    return f"{key}_against"


def _both_ways(measure: Measure, label: str, high: str, low: str) -> tuple[Measure, Measure]:
    """And the same of their opponents."""
    counts = {"top": measure.top.theirs, "bottom": measure.bottom and measure.bottom.theirs}
    return measure, replace(measure, key=against(measure.key), label=label, high=high, low=low, **counts)  # type: ignore[arg-type]


def _chance(key: str, kind: chances.Kind) -> tuple[Measure, Measure]:
    def picks(play: Play) -> Array:
        made = play.once(chances.chances)
        return np.asarray(made.index[made["kind"] == key])

    shots = Count("shots", (Step(type="any_shot"), Step(type=kind.takes)), picks=picks)
    many, few = (f"{amount} shots {kind.phrase}" for amount in ("many", "few"))
    made = Measure(key, kind.label, "Chances", shots, None, _TENTHS, _A_MATCH, f"get {many}", f"get {few}")
    return _both_ways(made, kind.label, f"concede {many}", f"concede {few}")


def _taken(noun: str, kind: str, only: str = "") -> Count:
    def picks(play: Play) -> Array:
        taken = play.once(set_pieces.set_pieces)
        return np.asarray(taken.query(f"kind == '{kind}' and {only}").index)

    return Count(noun, (set_pieces.KINDS[kind],), picks=picks if only else None)


CHANCES = _by_key(*(it for key, kind in chances.KINDS.items() for it in _chance(key, kind)))

_corners, _crossed = _taken("corners", "corner"), _taken("corners", "corner", "target != 'short'")
_aimed = _taken("corners", "corner", f"target in {set_pieces.TARGETS}")
_SET = "Set pieces"
# fmt: off
SET_PIECES = _by_key(
    *_both_ways(Measure("corners", "Corners", _SET, _corners, None, _TENTHS, _A_MATCH,
                        "win many corners", "win few corners"),
                "Corners against", "concede many corners", "concede few corners"),
    Measure("short_corners", "Short corners", _SET, _count("short corners", type="corner_short"), _corners,
            _SHARE, "of their corners go short", "like a short corner", "rarely take corners short"),
    *(Measure(f"{target}_corners", f"Corners to the {words}", _SET,
              _taken("corners", "corner", f"target == '{target}'"), _aimed, _SHARE, "of their corners into the box",
              f"aim corners at the {words}", f"avoid the {words} at corners")
      for target, words in (("near_post", "near post"), ("far_post", "far post"))),
    *_both_ways(Measure("first_contacts", "First to their corners", _SET,
                        _taken("first contacts", "corner", "contact == 'attack'"), _crossed, _SHARE,
                        "of crossed corners are met by an attacker", "get to their corners first",
                        "seldom get to their corners first"),
                "Opponents first to corners", "lose first contact at corners against",
                "win first contact at corners against"),
    *_both_ways(Measure("corner_shots", "Corners with a shot", _SET, _taken("corners", "corner", "shots > 0"), _corners,
                        _SHARE, "of corners bring a shot", "turn corners into shots", "seldom shoot from corners"),
                "Corners against with a shot", "allow shots from corners", "allow few shots from corners"),
    *_both_ways(Measure("free_kicks", "Free kicks into the box", _SET, _taken("free kicks", "free_kick"), None, _TENTHS,
                        _A_MATCH, "put free kicks into the box", "seldom put free kicks into the box"),
                "Free kicks into their box", "face many free kicks into their box",
                "face few free kicks into their box"),
    Measure("long_throws", "Long throws", _SET, _taken("long throws", "long_throw"), None, _TENTHS, _A_MATCH,
            "use long throws", "rarely use long throws"),
)
# fmt: on


def _a_match(key: str, count: Count) -> Measure:
    return Measure(key, key, "Maps", count, None, _TENTHS, _A_MATCH)


# These are only drawn, beside the league's.
ENTRIES = {
    side: _a_match(
        f"entries_{side}",
        _count("entries", type=MOVES, result="success", start_outside="final_third", end=Zone(_FINAL_THIRD, across)),
    )
    for side, across in CHANNELS.items()
}
PRESSING = [_a_match(f"press_{at}", _count("challenges", type=CHALLENGES, start=zone)) for at, zone in enumerate(GRID)]
MEASURES = STYLE | CHANCES | SET_PIECES | _by_key(*ENTRIES.values(), *PRESSING)
