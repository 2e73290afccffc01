"""A team on the whole pitch, attacking to the right: its line-up, its passing, and counts by zone."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairshot import pitch
from fairshot.formations import PLACES
from fairshot.methods.style.measures import CHANNELS, GRID
from fairshot.presentation.charts import marks, pitch_map, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Spec

_LINES = (("GK",), ("CB", "RB", "LB"), ("WB", "DM"), ("CM", "RM", "LM"), ("AM", "RW", "LW", "SS"), ("CF", "ST"))
_HEIGHT, _NAME_PX, _LETTER_M = 340, 12, 1.45


def line_up(positions: Sequence[str], titles: Sequence[str], under: Sequence[Sequence[str]], colour: str) -> Spec:
    """A dot for each position, with a name and some smaller lines below it."""
    rows = pd.DataFrame({"across": [PLACES[it][1] for it in positions], "line": list(map(_line, positions))})
    rows["wide"] = (rows["across"] - pitch.CENTRE_Y).abs() > 12.5
    by_line = rows.groupby("line")
    size, place = by_line["across"].transform("size"), by_line["across"].rank(method="first") - 1
    span = np.where(by_line["wide"].transform("any") & (size > 1), 52, np.minimum(19 * (size - 1), 52))
    y = pitch.CENTRE_Y + 3.5 + span * (place / np.maximum(size - 1, 1) - 0.5)
    x = 8 + 87 * (rows["line"].rank(method="dense") - 1) / max(rows["line"].nunique() - 1, 1)
    layers = [
        marks.dots(x, y, Style(colour), 15, hover=list(positions)),
        _words(x, y, titles, dy=15, fontWeight="bold", opacity=0.95, limit=84),
    ]
    for at in range(max(map(len, under), default=0)):
        texts = [lines[at] if at < len(lines) else "" for lines in under]
        layers.append(_words(x, y, texts, dy=27 + 11 * at, fontSize=10.5, limit=84))
    return pitch_map.whole(layers, _HEIGHT)


def network(nodes: pd.DataFrame, links: pd.DataFrame, colour: str) -> Spec:
    """`nodes` has `name`, `x`, `y` and `passes` by id. A click on a link picks its row number."""
    one, other = (nodes.loc[links[end]] for end in ("one", "other"))
    share = (links["passes"] / links["passes"].max()).to_numpy()
    ends = {"x": one["x"], "y": one["y"], "x2": other["x"], "y2": other["y"], "id": links.index.astype(str)}
    ends["hover"] = marks.written("{} and {}: {} passes", one["name"], other["name"], links["passes"])
    px = 7 + 13 * np.sqrt(nodes["passes"] / max(nodes["passes"].max(), 1)).to_numpy()
    label_x, label_y = _clear_of_each_other(nodes)
    hover = marks.written("{}: {} passes", nodes["name"], nodes["passes"])
    layers = [
        marks.layer(
            "rule", ends, stroke=colour, strokeWidth=(7 * share).round(1), opacity=(0.12 + 0.5 * share).round(2)
        ),
        marks.dots(nodes["x"], nodes["y"], Style(colour), px, hover=hover),
        _words(label_x, label_y, nodes["name"], fontWeight="bold", opacity=0.9),
    ]
    return pitch_map.whole(layers, _HEIGHT)


def zones(texts: Sequence[str], colours: Sequence[str], strengths: Any, hover: Sequence[str]) -> Spec:
    """For each zone of `GRID`; a click picks its number. A strength is from 0 to 1."""
    (x, x2), (y, y2) = (np.array([getattr(zone, side) for zone in GRID]).T for side in "xy")
    cells = {"x": x + 0.2, "x2": x2 - 0.2, "y": y + 0.2, "y2": y2 - 0.2, "hover": hover}
    cells["id"] = list(map(str, range(len(GRID))))
    opacity = np.round(0.03 + 0.6 * np.nan_to_num(np.clip(strengths, 0, 1)), 2)
    layers = [
        marks.layer("rect", cells, fill=list(colours), opacity=opacity),
        _words((x + x2) / 2, (y + y2) / 2, texts, fontSize=14, fontWeight="bold"),
    ]
    return pitch_map.whole(layers, _HEIGHT, mown=False)


def entries(by_channel: Mapping[str, float], texts: Sequence[str], into_box: pd.DataFrame, colour: str) -> Spec:
    """A broad arrow into the final third in each channel, which a click picks, and thin ones into the box."""
    y, amounts = np.array([np.mean(CHANNELS[side]) for side in by_channel]), np.array(list(by_channel.values()))
    px, third = np.minimum(2 + amounts / 2, 26), 2 * pitch.LENGTH_M / 3
    shafts = {"x": 42, "x2": third - 7, "y": y, "id": list(by_channel), "hover": list(map(theme.text, texts))}
    heads = {"shape": "triangle-right", "fill": colour, "strokeWidth": 0, "opacity": 1}
    layers = [
        marks.guide([third] * 2, [0, pitch.WIDTH_M]),
        marks.layer("rule", shafts, stroke=colour, strokeWidth=px.round(1)),
        marks.layer("point", {"x": third - 6.5, "y": y}, size=np.round((10 + 1.3 * px) ** 2), **heads),
        _words(40, y, texts, align="right", fontSize=13, fontWeight="bold"),
    ]
    if len(into_box):
        layers += pitch_map.arrows(
            into_box["x"], into_box["y"], into_box["end_x"], into_box["end_y"], colour, 1, opacity=0.6
        )
    return pitch_map.whole(layers, _HEIGHT)


def landings(moves: pd.DataFrame, colour: str, names: tuple[str, str]) -> Spec:
    """Where each ended: filled if it was completed."""
    moves = moves.dropna(subset=["end_x", "end_y"])
    styles = [
        Style(colour, names[0]) if it == "success" else Style(theme.GREY, names[1], hollow=True)
        for it in moves["result"]
    ]
    dots = marks.dots(moves["end_x"], moves["end_y"], styles, 8, 0.8, id=moves["action_id"], hover=moves["words"])
    return pitch_map.whole([dots], _HEIGHT)


def _line(position: str) -> int:
    return next(at for at, endings in enumerate(_LINES) if position.endswith(endings))


def _words(x: Any, y: Any, texts: Any, **looks: Any) -> Spec:
    return marks.words({"x": x, "y": y}, map(theme.text, texts), **{"fontSize": _NAME_PX} | looks)


def _clear_of_each_other(nodes: pd.DataFrame) -> np.ndarray:
    """Each name goes below, above or beside its dot, wherever it covers least. Boxes are centres and half sizes."""
    boxes: list[tuple[Any, ...]] = [(x, y, 2.2, 2.2) for x, y in zip(nodes["x"], nodes["y"], strict=True)]
    for x, y, name in zip(nodes["x"], nodes["y"], nodes["name"], strict=True):
        half, taken = _LETTER_M * len(name) / 2 + 0.5, np.array(boxes)
        options = np.array([(x, y - 4), (x, y + 4), (x + half + 2.6, y), (x - half - 2.6, y)])
        overlap = (taken[:, 2:] + np.array([half, 1.6]) - np.abs(options[:, None] - taken[:, :2])).clip(0)
        boxes.append((*options[overlap.prod(axis=2).sum(axis=1).argmin()], half, 1.6))
    return np.array(boxes[len(nodes) :])[:, :2].T
