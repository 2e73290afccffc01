"""Seasons of simulated matches."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from fairshot import tables
from fairshot.simulation.clubs import Club, clubs
from fairshot.simulation.match import Match
from fairshot.simulation.styles import drawn

COMPETITION = "Simulated League"
_FIRST_YEAR = 2023


def league(
    seed: int, teams: int = 12, seasons: int = 2, skill_sd: float = 0.35, styles: bool = False, rounds_left: int = 0
) -> dict[str, pd.DataFrame]:
    """The canonical tables of a league in which everyone meets home and away each season.

    `players.true_skill` is each player's finishing in log-odds, and `shots.provider_xg` the true chance of an
    average finisher. The same seed gives the same league. With `styles`, each club has a way of playing of its own.
    The last season stops with `rounds_left` to play, which are in `unplayed`.
    """
    rng = random.Random(seed)
    members = clubs(rng, teams, skill_sd)
    if styles:
        members = [replace(club, style=drawn(rng)) for club in members]
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    actions = []
    for year in range(_FIRST_YEAR, _FIRST_YEAR + seasons):
        for week, home, away in _fixtures(members):
            fixture = {
                "match_id": f"simulated:m{len(rows['matches']) + len(rows['unplayed']) + 1}",
                "provider": tables.SIMULATED,
                "competition": COMPETITION,
                "season": f"{year}/{year + 1}",
                "date": datetime(year, 8, 12) + timedelta(weeks=week),
                "home_id": home.id,
                "away_id": away.id,
            }
            if year == _FIRST_YEAR + seasons - 1 and week >= 2 * (teams - 1) - rounds_left:
                rows["unplayed"].append(fixture)
                continue
            match = Match(rng, str(fixture["match_id"]), home, away)
            match.play()
            actions.append(pd.DataFrame(match.rows.pop("actions")).astype({"body_part": "str", "recipient_id": "str"}))
            for name, table in match.rows.items():
                rows[name] += table
            rows["matches"].append(
                fixture
                | {
                    "home_score": match.home.goals,
                    "away_score": match.away.goals,
                    "length_s": match.now_s,
                    "kick_off_2_s": match.period_start_s,
                    "events": len(actions[-1]),
                    "actions": len(actions[-1]),
                    "context_actions": actions[-1]["type"].isin(tables.CONTEXT_TYPES).sum(),
                    "shootout_kicks": 0,
                }
            )
    rows["teams"] = [{"team_id": club.id, "name": club.name} for club in members]
    rows["players"] = [{"player_id": p.id, "name": p.name, "true_skill": p.skill} for c in members for p in c.squad]
    by_name = {name: tables.conform(name, pd.DataFrame(rows[name])) for name in tables.SCHEMAS if name != "actions"}
    return by_name | {"actions": tables.conform("actions", pd.concat(actions, ignore_index=True))}


def _fixtures(members: list[Club]) -> Iterator[tuple[int, Club, Club]]:
    """The circle method: one club stays put while the others turn round it, a step a week."""
    fixed, *turning = members
    for leg in range(2):
        for step in range(len(turning)):
            circle = [fixed, *turning[step:], *turning[:step]]
            for place in range(len(circle) // 2):
                pair = circle[place], circle[-1 - place]
                home, away = pair if (step + leg) % 2 else pair[::-1]
                yield leg * len(turning) + step, home, away
