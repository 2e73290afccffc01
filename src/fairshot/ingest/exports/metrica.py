"""Metrica's events as CSV: one match, on a pitch of 0 to 1 seen from the stand, with y = 0 at the far touchline."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.exports import columns
from fairshot.ingest.providers import game_tables
from fairshot.ingest.providers.game import Game, Play
from fairshot.ingest.reading import Reading
from fairshot.ingest.sheets import cells
from fairshot.stats.folds import digest

FORMAT = "Metrica events"
_HEADINGS = {
    **{name: name for name in ("team", "type", "period", "to", "start_x", "start_y", "end_x", "end_y")},
    **{"subtype": "subtype", "player": "from", "start_s": "start_time_s start_time", "frame": "start_frame"},
}
_REQUIRED = ("team", "type", "subtype", "period", "player", "start_s", "start_x", "start_y")
_UNRECORDED = ("pressure", "take_on", "keeper_claim", "keeper_punch", "keeper_pick_up")
_OUTCOMES = {"GOAL": "goal", "BLOCKED": "blocked", "SAVED": "saved", "WOODWORK": "post", "OFF TARGET": "off_target"}
_RECOVERIES = {"SAVED": "keeper_save", "BLOCKED": "block", "INTERCEPTION": "interception"}
_SHOTS = {"PENALTY": "shot_penalty", "FREE KICK": "shot_freekick"}
_LOST_BY_A_PASS = {"INTERCEPTION", "CROSS", "DEEP BALL", "THROUGH BALL", "GOAL KICK", "OFFSIDE"}
_OFF_THE_PITCH = 0.2  # a ball that goes out is marked where it stops


def read(text: str, path: str) -> Reading | None:
    if (table := columns.named_table(text, _HEADINGS, _REQUIRED)) is None:
        return None
    table = table[table["type"].notna()]
    events = table.assign(
        **{name: cells.decimals(table[name]) for name in ("start_x", "start_y", "end_x", "end_y")},
        start_s=cells.decimals(cells.filled(table["start_s"])),
        period=cells.whole_numbers(cells.filled(table["period"]), most=tables.SHOOT_OUT),
        team=cells.filled(table["team"]).str.casefold(),
        type=table["type"].str.upper().str.replace("_", " "),
        subtype=table["subtype"].str.upper().str.replace("_", " ").fillna(""),
    )
    untold = (events["type"] == "SHOT") & table["subtype"].isna()
    cells.refuse(table["subtype"], untold, "so nothing says whether that shot went in. Fill it in.")
    third = (~events["team"].duplicated()).cumsum() > 2
    cells.refuse(table["team"], third, "the third team in this match. Correct the row.")
    for name in ("start_x", "start_y"):
        beyond = (events[name] - 0.5).abs() > 0.5 + _OFF_THE_PITCH
        cells.refuse(table[name], beyond, "but Metrica's pitch runs from 0 to 1. Export the events as they came.")
    events = events.sort_values(["period", "start_s"], kind="stable")
    events["period_s"] = events["start_s"] - events.groupby("period")["start_s"].transform("min")
    # Teams and players are anonymous, so one match's are not another's.
    match = digest(repr(sorted(events.loc[events["type"] == "PASS", "start_s"].round(2))[:20]))[:8]
    teams = sorted(set(events["team"]), key=lambda team: (team != "home", team))
    names = table["team"].groupby(events["team"]).first()
    own = {name: match + "-" + events["team"] + "/" + events[name].str.casefold() for name in ("player", "to")}
    game = Game(
        "metrica",
        match,
        {f"{match}-{team}": names[team] for team in teams},
        list(_plays(_attacking_right(events).assign(team=match + "-" + events["team"], **own), match)),
        len(events),
        _UNRECORDED,
        names=events["player"].groupby(own["player"]).first().to_dict(),
        home_known="home" in teams,
    )
    return game_tables.as_reading(FORMAT, [game], path)


def _attacking_right(events: pd.DataFrame) -> pd.DataFrame:
    """In metres. Teams change ends, and each period's shots show which way; failing those, its passes."""
    sign = pd.Series(np.where(events["team"] == events["team"].min(), 1, -1), events.index)
    by_shots, by_passes = (
        (sign * along).where(events["type"] == kind).groupby(events["period"]).transform("sum")
        for kind, along in (("SHOT", events["start_x"] - 0.5), ("PASS", events["end_x"] - events["start_x"]))
    )
    way = sign * np.sign(by_shots.where(by_shots != 0, by_passes))
    if (way == 0).any():
        raise BadFile("has a period without shots or passes, so nothing shows which way the teams attack.")
    places = {}
    for at in ("start", "end"):
        places[f"{at}_x"] = (0.5 + way * (events[f"{at}_x"] - 0.5)).clip(0, 1) * pitch.LENGTH_M
        places[f"{at}_y"] = (0.5 - way * (events[f"{at}_y"] - 0.5)).clip(0, 1) * pitch.WIDTH_M
    return events.assign(**{name: metres.round(6) for name, metres in places.items()})


def _plays(events: pd.DataFrame, match: str) -> Iterator[Play]:
    """A set piece is a row of its own, before the pass or the shot with which it is taken."""
    restart, holder = "", None
    for number, row in enumerate(events.astype(object).where(events.notna(), None).itertuples(), 1):
        if row.type == "SET PIECE":
            restart = row.subtype.partition("-")[0]
            continue
        start, end = (None if None in at else at for at in ((row.start_x, row.start_y), (row.end_x, row.end_y)))
        play = Play(f"{match}-{number}", int(row.period), row.period_s, row.team, row.player, "", "success", start, end)
        words = set(re.split(r" ?- ?", row.subtype))
        if row.type in ("PASS", "SHOT", "BALL LOST", "BALL OUT"):
            _on_the_ball(play, row, words, restart)
            restart, holder = "", row.team
        elif row.type == "RECOVERY":
            play.type, holder = (
                next((kind for word, kind in _RECOVERIES.items() if word in words), "recovery"),
                row.team,
            )
        elif row.type == "CHALLENGE" and {"FAULT", "LOST"} <= words:
            play.type, play.result = "foul", "fail"
        elif row.type == "CHALLENGE" and "TACKLE" in words and "FAULT" not in words and row.team != holder:
            play.type, play.result = "tackle", "success" if "WON" in words else "fail"
        if play.type:
            yield play


def _on_the_ball(play: Play, row: Any, words: set[str], restart: str) -> None:
    play.body_part = "head" if "HEAD" in words else None
    play.result = "success" if row.type == "PASS" or "GOAL" in words else "offside" if "OFFSIDE" in words else "fail"
    if "GOAL" in words and row.type != "SHOT" and play.end and play.end[0] < pitch.LENGTH_M / 2:
        play.type, play.result = "bad_touch", "owngoal"
    elif row.type == "SHOT" or "GOAL" in words:
        play.type = _SHOTS.get(restart, "shot")
        play.outcome = next((outcome for word, outcome in _OUTCOMES.items() if word in words), None)
        play.body_part, play.body_part_known = play.body_part or "foot", "HEAD" in words
    elif "CLEARANCE" in words:
        play.type = "clearance"
    elif row.type != "BALL LOST" or restart or words & _LOST_BY_A_PASS:
        far = play.end is not None and (bool(pitch.in_box(*play.end)) or "CROSS" in words)
        manner = "crossed" if far else "short"
        restarts = {"THROW IN": "throw_in", "CORNER KICK": f"corner_{manner}", "FREE KICK": f"freekick_{manner}"}
        in_play = "goalkick" if "GOAL KICK" in {*words, restart} else "cross" if "CROSS" in words else "pass"
        play.type, play.recipient = restarts.get(restart, in_play), row.to
        if "THROUGH BALL" in words:
            play.assist, play.tags = "through_ball", frozenset({"through_ball"})
    elif not words & {"THEFT", "END HALF", "REFEREE HIT"}:
        play.type = "bad_touch"
