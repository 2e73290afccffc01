"""Where will we finish, and what is the next match worth?"""

import numpy as np
import pandas as pd

from fairshot.features.outlook.analysis.outlook import RESULTS_FILE, League, Outlook
from fairshot.methods.ratings import scores
from fairshot.methods.ratings.league import SEASONS
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import BAR, PERCENT, TEAM, Briefing, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed, ordinal

ZONES = {"title": "Title", "promoted": "Promotion", "europe": "Europe", "relegated": "Relegation"}
_AIMS = {"title": "the title", "promoted": "promotion", "europe": "Europe", "relegated": "relegation"}
RATINGS = "Ratings follow each side's chances and goals from match to match, and use no odds."
_IN_HAND, _SHOWN_SCORES, _FEW_MATCHES = 3, 6, 5
_SIDES = [
    Column("day", "Date"),
    Column("home", "Home", link=TEAM.by("home_id")),
    Column("away", "Away", link=TEAM.by("away_id")),
]
RESULTS = [
    Column(key, label, "%.0f%%", bar=PERCENT)
    for key, label in zip(scores.RESULTS, ("Home win", "Draw", "Away win"), strict=True)
]


def outlook(ahead: Outlook, team_id: str) -> Briefing:
    league, teams = ahead.league, ahead.teams
    own, zones = teams.loc[team_id], list(league.zones)
    between = ordinal(own["best"]) + f" to {ordinal(own['worst'])}" * int(own["worst"] > own["best"])
    chances = [f"{percent(own[zone])} for {_AIMS[zone]}" for zone in zones]
    places = (
        pd.Series(ahead.endings.places[:, league.table.index.get_loc(team_id)])
        .value_counts(normalize=True)
        .sort_index()
    )
    places = places[places >= 0.005]
    drawn = teams.assign(label=teams["team"], value=teams["final_points"], id=teams.index)
    charts = (
        Chart("Final points", ranges(drawn, "Points", "Expected", "Likely range (80%)", tick_format=".0f")),
        Chart(f"Where {own['team']} could finish", bars((100 * places).rename(ordinal), "Chance, %")),
    )
    rows = teams.assign(
        **{zone: teams[zone].map(percent) for zone in zones},
        points_range=[f"{low} to {high}" for low, high in teams[["low", "high"]].to_numpy()],
        places=[f"{best} to {worst}" for best, worst in teams[["best", "worst"]].to_numpy()],
    )
    columns = [
        Column("team", "Team", link=TEAM),
        Column("played", "Played", "%d"),
        Column("points", "Points", "%d"),
        Column("final_points", "Final points", "%.1f", bar=BAR),
        Column("points_range", "Likely points", help="With an 80% chance."),
        Column("places", "Likely places", help="With an 80% chance."),
        *(Column(zone, ZONES[zone]) for zone in zones),
    ]
    table = Table("Every team", rows.reset_index(), columns, _zones(league), "team_id", first_rows=len(rows))
    return Briefing(
        league.dataset,
        f"{own['team']} are heading for {own['final_points']:.0f} points, and should finish {between}.",
        (
            f"They are {ordinal(own['place'])}, with {count(own['points'], 'point')} from "
            f"{count(own['played'], 'match', 'matches')}. There is an 80% chance that they end on "
            f"{own['low']} to {own['high']} points. Their chances: {listed(chances)}."
        ),
        assumed(ahead),
        [charts, table],
        f"{RATINGS} The rest is played {SEASONS:,} times, each with its own draw of the ratings.",
        scope(league),
        f"{own['team']}: the outlook",
        [charts, (table,)],
    )


def coming(ahead: Outlook, team_id: str, match: int) -> View:
    league, it = ahead.league, ahead.coming.loc[match]
    at_home, name = it["home_id"] == team_id, league.table.at[team_id, "team"]
    win, draw, loss = it[scores.RESULTS][:: 1 if at_home else -1]
    stakes, zones = ahead.stakes(team_id, match), list(league.zones)
    swing = (stakes[zones].iloc[0] - stakes[zones].iloc[-1]).abs()
    detail = (
        f"The chance of a draw is {percent(draw)}, and of a defeat {percent(loss)}. Expected score: {it['home']} "
        f"{it['home_mean']:.1f}, {it['away']} {it['away_mean']:.1f}."
    )
    if swing.max() >= 0.01:
        zone = swing.idxmax()
        detail += (
            f" Their chance of {_AIMS[zone]} is {percent(stakes[zone].iloc[0])} after a win, and "
            f"{percent(stakes[zone].iloc[-1])} "
            "after a defeat."
        )
    each = (
        pd.DataFrame(scores.chances(np.array([it["home_mean"]]), np.array([it["away_mean"]]))[0])
        .stack()
        .nlargest(_SHOWN_SCORES)
    )
    each.index = [f"{home}–{away}" for home, away in each.index]
    rows = stakes.assign(
        **{zone: stakes[zone].map(percent) for zone in zones},
        result=stakes.index.map({1: "A win", 0: "A draw", -1: "A defeat"}),
    )
    worth = [
        Column("result", "After"),
        Column("final_points", "Final points", "%.1f"),
        *(Column(zone, ZONES[zone]) for zone in zones),
    ]
    every = in_per_cent(ahead.coming)
    columns = [
        *_SIDES[int(every["day"].isna().all()) :],
        *RESULTS,
        Column("home_mean", "Home goals", "%.2f"),
        Column("away_mean", "Away goals", "%.2f"),
        Column("score", "Likeliest score"),
    ]
    return View(
        league.dataset,
        (
            f"{name} have a {percent(win)} chance of beating {it['away' if at_home else 'home']}, "
            f"{'at home' if at_home else 'away'}."
        ),
        detail,
        assumed(ahead),
        [
            (
                Table("What it is worth", rows, worth, "A result also changes how good the team is thought to be."),
                Chart(f"Likeliest scores, {it['home']} first", bars(100 * each, "Per cent")),
            ),
            Table("Every coming match", every, columns),
        ],
        f"{RATINGS} Injuries and line-ups are not known to them.",
        scope(league),
    )


def match_labels(ahead: Outlook, team_id: str) -> dict[str, int]:
    return {
        f"{it.home} v {it.away}" + (f", {it.date:%d %b %Y}" if pd.notna(it.date) else ""): it.Index
        for it in ahead.matches_of(team_id).itertuples()
    }


def in_per_cent(matches: pd.DataFrame) -> pd.DataFrame:
    return matches.assign(**100 * matches[scores.RESULTS], day=matches["date"].dt.strftime("%Y-%m-%d"))


def percent(chance: float) -> str:
    """What no simulated season gave may still happen."""
    return "under 1%" if chance < 0.005 else "over 99%" if chance > 0.995 else f"{chance:.0%}"


def assumed(ahead: Outlook) -> list[str]:
    league, unlisted = (
        ahead.league,
        min(len(ahead.coming) - len(ahead.league.listed), ahead.coming["date"].isna().sum()),
    )
    played, every = league.table["played"], pd.concat([league.played, league.listed])
    said = {
        (
            f"{count(unlisted, 'match to come is', 'matches to come are')} worked out from every team playing each "
            "other home and away. "
        )
        + analyst_only("A file of fixtures gives their dates."): unlisted,
        "Some teams have met twice at one ground, so more may be left than is played here. "
        + analyst_only("Add a file of fixtures."): league.listed.empty
        and every.duplicated(["home_id", "away_id"]).any(),
        (
            f"Teams have played from {played.min()} to {played.max()} matches, and those that are missing count "
            "as still to come. "
        )
        + analyst_only(f"If they have been played, add {RESULTS_FILE}."): played.max() - played.min() > _IN_HAND,
        "These are the first matches in the data, so the ratings know little.": league.first
        and played.max() < _FEW_MATCHES,
    }
    return [words.strip() for words, applies in said.items() if applies]


def scope(league: League) -> list[str]:
    last = league.played["date"].max()
    return [
        f"Covers {league.competition} {league.season}: {count(len(league.played), 'result')}"
        + (f", to {last:%d %b %Y}." if pd.notna(last) else ".")
    ]


def _zones(league: League) -> str:
    places = [f"{ZONES[zone]}: {first} to {last}" for zone, (first, last) in league.zones.items() if zone != "title"]
    return "".join(f"{it}. " for it in places) + "Ties go by goal difference, then goals."
