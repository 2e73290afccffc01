"""What a player does, as counts per 90 minutes or as shares. Each is a step that the Finder can look for."""

import itertools
from dataclasses import dataclass
from typing import Any

from fairshot import pitch, tables
from fairshot.questions import DEFENSIVE_TYPES, Step, Zone

MINUTES = "minutes"
ASPECTS = (
    "Where they play",
    "Side and foot",
    "Passing",
    "Carrying",
    "Shooting and creating",
    "Defending",
    "Set pieces",
)
WHERE, SIDE, PASSING, CARRYING, ATTACK, DEFENDING, SET_PIECES = ASPECTS
KEEPING = "Keeping goal"
_IN_PLAY = ("pass", "cross")
_ON_BALL = (*_IN_PLAY, "shot", "take_on", "bad_touch")
_SHOTS, _FAR = ("shot", "shot_freekick"), 2 * pitch.LENGTH_M


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    aspect: str
    step: Step
    of: str = MINUTES  # or the key of the count that it is a share of
    who: str = "player"  # or `recipient`
    xg: bool = False  # it adds up the xG of its shots, or of the shots that they set up
    better: int = 0  # 1 where more is a strength, and -1 where fewer is

    @property
    def scale(self) -> int:
        return 90 if self.of == MINUTES else 100

    @property
    def unit(self) -> str:
        return "per 90" if self.of == MINUTES else "%"


_NAMED = (
    Measure("touches", "Touches", WHERE, Step(type=_ON_BALL)),
    Measure("received", "Passes received", WHERE, Step(type=_IN_PLAY, result="success"), who="recipient"),
    Measure("box_touches", "Touches in the box", ATTACK, Step(type=_ON_BALL, start="box"), better=1),
    Measure("shots", "Shots", ATTACK, Step(type=_SHOTS), better=1),
    Measure("xg", "Non-penalty xG", ATTACK, Step(type=_SHOTS), xg=True, better=1),
    Measure("goals", "Non-penalty goals", ATTACK, Step(type=_SHOTS, result="success")),
    Measure("all_key_passes", "Chances created", ATTACK, Step(tags="key_pass")),
    Measure("all_xa", "xG set up", ATTACK, Step(tags="key_pass"), xg=True),
    Measure("far_shots", "Shots from outside the box", ATTACK, Step(type="shot", start_outside="box")),
    Measure("headed_shots", "Headed shots", ATTACK, Step(type="shot", body_part="head")),
    Measure("key_passes", "Chances created in open play", ATTACK, Step(type=_IN_PLAY, tags="key_pass"), better=1),
    Measure("xa", "xG set up in open play", ATTACK, Step(type=_IN_PLAY, tags="key_pass"), xg=True, better=1),
    Measure("box_entries", "Box entries", ATTACK, Step(tags="box_entry"), better=1),
    Measure("crosses", "Crosses", ATTACK, Step(type="cross")),
    Measure("through_balls", "Through balls", ATTACK, Step(type=_IN_PLAY, tags="through_ball"), better=1),
    Measure("passes", "Passes", PASSING, Step(type=_IN_PLAY)),
    Measure("progressive_passes", "Progressive passes", PASSING, Step(type=_IN_PLAY, tags="progressive"), better=1),
    Measure("switches", "Switches of play", PASSING, Step(type="pass", tags="switch")),
    Measure("completed", "Passes completed", PASSING, Step(type=_IN_PLAY, result="success"), "passes"),
    Measure("forward", "Passes played forward", PASSING, Step(type=_IN_PLAY, tags="forward"), "passes"),
    Measure("long", "Passes played long", PASSING, Step(type=_IN_PLAY, length_m=(30, _FAR)), "passes"),
    Measure("lofted", "Passes in the air", PASSING, Step(type=_IN_PLAY, tags="high"), "passes"),
    Measure("headed", "Passes with the head", PASSING, Step(type=_IN_PLAY, body_part="head"), "passes"),
    Measure("pressed", "Passes under pressure", PASSING, Step(type=_IN_PLAY, tags="under_pressure"), "passes"),
    Measure("carries", "Carries of 5 m or more", CARRYING, Step(type="dribble", length_m=(5, _FAR))),
    Measure("progressive_carries", "Progressive carries", CARRYING, Step(type="dribble", tags="progressive"), better=1),
    Measure("long_carries", "Carries of 15 m or more", CARRYING, Step(type="dribble", length_m=(15, _FAR))),
    Measure("take_ons", "Take-ons", CARRYING, Step(type="take_on")),
    Measure("take_ons_won", "Take-ons won", CARRYING, Step(type="take_on", result="success"), better=1),
    Measure("bad_touches", "Touches that went astray", CARRYING, Step(type="bad_touch"), "touches", better=-1),
    Measure("defending", "Defensive actions", DEFENDING, Step(type=DEFENSIVE_TYPES)),
    Measure("tackles", "Tackles", DEFENDING, Step(type="tackle"), better=1),
    Measure("interceptions", "Interceptions", DEFENDING, Step(type="interception"), better=1),
    Measure("recoveries", "Recoveries", DEFENDING, Step(type="recovery", result="success"), better=1),
    Measure("blocks", "Blocks", DEFENDING, Step(type="block")),
    Measure("clearances", "Clearances", DEFENDING, Step(type="clearance")),
    Measure("pressures", "Pressures", DEFENDING, Step(type="pressure"), better=1),
    Measure("aerials", "Aerial duels", DEFENDING, Step(type="aerial")),
    Measure("aerials_won", "Aerial duels won", DEFENDING, Step(type="aerial", result="success"), better=1),
    Measure("fouls", "Fouls", DEFENDING, Step(type="foul"), better=-1),
    Measure("corners", "Corners taken", SET_PIECES, Step(type="corner")),
    Measure("free_kicks", "Free kicks taken", SET_PIECES, Step(type="free_kick")),
    Measure("throw_ins", "Throw-ins taken", SET_PIECES, Step(type="throw_in")),
    Measure("saves", "Saves", KEEPING, Step(type="keeper_save")),
    Measure("claims", "Catches and punches", KEEPING, Step(type=("keeper_claim", "keeper_punch"))),
    Measure(
        "sweeps",
        "Defending outside the box",
        KEEPING,
        Step(type=(*DEFENSIVE_TYPES, "keeper_pick_up"), start_outside="own_box"),
    ),
    Measure("goal_kicks", "Goal kicks", KEEPING, Step(type="goalkick")),
    Measure(
        "short_goal_kicks", "Goal kicks played short", KEEPING, Step(type="goalkick", length_m=(0, 32)), "goal_kicks"
    ),
    Measure(
        "footed",
        "Kicks with the foot known",
        SIDE,
        Step(type=(*tables.PASS_TYPES, *_SHOTS), body_part=("left_foot", "right_foot")),
    ),
    Measure(
        "left_foot",
        "Kicks with the left foot",
        SIDE,
        Step(type=(*tables.PASS_TYPES, *_SHOTS), body_part="left_foot"),
        "footed",
    ),
)


def _bands(names: tuple[str, ...], edges: tuple[float, ...]) -> dict[str, tuple[float, float]]:
    return dict(zip(names, itertools.pairwise(edges), strict=True))


_DEPTHS = _bands(
    ("near their own goal", "deep", "before halfway", "past halfway", "in the final third", "near the far goal line"),
    (0, 17.5, 35, 52.5, 70, 87.5, 105),
)
_LANES = _bands(
    ("on the right wing", "inside right", "in the middle", "inside left", "on the left wing"),
    (0, 13.8, 24.8, 43.2, 54.2, 68),
)
_CHANNELS = {"wide": (0, 4), "in the half-spaces": (1, 3), "in the middle": (2,)}
_LENGTHS = _bands(("Short", "Mid-range", "Long"), (0, 13, 26, _FAR))
_WAYS: dict[str, dict[str, Any]] = {
    "forward": {"tags": "forward"},
    "sideways": {"without_tags": ("forward", "backward")},
    "back": {"tags": "backward"},
}
_THIRDS = {"their own third": "own_third", "the middle third": "middle_third", "the final third": "final_third"}
_SIDES = _bands(("right", "middle", "left"), (0, 22.7, 45.3, 68))


def _share(label: str, aspect: str, of: str, who: str = "player", **step: Any) -> Measure:
    return Measure(label, label, aspect, Step(**step), of, who)


def _zones(depth: str, channel: str) -> tuple[Zone, ...]:
    return tuple(Zone(_DEPTHS[depth], list(_LANES.values())[lane]) for lane in _CHANNELS[channel])


# These say how a player plays, and serve only to find who is alike.
_FINE = (
    *(
        _share(f"Touches {depth}, {channel}", WHERE, "touches", type=_ON_BALL, start=_zones(depth, channel))
        for depth in _DEPTHS
        for channel in _CHANNELS
    ),
    *(
        _share(f"Touches {lane}", SIDE, "touches", type=_ON_BALL, start=Zone(y=across))
        for lane, across in _LANES.items()
    ),
    *(
        _share(f"Defending {depth}", DEFENDING, "defending", type=DEFENSIVE_TYPES, start=Zone(along))
        for depth, along in _DEPTHS.items()
    ),
    *(
        _share(f"{length} passes {way}", PASSING, "passes", type=_IN_PLAY, length_m=ends, **tags)
        for length, ends in _LENGTHS.items()
        for way, tags in _WAYS.items()
    ),
    *(
        _share(
            f"{length} passes {way} received",
            WHERE,
            "received",
            "recipient",
            type=_IN_PLAY,
            result="success",
            length_m=ends,
            **tags,
        )
        for length, ends in _LENGTHS.items()
        for way, tags in _WAYS.items()
    ),
    *(
        _share(f"Passes that end {lane}", SIDE, "passes", type=_IN_PLAY, end=Zone(y=across))
        for lane, across in _LANES.items()
    ),
    *(
        _share(f"Carries {way}", CARRYING, "carries", type="dribble", length_m=(5, _FAR), **tags)
        for way, tags in _WAYS.items()
    ),
    *(
        _share(f"Passes {way} from {place}", PASSING, "passes", type=_IN_PLAY, start=third, **tags)
        for place, third in _THIRDS.items()
        for way, tags in _WAYS.items()
    ),
    *(
        _share(f"{length} passes in the air", PASSING, "passes", type=_IN_PLAY, length_m=ends, tags="high")
        for length, ends in _LENGTHS.items()
    ),
    *(
        _share(
            f"Passes received {depth}", WHERE, "received", "recipient", type=_IN_PLAY, result="success", end=Zone(along)
        )
        for depth, along in _DEPTHS.items()
    ),
    *(
        _share(
            f"Passes from the {one} to the {other}",
            SIDE,
            "passes",
            type=_IN_PLAY,
            start=Zone(y=_SIDES[one]),
            end=Zone(y=_SIDES[other]),
        )
        for one, other in itertools.permutations(_SIDES, 2)
    ),
    *(
        _share(
            f"{length} kicks with the {foot} foot",
            SIDE,
            "footed",
            type="any_pass",
            body_part=f"{foot}_foot",
            length_m=ends,
        )
        for foot in ("left", "right")
        for length, ends in _LENGTHS.items()
    ),
    *(
        _share(f"Corners from the {side}", SET_PIECES, MINUTES, type="corner", start=f"{side}_wing")
        for side in ("left", "right")
    ),
    *(
        _share(f"Aerial duels in {place}", DEFENDING, MINUTES, type="aerial", start=third)
        for place, third in _THIRDS.items()
    ),
    _share("Long throws", SET_PIECES, MINUTES, type="throw_in", length_m=(22, _FAR)),
    _share("Free kicks crossed", SET_PIECES, MINUTES, type="freekick_crossed"),
    _share("Carries, for every 100 touches", CARRYING, "touches", type="dribble"),
    _share("Carries under pressure, for every 100 touches", CARRYING, "touches", type="dribble", tags="under_pressure"),
    _share("Lofted passes received", WHERE, "received", "recipient", type=_IN_PLAY, result="success", tags="high"),
)
NAMED = tuple(measure.key for measure in _NAMED if measure.key != "footed")
MEASURES = {measure.key: measure for measure in (*_NAMED, *_FINE)}

_CREATING, _BALL_WINNING = ("xa", "key_passes", "box_entries"), ("tackles", "interceptions", "recoveries", "pressures")
_MOVING = ("progressive_passes", "progressive_carries")
# What a position is judged on: measures, and then skills.
PROFILES = {
    "Goalkeeper": (("saves", "claims", "sweeps", "passes", "long", "short_goal_kicks"), ("claim", "distribution")),
    "Centre-back": (
        (*_BALL_WINNING[:3], "blocks", "clearances", "aerials_won", "fouls", "passes", *_MOVING),
        ("aerial", "tackle", "pass", "long-pass", "progressive-pass", "retention"),
    ),
    "Full-back": (
        (*_BALL_WINNING, "aerials_won", *_MOVING, "crosses", "take_ons_won", "xa", "box_entries"),
        ("tackle", "aerial", "pass", "progressive-pass", "cross", "take-on"),
    ),
    "Defensive midfielder": (
        (*_BALL_WINNING, "aerials_won", "fouls", "passes", *_MOVING, "switches"),
        ("tackle", "aerial", "pass", "long-pass", "progressive-pass", "pressured-pass", "retention"),
    ),
    "Central midfielder": (
        (*_BALL_WINNING, "passes", *_MOVING, "xa", "box_entries", "xg"),
        ("tackle", "pass", "long-pass", "progressive-pass", "pressured-pass", "retention", "take-on"),
    ),
    "Attacking midfielder": (
        ("xg", "shots", *_CREATING, "through_balls", *_MOVING, "take_ons_won", "bad_touches", "pressures"),
        ("pass", "progressive-pass", "pressured-pass", "retention", "take-on"),
    ),
    "Winger": (
        (
            "xg",
            "box_touches",
            *_CREATING,
            "crosses",
            "progressive_carries",
            "take_ons_won",
            "bad_touches",
            "tackles",
            "pressures",
        ),
        ("take-on", "cross", "pass", "progressive-pass", "retention"),
    ),
    "Striker": (
        ("xg", "shots", "box_touches", "xa", "key_passes", "take_ons_won", "aerials_won", "bad_touches", "pressures"),
        ("aerial", "take-on", "pass", "retention"),
    ),
}
