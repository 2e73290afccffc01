"""Making do with less than an event file: a table without line-ups, or one of shots alone."""

from collections.abc import Collection
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.ingest.providers.statsbomb import events, shots
from fairshot.ingest.providers.statsbomb.schema import Event, Starter, Tactics, qualified
from fairshot.ingest.providers.statsbomb.timeline import Timeline, survey
from fairshot.ingest.reading import Reading, from_columns, from_rows

# A column of the shots -> the headings of which it needs one.
_NEEDS = {
    "period": ("period",),
    "period_s": ("period",),
    "first_time": ("shotfirsttime", "firsttime"),
    "under_pressure": ("underpressure",),
    "deflected": ("shotdeflected", "deflected"),
}


def with_starters(played: list[Event]) -> list[Event]:
    """Whoever plays without having come on started, in the position of their first event."""
    newcomers = {e.substitution.replacement.id for e in played if e.substitution and e.substitution.replacement}
    starters: dict[int, dict[int, Starter]] = {event.team.id: {} for event in played}
    for event in played:
        if event.player and event.player.id not in newcomers and (event.location or event.substitution):
            starters[event.team.id].setdefault(event.player.id, Starter(event.player, event.position))
    return [
        msgspec.structs.replace(
            event, tactics=Tactics(list(starters[event.team.id].values()), (event.tactics or Tactics([])).formation)
        )
        if event.type.name == "Starting XI"
        else event
        for event in played
    ]


def read_shots(played: list[Event], match_id: str | None, path: str, headings: Collection[str]) -> Reading:
    """What only the events before a shot could tell is missing, and a restart's label lasts the whole possession."""
    summary: dict[str, Any] = events.describe(played, match_id, path) | {"events": None}
    kept = list({event.id: event for event in played if event.period != tables.SHOOT_OUT}.values())
    teams = sorted({event.team.id for event in played})
    seconds = pd.to_timedelta([event.timestamp for event in kept]).total_seconds().to_numpy()
    period = np.array([event.period for event in kept], np.intp)
    match = Timeline(summary["match_id"], kept, survey(kept), period, seconds, seconds, np.nan, (teams[0], teams[-1]))
    table = shots.shots(match).to_pandas()
    taken = [event for event in kept if event.type.name == "Shot"]
    assisted = np.array([bool(event.shot and event.shot.key_pass_id) for event in taken], dtype=bool)
    says_who_assisted = {"shotkeypassid", "keypassid"} & set(headings)
    table = table.assign(
        opponent_id=table["opponent_id"].where(table["opponent_id"] != table["team_id"]),
        assist=table["assist"].mask((table["assist"] == "none") & (assisted | (not says_who_assisted))),
        lead_up=table["lead_up"].mask(table["lead_up"] == "none"),
        elapsed_s=np.nan,
        carry_m=np.nan,
        **{column: np.nan for column, needs in _NEEDS.items() if not set(needs) & set(headings)},
    )
    sides = {"home_id": qualified(teams[0]), "away_id": qualified(teams[1]) if teams[1:] else None}
    summary["home_known"] = False
    names = {event.team.id: event.team.name for event in played}
    own_goals = events.own_goals(match).to_pandas().assign(elapsed_s=np.nan)
    own_goals = own_goals if "period" in headings else own_goals.drop(columns="period")
    return Reading(
        "",
        {
            "matches": from_rows("matches", [summary | sides]),
            "teams": from_rows("teams", ({"team_id": qualified(key), "name": name} for key, name in names.items())),
            "players": events.players(match),
            "shots": from_columns("shots", table),
            "freeze_frames": shots.freeze_frames(match),
            "own_goals": from_columns("own_goals", own_goals if teams[1:] else own_goals[:0]),
        },
    )
