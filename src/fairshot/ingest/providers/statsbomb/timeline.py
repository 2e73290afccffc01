"""One match's events in order, on one clock."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fairshot.errors import BadFile
from fairshot.ingest.providers.statsbomb.schema import Event, qualified
from fairshot.tables import SHOOT_OUT, TEXT

_ANY_DAY, _SPACE = pa.scalar("1970-01-01"), pa.scalar(" ")


@dataclass(frozen=True)
class Survey:
    """What one pass over the events finds. Each further pass would cost about as much as all that is done with it."""

    of_type: dict[str, list[int]]  # places among the events
    notable: list[int]  # those with a shot, a line-up, a substitution, a card or an exit
    passes: dict[str, Event]  # by id
    teams: dict[int, str]  # in the order of their first events
    first_events: dict[int, Event]  # of each player
    last_events: dict[int, int]


def survey(events: Sequence[Event]) -> Survey:
    of_type, notable, passes, teams, first, last = defaultdict(list), [], {}, {}, {}, {}
    for at, event in enumerate(events):
        of_type[event.type.name].append(at)
        team = event.team
        teams[team.id] = team.name
        if (player := event.player) is not None:
            if player.id not in first:
                first[player.id] = event
            last[player.id] = at
        if event.pass_ is not None:
            passes[event.id] = event
        if (
            event.shot
            or event.tactics
            or event.substitution
            or event.foul_committed
            or event.bad_behaviour
            or event.player_off
        ):
            notable.append(at)
    return Survey(of_type, notable, passes, teams, first, last)


@dataclass(frozen=True)
class Timeline:
    match_id: str
    events: list[Event]  # without the shoot-out
    survey: Survey
    period: NDArray[np.intp]
    elapsed_s: NDArray[np.float64]
    period_s: NDArray[np.float64]
    length_s: float
    teams: tuple[int, int]  # home, away
    period_ends_s: tuple[float, ...] = ()  # by period, after a zero

    def opponent_id(self, event: Event) -> str:
        home, away = self.teams
        return qualified(away if event.team.id == home else home)


def timeline(match_id: str, events: list[Event]) -> Timeline:
    """Timestamps restart each period and minutes repeat after stoppage time, so periods are laid end to end."""
    played = list({event.id: event for event in events if event.period != SHOOT_OUT}.values())
    period = np.fromiter([event.period for event in played], np.int64)
    order = np.lexsort((np.fromiter([event.index for event in played], np.int64), period))
    if (np.diff(order) < 0).any():
        played, period = [played[at] for at in order], period[order]
    surveyed = survey(played)
    teams = tuple(surveyed.teams)  # the home side's line-up comes first
    if len(teams) != 2:
        raise BadFile(f"has events of {len(teams)} team(s), and a match has two. Upload one whole match per file.")
    if len(surveyed.of_type["Starting XI"]) > 2:
        raise BadFile("holds the line-ups of several matches. Upload one match per file.")
    for event in (*(played[at] for at in surveyed.notable if played[at].shot), *surveyed.passes.values()):
        if event.type.name not in ("Shot", "Pass"):
            raise BadFile(
                f"event {event.id} is a shot or a pass, but its type is {event.type.name!r}. Download it again."
            )
    stamps = pa.array([event.timestamp for event in played], TEXT)
    try:
        times = pc.binary_join_element_wise(_ANY_DAY, stamps, _SPACE).cast(pa.timestamp("us"))
    except pa.ArrowInvalid as error:
        raise BadFile("has a timestamp that is not written as 00:12:34.567.") from error
    seconds = times.view(pa.int64()).to_numpy() / 1e6

    lengths = np.zeros(SHOOT_OUT)
    np.maximum.at(lengths, period, seconds)
    whistles = surveyed.of_type["Half End"]
    lengths[period[whistles]] = seconds[whistles]  # a card or a substitution can come after the whistle
    elapsed = np.cumsum(lengths)[period - 1] + np.minimum(seconds, lengths[period])
    ends_s = tuple(np.cumsum(lengths).tolist())
    return Timeline(match_id, played, surveyed, period, elapsed, seconds, ends_s[-1], (teams[0], teams[1]), ends_s)
