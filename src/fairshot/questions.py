"""A question about the play: an action, and what came before and after it. Its JSON is the Finder's query."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from fairshot import pitch, tables
from fairshot.errors import FairshotError
from fairshot.spelling import name_key

MOST_STEPS = 8
STATES = ("trailing", "level", "leading")
DEFENSIVE_TYPES = ("tackle", "interception", "block", "clearance", "recovery")
TYPE_GROUPS = {
    "any_pass": tables.PASS_TYPES,
    "any_shot": tables.SHOT_TYPES,
    "corner": ("corner_crossed", "corner_short"),
    "free_kick": ("freekick_crossed", "freekick_short", "shot_freekick"),
    "defensive": DEFENSIVE_TYPES,
    "carry": ("dribble",),
}
# A team's first action in a possession that it won in open play, and its last on the ball before the other team's.
# And a ball that sets off within 45° of the goal, or of the opposite way.
TAGS = (*tables.TAGS, "regain", "loss", "forward", "backward")
Names = str | tuple[str, ...]  # any one of them. A single name is stored as a tuple too
Range = tuple[float, float]


class Zone(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """In metres, as the acting team sees the pitch. Of its edges, the lower belongs to it, and the pitch's own."""

    x: Range = (0, pitch.LENGTH_M)
    y: Range = (0, pitch.WIDTH_M)


_THIRD_M, _LINE_M = pitch.LENGTH_M / 3, 1e-9
_RIGHT_Y, _LEFT_Y = pitch.RIGHT_POST_Y - pitch.BOX_M - _LINE_M, pitch.LEFT_POST_Y + pitch.BOX_M + _LINE_M
ZONES = {
    "own_half": Zone((0, pitch.LENGTH_M / 2)),
    "attacking_half": Zone((pitch.LENGTH_M / 2, pitch.LENGTH_M)),
    "own_third": Zone((0, _THIRD_M)),
    "middle_third": Zone((_THIRD_M, 2 * _THIRD_M)),
    "final_third": Zone((2 * _THIRD_M, pitch.LENGTH_M)),
    "box": Zone((pitch.LENGTH_M - pitch.BOX_M - _LINE_M, pitch.LENGTH_M), (_RIGHT_Y, _LEFT_Y)),
    "own_box": Zone((0, pitch.BOX_M + _LINE_M), (_RIGHT_Y, _LEFT_Y)),
    "left_wing": Zone(y=(_LEFT_Y, pitch.WIDTH_M)),
    "right_wing": Zone(y=(0, _RIGHT_Y)),
}
Zones = str | Zone | tuple[str | Zone, ...]

VOCABULARY = {
    "type": (*tables.ACTION_TYPES, *TYPE_GROUPS),
    "tags": TAGS,
    "without_tags": TAGS,
    "result": tables.RESULTS,
    "phase": tables.PHASES,
    "body_part": tables.BODY_PARTS,
    "state": STATES,
    "start": tuple(ZONES),
    "end": tuple(ZONES),
    "start_outside": tuple(ZONES),
}
When = Literal["after", "before"]
Side = Literal["same", "opponent", "either"]
Possession = Literal["same", "next", "any"]


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One action. What is left empty may be anything. Teams and players go by id or by name."""

    type: Names = ()
    team: Names = ()
    opponent: Names = ()
    player: Names = ()
    recipient: Names = ()
    tags: Names = ()  # all of them
    without_tags: Names = ()
    result: Names = ()
    phase: Names = ()
    body_part: Names = ()
    state: Names = ()  # of the acting team, before the action
    minutes: Range | None = None  # as shown, both included. Stoppage time counts as the 45th or the 90th
    start: Zones = ()
    end: Zones = ()
    start_outside: Zones = ()
    length_m: Range | None = None  # from the first, and under the second
    ids: Names = ()  # of actions
    without_ids: Names = ()
    # How a later step stands to the last one on its side of the first step. They are always in one period.
    when: When = "after"
    side: Side | None = None  # against the first step's team; the same, unless this step names a team
    possession: Possession = "same"  # `next` is the one before, for a step that comes before
    within_s: Annotated[float, Meta(ge=0)] | None = None
    within_actions: Annotated[int, Meta(ge=1)] | None = None  # 1 is the very next action on the ball

    def __post_init__(self) -> None:
        for field in (*VOCABULARY, "team", "opponent", "player", "recipient", "ids", "without_ids"):
            given = _as_tuple(getattr(self, field))
            msgspec.structs.force_setattr(self, field, tuple(_word(field, it) for it in given))
        zones = [it for it in (*self.start, *self.end, *self.start_outside) if isinstance(it, Zone)]  # type: ignore[misc]
        for span in (self.minutes, self.length_m, *(it.x for it in zones), *(it.y for it in zones)):
            if span and not span[0] <= span[1]:
                raise FairshotError(f"A range goes from its lower end to its upper, not {span[0]:g} to {span[1]:g}.")

    def of(self, field: str) -> tuple[Any, ...]:
        return _as_tuple(getattr(self, field))

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(kind for word in self.of("type") for kind in TYPE_GROUPS.get(word, (word,)))

    def zones(self, field: str) -> list[Zone]:
        return [ZONES[zone] if isinstance(zone, str) else zone for zone in self.of(field)]

    @property
    def by(self) -> Side:
        return self.side or ("either" if self.team or self.opponent or self.player else "same")


class Question(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """It finds each action that fits the first step and has the other steps around it."""

    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MOST_STEPS)]
    title: str = ""
    matches: Names = ()  # by id
    competitions: Names = ()
    seasons: Names = ()

    def __post_init__(self) -> None:
        for field in ("matches", "competitions", "seasons"):
            msgspec.structs.force_setattr(self, field, _as_tuple(getattr(self, field)))

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def with_step(self, at: int = 0, /, **changed: Any) -> "Question":
        steps = (*self.steps[:at], msgspec.structs.replace(self.steps[at], **changed), *self.steps[at + 1 :])
        return msgspec.structs.replace(self, steps=steps)


def ask(title: str = "", matches: Names = (), **step: Any) -> Question:
    """A question of one step."""
    return Question((Step(**step),), title, matches)


def of_action(action_id: str) -> Question:
    """A shot's id is that of its action."""
    return ask(ids=action_id)


def read(text: str | bytes) -> Question:
    try:
        return msgspec.json.decode(text, type=Question)
    except (msgspec.DecodeError, UnicodeError) as error:
        hint = ""
        if "unknown field" in str(error):
            hint = f" It may have: {', '.join((Step if 'steps[' in str(error) else Question).__struct_fields__)}."
        for field, kind in (("when", When), ("side", Side), ("possession", Possession)):
            hint += f" It may be: {', '.join(get_args(kind))}." * str(error).endswith(f".{field}`")
        raise FairshotError(f"The question cannot be read. {error}.{hint}") from None


def _as_tuple(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str | Zone) else tuple(given)


def _word(field: str, given: Any) -> Any:
    """A word of the vocabulary, however it was typed."""
    if field not in VOCABULARY or isinstance(given, Zone) or given in VOCABULARY[field]:
        return given
    known = {name_key(word.replace("_", " ")).replace(" ", ""): word for word in VOCABULARY[field]}
    if word := known.get(name_key(given.replace("_", " ")).replace(" ", "")):
        return word
    raise FairshotError(f"A step's {field} cannot be “{given}”. It may be: {', '.join(VOCABULARY[field])}.")


def these(title: str, action_ids: Collection[str]) -> Question | None:
    return Question((Step(ids=tuple(action_ids)),), title) if len(action_ids) else None
