"""Who was on the pitch when, from the events themselves, so that line-up files are optional."""

from typing import Any

import pyarrow as pa

from fairshot.ingest.providers.statsbomb.schema import SENDINGS_OFF, Event, Someone, id_of
from fairshot.ingest.providers.statsbomb.timeline import Timeline
from fairshot.ingest.reading import from_rows


def appearances(match: Timeline) -> pa.Table:
    """A spell ends at a substitution, a sending-off or a permanent exit. A moment off for treatment is played."""
    spells: dict[int, dict[str, Any]] = {}

    def come_on(event: Event, player: Someone, position: str | None, at_s: float) -> None:
        spells[player.id] = {
            "match_id": match.match_id,
            "team_id": id_of(event.team),
            "player_id": id_of(player),
            "position": position,
            "starter": event.tactics is not None,
            "on_s": at_s,
            "off_s": match.length_s,
            "sent_off": False,
        }

    playing: set[int] = set()
    for at in match.survey.notable:
        event, elapsed = match.events[at], match.elapsed_s[at]
        if event.tactics and event.type.name == "Starting XI":
            for starter in event.tactics.lineup:
                come_on(event, starter.player, _line(starter.position.name), 0.0)
                playing.add(starter.player.id)
        if event.player is None:
            continue
        offence = event.foul_committed or event.bad_behaviour
        sent_off = offence is not None and offence.card.name in SENDINGS_OFF
        leaves = sent_off or event.substitution or (event.player_off and event.player_off.permanent)
        # A card can be shown to someone on the bench, which costs the team nothing.
        if leaves and event.player.id in playing:
            playing.remove(event.player.id)
            spells[event.player.id].update(off_s=elapsed, sent_off=sent_off)
        if event.substitution and (replacement := event.substitution.replacement) and replacement.id not in spells:
            come_on(event, replacement, _line(event.position.name), elapsed)
            playing.add(replacement.id)
    for player, spell in spells.items():
        if not spell["starter"] and (first := match.survey.first_events.get(player)):
            spell["position"] = _line(first.position.name) or spell["position"]
    return from_rows("appearances", spells.values())


def _line(position: str) -> str | None:
    """StatsBomb's 25 positions as four lines. Wingers are forwards, and wing backs defenders."""
    if position.endswith(("Wing", "Forward", "Striker")):
        return "Forward"
    return {"Goalkeeper": "Goalkeeper", "Back": "Defender", "Midfield": "Midfielder"}.get(position.rpartition(" ")[2])
