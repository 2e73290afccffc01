"""Win probability through a match."""

import numpy as np
import pandas as pd

from fairshot import match_clock
from fairshot.datasets import names
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.win_chances import win_chances
from fairshot.features.match import charts
from fairshot.features.match.analysis import MatchStory
from fairshot.methods.team import game_state
from fairshot.presentation import team_colours
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.view import Chart


def colours(story: MatchStory) -> tuple[str, str]:
    return team_colours.of(story.dataset, story.side["team_id"], story.side["opponent_id"])


def through_match(story: MatchStory, notes: list[str]) -> list[Chart]:
    side = story.side
    try:
        chances = win_chances(story.dataset)
        rows = chances.through(side["match_id"], side["home"])
    except NeedsData as lacking:
        notes.append("There is too little data for win probability. " + analyst_only(str(lacking)))
        return []
    events = chances.played.events[chances.played.events["match_id"] == side["match_id"]]
    goal, who = events["lead"] != 0, names.of_players(story.dataset, events["player_id"])
    own_goal = pd.MultiIndex.from_frame(events[["player_id", "at"]]).isin(
        list(zip(story.own_goals["player_id"], game_state.clock_min(story.own_goals), strict=True))
    )
    what = goal.map({True: "Goal", False: "Sent off"}).astype("str").mask(own_goal, "Own goal")
    rows["clock"] = match_clock.minute_labels(rows)
    clock = events["clock"].fillna(events["at"].map(rows.groupby("at")["clock"].first()))
    rows["clock"] = _in_step(rows, clock.groupby(events["at"]).first())
    places = match_clock.on_axis(pd.concat([rows["clock"], clock], ignore_index=True)).to_numpy()
    rows["x"] = np.maximum.accumulate(places[: len(rows)]) * (rows["at"] > 0)
    events = events.assign(
        goal=goal,
        ours=(events["lead"] - events["players"] > 0) == side["home"],
        x=places[len(rows) :],
        words=(what + ": " + who).fillna(what) + ", " + clock + "′",
    )
    start = rows.iloc[0]
    said = [
        f"At kick-off {side['team']} had a {start['win']:.0%} chance of winning, and {side['opponent']} "
        f"{start['loss']:.0%}. The lines follow the score, the time{', the venue' * int(start['venue'])} and "
        "earlier results, not the shots.",
        "Dots are goals." * bool(goal.any()),
        "Squares are sendings-off." * (not goal.all()),
        "Sendings-off are not in these files." * (not start["lined_up"]),
        "Without a date, the teams are taken as equals." * bool(pd.isna(start["date"])),
        "It ends before extra time." * bool(start["extra_time"]),
    ]
    figure = charts.win_chances(rows, events, (side["team"], side["opponent"]), colours(story))
    return [Chart("Win probability", figure, " ".join(filter(None, said)))]


def _in_step(rows: pd.DataFrame, of_events: pd.Series) -> pd.Series:
    """The lines jump in the minute that is shown for each event, which an own sheet may have typed."""
    exact = rows["at"].map(of_events).astype("str")
    return exact.fillna(exact.shift()).fillna(rows["clock"])
