"""One match in no provider's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import msgspec

from fairshot import tables
from fairshot.errors import BadFile

MARKER = "fairshot_match"


@dataclass(slots=True)
class Play:
    """An action, in canonical words and metres, seen from the acting team. Ids are the provider's own."""

    id: str
    period: int
    period_s: float
    team: str
    player: str | None
    type: str
    result: str | None = None
    start: tuple[float, float] | None = None
    end: tuple[float, float] | None = None
    body_part: str | None = None
    body_part_known: bool = True
    assist: str = "pass"  # what kind of assist a pass would be
    recipient: str | None = None  # where the provider names one
    tags: frozenset[str] = frozenset()  # those of `tables.TAGS` that the provider states
    # For shots.
    outcome: str | None = None
    situation: str | None = None  # unless it is to be worked out from the plays before
    end_y: float | None = None
    end_z: float | None = None
    deflected: bool | None = None
    xg: float | None = None


@dataclass(frozen=True)
class Move:
    """A player comes on, or leaves for good."""

    period: int
    period_s: float
    team: str
    player: str
    comes_on: bool
    sent_off: bool = False
    replaces: str | None = None  # unless it is the team-mate whose leaving is listed just before
    position: str | None = None  # of `tables.DETAILED_POSITIONS`, unless it is that of the player replaced


@dataclass(frozen=True)
class Shape:
    """How a team stands from this moment."""

    period: int
    period_s: float
    team: str
    formation: str | None  # as 4-2-3-1
    positions: dict[str, str | None]  # player -> one of `tables.DETAILED_POSITIONS`


@dataclass
class Game:
    provider: str
    id: str | None
    teams: dict[str, str]  # id -> name, the home side first
    plays: list[Play]  # with the shoot-out, if there was one
    events: int
    unrecorded: tuple[str, ...]
    score: tuple[int, int] | None = None
    day: date | None = None
    competition: str | None = None
    season: str | None = None
    names: dict[str, str] = field(default_factory=dict)
    starters: dict[str, str] = field(default_factory=dict)  # player -> team
    positions: dict[str, str | None] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    whistles_s: dict[int, float] = field(default_factory=dict)  # by period
    carries_recorded: bool = False  # so none are to be added
    # For `wyscout_lists`, which needs the whole dataset. Line-ups by the minute, which are [] if a list may bring them,
    # and shot -> how many signs say that it went in, and its outcome if it did not.
    line_ups: list[dict[str, Any]] | None = None
    doubtful_goals: dict[str, tuple[int, str | None]] = field(default_factory=dict)
    home_known: bool = True
    shapes: list[Shape] = field(default_factory=list)
    # Those of `tables.CONTEXT_TYPES` and `tables.STATED_TAGS` whose absence from this match would mean none.
    recorded: tuple[str, ...] = ()


def met_by(ball: Play | None, period: int, team: str, player: str | None) -> None:
    """A duel or a touch that is no action still shows who received the pass before it."""
    if ball and ball.recipient is None and (ball.period, ball.team) == (period, team) and ball.player != player:
        ball.recipient = player


@contextmanager
def understood_as(kind: str) -> Iterator[None]:
    """A reader takes a provider's file on trust. With a part missing, it fails with whatever Python raises."""
    try:
        yield
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        StopIteration,
        msgspec.DecodeError,
    ) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else f"part of it does not fit: {error}"
        raise BadFile(f"looks like {kind}, but {cause[:200]}. Download it again.") from error


def to_file(game: Game) -> bytes:
    """A dataset is made of files, so a match that was only ever in memory is written as one."""
    return msgspec.json.encode({MARKER: game})


def from_file(content: bytes | str) -> Game:
    with understood_as("a match that Fairshot wrote"):
        game = msgspec.json.decode(content, type=dict[str, Game])[MARKER]
        words = {word for play in game.plays for word in (play.type, play.result, play.body_part, *play.tags)}
        known = {None, *tables.ACTION_TYPES, *tables.RESULTS, *tables.BODY_PARTS, *tables.TAGS}
        if game.provider not in tables.PROVIDERS or not words <= known:
            raise ValueError("its provider, or a word for an action, is not known")
        return game
