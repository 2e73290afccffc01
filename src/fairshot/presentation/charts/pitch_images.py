"""Still pictures of the pitch, drawn by mplsoccer. Each brings its own background, so it suits either theme."""

import functools
import io
import textwrap
import threading
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec

import cachetools
import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.presentation.charts import theme

PAPER, LINES, INK = "#eaf4ee", "#86ab95", "#1d2733"
_ZONE_LEVELS = (0, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 1)
_HALF_M, _EDGE_X = pitch.GOAL_WIDTH_M / 2 + pitch.SIX_YARD_M, pitch.LENGTH_M - pitch.BOX_M
_FLANK_M = pitch.BOX_M - pitch.SIX_YARD_M
_ZONES = {  # from the centre line of the pitch, from its own goal line, width and depth
    "six_yard": (-_HALF_M, pitch.LENGTH_M - pitch.SIX_YARD_M, 2 * _HALF_M, pitch.SIX_YARD_M),
    "centre": (-_HALF_M, _EDGE_X, 2 * _HALF_M, _FLANK_M),
    "left": (_HALF_M, _EDGE_X, _FLANK_M, pitch.BOX_M),
    "right": (-_HALF_M - _FLANK_M, _EDGE_X, _FLANK_M, pitch.BOX_M),
    "outside": (-24, 79, 48, _EDGE_X - 79),
}

_PICTURES_KEPT = 32  # of each kind
Picture = Callable[[], bytes]  # a PNG
P = ParamSpec("P")


def when_needed(draw: Callable[P, bytes]) -> Callable[P, Picture]:
    """Drawing waits until the picture is shown, so that what is above it on the page can go to the browser first.

    A picture of the very same things is not drawn again when another control of its page is used. They are told
    apart by their text, so a table among them must be a small one.
    """

    def key(*arguments: Any, **named: Any) -> str:
        given = [
            it.to_csv() if isinstance(it, pd.DataFrame | pd.Series) else it for it in (*arguments, *named.values())
        ]
        return repr((given, list(named)))

    kept = cachetools.cached(cachetools.LRUCache(_PICTURES_KEPT), key, threading.Lock())(draw)

    @functools.wraps(draw)
    def deferred(*arguments: P.args, **named: P.kwargs) -> Picture:
        return functools.partial(kept, *arguments, **named)

    return deferred


@when_needed
def freeze_frame(
    shot: pd.Series, frame: pd.DataFrame, stamp: str = "", colours: tuple[str, str] = (theme.BLUE, theme.ORANGE)
) -> bytes:
    """The shooter, the cone to the posts, and everyone in the frame."""
    off_centre_m = max(abs(y - pitch.CENTRE_Y) for y in (shot["y"], *frame["y"]))
    figure, axes, drawn = _half_pitch(
        min(shot["x"] - 8, 80), half_width_m=min(max(off_centre_m + 2, 23), 35), key_in=0.45
    )
    cone = [(shot["x"], shot["y"]), (pitch.LENGTH_M, pitch.RIGHT_POST_Y), (pitch.LENGTH_M, pitch.LEFT_POST_Y)]
    drawn.polygon([cone], ax=axes, color=colours[0], alpha=0.16, linewidth=0)
    groups = [
        ("Team-mate", frame[frame["teammate"]], colours[0], "o"),
        ("Defender", frame[~frame["teammate"] & ~frame["keeper"]], colours[1], "s"),
        ("Keeper", frame[~frame["teammate"] & frame["keeper"]], INK, "D"),
    ]
    drawn.scatter(
        shot["x"], shot["y"], ax=axes, s=300, marker="*", c=colours[0], edgecolors=INK, label="Shooter", zorder=4
    )
    for name, players, colour, marker in groups:
        if len(players):
            drawn.scatter(
                players["x"],
                players["y"],
                ax=axes,
                s=55,
                c=colour,
                marker=marker,
                edgecolors="white",
                label=name,
                zorder=3,
            )
    figure.legend(loc="lower center", ncols=4, frameon=False, labelcolor=INK)
    return png(figure, stamp)


@when_needed
def xg_map(zones: pd.DataFrame, size_m: float, stamp: str = "") -> bytes:
    """Squares of the pitch, coloured by their shots' mean xG."""
    from matplotlib import cm, colormaps, colors, patches

    figure, axes, _ = _half_pitch(66, half_width_m=35, key_in=0.75)
    scale = cm.ScalarMappable(colors.BoundaryNorm(_ZONE_LEVELS, 256), colormaps["YlGnBu"])
    for x, y, colour in zip(zones["x"], zones["y"], scale.to_rgba(zones["xg"].to_numpy()), strict=True):
        corner = (y - size_m / 2, x - size_m / 2)
        axes.add_patch(patches.Rectangle(corner, size_m, size_m, facecolor=colour, edgecolor=PAPER, zorder=1))
    strip = figure.add_axes((0.1, 0.115, 0.8, 0.03))
    bar = figure.colorbar(scale, strip, orientation="horizontal", ticks=_ZONE_LEVELS, format="%g")
    bar.set_label("Mean xG of the shots taken there", color=INK)
    bar.outline.set_visible(False)
    return png(figure, stamp)


@when_needed
def zone_map(zones: pd.DataFrame, stamp: str = "") -> bytes:
    """By the zones of `team.traits`: xG as a `rate`, the `league`'s, and whether the difference is `clear`.

    Only a clear difference is coloured, or the picture would show noise as a pattern.
    """
    from matplotlib import patches

    figure, axes, _ = _half_pitch(79, half_width_m=24)
    for key, (across, along, width, depth) in _ZONES.items():
        if key not in zones.index:
            continue
        zone, corner = zones.loc[key], (pitch.CENTRE_Y + across, along)
        colour = (theme.BLUE if zone["rate"] > zone["league"] else theme.ORANGE) if zone["clear"] else "white"
        axes.add_patch(patches.Rectangle(corner, width, depth, facecolor=colour, alpha=0.45, edgecolor=LINES, zorder=1))
        x, y = corner[0] + width / 2, along + {"centre": 0.72, "outside": 0.3}.get(key, 0.5) * depth
        compared = pd.notna(zone["league"])
        words = {"ha": "center", "color": INK, "zorder": 4}
        axes.text(x, y, f"{zone['rate']:.2f}", size=19, weight="bold", va="bottom" if compared else "center", **words)
        axes.text(x, y - 0.3, f"league {zone['league']:.2f}" if compared else "", size=13, va="top", **words)
    return png(figure, stamp)


@when_needed
def named_zones(
    zones: Mapping[str, tuple[tuple[float, float], tuple[float, float]]], xg: pd.Series, stamp: str = ""
) -> bytes:
    """Each zone is its depths from the goal line and its distances from the middle, on both sides."""
    from matplotlib import colormaps, patches

    figure, axes, _ = _half_pitch(68, half_width_m=35)
    for name, ((near, far), (inner, outer)) in zones.items():
        far, value = min(far, 37), xg.get(name, np.nan)
        colour = "white" if np.isnan(value) else colormaps["YlGnBu"](0.75 * value**0.5)
        for side, (left, right) in enumerate([(-outer, outer)] if inner == 0 else [(-outer, -inner), (inner, outer)]):
            axes.add_patch(
                patches.Rectangle(
                    (pitch.CENTRE_Y + left, pitch.LENGTH_M - far),
                    right - left,
                    far - near,
                    facecolor=colour,
                    edgecolor=PAPER,
                    linewidth=2,
                    zorder=1,
                )
            )
            words = "\n".join([name] * (not side) + [f"{value:.2f}"] * (pd.notna(value) and (bool(side) or inner == 0)))
            axes.text(
                pitch.CENTRE_Y + (left + right) / 2,
                pitch.LENGTH_M - (near + far) / 2,
                textwrap.fill(words, 10) if inner else words,
                ha="center",
                va="center",
                size=9,
                color=INK,
                zorder=4,
            )
    return png(figure, stamp)


def _half_pitch(nearest_x: float, half_width_m: float, key_in: float = 0.1) -> tuple[Any, Any, Any]:
    """With `key_in` inches below it for a legend."""
    # Imported here because they take a second, which pages without these pictures should not pay.
    from matplotlib.figure import Figure
    from mplsoccer import VerticalPitch

    drawn = VerticalPitch(
        pitch_type="custom",
        pitch_length=pitch.LENGTH_M,
        pitch_width=pitch.WIDTH_M,
        pitch_color=PAPER,
        line_color=LINES,
        linewidth=1.1,
        line_zorder=2,
        goal_type="box",
        pad_bottom=-max(nearest_x, 0),
        pad_left=half_width_m - pitch.CENTRE_Y,
        pad_right=half_width_m - pitch.CENTRE_Y,
        pad_top=3,
    )
    height_in = key_in + 6.4 * (pitch.LENGTH_M + 3 - nearest_x) / (2 * half_width_m) + 0.1
    figure = Figure(figsize=(6.4, height_in), facecolor=PAPER)
    # Placed by hand, since a layout engine draws everything twice.
    axes = figure.add_axes((0.01, key_in / height_in, 0.98, 1 - (key_in + 0.1) / height_in))
    drawn.draw(ax=axes)
    return figure, axes, drawn


def png(figure: Any, stamp: str) -> bytes:
    figure.text(0.99, 0.99, stamp, ha="right", va="top", color=theme.GREY, size=9, parse_math=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150, pil_kwargs={"compress_level": 3})
    return image.getvalue()
