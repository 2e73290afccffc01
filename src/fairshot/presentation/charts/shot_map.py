"""Shots on the attacking half, goal at the top, with each shot's details on hover."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairshot import match_clock, pitch
from fairshot.presentation.charts import marks, pitch_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

MOST_SHOTS = 1_000
_ENDINGS = {
    -1: Style(theme.GREY, "Outcome not known", "square", hollow=True),
    0: Style(theme.GREY, "No goal", hollow=True),
    1: Style(theme.BLUE, "Goal"),
}


def shot_map(
    shots: pd.DataFrame, height: int = 380, over: Sequence[Spec] = (), reach_x: float = pitch.LENGTH_M
) -> Spec:
    """`shots` carries names, as from `names.with_names`. If it has `xg`, that sets each marker's area.

    The layers `over` have the pitch's y as their x. The pitch is shown at least as far back as `reach_x`.
    """
    shots = _placed(shots)
    nearest = min(pitch.LENGTH_M - 38, shots["x"].min() - 2) if len(shots) else pitch.LENGTH_M / 2
    crowded, endings = len(shots) > 400, shots["goal"].fillna(-1)
    px = np.maximum(26 * np.sqrt(shots["xg"].fillna(0)), 4) if "xg" in shots else 5 if crowded else 9
    opacity = np.where(crowded & (endings < 1), 0.55, 0.85)
    dots = marks.dots(shots["y"], shots["x"], [_ENDINGS[it] for it in endings], px, opacity, **_details(shots))
    # Seen from behind the attacker, whose right touchline is y = 0.
    across, up = (pitch.WIDTH_M + 1, -1), (min(nearest, reach_x), pitch.LENGTH_M + 2.5)
    return theme.to_scale([*pitch_map.attacking_end(), dots, *over], height, across, up)


def both_ends(shots: pd.DataFrame, team_id: str, names: tuple[str, str], colours: tuple[str, str]) -> Spec:
    """A match on the whole pitch: the team attacks to the right, and its opponent to the left. Goals are filled."""
    shots = _placed(shots).sort_values("team_id", key=lambda ids: ids != team_id, kind="stable")
    ours, sides = shots["team_id"] == team_id, ((colours[1], names[1]), (colours[0], names[0]))
    x, y = shots["x"].where(ours, pitch.LENGTH_M - shots["x"]), shots["y"].where(ours, pitch.WIDTH_M - shots["y"])
    styles = [Style(*sides[own], hollow=goal != 1) for own, goal in zip(ours, shots["goal"].fillna(0), strict=True)]
    px = np.maximum(30 * np.sqrt(shots["xg"].fillna(0)), 5)
    return pitch_map.whole([marks.dots(x, y, styles, px, 0.85, **_details(shots))])


def _placed(shots: pd.DataFrame) -> pd.DataFrame:
    """Goals come last, and so lie on top."""
    placed = shots.dropna(subset=["x", "y"])
    return placed.assign(clock=match_clock.minute_labels(placed)).sort_values(
        "goal", kind="stable", na_position="first"
    )


def _details(shots: pd.DataFrame) -> dict[str, list[str]]:
    def told(shot: Any) -> str:
        teams = " v ".join(str(team) for team in (shot.team, shot.opponent) if pd.notna(team))
        when = "" if pd.isna(shot.minute) else f"{shot.clock}′"
        day = "" if pd.isna(shot.date) else f"{shot.date:%d %b %Y}"
        xg = f"xG {shot.xg:.2f}" if pd.notna(getattr(shot, "xg", None)) else ""
        return theme.text(", ".join(filter(None, (teams, when, day, xg))))

    players = [theme.text(player) if pd.notna(player) else "" for player in shots["player"]]
    ids = {"id": list(shots["shot_id"])} if "shot_id" in shots else {}
    return {"heading": players, "hover": list(map(told, shots.itertuples()))} | ids
