"""One match's events in order, on one clock."""

from dataclasses import dataclass
from operator import attrgetter

from fairshot.errors import BadFile
from fairshot.ingest.statsbomb.schema import SHOOT_OUT, Event, qualified


@dataclass(frozen=True)
class Timeline:
    match_id: str
    events: list[Event]  # without the shoot-out
    elapsed_s: list[float]
    length_s: float
    teams: tuple[int, int]  # home, away

    def opponent_id(self, event: Event) -> str:
        home, away = self.teams
        return qualified(away if event.team.id == home else home)


def timeline(match_id: str, events: list[Event]) -> Timeline:
    """Timestamps restart each period and minutes repeat after stoppage time, so periods are laid end to end."""
    unique = {event.id: event for event in events if event.period != SHOOT_OUT}
    played = sorted(unique.values(), key=attrgetter("period", "index"))
    teams = tuple(dict.fromkeys(event.team.id for event in played))  # the home side's line-up comes first
    if len(teams) != 2:
        raise BadFile(f"has events of {len(teams)} team(s), and a match has two. Upload one whole match per file.")
    if sum(event.type.name == "Starting XI" for event in played) > 2:
        raise BadFile("holds the line-ups of several matches. Upload one match per file.")
    try:
        in_period = [int(e.timestamp[:2]) * 3600 + int(e.timestamp[3:5]) * 60 + float(e.timestamp[6:]) for e in played]
    except ValueError as error:
        raise BadFile(f"has a timestamp that is not written as 00:12:34.567 ({error}).") from error

    last: dict[int, float] = {}
    whistles: dict[int, float] = {}
    for event, seconds in zip(played, in_period, strict=True):
        if seconds >= last.get(event.period, 0):
            last[event.period] = seconds
        if event.type.name == "Half End":
            whistles[event.period] = seconds
    lengths = last | whistles
    starts = {period: sum(length for earlier, length in lengths.items() if earlier < period) for period in lengths}
    elapsed = [starts[e.period] + min(s, lengths[e.period]) for e, s in zip(played, in_period, strict=True)]
    return Timeline(match_id, played, elapsed, sum(lengths.values()), (teams[0], teams[1]))
