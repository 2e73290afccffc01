"""Opta's feeds as JSON: F24's events, and the names in F7 and F9, in one file or in several."""

from collections.abc import Iterator
from typing import Any

from fairshot.ingest.assembly import labels
from fairshot.ingest.providers import game_tables, opta_events, seasons
from fairshot.ingest.providers.game import Game, understood_as
from fairshot.ingest.providers.opta_events import OptaEvent
from fairshot.ingest.reading import Reading, from_rows, joined

Node = dict[str, Any]

_LINE_UP, _PLAYERS = 34, 30


def read(parsed: Any, path: str) -> Reading | None:
    """A file is one feed, or a list of downloads with a feed under each `data`."""
    listed = parsed if isinstance(parsed, list) else [parsed]
    feeds = [feed for it in listed if isinstance(it, dict) and isinstance(feed := it.get("data", it), dict)]
    with understood_as("an Opta feed"):
        games = [game for feed in feeds for game in _under(feed, "Games", "Game") if "Event" in game]
        documents = [
            document
            for feed in feeds
            for name in ("Soccer", "Opta")
            for document in _under(feed, f"{name}Feed", f"{name}Document")
        ]
        readings = [_names(documents)] if documents else []
        if games:
            readings.append(game_tables.as_reading("Opta F24 events", [_game(it, documents) for it in games], path))
    return joined(readings[-1].format, readings) if readings else None


def _under(node: Node, name: str, *deeper: str) -> Iterator[Node]:
    """The feeds are XML turned into JSON: a lone child is no list, and attributes are marked in several ways."""
    children = node.get(name) or []
    for child in (it for it in (children if isinstance(children, list) else [children]) if isinstance(it, dict)):
        plain = {key.lstrip("@_-"): value for key, value in child.items()} | child.get("@attributes", {})
        yield from _under(plain, *deeper) if deeper else [plain]


def _game(header: Node, documents: list[Node]) -> Game:
    events = list(map(_event, _under(header, "Event")))
    match = str(header.get("id") or (documents[0].get("uID", "") if documents else "")).lstrip("f") or None
    told = {side: (header.get(f"{side}_team_id"), header.get(f"{side}_score")) for side in ("home", "away")} | {
        side["Side"].lower(): (side["TeamRef"].lstrip("t"), side.get("Score"))
        for document in documents
        if str(document.get("uID", "")).lstrip("f") in (match, "")
        for side in _under(document, "MatchData", "TeamData")
    }
    sides = {str(team): header.get(f"{side}_team_name", "") for side, (team, _) in told.items() if team}
    scores = [int(goals) for _, goals in told.values() if goals not in (None, "")]
    day, season = header.get("game_date"), str(header.get("season_name") or "").removeprefix("Season ")
    game = Game(
        "opta",
        match,
        sides or dict.fromkeys(sorted({event.contestant_id for event in events}), ""),
        [],
        0,
        opta_events.UNRECORDED,
        (scores[0], scores[1]) if sides and len(scores) == 2 else None,
        seasons.day_in(day.get("locale") if isinstance(day, dict) else day),
        header.get("competition_name"),
        labels.season_from(season.replace("/", "-")) or season or None,
        home_known=bool(sides),
    )
    for event in (it for it in events if it.type_id == _LINE_UP):
        squad = [player.strip() for player in event.qualifiers.get(_PLAYERS, "").split(",") if player.strip()]
        game.names |= dict.fromkeys(squad, "")
        game.starters |= dict.fromkeys(squad[:11], event.contestant_id)  # the bench is listed last
    return opta_events.with_events(game, events)


def _event(event: Node) -> OptaEvent:
    return OptaEvent(
        id=str(event["id"]),
        type_id=int(event["type_id"]),
        period_id=int(event["period_id"]),
        time_min=int(event["min"]),
        time_sec=int(event["sec"]),
        x=float(event["x"]),
        y=float(event["y"]),
        contestant_id=str(event["team_id"]),
        player_id=str(event["player_id"]) if event.get("player_id") else None,
        outcome=None if event.get("outcome") is None else int(event["outcome"]),
        qualifiers={int(mark["qualifier_id"]): str(mark.get("value", "")) for mark in _under(event, "Q")},
    )


def _names(documents: list[Node]) -> Reading:
    squads = [team for document in documents for team in _under(document, "Team") if "uID" in team]
    teams = [
        {"team_id": f"opta:{it['uID'].lstrip('t')}", "name": it.get("Name") or it.get("nameObj", {}).get("name")}
        for it in squads
    ]
    players = [
        {"player_id": f"opta:{player['uID'].lstrip('p')}", "name": _known_as(name)}
        for team in squads
        for player in _under(team, "Player")
        for name in _under(player, "PersonName")
    ]
    return Reading("Opta names", {"teams": from_rows("teams", teams), "known_as": from_rows("known_as", players)})


def _known_as(name: Node) -> str:
    parts = {key.lower(): value for key, value in (name.get("nameObj", {}) | name).items()}
    return str(parts.get("known") or " ".join(filter(None, (parts.get("first"), parts.get("last")))))
