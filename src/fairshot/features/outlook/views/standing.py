"""Where do we stand, how much of that is luck, and how good are we?"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis.outlook import League
from fairshot.features.outlook.views.outlook import RATINGS, scope
from fairshot.features.season.analysis.ratings import ratings as rated
from fairshot.features.season.analysis.season import season
from fairshot.features.season.views import against_expected
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.ranges import PAIR, compared
from fairshot.presentation.charts.theme import Axis, Spec
from fairshot.presentation.view import BAR, TEAM, Chart, Column, Table, View
from fairshot.presentation.wording import count, ordinal

_SIDES = {"scores": "Scores", "concedes": "Concedes"}
_COUNTS = {"played": "Played", "won": "Won", "drawn": "Drawn", "lost": "Lost", "scored": "For", "conceded": "Against"}
_LUCK = [
    Column(
        "held", "Matches with xG", "%d", "Those with all of both teams' shots. The next three columns cover only these."
    ),
    Column("expected_points", "Expected points", "%.1f", "Had average finishers taken the same shots."),
    Column("above", "Points above expected", "%+.1f", "Luck, finishing and goalkeeping together.", bar=BAR),
    Column("luck", "Luck can explain", "±%.1f", "Luck alone stays within this 19 times in 20."),
]


def table(league: League, team_id: str) -> View:
    if league.doubt:
        raise NeedsData(league.doubt)
    rows, keys = league.table, [it.key for it in _LUCK]
    with suppress(NeedsData):
        if league.played["home_xg"].notna().any():
            rows = rows.join(season(league.dataset, league.competition, league.season).teams[keys])
    own, detail = rows.loc[team_id], ""
    if pd.notna(own.get("above")) and own["held"]:
        where = "" if own["held"] == own["played"] else f"In the {own['held']:.0f} matches that have xG, "
        detail = (
            f"{where}{'t' if where else 'T'}heir chances were worth {own['expected_points']:.1f} points, and they "
            f"took {own['expected_points'] + own['above']:.0f}. {against_expected(own)}"
        )
    columns = [
        Column("place", "Pos", "%d"),
        Column("team", "Team", link=TEAM),
        Column("points", "Points", "%d", bar=BAR),
        *(Column(key, label, "%d") for key, label in _COUNTS.items()),
        *[Column("deducted", "Deducted", "%d")] * bool(rows["deducted"].any()),
        *(_LUCK[int((rows["held"] == rows["played"]).all()) :] if "held" in rows else ()),
    ]
    caption = "Ties go by goal difference, then goals. Three points for a win."
    return View(
        league.dataset,
        f"{own['team']} are {ordinal(own['place'])} of {len(rows)}, with {count(own['points'], 'point')} from "
        f"{count(own['played'], 'match', 'matches')}.",
        detail,
        blocks=[Table("The table", rows.reset_index(), columns, caption, "team_id", first_rows=len(rows))],
        method="Results are from score sheets, or counted from the events.",
        scope=scope(league),
    )


def final_table(league: League, team_id: str) -> View:
    """In place of a forecast, once there is no match left."""
    own = league.table.loc[team_id]
    finish = f"{own['team']} finished {ordinal(own['place'])}, with {count(own['points'], 'point')}"
    return replace(table(league, team_id), headline=f"The season is over: {finish}.")


def ratings(league: League, team_id: str) -> View:
    sides = rated(league.dataset).by_side().query("competition == @league.competition")
    in_season = sides[sides["season"] == league.season]
    if not (in_season["team_id"] == team_id).any():
        raise NeedsData("That team has no result in this season yet. Add one, or choose another team.")
    teams = (
        in_season.groupby("team_id").last().assign(team=league.table["team"]).sort_values("strength", ascending=False)
    )
    own, history = teams.loc[team_id], sides.loc[: in_season.index[-1]].query("team_id == @team_id")
    series = {
        label: teams[[key, f"{key}_low", f"{key}_high"]]
        .set_axis(["value", "low", "high"], axis=1)
        .set_axis(teams["team"])
        for key, label in _SIDES.items()
    }
    spans = {
        key: f"{own[key]:.2f} goals a match (likely {own[f'{key}_low']:.2f} to {own[f'{key}_high']:.2f})"
        for key in _SIDES
    }
    columns = [
        Column("team", "Team", link=TEAM),
        Column("strength", "Strength", "%+.2f", "Goal difference a match, against an average side.", bar=BAR),
        *(
            Column(key + end, label + more, "%.2f", technical=bool(end))
            for key, label in _SIDES.items()
            for end, more in (("", ""), ("_low", ", low"), ("_high", ", high"))
        ),
    ]
    return View(
        league.dataset,
        (
            f"{own['team']} rank {ordinal(teams.index.get_loc(team_id) + 1)} of {count(len(teams), 'team')} in "
            "the strength ratings."
        ),
        (
            f"Against an average side on neutral ground they would score {spans['scores']} and concede "
            f"{spans['concedes']}."
        ),
        ["No match of this season has shots, so these ratings follow goals alone."]
        * int(league.played["home_xg"].isna().all()),
        [
            Chart(
                f"{own['team']}, after each match",
                _through_time(history),
                "Each rating uses only the matches up to that day.",
            ),
            Chart("Every team", compared(series, PAIR, Axis("Goals a match"), []), "With likely ranges (95%)."),
            Table("Ratings", teams.reset_index(), columns, id_column="team_id"),
        ],
        RATINGS,
        scope(league),
    )


def _through_time(rows: pd.DataFrame) -> Spec:
    number, layers = np.arange(len(rows)), []
    days = rows["date"].dt.strftime("%d %b %Y").fillna("")
    for (key, label), style, fill in zip(_SIDES.items(), PAIR, (theme.PALE_BLUE, "rgba(224,123,0,0.18)"), strict=True):
        layers.append(marks.band(number, rows[f"{key}_low"], rows[f"{key}_high"], "", fill, fill))
        layers.append(marks.line(number, rows[key], Style(style.colour, label)))
        layers.append(marks.targets(number, rows[key], f"{{}}: {label.lower()} {{:.2f}}", days, rows[key]))
    ticks: dict[float, str] = dict(list(enumerate(days.str[3:]))[:: len(rows) // 5 + 1])
    return theme.figure(
        layers, 340, Axis(ticks=ticks, grid=False), Axis("Goals a match, with likely range", from_zero=True)
    )
