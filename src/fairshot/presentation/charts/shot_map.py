"""Shots on the attacking half, goal at the top, with each shot's details on hover."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairshot import match_clock, pitch
from fairshot.presentation.charts import theme

MOST_SHOTS = 1_000
_ENDINGS = (
    (-1, "Outcome not known", theme.GREY, "square-open"),
    (0, "No goal", theme.GREY, "circle-open"),
    (1, "Goal", theme.BLUE, "circle"),
)


def shot_map(shots: pd.DataFrame, height: int = 380) -> go.Figure:
    """`shots` carries names, as from `names.with_names`. If it has `xg`, that sets each marker's area."""
    shots = _placed(shots)
    sized = "xg" in shots
    nearest = min(pitch.LENGTH_M - 38, shots["x"].min() - 2) if len(shots) else pitch.LENGTH_M / 2
    chart = theme.figure(
        height,
        # Seen from behind the attacker, whose right touchline is y = 0.
        xaxis={"range": [pitch.WIDTH_M + 1, -1], "visible": False, "constrain": "domain"},
        yaxis={"range": [nearest, pitch.LENGTH_M + 2.5], "visible": False, "scaleanchor": "x", "constrain": "domain"},
    )
    chart.update_yaxes(constraintoward="top").add_scatter(
        **markings(), mode="lines", line={"color": theme.FAINT, "width": 1.3}, hoverinfo="skip", showlegend=False
    )
    crowded = len(shots) > 400
    for goal, name, colour, symbol in _ENDINGS:
        group = shots[shots["goal"].fillna(-1) == goal]
        if group.empty and (goal < 0 or shots["goal"].isna().any()):
            continue
        chart.add_scatter(
            x=group["y"],
            y=group["x"],
            mode="markers",
            name=name,
            marker={
                "color": colour,
                "symbol": symbol,
                "size": np.maximum(26 * np.sqrt(group["xg"]), 4) if sized else 5 if crowded else 9,
                "opacity": 0.55 if crowded and goal < 1 else 0.85,
            },
            hoverinfo="text",
            hovertext=[_details(shot, sized) for shot in group.itertuples()],
        )
    return chart.update_layout(legend_itemsizing="constant")


def both_ends(shots: pd.DataFrame, team_id: str, names: tuple[str, str]) -> go.Figure:
    """A match on the whole pitch: the team attacks to the right, and its opponent to the left. Goals are filled."""
    shots, half = _placed(shots), markings()
    chart = theme.figure(
        380,
        xaxis={"range": [-2.5, pitch.LENGTH_M + 2.5], "visible": False, "constrain": "domain"},
        yaxis={"range": [-1, pitch.WIDTH_M + 1], "visible": False, "scaleanchor": "x", "constrain": "domain"},
    )
    chart.add_scatter(
        x=[*half["y"], *(None if along is None else pitch.LENGTH_M - along for along in half["y"])],
        y=2 * half["x"],
        mode="lines",
        line={"color": theme.FAINT, "width": 1.3},
        hoverinfo="skip",
        showlegend=False,
    )
    ours = shots["team_id"] == team_id
    turned = shots.assign(x=pitch.LENGTH_M - shots["x"], y=pitch.WIDTH_M - shots["y"])
    for side, name, colour in zip((shots[ours], turned[~ours]), names, (theme.BLUE, theme.ORANGE), strict=True):
        for at, (goal, group) in enumerate(side.groupby(side["goal"] == 1)):
            chart.add_scatter(
                x=group["x"],
                y=group["y"],
                mode="markers",
                name=theme.text(name),
                showlegend=at == 0,
                marker={
                    "color": colour,
                    "symbol": "circle" if goal else "circle-open",
                    "size": np.maximum(30 * np.sqrt(group["xg"]), 5),
                    "opacity": 0.85,
                    "line": {"width": 0 if goal else 1.5},
                },
                hoverinfo="text",
                hovertext=[_details(shot, True) for shot in group.itertuples()],
            )
    return chart.update_layout(legend_itemsizing="constant", showlegend=True)


def _placed(shots: pd.DataFrame) -> pd.DataFrame:
    placed = shots.dropna(subset=["x", "y"])
    return placed.assign(clock=match_clock.minute_labels(placed))


def _details(shot: pd.Series, with_xg: bool) -> str:
    who = f"<b>{theme.text(shot.player)}</b><br>" if pd.notna(shot.player) else ""
    when = "" if pd.isna(shot.minute) else f", {shot.clock}′"
    day = "" if pd.isna(shot.date) else f"<br>{shot.date:%d %b %Y}"
    teams = " v ".join(theme.text(team) for team in (shot.team, shot.opponent) if pd.notna(team))
    return f"{who}{teams}{when}{day}" + (f"<br>xG {shot.xg:.2f}" if with_xg else "")


def markings() -> dict[str, list[float | None]]:
    def box(depth_m: float, half_width_m: float) -> list[tuple[float, float]]:
        left, right, near = pitch.CENTRE_Y + half_width_m, pitch.CENTRE_Y - half_width_m, pitch.LENGTH_M - depth_m
        return [(left, pitch.LENGTH_M), (left, near), (right, near), (right, pitch.LENGTH_M)]

    def arc(radius_m: float, half_turn: float) -> list[tuple[float, float]]:
        turns, spot = np.linspace(-half_turn, half_turn, 20), pitch.LENGTH_M - pitch.PENALTY_SPOT_M
        return list(zip(pitch.CENTRE_Y + radius_m * np.sin(turns), spot - radius_m * np.cos(turns), strict=True))

    post = pitch.GOAL_WIDTH_M / 2
    lines = [
        [(0, pitch.LENGTH_M), (pitch.WIDTH_M, pitch.LENGTH_M)],
        *(box(depth, pitch.CENTRE_Y) for depth in (pitch.LENGTH_M / 2, pitch.LENGTH_M)),
        *(box(depth, post + depth) for depth in (pitch.BOX_M, pitch.SIX_YARD_M)),
        box(-1.8, post),
        arc(9.15, np.arccos((pitch.BOX_M - pitch.PENALTY_SPOT_M) / 9.15)),
        arc(0.15, np.pi),
    ]
    points = [point for line in lines for point in (*line, (None, None))]
    return {"x": [across for across, _ in points], "y": [along for _, along in points]}
