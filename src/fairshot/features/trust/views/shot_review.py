"""One shot, for a reviewer."""

import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.trust.analysis import shot_review
from fairshot.features.xg.views.explain import describe, where_and_when
from fairshot.presentation.charts import pitch_images
from fairshot.presentation.view import MATCH, PLAYER, Bar, Chart, Column, Table, View, stamp


def picture(dataset: Dataset, shot: pd.Series) -> list[Chart]:
    if pd.isna(shot["x"]) or pd.isna(shot["y"]):
        return []
    frame = shot_review.frame_of(dataset, shot["shot_id"])
    return [
        Chart(
            "Freeze frame" if len(frame) else "Where it was taken",
            pitch_images.freeze_frame(shot, frame, stamp(dataset)),
        )
    ]


def quiz(dataset: Dataset, shot: pd.Series) -> View:
    """Nothing here gives away the xG, the shooter or the outcome."""
    return View(dataset, "How often does a shot like this go in?", _circumstances(shot), blocks=picture(dataset, shot))


def revealed(dataset: Dataset, shot: pd.Series, guess: float) -> View:
    return View(
        dataset,
        f"You said {guess:.0%}. The model says {shot['xg']:.0%}.",
        f"{where_and_when(shot)}: {_ending(shot)}.",
        blocks=picture(dataset, shot),
    )


def suspect(dataset: Dataset, shot: pd.Series) -> View:
    chances = [
        f"{name} {shot[key]:.3f}"
        for name, key in (("xG", "xg"), ("the provider's xG", "provider_xg"))
        if pd.notna(shot[key])
    ]
    return View(
        dataset,
        f"{shot['why']}.",
        f"{where_and_when(shot)}: {', '.join([_ending(shot), *chances])}. {_circumstances(shot)}",
        blocks=picture(dataset, shot),
    )


def queue(dataset: Dataset, shots: pd.DataFrame) -> View:
    columns = [
        Column("why", "Why"),
        Column("player", "Player", link=PLAYER),
        Column("fixture", "Match", link=MATCH),
        Column("day", "Date"),
        Column("clock", "Minute"),
        Column("xg", "xG", "%.3f", bar=Bar(most=1)),
    ]
    rows = shots.assign(
        clock=match_clock.minute_labels(shots),
        fixture=shots["team"] + " against " + shots["opponent"],
        day=shots["date"].dt.strftime("%Y-%m-%d"),
    )
    return View(dataset, "", blocks=[Table("The queue", rows, columns, id_column="shot_id")])


def _ending(shot: pd.Series) -> str:
    return {"goal": "a goal", "post": "hit the frame"}.get(shot["outcome"], str(shot["outcome"]).replace("_", " "))


def _circumstances(shot: pd.Series) -> str:
    stated = {"body_part": tables.stated_body_part(shot), **shot[["situation", "assist"]].to_dict()}
    facts = [describe(key, value) for key, value in stated.items() if pd.notna(value)]
    return f"{', '.join(facts).capitalize()}." if facts else ""
