"""The fields of StatsBomb's event files that Fairshot reads. msgspec skips the rest without building them."""

from typing import Annotated, Any, TypeVar, cast

import msgspec
from msgspec import Meta, Struct, field

from fairshot.errors import BadFile
from fairshot.tables import SHOOT_OUT

T = TypeVar("T")
Location = Annotated[tuple[float, ...], Meta(min_length=2, max_length=3)]
Small = Annotated[int, Meta(ge=0, le=1_000_000)]


class Code(Struct, gc=False, frozen=True):
    name: str = ""


class Identified(Struct, gc=False, frozen=True):
    id: Annotated[int, Meta(ge=0, le=2**53)]


class Someone(Identified, gc=False, frozen=True):
    name: str = ""


BLANK = Code()


class Detail(Struct, gc=False):
    """What the less elaborate event types add."""

    type: Code = BLANK
    outcome: Code = BLANK
    body_part: Code = BLANK
    card: Code = BLANK
    end_location: Location | None = None
    replacement: Someone | None = None
    recovery_failure: bool = False
    permanent: bool = False
    aerial_won: bool = False


class Carry(Struct, gc=False):
    end_location: Location | None = None


class Pass(Struct, gc=False):
    recipient: Identified | None = None
    height: Code = BLANK
    end_location: Location | None = None
    type: Code = BLANK
    body_part: Code = BLANK
    outcome: Code = BLANK
    technique: Code = BLANK
    cross: bool = False
    cut_back: bool = False
    through_ball: bool = False
    aerial_won: bool = False


class InFrame(Struct, gc=False):
    teammate: bool
    location: Location | None = None
    player: Someone | None = None
    position: Code = BLANK


class Shot(Struct, gc=False):
    outcome: Code
    type: Code = BLANK
    body_part: Code = BLANK
    technique: Code = BLANK
    statsbomb_xg: Annotated[float, Meta(ge=0, le=1)] | None = None
    end_location: Location | None = None
    key_pass_id: str | None = None
    first_time: bool = False
    aerial_won: bool = False
    deflected: bool = False
    redirect: bool = False
    freeze_frame: list[InFrame] | None = None


class Starter(Struct, gc=False):
    player: Someone
    position: Code = BLANK


class Tactics(Struct, gc=False):
    lineup: list[Starter]
    formation: int | str | None = None


class Event(Struct, gc=False, kw_only=True):
    """In the order of the files, since msgspec looks for each key from where it found the last."""

    id: str
    index: Small = 0
    period: Annotated[int, Meta(ge=1, le=SHOOT_OUT)]
    timestamp: str
    minute: Small | None = None
    type: Code
    possession: Small | None = None
    possession_team: Identified | None = None
    play_pattern: Code = BLANK
    team: Someone
    player: Someone | None = None
    position: Code = BLANK
    location: Location | None = None
    duration: float | None = None
    under_pressure: bool | None = False
    pass_: Pass | None = field(default=None, name="pass")
    carry: Carry | None = None
    shot: Shot | None = None
    tactics: Tactics | None = None
    duel: Detail | None = None
    dribble: Detail | None = None
    interception: Detail | None = None
    clearance: Detail | None = None
    miscontrol: Detail | None = None
    ball_recovery: Detail | None = None
    goalkeeper: Detail | None = None
    foul_committed: Detail | None = None
    bad_behaviour: Detail | None = None
    substitution: Detail | None = None
    player_off: Detail | None = None


class _Decoded(Event, gc=False, kw_only=True):
    def __post_init__(self) -> None:
        """Events share what they have in common, which halves their size and lets more stay in the CPU's cache."""
        shared = _SHARED.setdefault
        self.type, self.team = shared(self.type, self.type), shared(self.team, self.team)
        self.player, self.position = shared(self.player, self.player), shared(self.position, self.position)
        self.play_pattern = shared(self.play_pattern, self.play_pattern)
        self.possession_team = shared(self.possession_team, self.possession_team)


_SHARED: dict[Any, Any] = {}
BODY_PARTS = {"Right Foot": "right_foot", "Left Foot": "left_foot", "Head": "head", "": None}
SENDINGS_OFF = ("Red Card", "Second Yellow")


def decode(content: bytes | str, shape: type[T], kind: str) -> T:
    try:
        return msgspec.json.decode(content, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadFile(f"looks like {kind}, but part of it does not fit: {error}.") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadFile(f"looks like {kind}, but its JSON is broken ({error}). Download it again.") from error


def decode_events(content: bytes | str) -> list[Event]:
    try:
        return cast(list[Event], decode(content, list[_Decoded], "a StatsBomb event file"))
    finally:
        _SHARED.clear()


def qualified(provider_id: int | str) -> str:
    return f"statsbomb:{provider_id}"


def id_of(someone: Someone | None) -> str | None:
    return qualified(someone.id) if someone else None
