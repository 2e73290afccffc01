"""Formats that come as two files, the events and the match's details, and how the two find each other."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date

from fairshot.ingest.reading import Reading, from_rows

# Provider -> what its two files are called, the events first.
FILES = {
    "opta": ("Opta F24 event file", "Opta F7 match file"),
    "statsperform": ("Stats Perform MA3 event file", "Stats Perform MA1 match file"),
    "sportec": ("Sportec event file", "Sportec match information file"),
    "impect": ("Impect event file", "Impect line-up file"),
}
_XML_ROOTS = {"Games": "opta", "SoccerFeed": "opta", "PutDataRequest": "sportec", "matchInfo": "statsperform"}


@dataclass(frozen=True)
class Half:
    """One of the two files, and what it says about its match."""

    provider: str
    has_events: bool
    match: str | None
    teams: str = ""
    day: str | None = None

    @property
    def kind(self) -> str:
        return FILES[self.provider][not self.has_events]

    def goes_with(self, other: "Half") -> bool:
        """By the match's id. Without ids, by the teams and the day, which may differ by one with the time zone."""
        if self.provider != other.provider or self.has_events == other.has_events:
            return False
        if self.match and other.match:
            return self.match == other.match
        apart = abs(date.fromisoformat(self.day) - date.fromisoformat(other.day)).days if self.day and other.day else 0
        return self.teams == other.teams and apart <= 1

    def lacks(self) -> str:
        match = f"match {self.match}" if self.match else "the same match"
        return (
            f"is the {self.kind} of a pair, and needs the {FILES[self.provider][self.has_events]} of {match}. "
            "Upload the two together."
        )


def provider_of_xml(head: str) -> str | None:
    tag = re.search(rf"<({'|'.join(_XML_ROOTS)})[\s>]", head) if head.startswith("<") else None
    return tag and _XML_ROOTS[tag[1]]


def read_half(provider: str, content: bytes, path: str) -> Reading | None:
    """None for the provider's other feeds, such as tracking data."""
    from fairshot.ingest.providers.game import understood_as

    with understood_as(f"a file of {FILES[provider][0].removesuffix(' event file')}'s"):
        by_content = {"opta": _opta, "statsperform": _stats_perform, "sportec": _sportec}
        half = by_content[provider](content) if provider in by_content else _impect(content, path)
        return Reading(half.kind, {"halves": from_rows("halves", [asdict(half)])}) if half else None


def read_pair(provider: str, events: bytes, details: bytes, path: str) -> Reading:
    from fairshot.ingest.exports import impect
    from fairshot.ingest.providers import game, game_tables, opta, sportec

    readers = {"opta": opta.opta_game, "statsperform": opta.stats_perform_game, "sportec": sportec.sportec_game}
    with game.understood_as(f"one of a pair of {' and '.join(FILES[provider])}"):
        if provider not in readers:
            return impect.read_match(FILES[provider][0], events, details, path)
        return game_tables.as_reading(FILES[provider][0], [readers[provider](events, details)], path)


def _opta(content: bytes) -> Half | None:
    from fairshot.ingest.providers import seasons, xml

    root = xml.parse(content)
    if root.find("Game/Event") is not None:
        game = root.find("Game")
        day = seasons.day_in(game.get("game_date") or game.find("Event").get("timestamp"))
        return Half(
            "opta",
            True,
            game.get("id"),
            _teams(e.get("team_id") for e in game.iter("Event")),
            str(day) if day else None,
        )
    if root.find("SoccerDocument/MatchData/TeamData/PlayerLineUp") is None:
        return None
    match = root.find("SoccerDocument")
    teams = _teams(side.get("TeamRef").lstrip("t") for side in match.iterfind("MatchData/TeamData"))
    day = seasons.day_in(match.findtext(".//MatchInfo/Date"))
    return Half("opta", False, match.get("uID", "").lstrip("f") or None, teams, str(day) if day else None)


def _stats_perform(content: bytes) -> Half | None:
    from fairshot.ingest.providers import opta, xml

    if opta.is_xml(content):
        parts = {name for name in ("event", "lineUp") if xml.parse(content).find(f".//{{*}}{name}") is not None}
    else:
        parts = json.loads(content).get("liveData", {}).keys() & {"event", "lineUp"}
    return Half("statsperform", "event" in parts, str(opta.match_info(content)["id"])) if parts else None


def _sportec(content: bytes) -> Half | None:
    from fairshot.ingest.providers import xml

    root = xml.parse(content)
    for has_events, place in ((True, "Event"), (False, "MatchInformation/General")):
        if (part := root.find(place)) is not None:
            return Half("sportec", has_events, part.attrib["MatchId"])
    return None


def _impect(content: bytes, path: str) -> Half:
    """Its events name their match only in the file's name, as events_122993.json."""
    from fairshot.ingest.exports import impect

    parsed = impect.unwrapped(json.loads(content))
    if isinstance(parsed, dict):
        return Half(
            "impect", False, str(parsed["id"]), _teams(str(parsed[it]["id"]) for it in ("squadHome", "squadAway"))
        )
    number = re.search(r"(?i)(?:events?_|/|^)(\d{5,})\D*$", path)
    return Half("impect", True, number and number[1], _teams(str(event["squadId"] or "") for event in parsed))


def _teams(ids: Iterable[str | None]) -> str:
    return " ".join(sorted(set(filter(None, ids))))
