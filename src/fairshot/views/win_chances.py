"""Win probability through a match, and how far it can be trusted."""

import numpy as np
import pandas as pd

from fairshot import match_clock
from fairshot.analysis import names
from fairshot.analysis.match import MatchStory
from fairshot.analysis.win_chances import LEAST_MATCHES, WinChances, win_chances
from fairshot.charts import match_charts
from fairshot.charts.lines import lines
from fairshot.errors import NeedsData
from fairshot.team import game_state
from fairshot.views.audience import analyst_only
from fairshot.views.view import Chart, Column, Figure, Figures, Table, View, scope_of
from fairshot.views.wording import count

_RESULTS = {"win": "Home win", "draw": "Draw", "loss": "Away win"}
_RESULTS_ANYWHERE = {"win": "One side's win", "draw": "Draw", "loss": "The other's win"}
_RPS = "Ranked probability score: the squared error of the chances of the three results. Lower is better."
BIN_COLUMNS = [
    Column("model", "Chance of"),
    Column("predicted", "Foretold", "%.4f"),
    Column("observed", "Happened", "%.4f"),
    Column("low", "Low", "%.4f", "95%, by resampling matches."),
    Column("high", "High", "%.4f"),
    Column("count", "States", "%,d"),
]


def through_match(story: MatchStory, notes: list[str]) -> list[Chart]:
    side = story.side
    try:
        found = win_chances(story.dataset)
        rows = found.through(side["match_id"], side["home"])
    except NeedsData as lacking:
        notes.append("There is too little data for win probability. " + analyst_only(str(lacking)))
        return []
    events = found.played.events[found.played.events["match_id"] == side["match_id"]]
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
        f"{start['loss']:.0%}. From the score, the time{', the venue' * int(start['venue'])} and earlier results, and "
        "not from the shots.",
        "Dots are goals." * bool(goal.any()),
        "Squares are sendings-off." * (not goal.all()),
        "Sendings-off are not in these files." * (not start["lined_up"]),
        "Without a date, the teams are taken as equals." * bool(pd.isna(start["date"])),
        "It ends before extra time." * bool(start["extra_time"]),
    ]
    figure = match_charts.win_chances(rows, events, (side["team"], side["opponent"]))
    return [Chart("Win probability", figure, " ".join(filter(None, said)))]


def _in_step(rows: pd.DataFrame, of_events: pd.Series) -> pd.Series:
    """The lines jump in the minute that is shown for each event, which an own sheet may have typed."""
    exact = rows["at"].map(of_events).astype("str")
    return exact.fillna(exact.shift()).fillna(rows["clock"])


def calibration_chart(title: str, bins: pd.DataFrame, caption: str) -> Chart:
    curve, ends = bins.set_index("predicted"), [0, bins["predicted"].max()]
    figure = lines(
        {"Held out": curve["observed"]},
        "Foretold",
        "Happened",
        (".0%", ".0%") if ends[1] > 0.08 else (".1%", ".1%"),
        dots=True,
        guide=("Perfect", pd.Series(ends, ends)),
        band=(curve["low"], curve["high"]),
    )
    return Chart(title, figure, caption)


def quality(found: WinChances) -> View:
    if not (scores := found.quality):
        raise NeedsData(f"Checking win probability on later matches takes {LEAST_MATCHES} with dates. Add dates.")
    bins = found.stored.table("calibration")
    how = "better than" if scores["low"] > 0 else "worse than" if scores["high"] < 0 else "not clearly better than"
    venues = found.played.matches["venue"]
    called = _RESULTS if venues.all() else _RESULTS_ANYWHERE
    home, draw, away = (calibration_chart(name, bins[bins["model"] == key], "") for key, name in called.items())
    off = bins[~bins["predicted"].between(bins["low"], bins["high"])]
    return View(
        found.dataset,
        f"On {count(scores['matches'], 'later match', 'later matches')}, win probability was {how} a guess from the "
        "score and the time alone.",
        f"{'The venue, sendings' if venues.any() else 'Sendings'}-off and earlier results take "
        f"{scores['skill']:.1%} off the error ({scores['low']:.1%} to "
        f"{scores['high']:.1%}). In {len(off)} of {len(bins)} bins the chance that it gave lies outside the band of "
        "what happened; about one in twenty would by luck. "
        + analyst_only("Each match's own line is on the Matches page."),
        blocks=[
            Figures(
                [
                    Figure("Ranked probability score", f"{scores['score']:.4f}", _RPS),
                    Figure("Score and time alone", f"{scores['base']:.4f}", _RPS),
                ]
            ),
            (home, away),
            draw,
            Table("Calibration of win probability", bins.assign(model=bins["model"].map(called)), BIN_COLUMNS),
        ],
        method="The last three fifths of the matches are foretold every five minutes, by models fitted on earlier "
        "days. Intervals are 95%, by resampling matches.",
        scope=scope_of(found.dataset),
    )
