"""One match's events in order, on one clock."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fairshot.errors import BadFile
from fairshot.ingest.statsbomb.schema import Event, qualified
from fairshot.tables import SHOOT_OUT


@dataclass(frozen=True)
class Timeline:
    match_id: str
    events: list[Event]  # without the shoot-out
    elapsed_s: list[float]
    period_s: NDArray[np.float64]
    length_s: float
    teams: tuple[int, int]  # home, away

    def opponent_id(self, event: Event) -> str:
        home, away = self.teams
        return qualified(away if event.team.id == home else home)


def timeline(match_id: str, events: list[Event]) -> Timeline:
    """Timestamps restart each period and minutes repeat after stoppage time, so periods are laid end to end."""
    unique = {event.id: event for event in events if event.period != SHOOT_OUT}
    played = sorted(unique.values(), key=attrgetter("period", "index"))
    teams = tuple(dict.fromkeys(map(attrgetter("team.id"), played)))  # the home side's line-up comes first
    if len(teams) != 2:
        raise BadFile(f"has events of {len(teams)} team(s), and a match has two. Upload one whole match per file.")
    kinds = [event.type.name for event in played]
    if kinds.count("Starting XI") > 2:
        raise BadFile("holds the line-ups of several matches. Upload one match per file.")
    for event in played:
        if (event.shot or event.pass_) and event.type.name not in ("Shot", "Pass"):
            raise BadFile(
                f"event {event.id} is a shot or a pass, but its type is {event.type.name!r}. Download it again."
            )
    try:
        times = pa.array([f"1970-01-01 {event.timestamp}" for event in played]).cast(pa.timestamp("us"))
    except pa.ArrowInvalid as error:
        raise BadFile("has a timestamp that is not written as 00:12:34.567.") from error
    seconds = times.cast(pa.int64()).to_numpy() / 1e6
    period = np.array([event.period for event in played])

    lengths = np.zeros(SHOOT_OUT)
    np.maximum.at(lengths, period, seconds)
    whistles = [at for at, kind in enumerate(kinds) if kind == "Half End"]
    lengths[period[whistles]] = seconds[whistles]  # a card or a substitution can come after the whistle
    elapsed = np.cumsum(lengths)[period - 1] + np.minimum(seconds, lengths[period])
    return Timeline(match_id, played, elapsed.tolist(), seconds, float(np.cumsum(lengths)[-1]), (teams[0], teams[1]))
