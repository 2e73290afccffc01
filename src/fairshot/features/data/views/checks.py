"""What looks wrong in the data."""

from dataclasses import dataclass

import pandas as pd

from fairshot import match_clock
from fairshot.features.data.analysis.checks import Checks
from fairshot.presentation.view import PLAYER, TEAM, Column, Table
from fairshot.presentation.wording import count

_SHOT_COLUMNS = [
    Column("day", "Date"),
    Column("team", "Team", link=TEAM),
    Column("opponent", "Opponent", link=TEAM.by("opponent_id")),
    Column("player", "Player", link=PLAYER),
    Column("clock", "Minute"),
    Column("x", "x", "%.1f", "Metres from the team's own goal line."),
    Column("y", "y", "%.1f", "Metres from the attacker's right touchline."),
    Column("goal", "Goal", "%d"),
]


@dataclass(frozen=True)
class Problem:
    """Shots that are kept until the analyst says otherwise."""

    table: Table
    reason: str  # for leaving them out


def problems(checked: Checks) -> list[Problem]:
    listed = [
        (
            checked.repeats,
            "Repeated rows",
            "a repeated row",
            "Each says the same as an earlier row. They count, since a rebound can look just like the first shot.",
        ),
        (
            checked.own_half,
            "Shots from the team's own half",
            "from the wrong half",
            "A few are real. Several in one match mean that its ends are the wrong way round.",
        ),
        (
            checked.stray_penalties,
            "Penalties away from the spot",
            "a penalty away from the spot",
            "If all of them are, the sheet's coordinates are probably mapped wrongly.",
        ),
    ]
    return [
        Problem(
            Table(title, _dated(rows).assign(clock=match_clock.minute_labels(rows)), _SHOT_COLUMNS, caption, "shot_id"),
            reason,
        )
        for rows, title, reason, caption in listed
        if len(rows)
    ]


def notes(checked: Checks) -> list[str]:
    """A line for each check that found something."""
    lines = [
        (len(checked.repeats), "row repeats", "rows repeat", "an earlier one, and may be a second shot or a slip"),
        (len(checked.own_half), "shot is", "shots are", "from the team's own half"),
        (len(checked.stray_penalties), "penalty is", "penalties are", "not on the spot"),
        (checked.without_frame, "shot has", "shots have", "no freeze frame where others do, so xG knows less there"),
        (len(checked.spellings), "pair of names", "pairs of names", "may be one player or team, spelt two ways"),
    ]
    return [f"{count(number, one, several)} {what}." for number, one, several, what in lines if number]


def _dated(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(day=rows["date"].dt.strftime("%Y-%m-%d"))
