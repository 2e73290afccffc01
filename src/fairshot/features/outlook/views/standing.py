"""Where do we stand, how much of that is luck, and how good are we?"""

from contextlib import suppress

import numpy as np
import pandas as pd

from fairshot.errors import NeedsData
from fairshot.features.outlook.analysis.outlook import League
from fairshot.features.outlook.views.outlook import RATINGS, scope
from fairshot.features.season.analysis.ratings import ratings as rated
from fairshot.features.season.analysis.season import season
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.ranges import PAIR, compared
from fairshot.presentation.charts.theme import Axis, Spec
from fairshot.presentation.view import Chart, Column, Table, View
from fairshot.presentation.wording import count, ordinal

_SIDES = {"scores": "Scores", "concedes": "Concedes"}
_COUNTS = {"played": "Played", "won": "Won", "drawn": "Drawn", "lost": "Lost", "scored": "For", "conceded": "Against"}
_LUCK = [
    Column("held", "With shots", "%d", "The matches that have all of both teams' shots. The next three are of those."),
    Column("expected_points", "Expected points", "%.1f", "Had average finishers taken the same shots."),
    Column("above", "Luck", "%+.1f", "Points minus expected points. Finishing and goalkeeping are in it too."),
    Column("luck", "Usual reach", "%.1f", "Chance alone stays within this 19 times in 20."),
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
        verdict = "within" if abs(own["above"]) <= own["luck"] else "beyond"
        where = "" if own["held"] == own["played"] else f"In the {own['held']:.0f} of them that have shots, "
        detail = (
            f"{where}{'t' if where else 'T'}heir chances were worth {own['expected_points']:.1f} points. The "
            "difference "
            f"of {own['above']:+.1f} is {verdict} the usual reach of luck, which is {own['luck']:.1f} either way."
        )
    columns = [
        Column("place", "Place", "%d"),
        Column("team", "Team"),
        *(Column(key, label, "%d") for key, label in _COUNTS.items()),
        *[Column("deducted", "Deducted", "%d")] * bool(rows["deducted"].any()),
        Column("points", "Points", "%d"),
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
    spans = {key: f"{own[key]:.2f} ({own[f'{key}_low']:.2f} to {own[f'{key}_high']:.2f})" for key in _SIDES}
    columns = [
        Column("team", "Team"),
        Column("strength", "Strength", "%+.2f", "What it scores less what it concedes."),
        *(
            Column(key + end, label + more, "%.2f")
            for key, label in _SIDES.items()
            for end, more in (("", ""), ("_low", ", low"), ("_high", ", high"))
        ),
    ]
    return View(
        league.dataset,
        f"{own['team']} rate {ordinal(teams.index.get_loc(team_id) + 1)} of the {count(len(teams), 'team')} here.",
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
                "Each point knows only the matches up to it.",
            ),
            Chart("Every team", compared(series, PAIR, Axis("Goals a match"), []), "With 95% intervals."),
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
        layers, 340, Axis(ticks=ticks, grid=False), Axis("Goals a match, with 95% bands", from_zero=True)
    )
