"""An event file: one match."""

import hashlib
import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from fairshot.ingest.actions import table
from fairshot.ingest.assembly import labels
from fairshot.ingest.providers.statsbomb.actions import RECORDED, WON_WITH_A_PASS, key_passes, read_actions
from fairshot.ingest.providers.statsbomb.formations import shapes
from fairshot.ingest.providers.statsbomb.minutes import appearances
from fairshot.ingest.providers.statsbomb.schema import Event, decode_events, id_of, qualified
from fairshot.ingest.providers.statsbomb.shots import freeze_frames, shots
from fairshot.ingest.providers.statsbomb.timeline import Timeline, timeline
from fairshot.ingest.reading import Reading, from_rows
from fairshot.tables import ACTION_TYPES, KICK_OFFS, SHOOT_OUT


def read_events(content: bytes | str, path: str) -> Reading:
    return read_match(decode_events(content), None, path)


def describe(events: list[Event], match_id: str | None, path: str) -> dict[str, Any]:
    """As much of the match's row as any of its events give."""
    fingerprint = qualified(hashlib.sha256(min([event.id for event in events]).encode()).hexdigest()[:12])
    return {
        "match_id": match_id or _id_in_name(path) or fingerprint,
        "fingerprint": fingerprint,
        "provider": "statsbomb",
        "competition": labels.competition_from(path),
        "season": labels.season_from(path),
        "events": len(events),
        "shootout_kicks": sum(event.type.name == "Shot" for event in events if event.period == SHOOT_OUT),
    }


def read_match(
    events: list[Event], match_id: str | None, path: str, filtered: bool = False, recorded: Collection[str] = RECORDED
) -> Reading:
    """In events that were `filtered` by type, a type that is absent was not counted, and is not zero."""
    summary = describe(events, match_id, path)
    match = timeline(summary["match_id"], events)
    read = read_actions(match)
    actions, named = read.actions, key_passes(match, read.actions)
    played = table.action_table(
        actions, read.held, named, match.match_id, "statsbomb", read.ids, actions.time_s, read.duration_s
    )
    absent = set(ACTION_TYPES) - set(played["type"].to_pylist()) if filtered else set()
    absent |= {kind for kind, name in WON_WITH_A_PASS.items() if filtered and not match.survey.of_type[name]}
    if "aerial" not in recorded or (filtered and not all(match.survey.of_type[name] for name in ("Duel", "Clearance"))):
        absent.add("aerial")  # those lost are duels, and those won are marks on other events
    summary |= {
        "home_id": qualified(match.teams[0]),
        "away_id": qualified(match.teams[1]),
        "home_known": not filtered,  # it goes by the order of the line-ups
        "length_s": match.length_s,
        **{column: match.period_ends_s[period - 1] for period, column in KICK_OFFS.items()},
        **table.summary(actions, absent, recorded),
    }
    teams = match.survey.teams
    return Reading(
        "StatsBomb events",
        {
            "matches": from_rows("matches", [summary]),
            "teams": from_rows("teams", ({"team_id": qualified(key), "name": name} for key, name in teams.items())),
            "players": players(match),
            "appearances": appearances(match),
            "shapes": shapes(match),
            "shots": shots(match, actions),
            "freeze_frames": freeze_frames(match),
            "own_goals": own_goals(match),
            "actions": played,
        },
    )


def _id_in_name(path: str) -> str | None:
    """The file does not state its match's id, but StatsBomb names it after it. Years and dates are not ids."""
    numbers = re.findall(r"(?<![0-9])[0-9]{4,7}(?![0-9])", PurePosixPath(path).stem)
    ids = [number for number in numbers if not 1900 <= int(number) <= 2100]
    return qualified(int(ids[0])) if len(ids) == 1 else None


def players(match: Timeline) -> pa.Table:
    people: dict[int, str] = {}
    for at in sorted({*match.survey.notable, *match.survey.last_events.values()}):  # the last spelling of a name wins
        event = match.events[at]
        if event.shot:  # in a table of shots alone, only the freeze frames name the keepers
            seen = [other.player for other in event.shot.freeze_frame or () if other.player and other.player.name]
            people = {player.id: player.name for player in seen} | people
        if event.player:
            people[event.player.id] = event.player.name
        if event.tactics:
            people.update((starter.player.id, starter.player.name) for starter in event.tactics.lineup)
        if event.substitution and (replacement := event.substitution.replacement):
            people[replacement.id] = replacement.name
    return from_rows("players", ({"player_id": qualified(key), "name": name} for key, name in people.items()))


def own_goals(match: Timeline) -> pa.Table:
    """An own goal is two events, one per team. "Own Goal Against" is the one that names the player."""
    return from_rows(
        "own_goals",
        (
            {
                "match_id": match.match_id,
                "team_id": match.opponent_id(match.events[at]),
                "player_id": id_of(match.events[at].player),
                "period": match.events[at].period,
                "minute": match.events[at].minute,
                "elapsed_s": match.elapsed_s[at],
            }
            for at in match.survey.of_type["Own Goal Against"]
        ),
    )
