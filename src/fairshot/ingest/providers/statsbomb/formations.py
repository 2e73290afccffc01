"""The line-ups, the changes of shape and the substitutions."""

import pyarrow as pa

from fairshot import tables
from fairshot.ingest.actions.shapes import Stated, Substitution, shape_table
from fairshot.ingest.providers.statsbomb.timeline import Timeline

_NAMES = (
    *("Goalkeeper", "Right Back", "Right Center Back", "Center Back", "Left Center Back", "Left Back"),
    *("Right Wing Back", "Left Wing Back"),
    *("Right Defensive Midfield", "Center Defensive Midfield", "Left Defensive Midfield"),
    *("Right Midfield", "Right Center Midfield", "Center Midfield", "Left Center Midfield", "Left Midfield"),
    *("Right Wing", "Right Attacking Midfield", "Center Attacking Midfield", "Left Attacking Midfield", "Left Wing"),
    *("Right Center Forward", "Center Forward", "Left Center Forward", "Secondary Striker"),
)
_POSITIONS = dict(zip(_NAMES, tables.DETAILED_POSITIONS, strict=True)) | {"Striker": "ST"}


def shapes(match: Timeline) -> pa.Table:
    changes: list[Stated | Substitution] = []
    for at in (*match.survey.of_type["Starting XI"], *match.survey.of_type["Tactical Shift"]):
        event = match.events[at]
        at_s = 0.0 if event.type.name == "Starting XI" else float(match.elapsed_s[at])
        formation = "-".join(filter(str.isdigit, str(event.tactics and event.tactics.formation)))
        listed = {it.player.id: it.position.name for it in event.tactics.lineup} if event.tactics else {}
        positions = {player: _POSITIONS.get(name) for player, name in (listed or _seen_after(match, at)).items()}
        changes.append(Stated(at_s, event.team.id, formation or None, positions))
    for at in match.survey.of_type["Substitution"]:
        event = match.events[at]
        if event.player and event.substitution and (newcomer := event.substitution.replacement):
            changes.append(Substitution(float(match.elapsed_s[at]), event.team.id, event.player.id, newcomer.id))
    return shape_table(match.match_id, "statsbomb", changes)


def _seen_after(match: Timeline, at: int) -> dict[int, str]:
    """A table does not list who stands where after a change, but each player's next event does."""
    team, seen = match.events[at].team.id, dict[int, str]()
    for event in match.events[at + 1 :]:
        if event.team.id == team and event.type.name == "Tactical Shift":
            break
        if event.team.id == team and event.player:
            seen.setdefault(event.player.id, event.position.name)
    return seen
